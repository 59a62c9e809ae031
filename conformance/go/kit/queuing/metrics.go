package queuing

import (
	"reflect"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	"k8s.io/apimachinery/pkg/util/sets"
	componentmetrics "k8s.io/component-base/metrics"
	"k8s.io/component-base/metrics/testutil"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

var gauges = map[string]func() componentmetrics.GaugeMetric{
	"active":        metrics.ActivePods,
	"backoff":       metrics.BackoffPods,
	"unschedulable": metrics.UnschedulablePods,
	"gated":         metrics.GatedPods,
}

// meters reads the queue's metrics. They belong to the process, so each case starts them afresh.
type meters struct {
	plugins sets.Set[string] // the gauge by plugin can only be asked for by name
}

func newMeters() meters {
	metrics.Register() // before a case changes the feature gates, which decide what is registered
	for _, gauge := range gauges {
		gauge().Set(0)
	}
	metrics.InFlightEvents.Reset()
	metrics.PluginExecutionDuration.Reset()
	return meters{sets.New[string]()}
}

// watch must be told of a plugin before the queue is.
func (m meters) watch(plugins ...string) {
	for _, plugin := range plugins {
		if !m.plugins.Has(plugin) {
			m.plugins.Insert(plugin)
			metrics.UnschedulableReason(plugin, SchedulerName).Set(0)
			metrics.UnschedulableReason(plugin, unhintedName).Set(0)
		}
	}
}

func (m meters) read(state map[string]any) {
	places, rejectedBy := map[string]int{}, map[string]int{}
	for name, gauge := range gauges {
		places[name] = reading(gauge())
	}
	for plugin := range m.plugins {
		count := reading(metrics.UnschedulableReason(plugin, SchedulerName))
		if count += reading(metrics.UnschedulableReason(plugin, unhintedName)); count != 0 {
			rejectedBy[plugin] = count
		}
	}
	held, popped := 0, 0
	for one, count := range readings(metrics.InFlightEvents) {
		if one.event == metrics.PodPoppedInFlightEvent {
			popped = count
		} else {
			held += count
		}
	}
	state["flight_gauge"] = popped
	state["gauges"], state["rejected_by"], state["held_events"] = places, rejectedBy, held
}

// flush spares empty buffers, which the recorder would poll once for each reading that they can hold.
// It tells whether that of durations has had room for all of them.
func flush(recorder *metrics.MetricAsyncRecorder) (whole bool) {
	fields := reflect.ValueOf(recorder).Elem()
	durations, events := fields.FieldByName("bufferCh"), fields.FieldByName("aggregatedInflightEventMetricBufferCh")
	known := durations.IsValid() && events.IsValid()
	whole = known && durations.Len() < durations.Cap()
	if !known || durations.Len()+events.Len() > 0 {
		recorder.FlushMetrics()
	}
	return whole
}

func reading(gauge componentmetrics.GaugeMetric) int {
	return int(kit.Must(testutil.GetGaugeMetricValue(gauge)))
}

// series has the labels that the queue's vectors use.
type series struct{ queue, event string }

func readings(vector prometheus.Collector) map[series]int {
	collected := make(chan prometheus.Metric, 32)
	go func() {
		vector.Collect(collected)
		close(collected)
	}()
	counts := map[series]int{}
	for one := range collected {
		var sample dto.Metric
		kit.Check(one.Write(&sample))
		labels := map[string]string{}
		for _, pair := range sample.GetLabel() {
			labels[pair.GetName()] = pair.GetValue()
		}
		counts[series{labels["queue"], labels["event"]}] += int(sample.GetGauge().GetValue() + sample.GetCounter().GetValue())
	}
	return counts
}
