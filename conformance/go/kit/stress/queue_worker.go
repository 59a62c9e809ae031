package stress

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
)

// Each attempt needs a cause, and a round has fewer than a hundred of those.
const maxPops = 200

var verdicts = []Verdict{Rejected, Rejected, Rejected, Rejected, Rejected, Pending, Errored, Bound}

// worker pops pods and ends their attempts. Before either call it may rest until a later burst,
// so that the call races that burst's.
type worker struct {
	*log
	round     *round
	random    *rand.Rand
	resumed   chan *startingLine
	resting   atomic.Bool
	exhausted atomic.Bool
}

func startWorker(r *round, number int) *worker {
	w := &worker{
		log:     r.newLog(fmt.Sprint("worker-", number)),
		round:   r,
		random:  rand.New(rand.NewPCG(r.random.Uint64(), 0)),
		resumed: make(chan *startingLine, 1),
	}
	go w.run()
	return w
}

func (w *worker) run() {
	for range maxPops {
		w.mayRest()
		var attempt *Attempt
		var err error
		w.record(call{Name: pop}, func(c *call) {
			if attempt, err = w.round.queue.Pop(); err != nil {
				c.Remark = err.Error()
			} else if attempt != nil {
				c.Pod = attempt.Pod
			}
		})
		if err != nil {
			continue
		}
		if attempt == nil {
			return
		}
		w.mayRest()
		w.end(attempt)
	}
	w.exhausted.Store(true)
}

func (w *worker) end(attempt *Attempt) {
	name, verdict := giveBack, w.verdict(attempt.Pod)
	if verdict == Bound {
		name = done
	}
	w.record(call{Name: name, Pod: attempt.Pod, Verdict: verdict}, func(c *call) {
		if err := attempt.End(verdict); err != nil {
			c.Remark = err.Error()
		}
	})
}

func (w *worker) verdict(name string) Verdict {
	if w.round.draining.Load() {
		return Bound
	}
	verdict := verdicts[w.random.IntN(len(verdicts))]
	for _, p := range w.round.pods {
		if verdict == Bound && p.name == name && p.getsUpdates {
			return Rejected
		}
	}
	return verdict
}

func (w *worker) mayRest() {
	if !w.round.draining.Load() && w.random.IntN(2) == 0 {
		w.resting.Store(true)
		(<-w.resumed).wait()
	}
}
