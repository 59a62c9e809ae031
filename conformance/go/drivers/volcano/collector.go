package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	batch "volcano.sh/apis/pkg/apis/batch/v1alpha1"
	"volcano.sh/apis/pkg/client/clientset/versioned"
	informers "volcano.sh/apis/pkg/client/informers/externalversions"
	controllers "volcano.sh/volcano/pkg/controllers/framework"
	_ "volcano.sh/volcano/pkg/controllers/garbagecollector" // registers gc-controller

	"vcspec/kit"
	"vcspec/kit/ttl"
)

// listingFactory leaves it to the collector to start its informers, as Volcano's manager does.
type listingFactory struct {
	informers.SharedInformerFactory
	awaitListing func()
}

func (f listingFactory) Start(stop <-chan struct{}) {
	f.SharedInformerFactory.Start(stop)
	f.awaitListing()
}

func prepareCollector(ctx context.Context, config *rest.Config, workers int, awaitListing func()) func() {
	var collector controllers.Controller
	controllers.ForeachController(func(controller controllers.Controller) {
		if controller.Name() == "gc-controller" {
			collector = controller
		}
	})
	client := versioned.NewForConfigOrDie(config)
	factory := listingFactory{informers.NewSharedInformerFactory(client, ttl.NoResync), awaitListing}
	kit.Check(collector.Initialize(&controllers.ControllerOption{
		VolcanoClient:           client,
		VCSharedInformerFactory: factory,
		WorkerThreadsForGC:      uint32(workers),
	}))
	return func() { collector.Run(ctx.Done()) }
}

func volcanoJob(job ttl.Job) metav1.Object {
	object := &batch.Job{ObjectMeta: job.ObjectMeta, Spec: batch.JobSpec{TTLSecondsAfterFinished: job.TTL}}
	object.APIVersion, object.Kind = batch.SchemeGroupVersion.String(), "Job"
	object.Status.State = batch.JobState{Phase: batch.JobPhase(job.Phase), LastTransitionTime: job.Transition}
	if job.Phase != "Pending" && !job.Transition.IsZero() {
		for index, phase := range []batch.JobPhase{batch.Pending, batch.Running, object.Status.State.Phase} {
			at := job.Before(2 - index)
			object.Status.Conditions = append(object.Status.Conditions, batch.JobCondition{Status: phase, LastTransitionTime: &at})
		}
	}
	return object
}
