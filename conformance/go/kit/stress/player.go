package stress

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"vcspec/kit"
)

const (
	// More threads than a small machine has cores, so that its kernel interrupts calls midway.
	minThreads = 4
	lookEvery  = 100 * time.Millisecond
)

// played is what a player says after each round.
type played struct {
	Work    work
	Finding *finding
	Raced   int    // how many reports the race detector wrote meanwhile
	History []call // if there were any
}

// playHere plays the rounds from first to last, and then ends the process.
func playHere(subject Subject, first, last int, seed uint64, out *json.Encoder) {
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minThreads))
	var ended atomic.Int64
	go watchForDeadlock(&ended)
	play := func(*testing.T) {
		races := 0
		for number := first; number <= last; number++ {
			calls, wrong := subject.play(rand.New(rand.NewPCG(seed, uint64(number))), subject.hardship(seed, number))
			report := played{Finding: wrong, Raced: dataRaces() - races}
			report.Work.count(calls)
			if races += report.Raced; report.Raced > 0 {
				report.History = calls
			}
			kit.Check(out.Encode(report))
			ended.Add(1)
		}
		os.Exit(0) // faulty code may have left goroutines that the bubble would wait for
	}
	inBubble := testing.InternalTest{Name: "stress", F: func(t *testing.T) { synctest.Test(t, play) }}
	testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{inBubble}, nil, nil)
}

// watchForDeadlock looks at the goroutines whenever a round is slow to end. A bubble never takes a
// wait for a lock as final, and would hang.
func watchForDeadlock(ended *atomic.Int64) {
	stacks := make([]byte, 1<<24)
	for before := int64(-1); ; time.Sleep(lookEvery) {
		if now := ended.Load(); now != before {
			before = now
		} else if size := runtime.Stack(stacks, true); size < len(stacks) {
			if stuck := deadlocked(string(stacks[:size])); stuck != "" {
				fmt.Fprintf(os.Stderr, "%s\n\n%s", deadlockHeading, stuck)
				os.Exit(2)
			}
		}
	}
}
