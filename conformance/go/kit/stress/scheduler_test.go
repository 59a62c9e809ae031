package stress

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// smallCluster is its own scheduler: after each change, it binds whatever fits.
type smallCluster struct {
	sync.Mutex
	Witness
	fault     string
	size, cpu map[string]int64
	nodeOf    map[string]string
	running   bool
}

func (c *smallCluster) change(do func()) {
	c.Lock()
	defer c.Unlock()
	do()
	for _, pod := range slices.Sorted(maps.Keys(c.cpu)) {
		for node, room := range c.size {
			for other, on := range c.nodeOf {
				if on == node && c.fault != "counts no pods" {
					room -= c.cpu[other]
				}
			}
			waits := c.nodeOf[pod] == "" && !(c.fault == "drops a pod" && pod == "p4")
			hidden := c.fault == "hides room" && node == "n2"
			if c.running && waits && !hidden && c.cpu[pod] <= room {
				c.nodeOf[pod] = node
				c.Bind(pod, node, true)
			}
		}
	}
}

func (c *smallCluster) PutNode(node string, cpu int64) { c.change(func() { c.size[node] = cpu }) }
func (c *smallCluster) RemoveNode(node string)         { c.change(func() { delete(c.size, node) }) }
func (c *smallCluster) Remove(pod string)              { c.change(func() { delete(c.cpu, pod) }) }
func (c *smallCluster) Start(int)                      { c.change(func() { c.running = true }) }
func (c *smallCluster) RefuseBind(string)              {}
func (c *smallCluster) Stop()                          {}

func (c *smallCluster) Submit(pod string, cpu int64, node string, _ bool) {
	c.change(func() { c.cpu[pod], c.nodeOf[pod] = cpu, node })
}

func (c *smallCluster) Edit(pod string, _ int) {
	c.change(func() {
		if node := c.nodeOf[pod]; node != "" && c.fault == "binds on an edit" {
			c.Bind(pod, node, false)
		}
	})
}

func TestRoundsFindEachFaultOfASchedulerAndNothingInARightOne(t *testing.T) {
	for fault, want := range map[string]string{
		"": "", "counts no pods": "overcommitted", "binds on an edit": "bound-twice",
		"hides room": "room-unused", "drops a pod": "lost",
	} {
		synctest.Test(t, func(t *testing.T) {
			subject := Schedulers(func(witness Witness) Cluster {
				return &smallCluster{Witness: witness, fault: fault,
					size: map[string]int64{}, cpu: map[string]int64{}, nodeOf: map[string]string{}}
			})
			kinds := map[string]bool{}
			for round := range 130 {
				if _, wrong := subject.play(rand.New(rand.NewPCG(0, uint64(round))), subject.hardship(0, round)); wrong != nil {
					kinds[wrong.Kind] = true
				}
			}
			if want == "" && len(kinds) > 0 || want != "" && !kinds[want] {
				t.Errorf("a scheduler that %q showed %v, want %q", fault, kinds, want)
			}
		})
	}
}

func TestABindMayRestOnANodeThatHasOnlyJustShrunk(t *testing.T) {
	for at, allowed := range map[time.Duration]bool{5 * time.Second: true, 6 * time.Second: true, 7 * time.Second: false} {
		_, wrong := place([]call{
			{Name: putNode, Node: "n", CPU: 2},
			{Name: putNode, Node: "n", CPU: 1, at: 5 * time.Second},
			{Name: submitPod, Pod: "a", CPU: 2},
			{Name: bind, Pod: "a", Node: "n", at: at},
		})
		if (wrong == nil) != allowed {
			t.Errorf("at %v: got %v", at, wrong)
		}
	}
}
