// The driver for Kubernetes 1.36.
package main

import (
	"context"

	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"

	"vcspec/kit/queuing"
	"vcspec/kit/upstream"
)

func main() {
	upstream.Main("kubernetes-1.36", build, "assigned_pod", "hints-off")
}

func build(s *queuing.Setup) queuing.Calls {
	gates := queue.WithPreEnqueuePluginMap(queuing.Gates[fwk.PreEnqueuePlugin](s))
	return queuing.Classic(upstream.NewQueue(s, gates, queue.WithMetricsRecorder(s.Recorder)), context.Background())
}
