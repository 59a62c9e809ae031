package main

import (
	"encoding/json"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	batch "volcano.sh/apis/pkg/apis/batch/v1alpha1"
	scheduling "volcano.sh/apis/pkg/apis/scheduling/v1beta1"
	listers "volcano.sh/apis/pkg/client/listers/scheduling/v1beta1"
	"volcano.sh/volcano/cmd/webhook-manager/app/options"
	"volcano.sh/volcano/pkg/webhooks/admission/jobs/validate"
	"volcano.sh/volcano/pkg/webhooks/router"

	"vcspec/kit"
)

// admission is the validating webhook alone: the other layers are the API server's.
var admission = kit.Subject{
	Offers: []string{
		"add_queue", "admit_job", "admit_edit",
		"with:webhook", "without:crd", "without:policy", "without:default_ttl",
	},
	Begin: beginAdmission,
}

type queueArgs struct{ Queue, State, Parent string }

func beginAdmission(kit.Given) kit.World {
	queues := cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil)
	addQueue := func(args queueArgs) {
		queue := &scheduling.Queue{Spec: scheduling.QueueSpec{Parent: args.Parent}}
		queue.Name, queue.Status.State = args.Queue, scheduling.QueueState(args.State)
		kit.Check(queues.Add(queue))
	}
	addQueue(queueArgs{"root", "Open", ""})
	addQueue(queueArgs{"default", "Open", "root"})
	enabled := &options.Config{EnabledAdmission: "/jobs/validate"}
	kit.Check(router.ForEachAdmission(enabled, func(service *router.AdmissionService) error {
		service.Config.QueueLister = listers.NewQueueLister(queues)
		return nil
	}))
	return kit.World{
		Verbs: map[string]kit.Verb{
			"add_queue":  kit.Does(addQueue),
			"admit_job":  review(admissionv1.Create),
			"admit_edit": review(admissionv1.Update),
		},
		State: func() any { return struct{}{} },
		End:   func() {},
	}
}

func review(operation admissionv1.Operation) kit.Verb {
	return kit.Answers(func(args struct{ Job, Old map[string]any }) any {
		request := &admissionv1.AdmissionRequest{
			Operation: operation,
			Resource:  metav1.GroupVersionResource(batch.SchemeGroupVersion.WithResource("jobs")),
		}
		request.Object.Raw, request.OldObject.Raw = asSentToWebhook(args.Job), asSentToWebhook(args.Old)
		response := validate.AdmitJobs(admissionv1.AdmissionReview{Request: request})
		if !response.Allowed {
			return map[string]any{"outcome": "refused"}
		}
		if operation == admissionv1.Update {
			return map[string]any{"outcome": "accepted"}
		}
		// A validating webhook changes nothing, so the TTL that was sent would be stored.
		var job batch.Job
		kit.Check(json.Unmarshal(request.Object.Raw, &job))
		return map[string]any{
			"outcome": "accepted",
			"ttl":     job.Spec.TTLSecondsAfterFinished,
			"warned":  len(response.Warnings) > 0,
		}
	})
}

// asSentToWebhook fills in the namespace, as the API server does before admission.
func asSentToWebhook(job map[string]any) []byte {
	if metadata, present := job["metadata"].(map[string]any); present && metadata["namespace"] == nil {
		metadata["namespace"] = "default"
	}
	return kit.Must(json.Marshal(job))
}
