package ttl

import (
	"maps"
	"slices"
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
}

// Before is the time of an earlier stage of the Job, so that a collector that reads it is early.
func (j Job) Before(stages int) metav1.Time {
	if j.Transition.IsZero() {
		return j.Transition
	}
	return metav1.NewTime(j.Transition.Add(-time.Duration(stages) * time.Minute))
}

// hold is the finalizer that a case can give a Job.
const hold = "vcspec.test/hold"

// jobs plays the API server and its cascading deletion. It knows nothing of TTLs.
type jobs struct {
	sync.Mutex
	server     *fakeapi.Server
	faults     *kit.Faults
	render     func(Job) metav1.Object
	byKey      map[string]*Job
	dependants map[string]map[string]bool // owner's UID, or "" -> name -> being deleted
	finalized  map[string]bool            // by a dependant's name
	listed     bool                       // the running collector has made its first LIST

	objects        kit.Map[string]
	reads, deletes kit.Map[int]
	lastDelete     kit.Map[deleteOptions]
}

func (j *jobs) find(uid string) *Job {
	if job := j.byKey[kit.Key(kit.Split(uid))]; job != nil && string(job.UID) == uid {
		return job
	}
	return nil
}

func (j *jobs) put(job *Job) {
	j.byKey[kit.Key(job.Namespace, job.Name)] = job
	j.show(string(job.UID), job.DeletionTimestamp != nil)
	object := j.render(*job)
	j.server.Put("jobs", object)
	job.ResourceVersion = object.GetResourceVersion()
}

var policyFinalizers = map[metav1.DeletionPropagation]string{
	metav1.DeletePropagationForeground: metav1.FinalizerDeleteDependents,
	metav1.DeletePropagationOrphan:     metav1.FinalizerOrphanDependents,
}

func without(finalizers []string, unwanted ...string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(name string) bool { return slices.Contains(unwanted, name) })
}

// remove returns the Job as it was marked, or nil if no finalizer kept it even for a moment.
func (j *jobs) remove(job *Job, policy metav1.DeletionPropagation) (marked any) {
	finalizers := job.Finalizers
	if finalizer := policyFinalizers[policy]; finalizer != "" && !slices.Contains(finalizers, finalizer) {
		finalizers = append(finalizers, finalizer)
	}
	if len(finalizers) == 0 {
		j.erase(job)
		return nil
	}
	job.Finalizers = finalizers
	fakeapi.MarkDeleted(job)
	j.put(job)
	marked = j.render(*job)
	if policy == metav1.DeletePropagationForeground {
		j.deleteDependants(job)
	}
	j.cascade(job)
	return marked
}

// cascade does at once what Kubernetes' garbage collector would soon do.
func (j *jobs) cascade(job *Job) {
	uid := string(job.UID)
	if slices.Contains(job.Finalizers, metav1.FinalizerOrphanDependents) {
		maps.Copy(j.dependantsOf(""), j.dependants[uid])
		delete(j.dependants, uid)
		j.release(job, metav1.FinalizerOrphanDependents)
	}
	if slices.Contains(job.Finalizers, metav1.FinalizerDeleteDependents) {
		if len(j.dependants[uid]) == 0 && len(job.Finalizers) == 1 {
			j.release(job, metav1.FinalizerDeleteDependents)
		}
	}
}

// release takes a finalizer away. The write that would take a deleted Job's last is never stored.
func (j *jobs) release(job *Job, finalizer string) {
	switch left := without(job.Finalizers, finalizer); {
	case len(left) == len(job.Finalizers):
	case len(left) == 0 && job.DeletionTimestamp != nil:
		j.erase(job)
	case job.DeletionTimestamp == nil:
		job.Finalizers = left
	default:
		job.Finalizers = left
		j.put(job)
	}
}

func (j *jobs) dependantsOf(owner string) map[string]bool {
	if j.dependants[owner] == nil {
		j.dependants[owner] = map[string]bool{}
	}
	return j.dependants[owner]
}

func (j *jobs) erase(job *Job) {
	delete(j.byKey, kit.Key(job.Namespace, job.Name))
	j.objects.Delete(string(job.UID))
	j.server.Remove("jobs", j.render(*job))
	j.deleteDependants(job)
}

func (j *jobs) deleteDependants(job *Job) {
	owned := j.dependants[string(job.UID)]
	for name := range owned {
		owned[name] = true
		j.show(name, true)
		if !j.finalized[name] {
			delete(owned, name)
			j.objects.Delete(name)
		}
	}
}

// show puts a Job or a dependant into the state.
func (j *jobs) show(name string, beingDeleted bool) {
	j.objects.Set(name, map[bool]string{false: "kept", true: "terminating"}[beingDeleted])
}

func (j *jobs) state() any {
	return kit.State{"objects": &j.objects, "reads": &j.reads, "deletes": &j.deletes, "last_delete": &j.lastDelete}
}
