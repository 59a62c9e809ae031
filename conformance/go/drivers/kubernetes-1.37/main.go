// The driver for Kubernetes 1.37.
package main

import (
	"context"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"vcspec/kit/queuing"
	"vcspec/kit/upstream"
)

func main() {
	upstream.Main("kubernetes-1.37", build)
}

func build(s *queuing.Setup) queuing.Calls {
	gates := queue.WithPreEnqueuePluginMap(queuing.Gates[fwk.PreEnqueuePlugin](s))
	q := upstream.NewQueue(s, gates, queue.WithMetricsRecorder(s.Recorder))
	ctx, logger := context.Background(), queuing.Logger
	return queuing.Calls{
		Stable: q,
		Add:    func(pod *v1.Pod) { q.Add(ctx, pod) },
		Update: func(oldPod, newPod *v1.Pod) { q.Update(ctx, oldPod, newPod) },
		Delete: func(pod *v1.Pod) { q.Delete(logger, pod) },
		Pop: func() (*framework.QueuedPodInfo, error) {
			entity, err := q.Pop(logger)
			if entity == nil {
				return nil, err
			}
			return entity.(*framework.QueuedPodInfo), err // no case makes a pod group
		},
		Return: func(pod *framework.QueuedPodInfo, cycle int64) error {
			return q.AddUnschedulablePodIfNotPresent(logger, pod, cycle)
		},
		Move: func(event fwk.ClusterEvent, oldObject, newObject any, preCheck func(*v1.Pod) bool) {
			q.MoveAllToActiveOrBackoffQueue(logger, event, oldObject, newObject, preCheck)
		},
		Get: func(name, namespace string) (*framework.QueuedPodInfo, bool) {
			return q.GetPod(name, namespace, nil)
		},
		Patch: func(pod *v1.Pod, condition *v1.PodCondition) (<-chan error, error) {
			return q.PatchPodStatus(pod, []*v1.PodCondition{condition}, &fwk.NominatingInfo{})
		},
	}
}
