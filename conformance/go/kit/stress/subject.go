// Package stress races goroutines against a scheduling queue or a whole scheduler.
//
// They run in parallel on real threads, but inside a synctest bubble. The bubble says exactly when
// all of them have blocked, and only then is the subject judged, so no verdict rests on a time-out.
package stress

import (
	"fmt"
	"math/rand/v2"
)

// Subject is code that can be raced, one fresh copy in each round.
type Subject struct {
	name       string
	weight     int // how many of the queue's rounds one of its own counts for
	restart    int // rounds that are left out after a crash, since a new process takes as long
	guarantees map[string]guarantee
	hardships  []string // a round has one of them, if there are any
	play       func(random *rand.Rand, hardship string) ([]call, *finding)
}

// hardship signs a round's findings. So a defect that needs one hardship hides nothing in the other rounds.
func (s Subject) hardship(seed uint64, round int) string {
	if s.hardships == nil {
		return ""
	}
	return s.hardships[(seed+uint64(round))%uint64(len(s.hardships))]
}

// guarantee is what a kind of finding breaks.
type guarantee struct {
	Requirement string `json:"requirement"`
	Guarantee   string `json:"guarantee"`
}

// These kinds are read from what a process prints as it runs or dies.
const (
	dataRace = "data-race"
	crash    = "crash"
	deadlock = "deadlock"
)

func withSurvival(requirement string, guarantees map[string]guarantee) map[string]guarantee {
	guarantees[dataRace] = guarantee{requirement, "Goroutines share memory only under a lock, or in a fixed order."}
	guarantees[crash] = guarantee{requirement, "No order of calls ends the process."}
	guarantees[deadlock] = guarantee{requirement, "No goroutine waits for a lock that will never be free."}
	return guarantees
}

// finding is a broken guarantee, with the history of its round.
type finding struct {
	Kind    string `json:"kind"`
	Sign    string `json:"sign,omitempty"` // tells one race from another that ends the same way
	Found   string `json:"found"`
	Round   int    `json:"round"`
	History []call `json:"history"`
}

func found(kind, format string, args ...any) *finding {
	return &finding{Kind: kind, Found: fmt.Sprintf(format, args...)}
}

func (f *finding) signed(sign string, applies bool) *finding {
	if applies {
		f.Sign = sign
	}
	return f
}
