// Package upstream holds what the drivers of all Kubernetes releases share.
package upstream

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/controller/ttlafterfinished"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/queuesort"

	"vcspec/kit"
	"vcspec/kit/queuing"
	"vcspec/kit/stress/realqueue"
	"vcspec/kit/ttl"
)

// Main runs the driver of the Kubernetes release that the program was built with.
func Main(name string, build queuing.Build, moreQueueOffers ...string) {
	kit.Main(kit.Driver{
		Name:         name,
		Version:      kit.ModuleVersions("k8s.io/kubernetes"),
		Profile:      name,
		FeatureGates: queuing.FeatureGates(),
		Commands:     realqueue.Commands(build),
		Subjects: map[string]kit.Subject{
			"queue":     queuing.Subject(build, moreQueueOffers...),
			"collector": ttl.Subject(ttl.Collector{Render: batchJob, Prepare: prepareController}),
		},
	})
}

// NewQueue builds upstream's queue with upstream's order. The options whose types differ between
// releases are the caller's to give.
func NewQueue(s *queuing.Setup, options ...queue.Option) *queue.PriorityQueue {
	hints := queuing.WithHints(queue.WithQueueingHintMapPerProfile, s, func(plugin string, hint fwk.QueueingHintFn) *queue.QueueingHintFunction {
		return &queue.QueueingHintFunction{PluginName: plugin, QueueingHintFn: hint}
	})
	options = append(options, queuing.Durations(s,
		queue.WithPodInitialBackoffDuration, queue.WithPodMaxBackoffDuration, queue.WithPodMaxInUnschedulablePodsDuration)...)
	return queue.NewPriorityQueue((&queuesort.PrioritySort{}).Less, s.Informers, append(options,
		hints,
		queue.WithAPIDispatcher(s.Dispatcher),
		queuing.WithTimings(queue.WithPluginMetricsSamplePercent, s),
	)...)
}

// prepareController starts the informers, as kube-controller-manager does for its controllers.
func prepareController(ctx context.Context, config *rest.Config, workers int, _ func()) func() {
	client := kubernetes.NewForConfigOrDie(config)
	factory := informers.NewSharedInformerFactory(client, ttl.NoResync)
	controller := ttlafterfinished.New(ctx, factory.Batch().V1().Jobs(), client)
	factory.Start(ctx.Done())
	return func() { controller.Run(ctx, workers) }
}

// The conditions of each phase, in the order in which the job controller adds them.
var conditions = map[string][]batchv1.JobConditionType{
	"Pending":   {batchv1.JobSuspended},
	"Running":   {batchv1.JobSuccessCriteriaMet}, // its last pods are still terminating
	"Completed": {batchv1.JobSuccessCriteriaMet, batchv1.JobComplete},
	"Failed":    {batchv1.JobFailureTarget, batchv1.JobFailed},
}

func batchJob(job ttl.Job) metav1.Object {
	object := &batchv1.Job{ObjectMeta: job.ObjectMeta, Spec: batchv1.JobSpec{TTLSecondsAfterFinished: job.TTL}}
	object.APIVersion, object.Kind = "batch/v1", "Job"
	kinds := conditions[job.Phase]
	for index, kind := range kinds {
		at := job.Before(len(kinds) - 1 - index)
		object.Status.Conditions = append(object.Status.Conditions,
			batchv1.JobCondition{Type: kind, Status: v1.ConditionTrue, LastProbeTime: at, LastTransitionTime: at})
	}
	if started := job.Before(2); !started.IsZero() {
		object.Status.StartTime = &started
		if job.Phase == "Completed" {
			object.Status.CompletionTime = &job.Transition
		}
	}
	return object
}
