//go:build race

package stress

import (
	"runtime"
	"sync/atomic"
)

const raceDetector = true

func dataRaces() int { return runtime.RaceErrors() }

// unorderedAdd is an atomic add that the detector does not take for synchronisation.
func unorderedAdd(counter *atomic.Int64, delta int64) int64 {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	return counter.Add(delta)
}
