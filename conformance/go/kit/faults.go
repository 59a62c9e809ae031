package kit

import (
	"context"
	"net/http"
	"sync"
)

// Lost is the status of a call that is to be served, although its caller then gets this error.
const Lost = http.StatusGatewayTimeout

type call struct{ kind, key string }

type refusal struct {
	status int
	left   int // 0 is for ever
}

// Faults implements the verbs refuse, stall and mend.
type Faults struct {
	mu       sync.Mutex
	refusals map[call]refusal
	stalls   map[call]chan struct{}
}

// NewFaults adds its verbs to these.
func NewFaults(verbs map[string]Verb) *Faults {
	f := &Faults{refusals: map[call]refusal{}, stalls: map[call]chan struct{}{}}
	type args struct {
		Call, Of, Answer string
		Times            int
	}
	verb := func(do func(call, args)) Verb {
		return Does(func(a args) {
			f.mu.Lock()
			defer f.mu.Unlock()
			do(call{a.Call, Key(Split(a.Of))}, a)
		})
	}
	statuses := map[string]int{"error": http.StatusInternalServerError, "not_found": http.StatusNotFound, "lost": Lost}
	verbs["refuse"] = verb(func(c call, a args) { f.refusals[c] = refusal{statuses[a.Answer], a.Times} })
	verbs["stall"] = verb(func(c call, _ args) {
		if f.stalls[c] == nil {
			f.stalls[c] = make(chan struct{})
		}
	})
	verbs["mend"] = verb(func(c call, _ args) {
		delete(f.refusals, c)
		if f.stalls[c] != nil {
			close(f.stalls[c])
			delete(f.stalls, c)
		}
	})
	return f
}

// Pass blocks while the call is stalled. It returns the HTTP status to refuse it with, or 0.
func (f *Faults) Pass(ctx context.Context, kind, key string) int {
	c := call{kind, key}
	f.mu.Lock()
	stall := f.stalls[c]
	f.mu.Unlock()
	if stall != nil {
		select {
		case <-stall:
		case <-ctx.Done():
			return http.StatusServiceUnavailable
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	refused := f.refusals[c]
	if refused.left == 1 {
		delete(f.refusals, c)
	} else if refused.left > 1 {
		f.refusals[c] = refusal{refused.status, refused.left - 1}
	}
	return refused.status
}
