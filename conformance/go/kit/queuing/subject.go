package queuing

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"vcspec/kit"
)

// Subject offers everything but "assigned_pod" and "hints-off", which not every version has. It
// offers "discrepancies" only if it can check them all.
func Subject(build Build, moreOffers ...string) kit.Subject {
	offers := []string{
		"add", "update", "delete", "activate", "pop", "fail", "done", "event", "gate",
		"patch_status", "close", "long-waits", "pod-details", "gauges", "metrics", "early-pop-off",
		"first-attempt", "flight-gauge", "node-events", "unhinted-pods", "update_without_old", "refuse_patch",
		"activate-several", "resource-updates",
	}
	if canBeTimed(build) {
		offers = append(offers, "discrepancies")
	}
	return kit.Subject{
		Offers: append(offers, moreOffers...),
		Begin:  func(given kit.Given) kit.World { return begin(build, given) },
	}
}

type attempt struct {
	info  *framework.QueuedPodInfo
	cycle int64
}

// caller is the scheduler's side. Setup.mu guards what the goroutine of a Pop touches.
type caller struct {
	*Setup
	meters   meters
	incoming *incoming
	audit    *discrepancies
	queue    Calls
	view     View
	pods     map[string]*v1.Pod
	popped   map[string]attempt // kept after Done: a refused bind returns the pod
	held     kit.List
	waiting  int
	closed   bool
}

func begin(build Build, given kit.Given) kit.World {
	meters := newMeters()
	restoreFeatures := useFeatures(given.Features)
	setup := NewSetup(given)
	meters.watch(slices.Collect(maps.Keys(given.Plugins))...)
	c := &caller{
		Setup:    setup,
		meters:   meters,
		incoming: newIncoming(given.MaxParked.Duration()),
		audit:    newDiscrepancies(),
		queue:    build(setup),
		pods:     map[string]*v1.Pod{},
		popped:   map[string]attempt{},
	}
	c.queue.Run(Logger)
	return kit.World{Verbs: c.verbs(), State: c.state, End: func() {
		c.close()
		restoreFeatures()
	}}
}

func (c *caller) verbs() map[string]kit.Verb {
	onPod := func(do func(*v1.Pod)) kit.Verb {
		return kit.Does(func(args PodArgs) { do(c.pod(args.Pod)) })
	}
	type gateArgs struct {
		Pod, By string
		Error   bool
	}
	refusal := map[bool]fwk.Code{false: fwk.UnschedulableAndUnresolvable, true: fwk.Error}
	return map[string]kit.Verb{
		"add": kit.Does(func(args PodArgs) {
			c.pods[args.Pod] = NewPod(args)
			c.incoming.causedBy(addEvent)
			c.queue.Add(c.pod(args.Pod))
		}),
		"update":             kit.Does(c.edit),
		"update_without_old": onPod(func(pod *v1.Pod) { c.update(nil, pod) }),
		"delete":             onPod(c.queue.Delete),
		"activate":           kit.Does(c.activate),
		"pop":                kit.Answers(c.pop),
		"fail":               kit.Answers(c.fail),
		"done": onPod(func(pod *v1.Pod) {
			c.release(string(pod.UID))
			c.queue.Done(pod.UID)
		}),
		"clear_rejectors": kit.Does(func(args PodArgs) {
			if info := c.popped[args.Pod].info; info != nil {
				info.UnschedulablePlugins.Clear()
				info.PendingPlugins.Clear()
			}
		}),
		"event":        kit.Does(c.event),
		"assigned_pod": kit.Does(c.assignedPod),
		"gate":         kit.Does(func(a gateArgs) { c.setVerdict(a.By, a.Pod, fwk.NewStatus(refusal[a.Error], "gated")) }),
		"ungate":       kit.Does(func(a gateArgs) { c.setVerdict(a.By, a.Pod, nil) }),
		"patch_status": onPod(c.patchStatus),
		"refuse_patch": kit.Answers(c.refusePatch),
		"close":        kit.Does(func(struct{}) { c.close() }),
	}
}

func (c *caller) pod(uid string) *v1.Pod {
	if pod := c.pods[uid]; pod != nil {
		return c.audit.lend(pod)
	}
	return NewPod(PodArgs{Pod: uid})
}

func (c *caller) edit(args PodArgs) {
	old := c.pod(args.Pod)
	c.pods[args.Pod] = stored(Changed(old, args))
	c.setReplaced(old)
	defer c.setReplaced(nil)
	c.update(old, c.pod(args.Pod))
}

func (c *caller) update(old, pod *v1.Pod) {
	c.incoming.causedBy(updateEvents...)
	if info, found := c.queue.Get(pod.Name, pod.Namespace); !found || info.Pod.UID != pod.UID {
		c.incoming.causedBy(addEvent) // 1.37 adds it
	}
	c.queue.Update(old, pod)
}

func (c *caller) activate(args struct {
	Pod  string
	Also []string
}) {
	pods := map[string]*v1.Pod{}
	for _, uid := range append(args.Also, args.Pod) {
		pods[uid] = c.pod(uid)
	}
	c.incoming.causedBy(framework.ForceActivate)
	c.queue.Activate(Logger, pods)
}

func (c *caller) pop(struct{}) any {
	c.waiting++
	c.incoming.causedBy(framework.PopFromBackoffQ)
	returned := make(chan map[string]any, 1)
	go func() {
		info := kit.Must(c.queue.Pop())
		cycle := c.queue.SchedulingCycle()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.waiting--
		if info == nil {
			returned <- map[string]any{"outcome": "closed"}
			return
		}
		c.popped[string(info.Pod.UID)] = attempt{info, cycle}
		c.held.Set(uidOf(info.Pod), 1)
		returned <- map[string]any{
			"outcome":   "pod",
			"pod":       info.Pod.UID,
			"attempts":  info.Attempts,
			"rejectors": sets.List(info.UnschedulablePlugins.Union(info.PendingPlugins)),
			"labels":    labels(info.Pod),
		}
	}()
	synctest.Wait()
	select {
	case result := <-returned:
		return result
	default:
		return map[string]any{"outcome": "blocked"}
	}
}

func (c *caller) release(uid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.held.Delete(uid)
}

func (c *caller) fail(args struct {
	Pod                string
	Rejectors, Pending []string
}) any {
	popped, found := c.popped[args.Pod]
	if !found {
		return map[string]string{"outcome": "not_popped"}
	}
	delete(c.popped, args.Pod)
	c.release(args.Pod)
	c.meters.watch(slices.Concat(args.Rejectors, args.Pending)...)
	// Never cleared here: whether Pop does so is part of the queue's contract.
	popped.info.UnschedulablePlugins = popped.info.UnschedulablePlugins.Union(sets.New(args.Rejectors...))
	popped.info.PendingPlugins = popped.info.PendingPlugins.Union(sets.New(args.Pending...))
	c.incoming.causedBy(framework.ScheduleAttemptFailure)
	c.audit.lend(popped.info.Pod)
	if c.queue.Return(popped.info, popped.cycle) != nil {
		return map[string]string{"outcome": "refused"}
	}
	return map[string]string{"outcome": "accepted"}
}

func unschedulable() *v1.PodCondition {
	return &v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionFalse, Reason: v1.PodReasonUnschedulable}
}

func (c *caller) patchStatus(pod *v1.Pod) {
	c.lastPatch = dispatched{}
	result := kit.Must(c.queue.Patch(pod, unschedulable()))
	if c.lastPatch.call != nil {
		c.audit.checkPatch(c.lastPatch, pod, unschedulable(), result)
	}
}

var patchAnswers = map[string]error{
	"error":       errors.New("the case has this patch fail"),
	"skipped":     fwk.ErrCallSkipped,
	"overwritten": fwk.ErrCallOverwritten,
}

func (c *caller) refusePatch(args struct{ Pod, Answer string }) any {
	c.patchErr = patchAnswers[args.Answer]
	if _, err := c.queue.Patch(c.pod(args.Pod), unschedulable()); err != nil {
		return map[string]string{"outcome": "error"}
	}
	return map[string]string{"outcome": "no_error"}
}

func (c *caller) event(args struct {
	Event, About string
	AboutNode    bool `json:"about_node"`
	Only         []types.UID
}) {
	version := func(generation int64) (object metav1.Object) {
		if args.About != "" {
			object = c.pod(args.About).DeepCopy()
		} else if args.AboutNode {
			object = &v1.Node{}
		} else {
			return nil
		}
		object.SetGeneration(generation)
		return object
	}
	var old, object any = nil, version(0)
	if strings.Contains(args.Event, "/Update") {
		old, object = object, version(1)
	}
	var preCheck func(*v1.Pod) bool
	if args.Only != nil {
		preCheck = func(pod *v1.Pod) bool { return slices.Contains(args.Only, pod.UID) }
	}
	c.incoming.causedBy(Event(args.Event).Label())
	c.queue.Move(Event(args.Event), old, object, preCheck)
}

// No case can give a pod this UID.
const assignedUID = "an assigned pod"

func (c *caller) assignedPod(args struct {
	PodArgs
	Action string
}) {
	pod := NewPod(args.PodArgs)
	pod.UID, pod.Spec.NodeName = assignedUID, "node"
	addNamespace(pod.Namespace)
	event := Event("AssignedPod/" + args.Action)
	c.incoming.causedBy(event.Label())
	if queue := c.queue.Stable.(AssignedPods); args.Action == "Add" {
		queue.AssignedPodAdded(Logger, pod)
	} else {
		old := pod.DeepCopy()
		if args.Action == "UpdatePodLabel" {
			old.Labels = map[string]string{"vcspec.test/former": "label"}
		} else {
			pod = Changed(pod, PodArgs{ScaledDown: true})
		}
		queue.AssignedPodUpdated(Logger, old, stored(pod), event)
	}
}

func (c *caller) close() {
	if !c.closed {
		c.closed = true
		c.queue.Close()
	}
}

func (c *caller) state() any {
	c.view.Read(c.queue)
	state := c.view.State()
	if whole := flush(c.Recorder); len(c.gateCalls) > 0 {
		c.audit.checkTimings(c.gateCalls, whole)
		clear(c.gateCalls)
	}
	c.audit.checkSummary(c.view.summary, c.view.lengths)
	c.audit.checkLentPods()
	state["discrepancies"] = sets.List(c.audit.found)
	c.meters.read(state)
	state["incoming"] = c.incoming.read()
	if c.waiting > 0 { // it may take a pod in the next step
		c.incoming.causedBy(framework.PopFromBackoffQ)
	}
	state["first_attempt"] = &c.view.firstAttempts
	state["queued"] = &c.view.queued
	state["cycle"] = c.queue.SchedulingCycle()
	state["held"] = &c.held
	state["waiting"] = c.waiting
	state["refusals"] = &c.refusals
	state["patched"] = &c.patched
	return state
}
