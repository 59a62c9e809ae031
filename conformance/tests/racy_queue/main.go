// A driver with a small queue of our own, in which RACY_QUEUE_FAULT seeds one fault. With none it
// is mended. It needs only the standard library, so that even a -race build is quick.
package main

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"vcspec/kit"
	"vcspec/kit/stress"
)

var fault = os.Getenv("RACY_QUEUE_FAULT")

func main() {
	target := stress.Target{New: newQueue}
	kit.Main(kit.Driver{
		Name:         "racy-queue",
		Version:      "1",
		Profile:      os.Getenv("RACY_QUEUE_PROFILE"),
		FeatureGates: map[string]bool{},
		Commands:     stress.Commands(stress.Queues(target)),
	})
}

type queue struct {
	mu                      sync.Mutex
	ready                   sync.Cond
	active, backoff, parked []string
	inFlight                map[string]bool // whether the pod was woken during its flight
	events                  int
	closed                  bool
}

func newQueue() stress.Queue {
	q := &queue{inFlight: map[string]bool{}}
	q.ready.L = &q.mu
	return q
}

// gap is the seeded race: the lock is let go of between a check and the act that rests on it.
func (q *queue) gap(where string) {
	if fault == where {
		q.mu.Unlock()
		runtime.Gosched()
		q.mu.Lock()
	}
}

func (q *queue) lock() (unlock func()) {
	runtime.Gosched() // so that calls overlap on a single core too
	q.mu.Lock()
	if fault == "slow" { // no fault, but what an overloaded machine does to a call
		for range 20 {
			runtime.Gosched()
		}
	}
	return q.mu.Unlock
}

func take(place *[]string, pod string) bool {
	index := slices.Index(*place, pod)
	if index >= 0 {
		*place = slices.Delete(*place, index, index+1)
	}
	return index >= 0
}

func (q *queue) queued(pod string) bool {
	return slices.Contains(slices.Concat(q.active, q.backoff, q.parked), pod)
}

func (q *queue) push(pod string) {
	q.active = append(q.active, pod)
	q.ready.Broadcast()
}

func (q *queue) wake(pod string) {
	if _, flying := q.inFlight[pod]; flying {
		q.gap("mark-after-check")
		q.inFlight[pod] = true
	} else if take(&q.parked, pod) {
		q.push(pod)
	}
}

func (q *queue) Add(pod string) {
	defer q.lock()()
	q.push(pod)
}

func (q *queue) Update(pod string, _ int) {
	defer q.lock()()
	_, flying := q.inFlight[pod]
	q.gap("update-races-pop")
	if !flying && !q.queued(pod) {
		q.push(pod)
	}
	q.wake(pod)
}

func (q *queue) Delete(pod string) {
	defer q.lock()()
	switch fault {
	case "deadlock":
		q.mu.Lock()
	case "endless":
		for {
			runtime.Gosched()
		}
	case "crash":
		panic("the seeded crash")
	}
	_ = take(&q.active, pod) || take(&q.backoff, pod) || take(&q.parked, pod)
}

func (q *queue) Activate(pod string) {
	defer q.lock()()
	q.wake(pod)
}

func (q *queue) Event(wanted bool) {
	if fault == "unlocked-counter" {
		q.events++
	}
	defer q.lock()()
	if wanted {
		for pod := range q.inFlight {
			q.wake(pod)
		}
		for len(q.parked) > 0 {
			pod := q.parked[0]
			q.parked = q.parked[1:]
			q.push(pod)
		}
	}
}

func (q *queue) Pop() (*stress.Attempt, error) {
	defer q.lock()()
	for {
		for len(q.active) == 0 {
			if q.closed {
				return nil, nil
			}
			if fault == "pop-spins" {
				return nil, errors.New("the queue is empty")
			}
			q.gap("wait-after-check")
			q.ready.Wait()
		}
		pod := q.active[0]
		_, duplicate := q.inFlight[pod]
		q.gap("remove-after-peek")
		take(&q.active, pod)
		if !duplicate {
			q.inFlight[pod] = false
			return &stress.Attempt{Pod: pod, End: func(v stress.Verdict) error { return q.end(pod, v) }}, nil
		}
	}
}

func (q *queue) end(pod string, verdict stress.Verdict) error {
	defer q.lock()()
	woken := q.inFlight[pod]
	q.gap("park-after-check")
	switch {
	case verdict == stress.Bound:
	case verdict == stress.Errored:
		q.backoff = append(q.backoff, pod)
		if fault != "no-flush" {
			time.AfterFunc(stress.Backoff, func() { q.flush(pod) })
		}
	case woken:
		q.push(pod)
	default:
		q.parked = append(q.parked, pod)
	}
	q.gap("requeue-before-done")
	delete(q.inFlight, pod)
	return nil
}

func (q *queue) flush(pod string) {
	defer q.lock()()
	if take(&q.backoff, pod) {
		q.push(pod)
	}
}

func (q *queue) Places() stress.Places {
	defer q.lock()()
	places := stress.Places{Active: slices.Clone(q.active), Backoff: slices.Clone(q.backoff), Parked: slices.Clone(q.parked)}
	for pod := range q.inFlight {
		places.InFlight = append(places.InFlight, pod)
	}
	return places
}

func (q *queue) Close() {
	defer q.lock()()
	q.closed = true
	if fault != "close-wakes-nobody" {
		q.ready.Broadcast()
	}
}
