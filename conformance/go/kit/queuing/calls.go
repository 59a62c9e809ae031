// Package queuing plays the scheduler and its plugins for a real scheduling queue.
package queuing

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// Stable is the part of the queue's Go API that no version has changed.
type Stable interface {
	Activate(klog.Logger, map[string]*v1.Pod)
	SchedulingCycle() int64
	Done(types.UID)
	Run(klog.Logger)
	Close()
	PendingPods() ([]*v1.Pod, string)
	InFlightPods() []*v1.Pod
	PodsInActiveQ() []*v1.Pod
	PodsInBackoffQ() []*v1.Pod
	UnschedulablePods() []*v1.Pod
}

// AssignedPods is the pair of calls that 1.37 removed.
type AssignedPods interface {
	AssignedPodAdded(klog.Logger, *v1.Pod)
	AssignedPodUpdated(klog.Logger, *v1.Pod, *v1.Pod, fwk.ClusterEvent)
}

// Calls is one queue, with each call that some version spells differently as a function.
type Calls struct {
	Stable
	Add    func(*v1.Pod)
	Update func(oldPod, newPod *v1.Pod)
	Delete func(*v1.Pod)
	Pop    func() (*framework.QueuedPodInfo, error)
	Return func(pod *framework.QueuedPodInfo, cycle int64) error
	Move   func(event fwk.ClusterEvent, oldObject, newObject any, preCheck func(*v1.Pod) bool)
	Get    func(name, namespace string) (*framework.QueuedPodInfo, bool)
	Patch  func(*v1.Pod, *v1.PodCondition) (<-chan error, error)
}

// Logger is for the calls that take one.
var Logger = klog.Background()

type classic[First any, Check ~func(*v1.Pod) bool, Nominating any] interface {
	Stable
	Add(First, *v1.Pod)
	Update(First, *v1.Pod, *v1.Pod)
	Delete(*v1.Pod)
	Pop(klog.Logger) (*framework.QueuedPodInfo, error)
	AddUnschedulableIfNotPresent(klog.Logger, *framework.QueuedPodInfo, int64) error
	MoveAllToActiveOrBackoffQueue(klog.Logger, fwk.ClusterEvent, any, any, Check)
	GetPod(name, namespace string) (*framework.QueuedPodInfo, bool)
	PatchPodStatus(*v1.Pod, *v1.PodCondition, *Nominating) (<-chan error, error)
}

// Classic adapts a queue with the API of 1.34 to 1.36, or a copy of one. Its Add and Update take
// first: Logger, or from 1.36 a context.
func Classic[First any, Check ~func(*v1.Pod) bool, Nominating any](q classic[First, Check, Nominating], first First) Calls {
	return Calls{
		Stable: q,
		Add:    func(pod *v1.Pod) { q.Add(first, pod) },
		Update: func(oldPod, newPod *v1.Pod) { q.Update(first, oldPod, newPod) },
		Delete: q.Delete,
		Pop:    func() (*framework.QueuedPodInfo, error) { return q.Pop(Logger) },
		Return: func(pod *framework.QueuedPodInfo, cycle int64) error {
			return q.AddUnschedulableIfNotPresent(Logger, pod, cycle)
		},
		Move: func(event fwk.ClusterEvent, oldObject, newObject any, preCheck func(*v1.Pod) bool) {
			q.MoveAllToActiveOrBackoffQueue(Logger, event, oldObject, newObject, preCheck)
		},
		Get: q.GetPod,
		Patch: func(pod *v1.Pod, condition *v1.PodCondition) (<-chan error, error) {
			return q.PatchPodStatus(pod, condition, new(Nominating))
		},
	}
}
