package queuing

import (
	"maps"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"vcspec/kit"
)

// Virtual time, and so the clock of a case, starts here.
var epoch = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// View is what a queue has shown of its pods. Its zero has seen none.
type View struct {
	active, backoff, parked, inFlight, queued kit.List

	pods          kit.Map[*details]
	firstAttempts kit.Map[int64]
	summary       string
	lengths       [3]int // of the places that the summary counts
}

// Read asks the queue about every pod, since a faulty one may change a pod that no step named. Only
// Stable and Get are used, and with no Stable the queue is empty.
func (v *View) Read(q Calls) {
	var active, backoff, parked, inFlight, pending []*v1.Pod
	if q.Stable != nil {
		active, backoff, parked = q.PodsInActiveQ(), q.PodsInBackoffQ(), q.UnschedulablePods()
		inFlight = q.InFlightPods()
		pending, v.summary = q.PendingPods()
	}
	v.lengths = [3]int{len(active), len(backoff), len(parked)}
	kit.Reread(&v.active, active, uidOf)
	kit.Reread(&v.backoff, backoff, uidOf)
	kit.Reread(&v.parked, parked, uidOf)
	kit.Reread(&v.inFlight, inFlight, uidOf)
	kit.Reread(&v.queued, pending, uidOf)
	for _, pod := range pending {
		if info, found := q.Get(pod.Name, pod.Namespace); found {
			v.readEntry(info)
		}
	}
	v.pods.DropUnconfirmed()
	v.firstAttempts.DropUnconfirmed()
}

func (v *View) readEntry(info *framework.QueuedPodInfo) {
	uid := uidOf(info.Pod)
	if !v.pods.Confirm(uid, func(d *details) bool { return d.describes(info) }) {
		v.pods.Set(uid, describe(info))
	}
	if info.InitialAttemptTimestamp != nil {
		at := info.InitialAttemptTimestamp.Sub(epoch).Milliseconds()
		if !v.firstAttempts.Confirm(uid, func(known int64) bool { return known == at }) {
			v.firstAttempts.Set(uid, at)
		}
	}
}

// State has the four places and "pods", as they were last read.
func (v *View) State() kit.State {
	return kit.State{"active": &v.active, "backoff": &v.backoff, "parked": &v.parked, "in_flight": &v.inFlight, "pods": &v.pods}
}

func uidOf(pod *v1.Pod) string { return string(pod.UID) }

func labels(pod *v1.Pod) map[string]string {
	copied := map[string]string{} // JSON null is not an empty object
	maps.Copy(copied, pod.Labels)
	return copied
}

type details struct {
	Attempts   int               `json:"attempts"`
	Rejections int               `json:"rejections"`
	Errors     int               `json:"errors"`
	Rejectors  []string          `json:"rejectors"`
	Pending    []string          `json:"pending"`
	GatedBy    *string           `json:"gated_by"`
	Labels     map[string]string `json:"labels"`
	Urgency    *string           `json:"urgency"`
}

func describe(info *framework.QueuedPodInfo) *details {
	d := &details{
		Attempts:   info.Attempts,
		Rejections: info.UnschedulableCount,
		Errors:     info.ConsecutiveErrorsCount,
		Rejectors:  sets.List(info.UnschedulablePlugins),
		Pending:    sets.List(info.PendingPlugins),
		Labels:     labels(info.Pod),
	}
	if plugin := info.GatingPlugin; plugin != "" {
		d.GatedBy = &plugin
	}
	if urgency, present := info.Pod.Annotations[urgencyAnnotation]; present {
		d.Urgency = &urgency
	}
	return d
}

// describes is whether describe would give the same. It allocates nothing.
func (d *details) describes(info *framework.QueuedPodInfo) bool {
	urgency, urgent := info.Pod.Annotations[urgencyAnnotation]
	return d.Attempts == info.Attempts &&
		d.Rejections == info.UnschedulableCount &&
		d.Errors == info.ConsecutiveErrorsCount &&
		lists(d.Rejectors, info.UnschedulablePlugins) &&
		lists(d.Pending, info.PendingPlugins) &&
		holds(d.GatedBy, info.GatingPlugin, info.GatingPlugin != "") &&
		holds(d.Urgency, urgency, urgent) &&
		(len(d.Labels)+len(info.Pod.Labels) == 0 || maps.Equal(d.Labels, info.Pod.Labels))
}

func lists(names []string, set sets.Set[string]) bool {
	return len(names) == len(set) && !slices.ContainsFunc(names, func(name string) bool { return !set.Has(name) })
}

func holds(optional *string, value string, present bool) bool {
	return (optional != nil) == present && (!present || *optional == value)
}
