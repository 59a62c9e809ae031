package kit

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
)

func newTestFaults() (*Faults, func(verb, args string)) {
	verbs := map[string]Verb{}
	return NewFaults(verbs), func(verb, args string) { Must(verbs[verb]([]byte(args))) }
}

func expectStatuses(t *testing.T, f *Faults, kind, key string, want ...int) {
	t.Helper()
	var got []int
	for range want {
		got = append(got, f.Pass(t.Context(), kind, key))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s %s: got %v, want %v", kind, key, got, want)
	}
}

func TestARefusalLastsUntilItIsMended(t *testing.T) {
	f, do := newTestFaults()
	do("refuse", `{"call":"get","of":"web","answer":"not_found"}`)
	expectStatuses(t, f, "get", "web", 404, 404, 404)
	do("mend", `{"call":"get","of":"web"}`)
	expectStatuses(t, f, "get", "web", 0)
}

func TestACountedRefusalEndsByItself(t *testing.T) {
	f, do := newTestFaults()
	do("refuse", `{"call":"get","of":"web","answer":"error","times":2}`)
	expectStatuses(t, f, "get", "web", 500, 500, 0)
}

func TestAFaultHitsOneKindOfCallForOneNameWhateverItsUID(t *testing.T) {
	f, do := newTestFaults()
	do("refuse", `{"call":"get","of":"other/web#2","answer":"error"}`)
	expectStatuses(t, f, "get", "other/web", 500)
	expectStatuses(t, f, "get", "web", 0)
	expectStatuses(t, f, "delete", "other/web", 0)
}

func TestMendReleasesEveryStalledCallUnrefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, do := newTestFaults()
		answers := make(chan int, 2)
		do("refuse", `{"call":"bind","of":"web","answer":"error"}`)
		for range 2 {
			do("stall", `{"call":"bind","of":"web"}`)
			go func() { answers <- f.Pass(t.Context(), "bind", "web") }()
			synctest.Wait()
		}
		if len(answers) > 0 {
			t.Fatal("a stalled call was answered")
		}
		do("mend", `{"call":"bind","of":"web"}`)
		if first, second := <-answers, <-answers; first != 0 || second != 0 {
			t.Errorf("got %d and %d", first, second)
		}
	})
}

func TestAStalledCallFailsWhenItsProcessEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, do := newTestFaults()
		do("stall", `{"call":"get","of":"web"}`)
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if status := f.Pass(ctx, "get", "web"); status != 503 {
			t.Errorf("got %d", status)
		}
	})
}
