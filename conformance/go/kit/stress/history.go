package stress

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// The names of calls, as a history shows them.
const (
	add         = "Add"
	update      = "Update"
	remove      = "Delete"
	activate    = "Activate"
	wantedEvent = "wanted event"
	otherEvent  = "other event"
	pop         = "Pop"
	done        = "Done"
	giveBack    = "return"
	closeQueue  = "Close"
	note        = "" // not a call: what the round saw, or did to the clock
)

// call is one call to the queue. Began and Ended count the round's moments; Ended is 0 until then.
type call struct {
	Actor   string  `json:"actor"`
	Name    string  `json:"name"`
	Pod     string  `json:"pod,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Remark  string  `json:"remark,omitempty"` // an error, or the text of a note
	Began   int64   `json:"began"`
	Ended   int64   `json:"ended,omitempty"`
}

// history gives each actor a log of its own. One lock for all would order their calls, and so hide
// data races from the detector.
type history struct {
	moments atomic.Int64
	logs    []*log
}

type log struct {
	actor   string
	history *history
	mu      sync.Mutex
	calls   []call
}

func (h *history) newLog(actor string) *log {
	h.logs = append(h.logs, &log{actor: actor, history: h})
	return h.logs[len(h.logs)-1]
}

// record runs do, which may fill in what the call answered.
func (l *log) record(c call, do func(*call)) {
	c.Actor, c.Began = l.actor, unorderedAdd(&l.history.moments, 1)
	l.mu.Lock()
	l.calls = append(l.calls, c)
	l.mu.Unlock()
	do(&c)
	c.Ended = unorderedAdd(&l.history.moments, 1)
	l.mu.Lock()
	l.calls[len(l.calls)-1] = c
	l.mu.Unlock()
}

func (h *history) calls() []call {
	var all []call
	for _, l := range h.logs {
		l.mu.Lock()
		all = append(all, l.calls...)
		l.mu.Unlock()
	}
	slices.SortFunc(all, func(a, b call) int { return cmp.Compare(a.Began, b.Began) })
	return all
}

// work is what was done, so that a run that raced nothing can be told from a pass.
type work struct {
	Rounds   int `json:"rounds"`
	Calls    int `json:"calls"`
	Attempts int `json:"attempts"`
	Overlaps int `json:"overlaps"` // calls begun during another, not counting during a Pop, which blocks
}

func (w *work) count(calls []call) {
	w.Rounds++
	var busyUntil int64
	for _, c := range calls {
		if c.Name == note {
			continue
		}
		w.Calls++
		if c.Began < busyUntil {
			w.Overlaps++
		}
		if c.Name != pop {
			busyUntil = max(busyUntil, c.Ended)
		} else if c.Pod != "" {
			w.Attempts++
		}
	}
}
