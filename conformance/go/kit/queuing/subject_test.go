package queuing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

// spy is a queue that decides nothing. It notes its calls, and answers as a test has arranged.
type spy struct {
	*testing.T
	kit.World
	setup   *Setup
	calls   []string
	toPop   chan *framework.QueuedPodInfo
	cycle   int64
	refusal error
	entries map[string]*framework.QueuedPodInfo
}

func withSpy(t *testing.T, given kit.Given, test func(*spy)) {
	synctest.Test(t, func(t *testing.T) {
		s := &spy{T: t, toPop: make(chan *framework.QueuedPodInfo, 1)}
		s.World = Subject(s.build).Begin(given)
		defer s.End()
		s.expectCalls("Run")
		test(s)
	})
}

var defaults = kit.Given{Features: map[string]bool{hintsGate: true, earlyPopGate: true}}

func show(pod *v1.Pod) string { return fmt.Sprint(pod.UID, pod.Labels) }

func (s *spy) note(words ...any) {
	s.calls = append(s.calls, strings.TrimSpace(fmt.Sprintln(words...)))
}

func (s *spy) build(setup *Setup) Calls {
	s.setup = setup
	return Calls{
		Stable: s,
		Add:    func(pod *v1.Pod) { s.note("Add", show(pod)) },
		Update: func(old, pod *v1.Pod) { s.note("Update", show(old), show(pod)) },
		Delete: func(pod *v1.Pod) { s.note("Delete", show(pod)) },
		Pop:    func() (*framework.QueuedPodInfo, error) { return <-s.toPop, nil },
		Return: func(info *framework.QueuedPodInfo, cycle int64) error {
			s.note("Return", info.Pod.UID, sets.List(info.UnschedulablePlugins), sets.List(info.PendingPlugins), cycle)
			return s.refusal
		},
		Move: func(event fwk.ClusterEvent, old, object any, preCheck func(*v1.Pod) bool) {
			s.note("Move", event.Label())
			if object != nil {
				s.note("about", show(object.(*v1.Pod)))
			}
			if old != nil {
				s.note("after", show(old.(*v1.Pod)), leadsTo(asObject(old), asObject(object)))
			}
			if preCheck != nil {
				s.note("admits", preCheck(named("a")), preCheck(named("b")))
			}
		},
		Get: func(name, _ string) (*framework.QueuedPodInfo, bool) { return s.entries[name], s.entries[name] != nil },
	}
}

func named(name string) *v1.Pod { return NewPod(PodArgs{Pod: name}) }

func entry(name string) *framework.QueuedPodInfo {
	info := &framework.QueuedPodInfo{PodInfo: &framework.PodInfo{Pod: named(name)}}
	info.Attempts, info.UnschedulablePlugins, info.PendingPlugins = 4, sets.New("Old"), sets.New("Slow")
	return info
}

func (s *spy) Activate(_ klog.Logger, pods map[string]*v1.Pod) {
	s.note("Activate", show(pods["a"]), len(pods))
}

func (s *spy) SchedulingCycle() int64           { return s.cycle }
func (s *spy) Done(uid types.UID)               { s.note("Done", uid) }
func (s *spy) Run(klog.Logger)                  { s.note("Run") }
func (s *spy) Close()                           { close(s.toPop) }
func (s *spy) PendingPods() ([]*v1.Pod, string) { return []*v1.Pod{named("a")}, "" }
func (s *spy) InFlightPods() []*v1.Pod          { return []*v1.Pod{named("flying")} }
func (s *spy) PodsInActiveQ() []*v1.Pod         { return []*v1.Pod{named("z"), named("a")} }
func (s *spy) PodsInBackoffQ() []*v1.Pod        { return nil }
func (s *spy) UnschedulablePods() []*v1.Pod     { return []*v1.Pod{named("other/p#2")} }

func (s *spy) AssignedPodAdded(_ klog.Logger, pod *v1.Pod) {
	s.note("Assigned", show(pod), pod.Spec.NodeName)
}

func (s *spy) AssignedPodUpdated(_ klog.Logger, old, pod *v1.Pod, event fwk.ClusterEvent) {
	s.note("Assigned", show(old), show(pod), event.ActionType == fwk.UpdatePodLabel)
}

func (s *spy) do(verb, args string) any {
	defer synctest.Wait()
	return kit.Must(s.Verbs[verb]([]byte(args)))
}

func (s *spy) state(key string) any { return s.State().(kit.State)[key] }

func (s *spy) expectCalls(want ...string) {
	s.Helper()
	expect(s.T, s.calls, string(kit.Must(json.Marshal(want))))
	s.calls = nil
}

func expect(t *testing.T, value any, want string) {
	t.Helper()
	if got := string(kit.Must(json.Marshal(value))); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestEachCallGetsThePodAsItLastWas(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.do("add", `{"pod":"a","labels":{"v":"1"}}`)
		s.do("update", `{"pod":"a","labels":{"v":"2"}}`)
		s.do("update", `{"pod":"a"}`)
		s.do("activate", `{"pod":"a","also":["other/a"]}`)
		s.do("delete", `{"pod":"a"}`)
		s.do("delete", `{"pod":"never-added"}`)
		s.expectCalls("Add amap[v:1]", "Update amap[v:1] amap[v:2]", "Update amap[v:2] amap[v:2]",
			"Activate amap[v:2] 2", "Delete amap[v:2]", "Delete never-addedmap[]")
	})
}

func TestAPodHasWhatItsVerbSays(t *testing.T) {
	var args PodArgs
	kit.Check(json.Unmarshal([]byte(`{"pod":"other/a#2","priority":7,"urgency":"100","tolerations":2,"labels":{"v":"1"},"affinity":{"app":"db"}}`), &args))
	pod := NewPod(args)
	var affinity []map[string]string
	for _, term := range pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		affinity = append(affinity, term.LabelSelector.MatchLabels)
	}
	expect(t, []any{pod.Namespace, pod.Name, pod.UID, pod.Spec.Priority, pod.Annotations, len(pod.Spec.Tolerations), affinity},
		`["other","a","other/a#2",7,{"volcano.sh/scheduling-priority":"100"},2,[{"vcspec.test/absent":"true"},{"app":"db"},{"app":"db"}]]`)
	expect(t, Changed(pod, PodArgs{Labels: map[string]string{}}).Labels, `null`)
}

func TestFailReturnsThePoppedEntryWithItsCycleAndAddsToItsRejectors(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.cycle = 3
		s.toPop <- entry("a")
		expect(s.T, s.do("pop", `{}`), `{"attempts":4,"labels":{},"outcome":"pod","pod":"a","rejectors":["Old","Slow"]}`)
		expect(s.T, s.state("held"), `["a"]`)
		s.cycle = 9
		expect(s.T, s.do("fail", `{"pod":"a","rejectors":["Fit"],"pending":["Claim"]}`), `{"outcome":"accepted"}`)
		expect(s.T, s.do("fail", `{"pod":"a"}`), `{"outcome":"not_popped"}`)
		expect(s.T, s.state("held"), `[]`)
		s.expectCalls("Return a [Fit Old] [Claim Slow] 3")
	})
}

func TestAPodCanBeReturnedAfterDoneAndARefusalIsReported(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.toPop <- entry("a")
		s.refusal = errors.New("it is queued already")
		s.do("pop", `{}`)
		s.do("done", `{"pod":"a"}`)
		expect(s.T, s.state("held"), `[]`)
		s.do("clear_rejectors", `{"pod":"a"}`)
		expect(s.T, s.do("fail", `{"pod":"a"}`), `{"outcome":"refused"}`)
		s.expectCalls("Done a", "Return a [] [] 0")
	})
}

func TestABlockedPopWaitsUntilItIsServedOrClosed(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		expect(s.T, []any{s.do("pop", `{}`), s.do("pop", `{}`), s.state("waiting")}, `[{"outcome":"blocked"},{"outcome":"blocked"},2]`)
		s.toPop <- entry("a")
		synctest.Wait()
		expect(s.T, []any{s.state("waiting"), s.state("held")}, `[1,["a"]]`)
		s.do("close", `{}`)
		expect(s.T, []any{s.state("waiting"), s.do("pop", `{}`)}, `[0,{"outcome":"closed"}]`)
	})
}

func TestAnEventCarriesItsObjectAndPreCheckOnlyIfGiven(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.do("event", `{"event":"Node/Add"}`)
		s.do("event", `{"event":"Pod/Delete","about":"b","only":["a"]}`)
		s.do("event", `{"event":"Node/UpdateNodeTaint","only":[]}`)
		s.do("event", `{"event":"Pod/Update","about":"b"}`)
		s.do("assigned_pod", `{"action":"Add","labels":{"app":"db"}}`)
		s.do("assigned_pod", `{"action":"UpdatePodLabel"}`)
		s.expectCalls("Move NodeAdd", "Move PodDelete", "about bmap[]", "admits true false",
			"Move NodeUpdateNodeTaint", "admits false false",
			"Move PodUpdate", "about bmap[]", "after bmap[] true", "Assigned an assigned podmap[app:db] node",
			"Assigned an assigned podmap[vcspec.test/former:label] an assigned podmap[] true")
	})
}

func TestTheStateIsTheQueuesOwnAccountUncorrected(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		info := entry("a")
		info.UnschedulableCount, info.ConsecutiveErrorsCount, info.GatingPlugin = 2, 1, "Gate"
		s.entries = map[string]*framework.QueuedPodInfo{"a": info}
		metrics.GatedPods().Dec()
		expect(s.T, []any{s.state("active"), s.state("backoff"), s.state("parked"), s.state("in_flight"), s.state("queued")},
			`[["a","z"],[],["other/p#2"],["flying"],["a"]]`)
		expect(s.T, s.state("pods"), `{"a":{"attempts":4,"rejections":2,"errors":1,"rejectors":["Old"],"pending":["Slow"],"gated_by":"Gate","labels":{},"urgency":null}}`)
		expect(s.T, s.state("gauges"), `{"active":0,"backoff":0,"gated":-1,"unschedulable":0}`)
	})
	withSpy(t, defaults, func(s *spy) {
		expect(s.T, s.state("gauges"), `{"active":0,"backoff":0,"gated":0,"unschedulable":0}`)
	})
}

func TestAGateRefusesOnePodUntilUngatedAndCountsEachTime(t *testing.T) {
	given := defaults
	given.Plugins = map[string]map[string]string{"Gate": {}, "Other": {}}
	withSpy(t, given, func(s *spy) {
		ask := func(plugin, pod string) string {
			return Gates[preEnqueuer](s.setup)[SchedulerName][plugin].PreEnqueue(s.Context(), named(pod)).Code().String()
		}
		s.do("gate", `{"pod":"a","by":"Gate"}`)
		s.do("gate", `{"pod":"b","by":"Other","error":true}`)
		expect(s.T, []string{ask("Gate", "a"), ask("Gate", "b"), ask("Other", "b")}, `["UnschedulableAndUnresolvable","Success","Error"]`)
		s.do("ungate", `{"pod":"a","by":"Gate"}`)
		expect(s.T, []any{ask("Gate", "a"), s.state("refusals")}, `["Success",{"a":1,"b":1}]`)
	})
}

func TestAHintAnswersAsTheCaseSays(t *testing.T) {
	for _, c := range []struct {
		answer string
		about  any
		want   fwk.QueueingHint
	}{
		{"queue", nil, fwk.Queue},
		{"skip", named("a"), fwk.QueueSkip},
		{"error", nil, fwk.QueueSkip},
		{"match", named("a"), fwk.Queue},
		{"match", named("a#2"), fwk.QueueSkip},
		{"match", nil, fwk.QueueSkip},
	} {
		setup := &Setup{Given: kit.Given{Plugins: map[string]map[string]string{"Fit": {"Node/Add": c.answer}}}}
		hints := Hints(setup, func(_ string, hint fwk.QueueingHintFn) *fwk.QueueingHintFn { return &hint })
		got, err := (*hints[fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.Add}][0])(Logger, named("a"), nil, c.about)
		if got != c.want || (err != nil) != (c.answer == "error") {
			t.Errorf("%s about %v: got %v, %v", c.answer, c.about, got, err)
		}
	}
}

func TestAHintWakesNoPodForAnUpdateThatHasLostItsOldPod(t *testing.T) {
	old := named("db")
	updated := stored(old.DeepCopy())
	wakes := func(oldObject, newObject any) bool {
		return kit.Must(hint("queue")(Logger, named("a"), oldObject, newObject)) == fwk.Queue
	}
	expect(t, []bool{wakes(nil, old), wakes(old, updated), wakes(nil, updated), wakes(updated, old)}, `[true,true,false,false]`)
}

func TestThePluginsOfOtherProfilesAnswerTheOtherWay(t *testing.T) {
	type profiles = map[string]map[fwk.ClusterEvent][]*fwk.QueueingHintFn
	setup := NewSetup(kit.Given{Plugins: map[string]map[string]string{"Fit": {"Node/Add": "skip"}}})
	hints := WithHints(func(all profiles) profiles { return all }, setup, func(_ string, hint fwk.QueueingHintFn) *fwk.QueueingHintFn { return &hint })
	answers := func(profile string) []bool {
		wakes := kit.Must((*hints[profile][Event("Node/Add")][0])(Logger, named("a"), nil, nil)) == fwk.Queue
		return []bool{wakes, Gates[preEnqueuer](setup)[profile]["Fit"].PreEnqueue(t.Context(), named("a")).IsSuccess()}
	}
	expect(t, []any{answers(SchedulerName), answers(otherProfiles[1]), len(hints[otherProfiles[0]])}, `[[false,true],[true,false],0]`)
}

type preEnqueuer interface {
	PreEnqueue(context.Context, *v1.Pod) *fwk.Status
}

func TestACasesFeaturesHoldForThatCaseAlone(t *testing.T) {
	earlyPop := func() bool { return feature.DefaultFeatureGate.Enabled(earlyPopGate) }
	withSpy(t, kit.Given{Features: map[string]bool{hintsGate: true, "SchedulerAsyncAPICalls": true}}, func(s *spy) {
		expect(s.T, []bool{earlyPop(), s.setup.Dispatcher != nil}, `[false,true]`)
	})
	expect(t, earlyPop(), `true`)
	withSpy(t, defaults, func(s *spy) { expect(s.T, []bool{earlyPop(), s.setup.Dispatcher != nil}, `[true,false]`) })
}

func TestAnyChangeInPlaceToAPodThatNoStepNamedIsSeen(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		info := entry("a")
		s.entries = map[string]*framework.QueuedPodInfo{"a": info}
		first := epoch
		shown := func() string { return string(kit.Must(json.Marshal([]any{s.state("pods"), s.state("first_attempt")}))) }
		for index, change := range []func(){
			func() { info.Attempts++ },
			func() { info.UnschedulableCount++ },
			func() { info.ConsecutiveErrorsCount++ },
			func() { info.UnschedulablePlugins.Delete("Old").Insert("New") },
			func() { info.PendingPlugins.Insert("More") },
			func() { info.GatingPlugin = "Gate" },
			func() { info.GatingPlugin = "Other" },
			func() { info.GatingPlugin = "" },
			func() { info.Pod.Labels = map[string]string{"app": "web"} },
			func() { info.Pod.Labels["app"] = "db" },
			func() { info.Pod.Annotations = map[string]string{urgencyAnnotation: ""} },
			func() { info.Pod.Annotations[urgencyAnnotation] = "1" },
			func() { info.InitialAttemptTimestamp = &first },
			func() { first = first.Add(time.Second) },
			func() { info.InitialAttemptTimestamp = nil },
			func() { s.entries["a"] = entry("a") },
			func() { s.entries["a"].Pod.UID = "a#2" },
			func() { delete(s.entries, "a") },
		} {
			before := shown()
			if change(); shown() == before {
				s.Errorf("change %d left the state at %s", index, before)
			}
		}
		expect(s.T, s.state("pods"), `{}`)
	})
}
