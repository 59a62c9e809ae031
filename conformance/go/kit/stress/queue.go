// Package stress races workers, event senders and updaters against a scheduling queue.
//
// They run in parallel on real threads, but inside a synctest bubble. The bubble says exactly when
// all of them have blocked, and only then is the queue judged, so no verdict rests on a time-out.
package stress

import "time"

// The settings of every queue under stress.
const (
	Backoff   = time.Second // initial and maximum
	MaxParked = 10 * time.Second
)

// Verdict is how a worker ends an attempt.
type Verdict string

const (
	Bound    Verdict = "bound"    // Done
	Rejected Verdict = "rejected" // returned with a rejector
	Pending  Verdict = "pending"  // returned with a pending rejector
	Errored  Verdict = "error"    // returned with none
)

// Queue is a running queue. A wanted event, an update and Activate each wake a rejected pod.
type Queue interface {
	Add(pod string)
	Update(pod string, version int) // from the version before; a new pod is version 0
	Delete(pod string)
	Activate(pod string)
	Event(wanted bool)
	Pop() (*Attempt, error) // nil once closed
	Places() Places
	Close()
}

// Attempt is a pod that Pop has handed out.
type Attempt struct {
	Pod string
	End func(Verdict) error
}

// Places is where the queue says its pods are.
type Places struct {
	Active, Backoff, Parked, InFlight []string
}

// Target is the code under stress.
type Target struct {
	New      func() Queue
	EarlyPop bool // whether Pop takes rejected pods from backoffQ
}
