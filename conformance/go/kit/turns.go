package kit

import "sync"

// Turns lets one worker go on at a time, once the binder and the watch have nothing left to do.
// Of the orders that the real code allows, every run then takes the same one. Left alone, even a
// single worker outruns the binder; a case brings that about on purpose, by stalling an attempt.
type Turns struct {
	watch   Feed
	pending chan struct{}
	mu      sync.Mutex
	waiting []chan struct{}
}

func NewTurns(watch Feed) *Turns {
	t := &Turns{watch: watch, pending: make(chan struct{}, 1)}
	go func() {
		for range watch.Pending() {
			t.signal()
		}
	}()
	return t
}

func (t *Turns) signal() {
	select {
	case t.pending <- struct{}{}:
	default:
	}
}

// Wait blocks a worker until it is its turn.
func (t *Turns) Wait() {
	turn := make(chan struct{})
	t.mu.Lock()
	t.waiting = append(t.waiting, turn)
	t.mu.Unlock()
	t.signal()
	<-turn
}

func (t *Turns) Pending() <-chan struct{} { return t.pending }

func (t *Turns) DeliverOne() bool {
	if t.watch.DeliverOne() {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == 0 {
		return false
	}
	close(t.waiting[0])
	t.waiting = t.waiting[1:]
	return true
}
