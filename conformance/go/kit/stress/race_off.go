//go:build !race

package stress

import "sync/atomic"

const raceDetector = false

func dataRaces() int { return 0 }

func unorderedAdd(counter *atomic.Int64, delta int64) int64 { return counter.Add(delta) }
