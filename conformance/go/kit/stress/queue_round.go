package stress

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing/synctest"
	"time"
)

// Rounds are small: a pod that is left waiting shows only if no later call happens to rescue it,
// and a short history can be read.
const (
	maxWorkers  = 3
	maxBursts   = 8
	sweepPeriod = 30 * time.Second
)

var podNames = []string{"a", "b", "c"}

// round is the life of one queue: bursts of racing calls, each judged once it has settled.
type round struct {
	history
	target   Target
	queue    Queue
	random   *rand.Rand
	pods     []*pod
	workers  []*worker
	senders  []*log
	own      *log
	draining atomic.Bool // workers bind every pod, and no longer rest
}

// pod has one informer, because an informer delivers a pod's changes one at a time.
type pod struct {
	name     string
	informer *log
	// An update after Done rightly queues a pod again, so a pod that gets updates is bound last.
	getsUpdates    bool
	added, deleted bool
	version        int
}

func newRound(target Target, random *rand.Rand) *round {
	r := &round{target: target, queue: target.New(), random: random}
	r.started = time.Now()
	r.own = r.newLog("round")
	r.senders = []*log{r.newLog("sender-1"), r.newLog("sender-2")}
	for _, name := range podNames[:1+random.IntN(len(podNames))] {
		r.pods = append(r.pods, &pod{name: name, informer: r.newLog("informer-" + name), getsUpdates: random.IntN(3) > 0})
	}
	for number := range 1 + random.IntN(maxWorkers) {
		r.workers = append(r.workers, startWorker(r, number+1))
	}
	return r
}

// play ends at the first finding, whose history it fills in.
func (r *round) play() *finding {
	synctest.Wait()
	var wrong *finding
	for bursts := 1 + r.random.IntN(maxBursts); bursts > 0 && wrong == nil; bursts-- {
		r.burst()
		_, wrong = r.settle()
	}
	r.draining.Store(true)
	if wrong == nil {
		wrong = r.drain()
	}
	if wrong != nil {
		wrong.History = r.calls()
	}
	r.own.record(call{Name: closeQueue}, func(*call) { r.queue.Close() })
	r.resume(r.resting(), &startingLine{})
	synctest.Wait()
	if l, _ := replay(podNames, r.calls()); wrong == nil && l.idle != "" {
		wrong = found("never-closes", "%s is blocked in Pop after Close", l.idle)
		wrong.History = r.calls()
	}
	return wrong
}

func (r *round) burst() {
	line := &startingLine{}
	var actions []func()
	act := func(actor *log, name, pod string, do func()) {
		act := actor.later(call{Name: name, Pod: pod}, do)
		actions = append(actions, func() { line.wait(); act() })
	}
	for _, p := range r.pods {
		switch roll := r.random.IntN(20); {
		case p.deleted:
		case !p.added:
			p.added = true
			act(p.informer, add, p.name, func() { r.queue.Add(p.name) })
		case roll == 0:
			p.deleted = true
			act(p.informer, remove, p.name, func() { r.queue.Delete(p.name) })
		case roll < 12 && p.getsUpdates:
			p.version++
			act(p.informer, update, p.name, func() { r.queue.Update(p.name, p.version) })
		}
	}
	for _, sender := range r.senders {
		switch r.random.IntN(10) {
		case 0, 1:
			act(sender, wantedEvent, "", func() { r.queue.Event(true) })
		case 2:
			act(sender, otherEvent, "", func() { r.queue.Event(false) })
		case 3:
			name := r.pods[r.random.IntN(len(r.pods))].name
			act(sender, activate, name, func() { r.queue.Activate(name) })
		}
	}
	workers := slices.DeleteFunc(r.resting(), func(*worker) bool { return r.random.IntN(4) == 0 })
	line.runners = int64(len(actions) + len(workers))
	// Waking at the same instant as the queue's own timers, the burst races the flush or the sweep.
	switch roll := r.random.IntN(100); {
	case roll == 0:
		r.own.sleep(sweepPeriod - time.Since(r.started)%sweepPeriod)
	case roll < 20:
		r.own.sleep(time.Second)
	}
	r.resume(workers, line)
	for _, index := range r.random.Perm(len(actions)) {
		go actions[index]()
	}
}

// drain gives every pod a reason and the time to come out, and workers that bind it.
func (r *round) drain() *finding {
	r.resume(r.resting(), &startingLine{})
	r.senders[0].record(call{Name: wantedEvent}, func(*call) { r.queue.Event(true) })
	if _, wrong := r.settle(); wrong != nil {
		return wrong
	}
	r.own.sleep(Backoff + 2*time.Second) // its window, and then the next flush
	l, wrong := r.settle()
	for _, pod := range l.pods {
		if wrong == nil && l.of[pod].due() {
			wrong = found("left-waiting", "%s was not handed out by the end of its backoff", pod)
		}
	}
	return wrong
}

func (r *round) settle() (ledger, *finding) {
	synctest.Wait()
	places := r.queue.Places()
	r.own.note(fmt.Sprintf("settled: active %v, backoff %v, parked %v, in flight %v",
		places.Active, places.Backoff, places.Parked, places.InFlight))
	l, wrong := replay(podNames, r.calls())
	if wrong != nil {
		return l, wrong
	}
	for _, w := range r.workers {
		if w.exhausted.Load() {
			return l, found("never-blocks", "Pop answered %s %d times, with nothing to cause it", w.actor, maxPops)
		}
	}
	return l, l.judge(places, r.target.EarlyPop)
}

func (r *round) resting() []*worker {
	return slices.DeleteFunc(slices.Clone(r.workers), func(w *worker) bool { return !w.resting.Load() })
}

func (r *round) resume(workers []*worker, line *startingLine) {
	for _, w := range workers {
		w.resting.Store(false)
		w.resumed <- line
	}
}
