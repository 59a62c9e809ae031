package queuing

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// A scheduler has several profiles. No pod names these, and their plugins answer the other way.
var otherProfiles = func() (names []string) {
	for number := range 4 {
		names = append(names, SchedulerName+"-other-"+strconv.Itoa(number))
	}
	return names
}()

// WithHints calls a queue's WithQueueingHintMapPerProfile. Its own package has to make the entries.
func WithHints[Profiles ~map[string]Map, Map ~map[fwk.ClusterEvent][]*Entry, Entry, Option any](
	with func(Profiles) Option, s *Setup, entry func(plugin string, hint fwk.QueueingHintFn) *Entry,
) Option {
	profiles, all := Profiles{SchedulerName: Hints(s, entry)}, s.registrations()
	for count, name := range otherProfiles {
		profiles[name] = Map{}
		// Only events of the case's own plugins, since any profile's make an event worth holding.
		for _, r := range all[:min(count, len(all))] {
			contrary := map[bool]string{true: "queue", false: "skip"}[r.answer == "skip"]
			profiles[name][r.event] = append(profiles[name][r.event], entry(r.plugin, hint(contrary)))
		}
	}
	return with(profiles)
}

// Hints is the QueueingHintMap of the case's own profile.
func Hints[Entry any](s *Setup, entry func(plugin string, hint fwk.QueueingHintFn) *Entry) map[fwk.ClusterEvent][]*Entry {
	hints := map[fwk.ClusterEvent][]*Entry{}
	for _, r := range s.registrations() {
		hints[r.event] = append(hints[r.event], entry(r.plugin, hint(r.answer)))
	}
	return hints
}

type registration struct {
	plugin, answer string
	event          fwk.ClusterEvent
}

// registrations are in order, so that a fault with the first or the last one shows in every run.
func (s *Setup) registrations() (all []registration) {
	for _, plugin := range slices.Sorted(maps.Keys(s.Plugins)) {
		for _, name := range slices.Sorted(maps.Keys(s.Plugins[plugin])) {
			all = append(all, registration{plugin, s.Plugins[plugin][name], Event(name)})
		}
	}
	return all
}

func hint(answer string) fwk.QueueingHintFn {
	return func(_ klog.Logger, pod *v1.Pod, oldObject, newObject any) (fwk.QueueingHint, error) {
		old, object := asObject(oldObject), asObject(newObject)
		switch {
		case !leadsTo(old, object):
			return fwk.QueueSkip, nil // as a real plugin would, which sees no change for the better
		case answer == "error":
			return fwk.QueueSkip, errors.New("the case has this hint fail")
		case answer == "queue", answer == "match" && object != nil && object.GetUID() == pod.UID:
			return fwk.Queue, nil
		}
		return fwk.QueueSkip, nil
	}
}

func asObject(given any) metav1.Object {
	if object, is := given.(metav1.Object); is && !reflect.ValueOf(object).IsNil() {
		return object
	}
	return nil
}

// leadsTo is whether they are the two objects of one event. Only an update raises a generation.
func leadsTo(old, object metav1.Object) bool {
	if old == nil {
		return object == nil || object.GetGeneration() == 0
	}
	return object != nil && object.GetGeneration() > old.GetGeneration()
}

var actions = map[string]fwk.ActionType{
	"*":                               fwk.All,
	"Add":                             fwk.Add,
	"Delete":                          fwk.Delete,
	"Update":                          fwk.Update,
	"UpdateNodeLabel":                 fwk.UpdateNodeLabel,
	"UpdateNodeTaint":                 fwk.UpdateNodeTaint,
	"UpdatePodLabel":                  fwk.UpdatePodLabel,
	"UpdatePodToleration":             fwk.UpdatePodToleration,
	"UpdatePodScaleDown":              fwk.UpdatePodScaleDown,
	"UpdatePodGeneratedResourceClaim": fwk.UpdatePodGeneratedResourceClaim,
}

// Event reads "Resource/Action".
func Event(name string) fwk.ClusterEvent {
	resource, action, _ := strings.Cut(name, "/")
	event := fwk.ClusterEvent{Resource: fwk.EventResource(resource), ActionType: actions[action]}
	if resource == "AssignedPod" {
		event.Resource = framework.EventAssignedPodAdd.Resource
	}
	return event
}
