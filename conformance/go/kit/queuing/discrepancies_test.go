package queuing

import (
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	apicalls "k8s.io/kubernetes/pkg/scheduler/framework/api_calls"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

func TestEachDiscrepancyIsFoundAndNoOther(t *testing.T) {
	patch := func(condition *v1.PodCondition, room int, returnsIt bool) func(*discrepancies) {
		return func(d *discrepancies) {
			finish, other := make(chan error, room), make(chan error, 1)
			call := apicalls.Implementations.PodStatusPatch(named("a"), condition, &framework.NominatingInfo{})
			result := map[bool]chan error{true: finish, false: other}[returnsIt]
			d.checkPatch(dispatched{call, fwk.APICallOptions{OnFinish: finish}}, named("a"), unschedulable(), result)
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
