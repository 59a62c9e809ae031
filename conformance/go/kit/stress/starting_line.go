package stress

import (
	"math/rand/v2"
	"sync/atomic"
)

// startingLine lets calls begin together. Waking a thread takes longer than a call to the queue,
// so without it a burst would mostly run one call after another.
type startingLine struct {
	runners int64
	arrived atomic.Int64
}

// Both in turns of a loop, of some nanoseconds each.
const (
	patience = 10_000
	stagger  = 1_000
)

func (s *startingLine) wait() {
	pair := min((unorderedAdd(&s.arrived, 1)+1)/2*2, s.runners)
	for turn := 0; turn < patience && unorderedAdd(&s.arrived, 0) < pair; turn++ {
	}
	var idle atomic.Int64
	for range rand.IntN(stagger) {
		unorderedAdd(&idle, 1)
	}
}
