package ttl

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
)

type deleteOptions struct {
	UID         *string `json:"uid"`
	Propagation *string `json:"propagation"`
	// Version is told only where it stands in for the UID.
	Version *string `json:"resource_version,omitempty"`
}

// handle logs a call of the collector on arrival, and serves it once any stall is over.
func (j *jobs) handle(call fakeapi.Call) (int, any) {
	if call.Resource != "jobs" {
		return http.StatusNotFound, nil
	}
	var options metav1.DeleteOptions
	kind := map[string]string{http.MethodGet: "get", http.MethodDelete: "delete"}[call.Method]
	if kind == "delete" && len(call.Body) > 0 && json.Unmarshal(call.Body, &options) != nil {
		return fakeapi.Unexplained()
	}
	sent := deleteOptions{Propagation: (*string)(options.PropagationPolicy)}
	var version *string
	if options.Preconditions != nil {
		sent.UID, version = (*string)(options.Preconditions.UID), options.Preconditions.ResourceVersion
	}
	if sent.UID == nil {
		sent.Version = version
	}
	j.log(call, kind, sent)
	if kind == "" || call.Name == "" {
		return http.StatusMethodNotAllowed, nil
	}
	switch status := j.faults.Pass(call.Context, kind, call.Key); status {
	case 0:
		return j.serve(call, kind, options)
	case kit.Lost:
		j.serve(call, kind, options)
		return status, nil
	default:
		return status, nil
	}
}

func (j *jobs) serve(call fakeapi.Call, kind string, options metav1.DeleteOptions) (int, any) {
	only := cmp.Or(options.Preconditions, &metav1.Preconditions{})
	j.Lock()
	defer j.Unlock()
	switch job := j.byKey[call.Key]; {
	case job == nil:
		return http.StatusNotFound, nil
	case kind == "get":
		return http.StatusOK, j.render(*job)
	case only.UID != nil && *only.UID != job.UID, only.ResourceVersion != nil && *only.ResourceVersion != job.ResourceVersion:
		return http.StatusConflict, nil
	default:
		return http.StatusOK, j.remove(job, j.policy(job, options))
	}
}

func (j *jobs) log(call fakeapi.Call, kind string, sent deleteOptions) {
	j.Lock()
	defer j.Unlock()
	switch {
	case kind == "delete":
		kit.Count(&j.deletes, call.Key)
		j.lastDelete.Set(call.Key, sent)
	case kind == "get" && call.Name != "":
		kit.Count(&j.reads, call.Key)
	case kind == "get" && j.listed:
		for key := range j.byKey {
			kit.Count(&j.reads, key)
		}
	case kind == "get":
		j.listed = true
	}
}

// policy is the one that a DELETE asks for, or else the one that it gets.
func (j *jobs) policy(job *Job, options metav1.DeleteOptions) metav1.DeletionPropagation {
	switch {
	case options.PropagationPolicy != nil:
		return *options.PropagationPolicy
	case slices.Contains(job.Finalizers, metav1.FinalizerDeleteDependents):
		return metav1.DeletePropagationForeground
	case j.render(*job).(runtime.Object).GetObjectKind().GroupVersionKind().Group == "batch":
		return metav1.DeletePropagationOrphan // unlike a custom resource
	}
	return metav1.DeletePropagationBackground
}
