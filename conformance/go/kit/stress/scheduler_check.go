package stress

import (
	"maps"
	"slices"
	"time"
)

// A bind may rest on what its node was this long ago.
const bindDelay = time.Second

// placement is what a history says of a cluster.
type placement struct {
	sizes  map[string][]call // each node's changes
	cpu    map[string]int64  // of the pods that exist
	nodeOf map[string]string // of those that have ever been bound
}

// place reads a history, and finds the first bind that is wrong. A change counts from its beginning,
// before which the scheduler cannot have known of it.
func place(calls []call) (placement, *finding) {
	p := placement{sizes: map[string][]call{}, cpu: map[string]int64{}, nodeOf: map[string]string{}}
	for _, c := range calls {
		switch c.Name {
		case putNode, removeNode:
			p.sizes[c.Node] = append(p.sizes[c.Node], c)
		case submitPod:
			p.cpu[c.Pod], p.nodeOf[c.Pod] = c.CPU, c.Node
		case removePod:
			delete(p.cpu, c.Pod)
		case bind:
			if first := p.nodeOf[c.Pod]; first != "" {
				return p, found("bound-twice", "%s got a bind to %s, although it was bound to %s", c.Pod, c.Node, first)
			}
			if c.Remark != "" {
				continue
			}
			p.nodeOf[c.Pod] = c.Node
			if used, size := p.used(c.Node), p.largest(c.Node, c.at-bindDelay); p.cpu[c.Pod] > 0 && used > size {
				return p, found("overcommitted", "with %s, the pods on %s ask for %d CPUs, and it has %d", c.Pod, c.Node, used, size)
			}
		}
	}
	return p, nil
}

func (p placement) used(node string) (cpu int64) {
	for pod, asked := range p.cpu {
		if p.nodeOf[pod] == node {
			cpu += asked
		}
	}
	return cpu
}

// largest is the most that a node has had at any time from this one on.
func (p placement) largest(node string, since time.Duration) (cpu int64) {
	for _, change := range slices.Backward(p.sizes[node]) {
		if cpu = max(cpu, change.CPU); change.at < since {
			break
		}
	}
	return cpu
}

// size is 0 for a node that is not there.
func (p placement) size(node string) int64 {
	if changes := p.sizes[node]; changes != nil {
		return changes[len(changes)-1].CPU
	}
	return 0
}

// due returns a pod that waits, and a node that has room for it.
func (p placement) due() (pod, node string) {
	for _, pod := range slices.Sorted(maps.Keys(p.cpu)) {
		for _, node := range slices.Sorted(maps.Keys(p.sizes)) {
			if p.nodeOf[pod] == "" && p.used(node)+p.cpu[pod] <= p.size(node) {
				return pod, node
			}
		}
	}
	return "", ""
}
