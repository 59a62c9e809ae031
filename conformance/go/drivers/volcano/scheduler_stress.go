package main

import (
	"context"
	"runtime"

	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	k8sframework "k8s.io/kubernetes/pkg/scheduler/framework"

	agentapi "volcano.sh/volcano/pkg/agentscheduler/api"
	"volcano.sh/volcano/pkg/agentscheduler/cache"
	"volcano.sh/volcano/pkg/agentscheduler/framework"
	"volcano.sh/volcano/third_party/kubernetes/pkg/scheduler/backend/queue"

	"vcspec/kit/stress/realscheduler"
)

// stressedScheduler has no lock of the driver's in its way, since one would hide races.
var stressedScheduler = realscheduler.Subject(func(life context.Context, config *rest.Config, workers int, attempt func(string)) {
	run(config, configure(counter{attempt: attempt}, workers, 0), life.Done())
})

// counter is a plugin that decides nothing, and tells of each attempt.
type counter struct {
	idlePlugin
	attempt func(pod string)
}

func (c counter) OnPluginInit(worker *framework.Framework) {
	worker.Cache = countingCache{worker.Cache, c.attempt}
}

type countingCache struct {
	cache.Cache
	attempt func(pod string)
}

func (c countingCache) OnWorkerStartSchedulingCycle(worker int, attempt *agentapi.SchedulingContext) {
	c.Cache.OnWorkerStartSchedulingCycle(worker, attempt)
	c.attempt(attempt.Task.Name)
}

func (c countingCache) SchedulingQueue() queue.SchedulingQueue {
	return endingQueue{c.Cache.SchedulingQueue()}
}

// endingQueue ends a worker with its round. A worker does not survive Close, after which a real
// process would be ending anyway.
type endingQueue struct{ queue.SchedulingQueue }

func (q endingQueue) Pop(logger klog.Logger) (*k8sframework.QueuedPodInfo, error) {
	pod, err := q.SchedulingQueue.Pop(logger)
	if pod == nil && err == nil {
		runtime.Goexit()
	}
	return pod, err
}
