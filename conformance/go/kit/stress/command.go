package stress

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"
	"testing/synctest"

	"vcspec/kit"
)

const (
	reportEvery = 100 // rounds
	// More threads than a small machine has cores, so that its kernel interrupts calls midway.
	minThreads = 4
)

// progress is one line of output, about the rounds so far.
type progress struct {
	Stress       int            `json:"stress"` // the version of this format
	RaceDetector bool           `json:"race_detector"`
	Work         work           `json:"work"`
	Counts       map[string]int `json:"counts"` // of rounds, by the kind of their finding
	// New since the last line: each data race, and of other kinds the shortest history so far.
	Findings []*finding `json:"findings,omitempty"`
}

// Commands is the value for kit.Driver.Commands that gives a driver its "stress" command.
func Commands(target Target) map[string]func([]string) int {
	return map[string]func([]string) int{"stress": func(args []string) int {
		flags := flag.NewFlagSet("stress", flag.ExitOnError)
		rounds := flags.Int("rounds", 0, "how many queues to race")
		seed := flags.Int64("seed", 0, "chooses the calls, but not how they interleave")
		kit.Check(flags.Parse(args))
		runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), minThreads))
		out := json.NewEncoder(os.Stdout)
		os.Stdout = os.Stderr
		inBubble := testing.InternalTest{Name: "stress", F: func(t *testing.T) {
			synctest.Test(t, func(*testing.T) {
				run(target, *rounds, uint64(*seed), out)
				os.Exit(0) // a faulty queue may have left goroutines that the bubble would wait for
			})
		}}
		testing.Main(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{inBubble}, nil, nil)
		return 1
	}}
}

func run(target Target, rounds int, seed uint64, out *json.Encoder) {
	p := progress{Stress: 1, RaceDetector: raceDetector, Counts: map[string]int{}}
	kit.Check(out.Encode(p))
	shortest := map[string]int{}
	races := 0
	for number := 1; number <= rounds; number++ {
		r := newRound(target, rand.New(rand.NewPCG(seed, uint64(number))))
		wrong := r.play()
		calls := r.calls()
		p.Work.count(calls)
		if wrong != nil {
			wrong.Round = number
			p.Counts[wrong.Kind]++
			if least, seen := shortest[wrong.Kind]; !seen || len(wrong.History) < least {
				shortest[wrong.Kind] = len(wrong.History)
				p.Findings = append(p.Findings, wrong)
			}
		}
		for ; races < dataRaces(); races++ {
			p.Counts["data-race"]++
			p.Findings = append(p.Findings, &finding{Kind: "data-race", Round: number, History: calls})
		}
		if number%reportEvery == 0 || number == rounds || p.Findings != nil {
			kit.Check(out.Encode(p))
			p.Findings = nil
		}
	}
}
