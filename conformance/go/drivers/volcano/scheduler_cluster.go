package main

import (
	"encoding/json"
	"net/http"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
	"vcspec/kit/queuing"
)

// cluster plays the API server's part for pods and nodes.
type cluster struct {
	sync.Mutex
	server *fakeapi.Server
	faults *kit.Faults
	pods   map[string]*v1.Pod // by key
	binds  map[string]int     // by UID
}

func newCluster() *cluster {
	return &cluster{server: fakeapi.New(), pods: map[string]*v1.Pod{}, binds: map[string]int{}}
}

type clusterArgs struct {
	queuing.PodArgs
	Node          string
	CPU           int64
	Gated, Ungate bool
}

func (a clusterArgs) key() string { return kit.Key(kit.Split(a.Pod)) }

func (c *cluster) verbs() map[string]kit.Verb {
	locked := func(do func(clusterArgs)) kit.Verb {
		return kit.Does(func(args clusterArgs) {
			c.Lock()
			defer c.Unlock()
			do(args)
		})
	}
	return map[string]kit.Verb{
		"add_node":    locked(func(args clusterArgs) { c.server.Put("nodes", newNode(args)) }),
		"remove_node": locked(func(args clusterArgs) { c.server.Remove("nodes", newNode(args)) }),
		"submit_pod":  locked(func(args clusterArgs) { c.put(newPod(args)) }),
		"edit_pod": locked(func(args clusterArgs) {
			pod := queuing.Changed(c.pods[args.key()], args.PodArgs)
			if args.Ungate {
				pod.Spec.SchedulingGates = nil
			}
			c.put(pod)
		}),
		"remove_pod": locked(func(args clusterArgs) {
			c.server.Remove("pods", c.pods[args.key()])
			delete(c.pods, args.key())
		}),
	}
}

func (c *cluster) put(pod *v1.Pod) {
	c.pods[kit.Key(pod.Namespace, pod.Name)] = pod
	c.server.Put("pods", pod)
}

func newNode(args clusterArgs) *v1.Node {
	room := v1.ResourceList{
		v1.ResourceCPU:    *resource.NewQuantity(args.CPU, resource.DecimalSI),
		v1.ResourceMemory: resource.MustParse("1Ti"),
		v1.ResourcePods:   resource.MustParse("1000"),
	}
	node := &v1.Node{Status: v1.NodeStatus{Capacity: room, Allocatable: room}}
	node.APIVersion, node.Kind, node.Name = "v1", "Node", args.Node
	node.Status.Conditions = []v1.NodeCondition{{Type: v1.NodeReady, Status: v1.ConditionTrue}}
	return node
}

func newPod(args clusterArgs) *v1.Pod {
	pod := queuing.NewPod(args.PodArgs)
	pod.APIVersion, pod.Kind, pod.CreationTimestamp, pod.Status.Phase = "v1", "Pod", metav1.Now(), v1.PodPending
	requests := v1.ResourceList{v1.ResourceCPU: *resource.NewQuantity(args.CPU, resource.DecimalSI)}
	pod.Spec.Containers = []v1.Container{{Name: "main", Resources: v1.ResourceRequirements{Requests: requests}}}
	if args.Gated {
		pod.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "vcspec/gate"}}
		pod.Status.Conditions = []v1.PodCondition{
			{Type: v1.PodScheduled, Status: v1.ConditionFalse, Reason: v1.PodReasonSchedulingGated},
		}
	}
	return pod
}

func (c *cluster) handle(call fakeapi.Call) (int, any) {
	switch call.Resource + "/" + call.Subresource {
	case "pods/binding":
		return c.bind(call), nil
	case "pods/status":
		return c.updateStatus(call)
	case "events/":
		return http.StatusCreated, v1.Event{}
	}
	return http.StatusNotFound, nil
}

func (c *cluster) bind(call fakeapi.Call) int {
	var binding v1.Binding
	kit.Check(json.Unmarshal(call.Body, &binding))
	c.Lock()
	c.binds[string(binding.UID)]++
	c.Unlock()
	if status := c.faults.Pass(call.Context, "bind", call.Key); status != 0 {
		return status
	}
	c.Lock()
	defer c.Unlock()
	pod := c.pods[call.Key]
	if pod == nil {
		return http.StatusNotFound
	}
	if pod.UID != binding.UID || pod.Spec.NodeName != "" || len(pod.Spec.SchedulingGates) > 0 {
		return http.StatusConflict
	}
	pod.Spec.NodeName = binding.Target.Name
	pod.Status.Conditions = []v1.PodCondition{{Type: v1.PodScheduled, Status: v1.ConditionTrue}}
	c.put(pod)
	return http.StatusCreated
}

func (c *cluster) updateStatus(call fakeapi.Call) (int, any) {
	var sent v1.Pod
	kit.Check(json.Unmarshal(call.Body, &sent))
	c.Lock()
	defer c.Unlock()
	pod := c.pods[call.Key]
	if pod == nil {
		return http.StatusNotFound, nil
	}
	if sent.ResourceVersion != pod.ResourceVersion {
		return http.StatusConflict, nil
	}
	pod.Status = sent.Status
	c.put(pod)
	return http.StatusOK, pod.DeepCopy()
}

func (c *cluster) describe(state map[string]any) {
	nodes, conditions := map[string]*string{}, map[string]string{}
	for _, pod := range c.pods {
		uid := string(pod.UID)
		nodes[uid] = nil
		if pod.Spec.NodeName != "" {
			nodes[uid] = &pod.Spec.NodeName
		}
		for _, condition := range pod.Status.Conditions {
			if condition.Type == v1.PodScheduled && condition.Status == v1.ConditionFalse {
				conditions[uid] = condition.Reason
			}
		}
	}
	state["nodes"], state["conditions"], state["binds"] = nodes, conditions, c.binds
}
