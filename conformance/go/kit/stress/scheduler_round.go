package stress

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing/synctest"
	"time"

	"vcspec/kit/pause"
)

// In every round, nodes arrive and grow, and bound pods are edited and deleted.
const (
	ampleRoom      = "with ample room"
	scarceRoom     = "with scarce room"
	editedPods     = "with edited pods"
	withdrawnPods  = "with withdrawn pods"
	refusedBinds   = "with refused binds"
	shrinkingNodes = "with shrinking nodes"
	departingNodes = "with departing nodes"
	// Plugins decide where these pods fit, so nothing says that they must be bound.
	withVolumes = "with volumes"
)

var (
	hardships = []string{
		scarceRoom, departingNodes, refusedBinds, withdrawnPods, scarceRoom, departingNodes, editedPods,
		ampleRoom, refusedBinds, scarceRoom, departingNodes, shrinkingNodes, withVolumes,
	}
	nodeNames = []string{"n1", "n2", "n3"}
	// A scheduler's own timers run at these, and a burst that wakes with one races it.
	pauses = []time.Duration{0, 20 * time.Millisecond, 20 * time.Millisecond, time.Second}
)

const (
	maxPods      = 24
	vastNode     = 1000             // CPUs
	attemptTakes = time.Millisecond // of real time, roughly
	retryLimit   = 16 * time.Second
	// Far more attempts between two settled states than conflicts between workers can explain.
	maxAttempts = 200
)

// schedulerRound is the life of one scheduler: it starts on a cluster in use, which then changes in bursts.
type schedulerRound struct {
	history
	cluster            Cluster
	random             *rand.Rand
	hardship           string
	own, server, nodes *log
	users              []*log
	pods               int
	attempts           map[string]*atomic.Int64 // since the scheduler last settled
}

func newSchedulerRound(newCluster func(Witness) Cluster, random *rand.Rand, hardship string) *schedulerRound {
	r := &schedulerRound{random: random, hardship: hardship, attempts: map[string]*atomic.Int64{}}
	r.started = time.Now()
	r.own, r.server, r.nodes = r.newLog("round"), r.newLog("scheduler"), r.newLog("nodes")
	r.users = []*log{r.newLog("user-1"), r.newLog("user-2")}
	for number := range maxPods {
		r.attempts[podName(number)] = &atomic.Int64{}
	}
	r.cluster = newCluster(r)
	return r
}

func podName(number int) string { return fmt.Sprint("p", number+1) }

func (r *schedulerRound) Bind(pod, node string, stored bool) {
	c := call{Name: bind, Pod: pod, Node: node}
	if !stored {
		c.Remark = "refused"
	}
	r.server.record(c, func(*call) {})
}

// Attempt holds up a worker that spins, since time would never move again.
func (r *schedulerRound) Attempt(pod string) {
	switch count := unorderedAdd(r.attempts[pod], 1); {
	case count >= maxAttempts:
		select {}
	case count == maxAttempts/2: // it may only be waiting for a goroutine whose thread is held up
		time.Sleep(time.Nanosecond)
	}
}

func (r *schedulerRound) play() *finding {
	defer synctest.Wait()
	defer r.cluster.Stop()
	for _, node := range nodeNames[:1+r.random.IntN(len(nodeNames))] {
		r.putNode(node, r.nodeSize())()
		r.submit(r.own, node)()
	}
	for range r.random.IntN(4) {
		r.submit(r.own, "")()
	}
	workers := 2 + r.random.IntN(3)
	r.own.note(fmt.Sprintf("the scheduler starts, with %d workers", workers))
	r.cluster.Start(workers)
	r.own.sleep(time.Second)
	now, wrong := r.settle()
	for bursts := 2 + r.random.IntN(maxBursts); bursts > 0 && wrong == nil; bursts-- {
		r.burst(now)
		now, wrong = r.settle()
	}
	if wrong == nil && r.hardship != withVolumes {
		if wrong = r.drain("room-unused"); wrong == nil {
			r.putNode("vast", vastNode)()
			wrong = r.drain("lost")
		}
	}
	if wrong != nil {
		wrong.History = r.calls()
	}
	return wrong
}

func (r *schedulerRound) nodeSize() int64 {
	if r.hardship == ampleRoom {
		return vastNode
	}
	return 2 + r.random.Int64N(5)
}

func (r *schedulerRound) putNode(node string, cpu int64) func() {
	return r.nodes.later(call{Name: putNode, Node: node, CPU: cpu}, func() { r.cluster.PutNode(node, cpu) })
}

func (r *schedulerRound) submit(user *log, node string) func() {
	pod, cpu := podName(r.pods), 1+r.random.Int64N(2)
	r.pods++
	submit := user.later(call{Name: submitPod, Pod: pod, Node: node, CPU: cpu}, func() { r.cluster.Submit(pod, cpu, node, r.hardship == withVolumes) })
	if r.hardship != refusedBinds || node != "" || r.random.IntN(2) == 0 {
		return submit
	}
	return func() { r.cluster.RefuseBind(pod); submit() }
}

// burst has each actor make its changes, all at once.
func (r *schedulerRound) burst(now placement) {
	changes := map[*log][]func(){r.nodes: r.nodeChanges(now)}
	existing := slices.Sorted(maps.Keys(now.cpu))
	for range min(r.random.IntN(5), maxPods-r.pods) {
		existing = append(existing, podName(r.pods))
		user := r.users[r.pods%len(r.users)]
		changes[user] = append(changes[user], r.submit(user, ""))
	}
	for number := range r.pods {
		pod, user, version := podName(number), r.users[number%len(r.users)], r.random.Int()
		switch roll := r.random.IntN(8); {
		case !slices.Contains(existing, pod):
		case roll < 2 && (now.nodeOf[pod] != "" || r.hardship == withdrawnPods):
			changes[user] = append(changes[user], user.later(call{Name: removePod, Pod: pod}, func() { r.cluster.Remove(pod) }))
		case roll < 4 && (now.nodeOf[pod] != "" || r.hardship == editedPods):
			changes[user] = append(changes[user], user.later(call{Name: editPod, Pod: pod}, func() { r.cluster.Edit(pod, version) }))
		}
	}
	r.own.sleep(pauses[r.random.IntN(len(pauses))])
	line := &startingLine{runners: int64(len(changes))}
	for _, own := range changes {
		go func() {
			line.wait()
			// A node's change takes less time to reach the scheduler than a pod's bind, and would always win.
			pause.For(rand.N(attemptTakes))
			for _, change := range own {
				change()
			}
		}()
	}
}

func (r *schedulerRound) nodeChanges(now placement) (changes []func()) {
	for _, node := range nodeNames {
		switch size, roll := now.size(node), r.random.IntN(8); {
		case roll > 2:
		case size == 0:
			changes = append(changes, r.putNode(node, r.nodeSize()))
		case roll > 0 && r.hardship == departingNodes:
			changes = append(changes, r.nodes.later(call{Name: removeNode, Node: node}, func() { r.cluster.RemoveNode(node) }))
		case roll > 0 && r.hardship == shrinkingNodes:
			changes = append(changes, r.putNode(node, max(size-2, 1)))
		default:
			changes = append(changes, r.putNode(node, size+int64(roll)))
		}
	}
	return changes
}

// drain waits until no pod that fits is unbound. Each bind gives the others the whole limit again.
func (r *schedulerRound) drain(kind string) *finding {
	now, wrong := r.settle()
	var pod, node string
	for since := time.Now(); wrong == nil; now, wrong = r.settle() {
		before := pod
		if pod, node = now.due(); pod == "" {
			return nil
		} else if pod != before {
			since = time.Now()
		} else if time.Since(since) > retryLimit {
			return found(kind, "%s is unbound after %v, although %s has room for it", pod, retryLimit, node)
		}
		time.Sleep(time.Second)
	}
	return wrong
}

func (r *schedulerRound) settle() (placement, *finding) {
	synctest.Wait()
	now, wrong := place(r.calls())
	for number := range r.pods {
		if pod := podName(number); r.attempts[pod].Swap(0) >= maxAttempts && wrong == nil {
			wrong = found("spins", "%s was tried %d times while no time passed", pod, maxAttempts)
		}
	}
	return now, wrong
}
