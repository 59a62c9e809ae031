// Package cluster plays the API server's part for the pods and nodes of a whole scheduler.
package cluster

import (
	"context"
	"math"
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
	"vcspec/kit/queuing"
)

const claimName = "shared"

// Cluster is changed by a case's verbs, and by the scheduler's requests.
type Cluster struct {
	Verbs  map[string]kit.Verb
	Faults *kit.Faults
	// OnBind, if set, is told of each bind as it is stored or refused, one at a time.
	OnBind func(pod, node string, stored bool)

	mu     sync.Mutex
	server *fakeapi.Server
	nodes  map[string]*v1.Node
	pods   map[string]*v1.Pod             // by key
	events map[types.UID]sets.Set[string] // reasons

	// The parts of the state, by UID.
	binds                kit.Map[int]
	nodeOf               kit.Map[*string]
	conditions, messages kit.Map[string]
	announced            kit.Map[[]string]
}

func New() *Cluster {
	c := &Cluster{
		server: fakeapi.New(),
		nodes:  map[string]*v1.Node{},
		pods:   map[string]*v1.Pod{},
		events: map[types.UID]sets.Set[string]{},
	}
	c.Verbs = c.verbs()
	c.Faults = kit.NewFaults(c.Verbs)
	return c
}

// Connect gives the scheduler its way in, until ctx ends.
func (c *Cluster) Connect(ctx context.Context) *rest.Config { return c.server.Connect(ctx, c.handle) }

// Feed delivers the cluster's watch events.
func (c *Cluster) Feed() kit.Feed { return c.server }

type clusterArgs struct {
	queuing.PodArgs
	Node                  string
	Phase                 v1.PodPhase
	CPU                   int64
	Grace                 kit.Millis
	Gated, Ungate, Marked bool
	Foreign, Missed       bool
	Mounts                bool // a claim that is bound already
}

func (a clusterArgs) key() string { return kit.Key(kit.Split(a.Pod)) }

func (a clusterArgs) nodeName() string { return kit.Key(kit.Split(a.Node)) }

func (c *Cluster) verbs() map[string]kit.Verb {
	locked := func(do func(clusterArgs)) kit.Verb {
		return kit.Does(func(args clusterArgs) {
			c.mu.Lock()
			defer c.mu.Unlock()
			do(args)
		})
	}
	return map[string]kit.Verb{
		"add_node":  locked(c.putNode),
		"edit_node": locked(c.putNode),
		"remove_node": locked(func(args clusterArgs) {
			c.remove("nodes", c.nodes[args.nodeName()], args.Missed)
			delete(c.nodes, args.nodeName())
		}),
		"submit_pod": locked(func(args clusterArgs) { c.put(newPod(args)) }),
		"add_claim":  locked(c.addClaim),
		"edit_pod": locked(func(args clusterArgs) {
			pod := queuing.Changed(c.pods[args.key()], args.PodArgs)
			if args.Ungate {
				pod.Spec.SchedulingGates = nil
			}
			c.put(pod)
		}),
		"finish_pod": locked(func(args clusterArgs) {
			if pod := c.pods[args.key()]; pod.Spec.NodeName != "" {
				pod.Status.Phase = args.Phase
				c.put(pod)
			}
		}),
		"remove_pod": locked(c.removePod),
	}
}

// removePod gives a grace period only to a pod that a kubelet would have to stop.
func (c *Cluster) removePod(args clusterArgs) {
	pod := c.pods[args.key()]
	stays := args.Grace > 0 && pod.Spec.NodeName != "" && pod.Status.Phase == v1.PodPending
	if args.Marked || args.Grace > 0 {
		fakeapi.MarkDeleted(pod)
		if stays {
			pod.DeletionTimestamp.Time = time.Now().Add(args.Grace.Duration())
			*pod.DeletionGracePeriodSeconds = int64(math.Ceil(args.Grace.Duration().Seconds()))
		}
		c.put(pod)
	}
	erase := func() {
		c.remove("pods", c.pods[args.key()], args.Missed)
		delete(c.pods, args.key())
		c.hide(pod)
	}
	if !stays {
		erase()
		return
	}
	time.AfterFunc(args.Grace.Duration(), func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		erase()
	})
}

func (c *Cluster) put(pod *v1.Pod) {
	key := kit.Key(pod.Namespace, pod.Name)
	if old := c.pods[key]; old != nil {
		c.hide(old)
	}
	c.pods[key] = pod
	c.show(pod)
	c.server.Put("pods", pod)
}

func (c *Cluster) remove(resource string, object metav1.Object, missed bool) {
	if missed {
		c.server.Lose(resource, object)
	} else {
		c.server.Remove(resource, object)
	}
}

func (c *Cluster) putNode(args clusterArgs) {
	c.nodes[args.nodeName()] = newNode(args)
	c.server.Put("nodes", c.nodes[args.nodeName()])
}

// addClaim adds the claim that pods mount, with its volume. Any node can reach it.
func (c *Cluster) addClaim(clusterArgs) {
	claim := &v1.PersistentVolumeClaim{Spec: v1.PersistentVolumeClaimSpec{VolumeName: claimName}}
	claim.APIVersion, claim.Kind, claim.Namespace, claim.Name = "v1", "PersistentVolumeClaim", "default", claimName
	claim.Annotations, claim.Status.Phase = map[string]string{"pv.kubernetes.io/bind-completed": "yes"}, v1.ClaimBound
	volume := &v1.PersistentVolume{Status: v1.PersistentVolumeStatus{Phase: v1.VolumeBound}}
	volume.APIVersion, volume.Kind, volume.Name = "v1", "PersistentVolume", claimName
	volume.Spec.NFS = &v1.NFSVolumeSource{Server: "files.invalid", Path: "/"}
	c.server.Put("persistentvolumes", volume)
	c.server.Put("persistentvolumeclaims", claim)
}

func newNode(args clusterArgs) *v1.Node {
	room := v1.ResourceList{
		v1.ResourceCPU:    *resource.NewQuantity(args.CPU, resource.DecimalSI),
		v1.ResourceMemory: resource.MustParse("1Ti"),
		v1.ResourcePods:   resource.MustParse("1000"),
	}
	// A node keeps some of its capacity for itself, and that stays the same when its room changes.
	capacity := room.DeepCopy()
	capacity[v1.ResourceCPU] = resource.MustParse("1024")
	node := &v1.Node{Status: v1.NodeStatus{Capacity: capacity, Allocatable: room}}
	node.APIVersion, node.Kind, node.Name, node.UID = "v1", "Node", args.nodeName(), types.UID(args.Node)
	node.Status.Conditions = []v1.NodeCondition{{Type: v1.NodeReady, Status: v1.ConditionTrue}}
	return node
}

func newPod(args clusterArgs) *v1.Pod {
	pod := queuing.NewPod(args.PodArgs)
	pod.APIVersion, pod.Kind, pod.CreationTimestamp, pod.Status.Phase = "v1", "Pod", metav1.Now(), v1.PodPending
	requests := v1.ResourceList{v1.ResourceCPU: *resource.NewQuantity(args.CPU, resource.DecimalSI)}
	pod.Spec.Containers = []v1.Container{{Name: "main", Resources: v1.ResourceRequirements{Requests: requests}}}
	if args.Mounts {
		source := v1.VolumeSource{PersistentVolumeClaim: &v1.PersistentVolumeClaimVolumeSource{ClaimName: claimName}}
		pod.Spec.Volumes = []v1.Volume{{Name: claimName, VolumeSource: source}}
	}
	if args.Foreign {
		pod.Spec.SchedulerName += "-other"
	}
	if args.Node != "" {
		pod.Spec.NodeName = args.nodeName()
	}
	if args.Gated {
		pod.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "vcspec/gate"}}
		pod.Status.Conditions = []v1.PodCondition{
			{Type: v1.PodScheduled, Status: v1.ConditionFalse, Reason: v1.PodReasonSchedulingGated},
		}
	}
	return pod
}

// Describe adds "nodes", "conditions", "binds", "messages" and "announced" to a state.
func (c *Cluster) Describe(state kit.State) {
	state["nodes"], state["conditions"], state["binds"] = &c.nodeOf, &c.conditions, &c.binds
	state["messages"], state["announced"] = &c.messages, &c.announced
}

// Has is whether the pod with this UID exists.
func (c *Cluster) Has(uid string) bool { return c.nodeOf.Has(uid) }

// show puts a pod into the state, which must have nothing of it but its binds.
func (c *Cluster) show(pod *v1.Pod) {
	uid := string(pod.UID)
	c.nodeOf.Set(uid, nil)
	if node := pod.Spec.NodeName; node != "" {
		c.nodeOf.Set(uid, &node)
	}
	if condition := unscheduled(pod); condition.Type != "" {
		c.conditions.Set(uid, condition.Reason)
		if condition.Message != "" {
			c.messages.Set(uid, condition.Message)
		}
	}
	c.showEvents(pod.UID)
}

func (c *Cluster) showEvents(uid types.UID) {
	if reasons := c.events[uid]; reasons != nil && c.Has(string(uid)) {
		c.announced.Set(string(uid), sets.List(reasons))
	}
}

func (c *Cluster) hide(pod *v1.Pod) {
	uid := string(pod.UID)
	c.nodeOf.Delete(uid)
	c.conditions.Delete(uid)
	c.messages.Delete(uid)
	c.announced.Delete(uid)
}

// unscheduled is a pod's PodScheduled condition, if that is False.
func unscheduled(pod *v1.Pod) v1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == v1.PodScheduled && condition.Status == v1.ConditionFalse {
			return condition
		}
	}
	return v1.PodCondition{}
}
