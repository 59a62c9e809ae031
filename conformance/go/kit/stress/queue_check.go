package stress

import (
	"cmp"
	"slices"
)

// story is what the history says of one pod.
type story struct {
	added, deleted    bool
	holder            string
	verdict           Verdict // of its last attempt
	poppedAt          int64
	woken             call // the last call to begin that would wake it
	returned, updated call // the last of each
}

// ledger is what the history says of a round.
type ledger struct {
	pods []string
	of   map[string]*story
	idle string // a worker that is blocked in Pop
	pops []call
}

// replay reads a history, and finds what is wrong in the answers alone. A worker surely holds a
// pod from the end of Pop to the beginning of its next call, so only that span counts.
func replay(pods []string, calls []call) (ledger, *finding) {
	l := ledger{pods: pods, of: map[string]*story{}}
	for _, pod := range pods {
		l.of[pod] = &story{}
	}
	moment := func(c call) int64 {
		if c.Name == pop {
			return c.Ended
		}
		return c.Began
	}
	for _, c := range slices.SortedFunc(slices.Values(calls), func(a, b call) int { return cmp.Compare(moment(a), moment(b)) }) {
		s := l.of[c.Pod]
		switch c.Name {
		case add:
			s.added = true
		case remove:
			s.deleted = true
		case update:
			s.woken, s.updated = c, c
		case activate:
			s.woken = c
		case wantedEvent:
			for _, each := range l.of {
				each.woken = c
			}
		case done, giveBack:
			if c.Remark != "" {
				return l, l.secondCopy(s, "%s could not return %s: %s", c.Actor, c.Pod, c.Remark)
			}
			s.holder, s.verdict, s.returned = "", c.Verdict, c
		case pop:
			l.pops = append(l.pops, c)
			switch {
			case c.Ended == 0:
				l.idle = c.Actor
			case c.Pod == "": // closed, or an error, after which a scheduler pops again
			case s == nil || !s.added:
				return l, found("handed-out-twice", "%s got %s, which was not added to this queue", c.Actor, c.Pod)
			case s.holder != "":
				return l, found("handed-out-twice", "%s got %s while %s held it", c.Actor, c.Pod, s.holder)
			case s.verdict == Bound:
				return l, found("handed-out-twice", "%s got %s after it was bound", c.Actor, c.Pod)
			default:
				s.holder, s.poppedAt = c.Actor, c.Ended
			}
		}
	}
	return l, nil
}

// judge compares the ledger with the places. Every goroutine must be blocked.
func (l ledger) judge(places Places, earlyPop bool) *finding {
	queued := slices.Concat(places.Active, places.Backoff, places.Parked)
	for _, pod := range l.pods {
		s := l.of[pod]
		in := func(place []string) bool { return slices.Contains(place, pod) }
		rejected := s.verdict == Rejected || s.verdict == Pending
		switch {
		case in(queued) && in(queued[slices.Index(queued, pod)+1:]):
			return l.secondCopy(s, "%s is queued twice", pod)
		case in(queued) && s.holder != "":
			return l.secondCopy(s, "%s is queued while %s holds it", pod, s.holder)
		case in(queued) && s.verdict == Bound:
			return l.secondCopy(s, "%s is queued after it was bound", pod)
		case in(places.InFlight) && s.holder == "":
			return found("stuck-in-flight", "%s is in flight, and no worker holds it", pod)
		case s.due() && s.holder == "" && !in(queued):
			return found("lost", "%s is not queued, held, bound or deleted", pod).signed("by a return that raced Pop", l.racedPop(s.returned))
		case l.idle != "" && in(places.Active):
			return found("left-waiting", "%s is in activeQ while %s is blocked in Pop", pod, l.idle)
		case l.idle != "" && in(places.Backoff) && rejected && earlyPop:
			return found("left-waiting", "%s, a rejected pod, is in backoffQ while %s is blocked in Pop", pod, l.idle)
		case in(places.Parked) && !rejected:
			return found("left-parked", "%s is parked, and no plugin rejected it", pod)
		case in(places.Parked) && s.woken.Began > s.poppedAt:
			return found("left-parked", "%s is parked, although a call that wakes it (%s) came after its Pop", pod, s.woken.Name)
		}
	}
	return nil
}

func (l ledger) secondCopy(s *story, format string, args ...any) *finding {
	return found("second-copy", format, args...).signed("by an update that raced Pop", l.racedPop(s.updated))
}

func (l ledger) racedPop(c call) bool {
	return slices.ContainsFunc(l.pops, func(pop call) bool { return pop.Began < c.Ended && (pop.Ended == 0 || pop.Ended > c.Began) })
}

// due is whether the queue still owes the pod an attempt.
func (s *story) due() bool { return s.added && !s.deleted && s.verdict != Bound }
