// Copyright The vcspec Authors.
// Licensed under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0
// SPDX-License-Identifier: Apache-2.0
//
// Written by vcspec kit 0.1.0 (3d5c6533). --update replaces it.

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

	"a.test/fork/volcano/kit"
	"a.test/fork/volcano/kit/ttl"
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

func prepareCollector(ctx context.Context, config *rest.Config, workers int) func() {
	var collector controllers.Controller
	controllers.ForeachController(func(controller controllers.Controller) {
		if controller.Name() == "gc-controller" {
			collector = controller
		}
	})
	client := versioned.NewForConfigOrDie(config)
	factory := listingFactory{informers.NewSharedInformerFactory(client, ttl.NoResync), func() { ttl.AwaitListing(ctx) }}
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
	return object
}
