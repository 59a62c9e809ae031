// The driver for Volcano. Copied into a fork's own module, it is the driver for that fork.
package main

import (
	fwk "k8s.io/kube-scheduler/framework"

	"volcano.sh/volcano/pkg/agentscheduler/cache"
	"volcano.sh/volcano/third_party/kubernetes/pkg/scheduler/backend/queue"

	"vcspec/kit"
	"vcspec/kit/queuing"
	"vcspec/kit/stress/realqueue"
	"vcspec/kit/ttl"
)

func main() {
	kit.Main(kit.Driver{
		Name:         "volcano",
		Version:      kit.ModuleVersions("volcano.sh/volcano", "volcano.sh/apis", "k8s.io/kubernetes"),
		Profile:      "volcano",
		FeatureGates: queuing.FeatureGates(),
		Commands:     realqueue.Commands(buildQueue, stressedScheduler),
		Subjects: map[string]kit.Subject{
			"queue":     queuing.Subject(buildQueue, "assigned_pod", "hints-off"),
			"collector": ttl.Subject(ttl.Collector{Render: volcanoJob, Prepare: prepareCollector}, "volcano-phases"),
			"admission": admission,
			"scheduler": scheduler,
		},
	})
}

// buildQueue gives Volcano's copy of the queue Volcano's order, and the case's plugins.
func buildQueue(s *queuing.Setup) queuing.Calls {
	hints := queuing.WithHints(queue.WithQueueingHintMapPerProfile, s, func(plugin string, hint fwk.QueueingHintFn) *queue.QueueingHintFunction {
		return &queue.QueueingHintFunction{PluginName: plugin, QueueingHintFn: hint}
	})
	durations := queuing.Durations(s,
		queue.WithPodInitialBackoffDuration, queue.WithPodMaxBackoffDuration, queue.WithPodMaxInUnschedulablePodsDuration)
	q := queue.NewPriorityQueue(cache.Less, s.Informers, append(durations,
		hints,
		queuing.WithGates(queue.WithPreEnqueuePluginMap, s),
		queuing.WithRecorder(queue.WithMetricsRecorder, s),
		queuing.WithTimings(queue.WithPluginMetricsSamplePercent, s),
		queue.WithAPIDispatcher(s.Dispatcher),
	)...)
	// After an upgrade to the queue of 1.36, pass context.Background() in place of the logger.
	return queuing.Classic(q, queuing.Logger)
}
