package stress

import (
	"math/rand/v2"
	"time"
)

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

// Queues races workers, event senders and informers against a new queue in each round.
func Queues(target Target) Subject {
	return Subject{
		name:    "queue",
		weight:  1,
		restart: 100,
		guarantees: withSurvival("QUEUE-SURVIVES", map[string]guarantee{
			"lost":             {"QUEUE-NOT-LOST", "A pod stays queued or with a worker until it is bound or deleted."},
			"handed-out-twice": {"QUEUE-HANDED-ONCE", "Pop hands a pod to one worker at a time, and never once it is bound."},
			"second-copy":      {"QUEUE-ONE-PLACE", "A pod is in one place: activeQ, backoffQ, unschedulablePods or with a worker."},
			"left-waiting":     {"QUEUE-POP-WAKES", "A pod that is ready goes to a worker that is waiting in Pop."},
			"left-parked":      {"QUEUE-EVENT-HEARD", "A pod stays parked only if it was rejected and nothing has woken it since Pop."},
			"stuck-in-flight":  {"QUEUE-NOT-LOST", "Done, or returning the pod, ends its flight."},
			"never-blocks":     {"QUEUE-POP-WAKES", "Pop blocks while there is nothing to hand out."},
			"never-closes":     {"QUEUE-CLOSE-RELEASES", "Close ends every Pop that is blocked."},
		}),
		play: func(random *rand.Rand, _ string) ([]call, *finding) {
			r := newRound(target, random)
			wrong := r.play()
			return r.calls(), wrong
		},
	}
}
