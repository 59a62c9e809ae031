package queuing

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

// SchedulerName is the profile of the plugins, and of every pod that has hints.
const SchedulerName = "vcspec"

const unhintedName = "vcspec-unhinted"

// No case can give a pod this UID.
const assignedUID = "an assigned pod"

// Build makes the queue under test, without running it.
type Build func(*Setup) Calls

// Setup is what a queue is built from.
type Setup struct {
	kit.Given
	Informers  informers.SharedInformerFactory
	Recorder   *metrics.MetricAsyncRecorder
	Dispatcher fwk.APIDispatcher // nil without SchedulerAsyncAPICalls

	mu       sync.Mutex
	verdicts map[gating]*fwk.Status
	replaced *v1.Pod // the old pod of the Update that is under way
	refusals kit.Map[int]
	patched  kit.List
	patchErr error // the dispatcher's answer to the next patch
}

type gating struct{ plugin, uid string }

// Never started: the queue wants only listers, and only that of namespaces has anything to list.
var idleInformers = informers.NewSharedInformerFactory(nil, 0)

// addNamespace gives it the label that an API server gives to each.
func addNamespace(name string) {
	namespace := &v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1.LabelMetadataName: name}}}
	kit.Check(idleInformers.Core().V1().Namespaces().Informer().GetStore().Add(namespace))
}

// The recorder drops what its buffer cannot hold, and Close ends every flight with a reading of
// its own. A case has the steps for this many flights.
const mostReadings = 5000

// NewSetup has a metrics recorder that holds no sums back and has no goroutine: a reader flushes it.
func NewSetup(given kit.Given) *Setup {
	metrics.Register()
	stopped := make(chan struct{})
	close(stopped)
	s := &Setup{
		Given:     given,
		Informers: idleInformers,
		Recorder:  metrics.NewMetricsAsyncRecorder(mostReadings, -time.Second, stopped),
		verdicts:  map[gating]*fwk.Status{},
	}
	if given.Features["SchedulerAsyncAPICalls"] {
		s.Dispatcher = dispatcher{s}
	}
	return s
}

type dispatcher struct{ *Setup }

func (dispatcher) SyncObject(object metav1.Object) (metav1.Object, error) { return object, nil }

func (d dispatcher) Add(call fwk.APICall, _ fwk.APICallOptions) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.patchErr; err != nil {
		d.patchErr = nil
		return err
	}
	kit.Count(&d.patched.Map, string(call.UID()))
	return nil
}

type gate struct {
	*Setup
	name string
}

func (g gate) Name() string { return g.name }

func (g gate) PreEnqueue(_ context.Context, pod *v1.Pod) *fwk.Status {
	g.mu.Lock()
	defer g.mu.Unlock()
	verdict, wasClosed := g.verdicts[gating{g.name, string(pod.UID)}]
	if wasClosed && pod == g.replaced {
		// A real gate reads the pod, and it may be this very update that has opened it.
		verdict = fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "the old pod is gated")
	}
	if verdict != nil {
		kit.Count(&g.refusals, uidOf(pod))
	}
	return verdict
}

func (s *Setup) setVerdict(plugin, uid string, verdict *fwk.Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verdicts[gating{plugin, uid}] = verdict
}

func (s *Setup) setReplaced(pod *v1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replaced = pod
}

// Durations calls a queue's three options, but not for the value that must be its default.
func Durations[Option any](s *Setup, initialBackoff, maxBackoff, maxParked func(time.Duration) Option) (options []Option) {
	add := func(with func(time.Duration) Option, given kit.Millis, usual time.Duration) {
		if given.Duration() != usual {
			options = append(options, with(given.Duration()))
		}
	}
	add(initialBackoff, s.InitialBackoff, time.Second)
	add(maxBackoff, s.MaxBackoff, 10*time.Second)
	add(maxParked, s.MaxParked, 5*time.Minute)
	return options
}

// Gates is the argument of WithPreEnqueuePluginMap. Plugin is that version's PreEnqueuePlugin.
func Gates[Plugin any](s *Setup) map[string]map[string]Plugin {
	gates := map[string]Plugin{}
	for name := range s.Plugins {
		gates[name] = any(gate{s, name}).(Plugin)
	}
	return map[string]map[string]Plugin{SchedulerName: gates, unhintedName: gates}
}

// WithGates calls a queue's WithPreEnqueuePluginMap, whichever package its plugin type is in.
func WithGates[Plugin, Option any](with func(map[string]map[string]Plugin) Option, s *Setup) Option {
	return with(Gates[Plugin](s))
}

// WithRecorder calls a queue's WithMetricsRecorder, which takes a pointer only from 1.35 on.
func WithRecorder[Recorder, Option any](with func(Recorder) Option, s *Setup) Option {
	if pointer, wanted := any(s.Recorder).(Recorder); wanted {
		return with(pointer)
	}
	return with(any(*s.Recorder).(Recorder))
}

// Hints is a QueueingHintMap, whose entries the queue's own package has to make.
func Hints[Entry any](s *Setup, entry func(plugin string, hint fwk.QueueingHintFn) *Entry) map[fwk.ClusterEvent][]*Entry {
	hints := map[fwk.ClusterEvent][]*Entry{}
	// In order, so that a fault with the first or the last hint of an event shows in every run.
	for _, plugin := range slices.Sorted(maps.Keys(s.Plugins)) {
		for name, answer := range s.Plugins[plugin] {
			hints[Event(name)] = append(hints[Event(name)], entry(plugin, hint(answer)))
		}
	}
	return hints
}

func hint(answer string) fwk.QueueingHintFn {
	return func(_ klog.Logger, pod *v1.Pod, oldObject, newObject any) (fwk.QueueingHint, error) {
		old, _ := oldObject.(*v1.Pod)
		object, present := newObject.(metav1.Object)
		switch {
		case old != nil && (!present || object.GetGeneration() <= old.GetGeneration()):
			return fwk.QueueSkip, nil // as a real plugin would, which sees no change for the better
		case old == nil && present && object.GetUID() == assignedUID && object.GetGeneration() > 0:
			return fwk.QueueSkip, nil // an update that has lost its old pod shows no change at all
		case answer == "error":
			return fwk.QueueSkip, errors.New("the case has this hint fail")
		case answer == "queue", answer == "match" && present && object.GetUID() == pod.UID:
			return fwk.Queue, nil
		}
		return fwk.QueueSkip, nil
	}
}

var actions = map[string]fwk.ActionType{
	"*":                   fwk.All,
	"Add":                 fwk.Add,
	"Delete":              fwk.Delete,
	"Update":              fwk.Update,
	"UpdateNodeLabel":     fwk.UpdateNodeLabel,
	"UpdateNodeTaint":     fwk.UpdateNodeTaint,
	"UpdatePodLabel":      fwk.UpdatePodLabel,
	"UpdatePodToleration": fwk.UpdatePodToleration,
	"UpdatePodScaleDown":  fwk.UpdatePodScaleDown,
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
