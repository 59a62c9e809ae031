package kit

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func itself(name string) string { return name }

func TestChangesAddUpToTheListThatWasLastRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var list List
	var told []string
	for range 2000 {
		var shown []string // some names twice, as in a faulty queue
		for range random.IntN(8) {
			shown = append(shown, fmt.Sprint("p-", random.IntN(6)))
		}
		Reread(&list, shown, itself)
		state, among := State{"active": &list}.changes()
		told = slices.DeleteFunc(told, func(name string) bool { return slices.Contains(among, name) })
		told = append(told, state["active"].([]string)...)
		slices.Sort(shown)
		if slices.Sort(told); !slices.Equal(told, shown) {
			t.Fatalf("told %v, but was shown %v", told, shown)
		}
	}
}

func TestEveryKeyedPartTellsOfAnObjectThatChangedInAnyAndOfNoOther(t *testing.T) {
	var active List
	var reads Map[int]
	state := State{"active": &active, "reads": &reads, "gauges": map[string]int{"active": 2}}
	expect := func(want string) {
		t.Helper()
		told, among := state.changes()
		if got := string(Must(json.Marshal([]any{told, among}))); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	Reread(&active, []string{"b", "a"}, itself)
	expect(`[{"active":["a","b"],"gauges":{"active":2},"reads":{}},["a","b"]]`)
	Reread(&active, []string{"a", "b"}, itself)
	expect(`[{"active":[],"gauges":{"active":2},"reads":{}},[]]`)
	Count(&reads, "a")
	expect(`[{"active":["a"],"gauges":{"active":2},"reads":{"a":1}},["a"]]`)
	Reread(&active, []string{"b"}, itself)
	expect(`[{"active":[],"gauges":{"active":2},"reads":{"a":1}},["a"]]`)
}
