package queuing

import (
	"slices"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

// setsCondition stands in for the real call, which each version makes in another way.
type setsCondition struct {
	fwk.APICall
	condition v1.PodCondition
}

func (s setsCondition) Sync(metav1.Object) (metav1.Object, error) {
	return &v1.Pod{Status: v1.PodStatus{Conditions: []v1.PodCondition{s.condition}}}, nil
}

func TestEachDiscrepancyIsFoundAndNoOther(t *testing.T) {
	patch := func(condition *v1.PodCondition, room int, returnsIt bool) func(*discrepancies) {
		return func(d *discrepancies) {
			finish, other := make(chan error, room), make(chan error, 1)
			result := map[bool]chan error{true: finish, false: other}[returnsIt]
			d.checkPatch(dispatched{setsCondition{condition: *condition}, fwk.APICallOptions{OnFinish: finish}}, named("a"), unschedulable(), result)
		}
	}
	timing := func(status string, whole bool) func(*discrepancies) {
		return func(d *discrepancies) {
			metrics.PluginExecutionDuration.WithLabelValues("Gate", "PreEnqueue", status).Observe(0)
			d.checkTimings(map[gateCall]int{{"Gate", "Error"}: 1}, whole)
		}
	}
	summary := func(text string) func(*discrepancies) {
		return func(d *discrepancies) { d.checkSummary(text, [3]int{1, 2, 30}) }
	}
	lending := func(name string) func(*discrepancies) {
		return func(d *discrepancies) {
			d.lend(named("a")).Name = name
			d.checkLentPods()
		}
	}
	newMeters()
	for want, checks := range map[string][]func(*discrepancies){
		`[]`: {
			patch(unschedulable(), 1, true), timing("Error", true), timing("Success", false), lending("a"),
			summary("activeQ:1; backoffQ:2; unschedulablePods:30"), summary("activeQ:1; backoffQ:2; unschedulableEntities:30"),
		},
		`["a patch lost its condition"]`:                         {patch(&v1.PodCondition{}, 1, true)},
		`["the result of a patch does not reach its caller"]`:    {patch(unschedulable(), 0, true), patch(unschedulable(), 1, false)},
		`["the calls of its gates are not those that it timed"]`: {timing("Success", true)},
		`["it changed a pod of its caller"]`:                     {lending("b")},
		`["the summary of PendingPods is wrong"]`:                {summary("activeQ:2; backoffQ:1; unschedulablePods:30"), summary("")},
	} {
		for _, check := range checks {
			d := newDiscrepancies()
			check(d)
			expect(t, sets.List(d.found), want)
		}
	}
}

func TestDiscrepanciesAreOfferedOnlyIfTheGatesAreTimed(t *testing.T) {
	timed := func(s *Setup) { WithTimings(func(percent int) int { return percent }, s) }
	for name, each := range map[string]struct {
		options func(*Setup)
		offered bool
	}{
		"not timed":          {func(*Setup) {}, false},
		"timed":              {timed, true},
		"timed, and crashes": {func(s *Setup) { timed(s); panic("in its constructor") }, true},
	} {
		subject := Subject(func(s *Setup) Calls { each.options(s); return Calls{} })
		if slices.Contains(subject.Offers, "discrepancies") != each.offered {
			t.Errorf("%s: it offers %v", name, subject.Offers)
		}
	}
}
