package kit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/coverage"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"
)

// Main speaks the protocol on stdin and stdout until stdin ends. It does not return.
func Main(driver Driver) {
	if len(os.Args) > 1 && driver.Commands[os.Args[1]].Run != nil {
		os.Exit(driver.Commands[os.Args[1]].Run(os.Args[2:]))
	}
	// On one thread, a woken goroutine waits for its waker to block. Races are left to "stress".
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(800) // the heap is small, and would be collected every few steps
	wire := &wire{in: json.NewDecoder(os.Stdin), out: json.NewEncoder(os.Stdout)}
	os.Stdout = os.Stderr
	offers := map[string][]string{}
	for name, subject := range driver.Subjects {
		offers[name] = subject.Offers
	}
	commands := map[string][]string{}
	for name, command := range driver.Commands {
		commands[name] = append([]string{}, command.Subjects...) // never null
	}
	hello := map[string]any{
		"protocol":      1,
		"name":          driver.Name,
		"version":       driver.Version,
		"profile":       driver.Profile,
		"feature_gates": driver.FeatureGates,
		"offers":        offers,
		"commands":      commands,
	}
	if commit := commit(); commit != "" {
		hello["commit"] = commit
	}
	wire.send(hello)
	// synctest needs a *testing.T, and this is the one way for an ordinary main to get one.
	everything := func(string, string) (bool, error) { return true, nil }
	loop := testing.InternalTest{Name: "driver", F: func(t *testing.T) { wire.serve(t, driver) }}
	testing.Main(everything, []testing.InternalTest{loop}, nil, nil)
}

type wire struct {
	in  *json.Decoder
	out *json.Encoder
}

func (w *wire) send(message any) { Check(w.out.Encode(message)) }

func (w *wire) check(err error) {
	if err != nil {
		w.send(map[string]string{"error": err.Error()})
		os.Exit(1)
	}
}

// receive blocks in a system call, so virtual time stands still meanwhile.
func (w *wire) receive() (verb string, request json.RawMessage) {
	err := w.in.Decode(&request)
	if errors.Is(err, io.EOF) {
		os.Exit(0)
	}
	w.check(err)
	var head struct{ Verb string }
	w.check(json.Unmarshal(request, &head))
	return head.Verb, request
}

func (w *wire) serve(t *testing.T, driver Driver) {
	for {
		verb, request := w.receive()
		var begin struct {
			Subject string
			Given   Given
			Changes bool
		}
		w.check(json.Unmarshal(request, &begin))
		subject, offered := driver.Subjects[begin.Subject]
		if verb != "begin" || !offered {
			w.check(errors.New(`a case opens with "begin" and a subject that is offered`))
		}
		begin.Given.Workers = max(begin.Given.Workers, 1)
		w.inBubble(t, func() {
			time.Sleep(begin.Given.Start.Duration())
			w.serveCase(subject.Begin(begin.Given), begin.Changes)
		})
		saveCoverage()
		w.send(struct{}{})
	}
}

// inBubble takes goroutines that outlive a case for no fault: in a cluster they end with their process.
func (w *wire) inBubble(t *testing.T, serve func()) {
	served := false
	defer func() {
		if served && recover() != nil {
			w.restart()
		}
	}()
	synctest.Test(t, func(*testing.T) {
		serve()
		served = true
	})
}

// saveCoverage keeps a case's counters from a later crash. It fails in a driver that has none.
func saveCoverage() {
	if folder := os.Getenv("GOCOVERDIR"); folder != "" {
		_ = coverage.WriteCountersDir(folder)
	}
}

func (w *wire) restart() {
	w.send(map[string]bool{"restart": true})
	os.Exit(0)
}

type reply struct {
	State  any      `json:"state"`
	Among  []string `json:"among,omitzero"`
	Result any      `json:"result,omitempty"`
}

func (w *wire) serveCase(world World, onlyChanges bool) {
	world.Verbs["advance"] = Does(func(args struct{ By Millis }) { advance(world.Feed, args.By) })
	var result any
	for {
		settle(world.Feed)
		answer := reply{State: world.State(), Result: result}
		if state, can := answer.State.(State); can && onlyChanges {
			answer.State, answer.Among = state.changes()
		}
		w.send(answer)
		name, request := w.receive()
		if name == "end" {
			break
		}
		verb, known := world.Verbs[name]
		if !known {
			w.check(fmt.Errorf("unknown verb %q", name))
		}
		var err error
		result, err = verb(request)
		w.check(err)
	}
	if world.End == nil {
		w.restart()
	}
	world.End()
}

func settle(feed Feed) {
	synctest.Wait()
	for feed != nil && feed.DeliverOne() {
		synctest.Wait()
	}
}

func advance(feed Feed, by Millis) {
	var pending <-chan struct{}
	if feed != nil {
		pending = feed.Pending()
	}
	for end := time.After(by.Duration()); ; {
		select {
		case <-end:
			return
		case <-pending:
			settle(feed)
		}
	}
}
