// The driver for Kubernetes 1.34.
package main

import (
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"vcspec/kit/queuing"
	"vcspec/kit/upstream"
)

func main() {
	upstream.Main("kubernetes-1.34", build, "assigned_pod", "hints-off")
}

func build(s *queuing.Setup) queuing.Calls {
	gates := queue.WithPreEnqueuePluginMap(queuing.Gates[framework.PreEnqueuePlugin](s))
	return queuing.Classic(upstream.NewQueue(s, gates, queue.WithMetricsRecorder(*s.Recorder)), queuing.Logger)
}
