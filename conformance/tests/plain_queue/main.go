// A driver with a correct queue that is unlike the model: one list, a constant backoff, and a
// wake-up on every event. It shows all its pods as active. An argument seeds one fault.
package main

import (
	"bufio"
	"encoding/json"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

const (
	backoff = 1500
	parking = 60_000
)

var fault string

type request struct {
	Verb, Pod          string
	By                 any // milliseconds, or a plugin
	Priority           int
	Labels             map[string]string
	Rejectors, Pending []string
}

type pod struct {
	uid                    string
	priority               int
	labels                 map[string]string
	notBefore, parkedUntil int
	eventsAtPop            int
}

type queue struct {
	now, events, waiting int
	closed               bool
	pods                 []*pod
	popped, held         map[string]*pod
	gates                map[string]map[string]bool
	latest               map[string]map[string]string // each pod's labels, as its caller has them
}

func name(uid string) string { return strings.Split(uid, "#")[0] }

func (q *queue) find(uid string) int {
	return slices.IndexFunc(q.pods, func(p *pod) bool { return name(p.uid) == name(uid) })
}

func (q *queue) remove(uid string) {
	if at := q.find(uid); at >= 0 {
		q.pods = slices.Delete(q.pods, at, at+1)
	}
}

func (q *queue) take() *pod {
	var best *pod
	for _, p := range q.pods {
		gated := len(q.gates[p.uid]) > 0 && fault != "ignores-gates"
		ready := max(p.notBefore, p.parkedUntil) <= q.now && !gated && q.held[p.uid] == nil
		if ready && (best == nil || p.priority > best.priority) {
			best = p
		}
	}
	if best != nil {
		q.remove(best.uid)
		best.eventsAtPop = q.events
		q.popped[best.uid], q.held[best.uid] = best, best
	}
	return best
}

func (q *queue) serve() {
	for q.waiting > 0 && (q.closed || q.take() != nil) {
		q.waiting--
	}
}

func (q *queue) advance(by int) {
	for end := q.now + by; q.now < end; q.serve() {
		next := end
		for _, p := range q.pods {
			if at := max(p.notBefore, p.parkedUntil); at > q.now {
				next = min(next, at)
			}
		}
		q.now = next
	}
}

func (q *queue) wake() {
	if fault != "deaf-in-flight" {
		q.events++
	}
	for _, p := range q.pods {
		p.parkedUntil = 0
	}
}

func (q *queue) pop() map[string]any {
	if q.closed {
		return map[string]any{"outcome": "closed"}
	}
	if p := q.take(); p != nil {
		return map[string]any{"outcome": "pod", "pod": p.uid, "labels": p.labels}
	}
	q.waiting++
	return map[string]any{"outcome": "blocked"}
}

func (q *queue) fail(r request) string {
	p := q.popped[r.Pod]
	if p == nil {
		return "not_popped"
	}
	delete(q.popped, r.Pod)
	delete(q.held, r.Pod)
	if q.find(r.Pod) >= 0 {
		return "refused"
	}
	if fault != "no-backoff" {
		p.notBefore = q.now + backoff
	}
	if len(r.Rejectors)+len(r.Pending) > 0 && p.eventsAtPop == q.events {
		p.parkedUntil = q.now + parking
	}
	q.pods = append(q.pods, p)
	return "accepted"
}

func (q *queue) perform(r request) map[string]any {
	switch r.Verb {
	case "add":
		q.remove(r.Pod)
		q.latest[r.Pod] = r.Labels
		q.pods = append(q.pods, &pod{uid: r.Pod, priority: r.Priority, labels: r.Labels})
	case "update":
		if r.Labels != nil {
			q.latest[r.Pod] = r.Labels
		}
		at := q.find(r.Pod)
		if at >= 0 && q.pods[at].uid == r.Pod && fault != "old-version" {
			q.pods[at].labels = q.latest[r.Pod]
		}
		q.wake()
	case "delete":
		q.remove(r.Pod)
	case "event", "assigned_pod", "activate":
		q.wake()
	case "pop":
		return q.pop()
	case "fail":
		return map[string]any{"outcome": q.fail(r)}
	case "done":
		delete(q.held, r.Pod)
	case "gate":
		if q.gates[r.Pod] == nil {
			q.gates[r.Pod] = map[string]bool{}
		}
		q.gates[r.Pod][r.By.(string)] = true
	case "ungate":
		delete(q.gates[r.Pod], r.By.(string))
	case "close":
		q.closed = fault != "never-closes"
	case "advance":
		q.advance(int(r.By.(float64)))
	}
	return nil
}

func (q *queue) state() map[string]any {
	none, active := []string{}, []string{}
	for _, p := range q.pods {
		active = append(active, p.uid)
	}
	held := slices.AppendSeq(none, maps.Keys(q.held))
	return map[string]any{
		"active": active, "backoff": none, "parked": none, "in_flight": held, "held": held,
		"waiting": q.waiting, "refusals": map[string]int{}, "patched": none,
	}
}

func main() {
	fault = strings.Join(os.Args[1:], "")
	out := json.NewEncoder(os.Stdout)
	say := func(message map[string]any) {
		if err := out.Encode(message); err != nil {
			log.Fatal(err)
		}
	}
	offers := strings.Fields(`add update delete activate pop fail done event assigned_pod gate close
		long-waits early-pop-off hints-off`)
	say(map[string]any{
		"protocol": 1, "name": "plain", "version": "1", "offers": map[string]any{"queue": offers},
	})
	var q *queue
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var r request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			log.Fatal(err)
		}
		reply := map[string]any{}
		if r.Verb == "begin" {
			q = &queue{popped: map[string]*pod{}, held: map[string]*pod{}, gates: map[string]map[string]bool{}}
			q.latest = map[string]map[string]string{}
		}
		if result := q.perform(r); result != nil {
			reply["result"] = result
		}
		if r.Verb != "end" {
			q.serve()
			reply["state"] = q.state()
		}
		say(reply)
	}
}
