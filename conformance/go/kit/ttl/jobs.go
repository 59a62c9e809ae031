package ttl

import (
	"encoding/json"
	"maps"
	"net/http"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
)

// Job is what cases can say about a Job of either API.
type Job struct {
	metav1.ObjectMeta
	TTL        *int32
	Phase      string
	Transition metav1.Time

	foreground bool // it was deleted with foreground propagation
}

type deleteOptions struct {
	UID         *string `json:"uid"`
	Propagation *string `json:"propagation"`
}

// jobs plays the API server and its cascading deletion. It knows nothing of TTLs.
type jobs struct {
	sync.Mutex
	server     *fakeapi.Server
	faults     *kit.Faults
	render     func(Job) metav1.Object
	byKey      map[string]*Job
	dependants map[string]map[string]bool // owner's UID -> name -> being deleted
	finalized  map[string]bool
	listed     bool // the running collector has made its first LIST

	reads, deletes map[string]int
	lastDelete     map[string]deleteOptions
}

func (j *jobs) find(uid string) *Job {
	if job := j.byKey[kit.Key(kit.Split(uid))]; job != nil && string(job.UID) == uid {
		return job
	}
	return nil
}

func (j *jobs) put(job *Job) {
	j.byKey[kit.Key(job.Namespace, job.Name)] = job
	j.server.Put("jobs", j.render(*job))
}

func (j *jobs) remove(job *Job, foreground bool) {
	if foreground {
		job.foreground = true
		j.deleteDependants(job)
	}
	if job.DeletionTimestamp == nil {
		job.DeletionTimestamp = &metav1.Time{Time: time.Now()}
		j.put(job)
	}
	j.reap(job)
}

func (j *jobs) reap(job *Job) {
	uid := string(job.UID)
	held := j.finalized[uid] || job.foreground && len(j.dependants[uid]) > 0
	if job.DeletionTimestamp != nil && !held {
		j.erase(job)
	}
}

func (j *jobs) erase(job *Job) {
	delete(j.byKey, kit.Key(job.Namespace, job.Name))
	j.server.Remove("jobs", j.render(*job))
	j.deleteDependants(job)
}

func (j *jobs) deleteDependants(job *Job) {
	owned := j.dependants[string(job.UID)]
	for name := range owned {
		owned[name] = true
		if !j.finalized[name] {
			delete(owned, name)
		}
	}
}

// handle logs a call of the collector on arrival, and serves it once any stall is over.
func (j *jobs) handle(call fakeapi.Call) (int, any) {
	if call.Resource != "jobs" {
		return http.StatusNotFound, nil
	}
	var options metav1.DeleteOptions
	kind := map[string]string{http.MethodGet: "get", http.MethodDelete: "delete"}[call.Method]
	if kind == "delete" {
		kit.Check(json.Unmarshal(call.Body, &options))
	}
	sent := deleteOptions{Propagation: (*string)(options.PropagationPolicy)}
	if options.Preconditions != nil {
		sent.UID = (*string)(options.Preconditions.UID)
	}
	j.log(call, kind, sent)
	if kind == "" || call.Name == "" {
		return http.StatusMethodNotAllowed, nil
	}
	if status := j.faults.Pass(call.Context, kind, call.Key); status != 0 {
		return status, nil
	}
	j.Lock()
	defer j.Unlock()
	switch job := j.byKey[call.Key]; {
	case job == nil:
		return http.StatusNotFound, nil
	case kind == "get":
		return http.StatusOK, j.render(*job)
	case sent.UID != nil && *sent.UID != string(job.UID):
		return http.StatusConflict, nil
	default:
		j.remove(job, sent.Propagation != nil && *sent.Propagation == "Foreground")
		return http.StatusOK, nil
	}
}

func (j *jobs) log(call fakeapi.Call, kind string, sent deleteOptions) {
	j.Lock()
	defer j.Unlock()
	switch {
	case kind == "delete":
		j.deletes[call.Key]++
		j.lastDelete[call.Key] = sent
	case kind == "get" && call.Name != "":
		j.reads[call.Key]++
	case kind == "get" && j.listed:
		for key := range j.byKey {
			j.reads[key]++
		}
	case kind == "get":
		j.listed = true
	}
}

func (j *jobs) state() any {
	j.Lock()
	defer j.Unlock()
	words := map[bool]string{false: "kept", true: "terminating"}
	objects := map[string]string{}
	for _, job := range j.byKey {
		objects[string(job.UID)] = words[job.DeletionTimestamp != nil]
	}
	for _, owned := range j.dependants {
		for name, going := range owned {
			objects[name] = words[going]
		}
	}
	return map[string]any{
		"objects":     objects,
		"reads":       maps.Clone(j.reads),
		"deletes":     maps.Clone(j.deletes),
		"last_delete": maps.Clone(j.lastDelete),
	}
}
