package stress

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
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
	putNode     = "node"
	removeNode  = "remove node"
	submitPod   = "submit"
	editPod     = "edit"
	removePod   = "remove"
	bind        = "bind"
	note        = "" // not a call: what the round saw, or did to the clock
)

// call is one call to the queue or the API server. Began and Ended count the round's moments; Ended is 0 until then.
type call struct {
	Actor   string  `json:"actor"`
	Name    string  `json:"name"`
	Pod     string  `json:"pod,omitempty"`
	Node    string  `json:"node,omitempty"`
	CPU     int64   `json:"cpu,omitempty"`
	Verdict Verdict `json:"verdict,omitempty"`
	Remark  string  `json:"remark,omitempty"` // an error, or the text of a note
	Began   int64   `json:"began"`
	Ended   int64   `json:"ended,omitempty"`
	at      time.Duration
}

// history gives each actor a log of its own. One lock for all would order their calls, and so hide
// data races from the detector.
type history struct {
	started time.Time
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
	c.Actor, c.Began, c.at = l.actor, unorderedAdd(&l.history.moments, 1), time.Since(l.history.started)
	l.mu.Lock()
	l.calls = append(l.calls, c)
	l.mu.Unlock()
	do(&c)
	c.Ended = unorderedAdd(&l.history.moments, 1)
	l.mu.Lock()
	l.calls[len(l.calls)-1] = c
	l.mu.Unlock()
}

// later is record, put off.
func (l *log) later(c call, do func()) func() {
	return func() { l.record(c, func(*call) { do() }) }
}

func (l *log) note(text string) { l.record(call{Name: note, Remark: text}, func(*call) {}) }

func (l *log) sleep(duration time.Duration) {
	if duration > 0 {
		l.note(fmt.Sprint("the clock advances ", duration))
		time.Sleep(duration)
	}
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

// tell gives a history in the order of time. A call during which something else happened takes two lines.
func tell(calls []call) []string {
	moments := map[int64]string{}
	for _, c := range calls {
		say := func(moment int64, words ...string) {
			moments[moment] = fmt.Sprintf("%-11s %s", c.Actor, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		}
		asked, answer := c.words()
		switch {
		case c.Name == note:
			c.Actor = "--"
			say(c.Began, c.Remark)
		case c.Ended == c.Began+1:
			say(c.Began, asked, answer)
		default:
			say(c.Began, asked, "...")
			say(c.Ended, "...", asked, cmp.Or(answer, "ends"))
		}
	}
	delete(moments, 0) // the end of a call that is still blocked
	lines := []string{}
	for _, moment := range slices.Sorted(maps.Keys(moments)) {
		lines = append(lines, moments[moment])
	}
	return lines
}

func (c call) words() (asked, answer string) {
	asked = c.Name + " " + c.Pod + " " + c.Node
	switch {
	case c.Name == pop:
		asked, answer = pop, "gives "+cmp.Or(c.Pod, "nothing")
	case c.Name == giveBack:
		asked += fmt.Sprintf("(%s)", c.Verdict)
	case c.CPU > 0:
		asked += fmt.Sprintf(" (%d CPUs)", c.CPU)
	}
	if c.Remark != "" {
		answer = "fails: " + c.Remark
	}
	return asked, answer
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
		}
		if (c.Name == pop || c.Name == bind) && c.Pod != "" {
			w.Attempts++
		}
	}
}

func (w *work) add(more work) {
	*w = work{w.Rounds + more.Rounds, w.Calls + more.Calls, w.Attempts + more.Attempts, w.Overlaps + more.Overlaps}
}
