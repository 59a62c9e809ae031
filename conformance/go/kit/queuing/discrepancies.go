package queuing

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-base/metrics/testutil"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

// discrepancies has each way in which a queue's account of its work has ever differed from what its
// caller and its plugins saw. Only the two are compared, so it knows nothing of how a queue works.
type discrepancies struct {
	found sets.Set[string]
	lent  map[*v1.Pod]*v1.Pod // the pods given to the queue in this step, each with a copy
}

func newDiscrepancies() *discrepancies {
	return &discrepancies{found: sets.New[string](), lent: map[*v1.Pod]*v1.Pod{}}
}

func (d *discrepancies) unless(agrees bool, discrepancy string) {
	if !agrees {
		d.found.Insert(discrepancy)
	}
}

// lend is for a pod that the queue is about to get. In a scheduler, it is the informer's own.
func (d *discrepancies) lend(pod *v1.Pod) *v1.Pod {
	d.lent[pod] = pod.DeepCopy()
	return pod
}

func (d *discrepancies) checkLentPods() {
	for pod, before := range d.lent {
		d.unless(reflect.DeepEqual(pod, before), "it changed a pod of its caller")
	}
	clear(d.lent)
}

// Each version has its own word for the parked pods.
var summaryCounts = regexp.MustCompile(`(?i)active\w*: ?(\d+).*backoff\w*: ?(\d+).*unschedulable\w*: ?(\d+)`)

func (d *discrepancies) checkSummary(summary string, lengths [3]int) {
	counts := summaryCounts.FindStringSubmatch(summary)
	same := func(count string, length int) bool { return count == strconv.Itoa(length) }
	d.unless(counts != nil && slices.EqualFunc(counts[1:], lengths[:], same), "the summary of PendingPods is wrong")
}

// gateCall is a series of the histogram of plugins' durations.
type gateCall struct{ plugin, status string }

func (call gateCall) timed() int {
	series := metrics.PluginExecutionDuration.WithLabelValues(call.plugin, "PreEnqueue", call.status)
	return int(kit.Must(testutil.GetHistogramMetricCount(series)))
}

// canBeTimed builds a queue that never runs, to learn whether build calls WithTimings.
func canBeTimed(build Build) (timed bool) {
	setup := NewSetup(kit.Given{})
	defer func() {
		_ = recover() // the cases will show that crash, and those of other subjects can still run
		timed = setup.gateCalls != nil && flush(setup.Recorder)
	}()
	build(setup)
	return
}

// checkTimings is given what the gates have answered since the histogram was last emptied. A
// recorder that was not `whole` has dropped readings.
func (d *discrepancies) checkTimings(calls map[gateCall]int, whole bool) {
	for call, count := range calls {
		d.unless(!whole || call.timed() == count, "the calls of its gates are not those that it timed")
	}
	metrics.PluginExecutionDuration.Reset()
}

var errPatched = errors.New("the result of the patch")

// checkPatch plays the rest of a dispatcher, once it has taken the call.
func (d *discrepancies) checkPatch(sent dispatched, pod *v1.Pod, condition *v1.PodCondition, result <-chan error) {
	conditions := kit.Must(sent.call.Sync(pod)).(*v1.Pod).Status.Conditions
	same := func(c v1.PodCondition) bool { return c.Type == condition.Type && c.Reason == condition.Reason }
	d.unless(slices.ContainsFunc(conditions, same), "a patch lost its condition")
	select {
	case sent.options.OnFinish <- errPatched:
	default: // a dispatcher does not wait for a reader
	}
	d.unless(len(result) > 0 && <-result == errPatched, "the result of a patch does not reach its caller")
}

type dispatched struct {
	call    fwk.APICall
	options fwk.APICallOptions
}
