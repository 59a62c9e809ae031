// Package pause holds a goroutine up in real time, as a busy machine may at any moment. A bubble
// counts it as running meanwhile, so its clock stands still and nothing is judged.
package pause

import (
	"math/rand/v2"
	"os"
	"syscall"
	"time"
)

// Variable is set for a process that plays rounds of stress.
const Variable = "VCSPEC_PAUSES"

var (
	wanted    = os.Getenv(Variable) != ""
	notBefore int64 // real nanoseconds
)

// Maybe stands before each statement of a changed function, in the drivers that the gate builds.
// It takes no lock, since that would order its callers and hide their data races.
//
//go:norace
func Maybe() {
	if !wanted || rand.IntN(4) > 0 {
		return
	}
	var now syscall.Timeval
	if syscall.Gettimeofday(&now) != nil || now.Nano() < notBefore {
		return
	}
	// From one call to a queue, to a whole attempt and its bind.
	length := 20 * time.Microsecond << rand.IntN(7)
	// However many statements there are, they run unhindered for half of the time.
	notBefore = now.Nano() + 2*int64(length)
	For(length)
}

// For is time.Sleep on the real clock.
func For(length time.Duration) {
	wait := syscall.NsecToTimeval(int64(length))
	syscall.Select(0, nil, nil, nil, &wait) // a signal may cut it short, which does no harm
}
