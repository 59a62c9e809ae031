package queuing

import (
	"context"
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

// SchedulerName is the profile of the plugins, and of every pod that has hints.
const SchedulerName = "vcspec"

const unhintedName = "vcspec-unhinted"

// Build makes the queue under test, without running it.
type Build func(*Setup) Calls

// Setup is what a queue is built from.
type Setup struct {
	kit.Given
	Informers  informers.SharedInformerFactory
	Recorder   *metrics.MetricAsyncRecorder
	Dispatcher fwk.APIDispatcher // nil without SchedulerAsyncAPICalls

	mu        sync.Mutex
	verdicts  map[gating]*fwk.Status
	replaced  *v1.Pod // the old pod of the Update that is under way
	refusals  kit.Map[int]
	patched   kit.List
	patchErr  error // the dispatcher's answer to the next patch
	lastPatch dispatched
	gateCalls map[gateCall]int // in this step, if the queue is to time them all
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

func (d dispatcher) Add(call fwk.APICall, options fwk.APICallOptions) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.patchErr; err != nil {
		d.patchErr = nil
		return err
	}
	kit.Count(&d.patched.Map, string(call.UID()))
	d.lastPatch = dispatched{call, options}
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
	if g.gateCalls != nil {
		g.gateCalls[gateCall{g.name, verdict.Code().String()}]++
	}
	return verdict
}

type closedGate struct{ gate }

func (closedGate) PreEnqueue(context.Context, *v1.Pod) *fwk.Status {
	return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "it is a gate of another profile")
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
	gates, closed := map[string]Plugin{}, map[string]Plugin{}
	for name := range s.Plugins {
		gates[name], closed[name] = any(gate{s, name}).(Plugin), any(closedGate{gate{s, name}}).(Plugin)
	}
	profiles := map[string]map[string]Plugin{SchedulerName: gates, unhintedName: gates}
	for _, name := range otherProfiles {
		profiles[name] = closed
	}
	return profiles
}

// WithGates calls a queue's WithPreEnqueuePluginMap, whichever package its plugin type is in.
func WithGates[Plugin, Option any](with func(map[string]map[string]Plugin) Option, s *Setup) Option {
	return with(Gates[Plugin](s))
}

// WithTimings calls a queue's WithPluginMetricsSamplePercent, so that each call of a gate is timed.
func WithTimings[Option any](with func(percent int) Option, s *Setup) Option {
	s.gateCalls = map[gateCall]int{}
	return with(100)
}

// WithRecorder calls a queue's WithMetricsRecorder, which takes a pointer only from 1.35 on.
func WithRecorder[Recorder, Option any](with func(Recorder) Option, s *Setup) Option {
	if pointer, wanted := any(s.Recorder).(Recorder); wanted {
		return with(pointer)
	}
	return with(any(*s.Recorder).(Recorder))
}
