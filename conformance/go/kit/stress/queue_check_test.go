package stress

import (
	"strings"
	"testing"
)

// inTurn gives calls that do not overlap. One that has its moments keeps them.
func inTurn(calls ...call) []call {
	for i := range calls {
		if calls[i].Began == 0 {
			calls[i].Began, calls[i].Ended = int64(10*i+10), int64(10*i+11)
		}
	}
	return calls
}

func TestTheCheckerNamesEachBrokenGuaranteeAndNothingElse(t *testing.T) {
	ended := func(name string, verdict Verdict) call {
		return call{Actor: "w1", Name: name, Pod: "a", Verdict: verdict}
	}
	var (
		a        = []string{"a"}
		added    = call{Name: add, Pod: "a"}
		popped   = call{Actor: "w1", Name: pop, Pod: "a"}
		second   = call{Actor: "w2", Name: pop, Pod: "a"}
		idle     = call{Actor: "w2", Name: pop, Began: 1}
		wanted   = call{Name: wantedEvent}
		bound    = ended(done, Bound)
		rejected = ended(giveBack, Rejected)
		errored  = ended(giveBack, Errored)
		parked   = Places{Parked: a}
	)
	for _, c := range []struct {
		name     string
		calls    []call
		places   Places
		earlyPop bool
		want     string // the start of "kind: found"
	}{
		{"a queued pod", inTurn(added), Places{Active: a}, false, ""},
		{"a held pod", inTurn(added, popped), Places{InFlight: a}, false, ""},
		{"a bound pod", inTurn(added, popped, bound), Places{}, false, ""},
		{"a deleted pod", inTurn(added, call{Name: remove, Pod: "a"}), Places{}, false, ""},
		{"a lost pod", inTurn(added, popped, rejected), Places{}, false, "lost"},

		{"a pod from nowhere", inTurn(popped), Places{}, false, "handed-out-twice: w1 got a, which was not added"},
		{"two holders", inTurn(added, popped, second), Places{}, false, "handed-out-twice: w2 got a while w1"},
		{"a pop after the bind", inTurn(added, popped, bound, second), Places{}, false, "handed-out-twice: w2 got a after"},
		{"a pop that ends within the return", inTurn(added, popped,
			call{Actor: "w1", Name: giveBack, Pod: "a", Verdict: Errored, Began: 30, Ended: 50},
			call{Actor: "w2", Name: pop, Pod: "a", Began: 25, Ended: 40}), Places{InFlight: a}, false, ""},

		{"a refused return", inTurn(added, popped, call{Actor: "w1", Name: giveBack, Pod: "a", Remark: "no"}), Places{}, false, "second-copy: w1 could not"},
		{"two places", inTurn(added), Places{Active: a, Backoff: a}, false, "second-copy: a is queued twice"},
		{"queued and held", inTurn(added, popped), Places{Active: a}, false, "second-copy: a is queued while"},
		{"queued and bound", inTurn(added, popped, bound), Places{Active: a}, false, "second-copy: a is queued after"},
		{"in flight with no holder", inTurn(added, popped, bound), Places{InFlight: a}, false, "stuck-in-flight"},

		{"active beside an idle worker", inTurn(added, idle), Places{Active: a}, false, "left-waiting"},
		{"backing off beside an idle worker", inTurn(added, popped, rejected, idle), Places{Backoff: a}, false, ""},
		{"the same with early pop", inTurn(added, popped, rejected, idle), Places{Backoff: a}, true, "left-waiting"},
		{"the same after an error", inTurn(added, popped, errored, idle), Places{Backoff: a}, true, ""},

		{"parked by a rejector", inTurn(added, popped, rejected), parked, false, ""},
		{"parked by a pending rejector", inTurn(added, popped, ended(giveBack, Pending)), parked, false, ""},
		{"parked by nobody", inTurn(added, popped, errored), parked, false, "left-parked: a is parked, and no"},
		{"an event before the pop", inTurn(added, wanted, popped, rejected), parked, false, ""},
		{"an unwanted event", inTurn(added, popped, rejected, call{Name: otherEvent}), parked, false, ""},
		{"an event missed in flight", inTurn(added, popped, wanted, rejected), parked, false, "left-parked: a is parked, although"},
		{"a missed update", inTurn(added, popped, rejected, call{Name: update, Pod: "a"}), parked, false, "left-parked"},
		{"a missed Activate", inTurn(added, popped, rejected, call{Name: activate, Pod: "a"}), parked, false, "left-parked"},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, wrong := replay(podNames, c.calls)
			if wrong == nil {
				wrong = l.judge(c.places, c.earlyPop)
			}
			got := ""
			if wrong != nil {
				got = wrong.Kind + ": " + wrong.Found
			}
			if !strings.HasPrefix(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWorkCountsOverlapsButNotWithABlockedPopOrANote(t *testing.T) {
	var w work
	w.count([]call{
		{Name: pop, Pod: "a", Began: 1, Ended: 20},
		{Name: add, Began: 2, Ended: 6},
		{Name: update, Began: 3, Ended: 4},
		{Name: note, Began: 5, Ended: 7},
		{Name: pop, Began: 8},
	})
	if want := (work{Rounds: 1, Calls: 4, Attempts: 1, Overlaps: 1}); w != want {
		t.Errorf("got %+v, want %+v", w, want)
	}
}

func TestAHistoryShowsWhichCallsOverlapped(t *testing.T) {
	got := strings.Join(tell([]call{
		{Actor: "worker-1", Name: pop, Pod: "a", Began: 1, Ended: 4},
		{Actor: "informer-a", Name: add, Pod: "a", Began: 2, Ended: 3},
		{Actor: "worker-2", Name: pop, Began: 5},
	}), "\n")
	want := "worker-1    Pop ...\ninformer-a  Add a\nworker-1    ... Pop gives a\nworker-2    Pop ..."
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALossIsSignedOnlyIfAPopWasUnderWayDuringTheReturn(t *testing.T) {
	for began, want := range map[int64]string{1: "by a return that raced Pop", 99: ""} {
		l, _ := replay(podNames, inTurn(call{Name: add, Pod: "a"}, call{Actor: "w1", Name: pop, Pod: "a"},
			call{Actor: "w1", Name: giveBack, Pod: "a", Verdict: Rejected}, call{Actor: "w2", Name: pop, Began: began}))
		if wrong := l.judge(Places{}, false); wrong.Kind != "lost" || wrong.Sign != want {
			t.Errorf("got %+v, want the sign %q", wrong, want)
		}
	}
}
