package cluster

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
)

func (c *Cluster) handle(call fakeapi.Call) (int, any) {
	if call.Resource == "events" {
		return c.recordEvent(call)
	}
	request := call.Method + " " + call.Resource + "/" + call.Subresource
	if request == "POST pods/binding" {
		return c.bind(call)
	}
	if call.Subresource == "status" && call.Method != http.MethodGet {
		if status := c.Faults.Pass(call.Context, "status", call.Key); status != 0 {
			return status, nil
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	pod, node := c.pods[call.Key], c.nodes[call.Name]
	switch {
	case call.Resource == "nodes" && node != nil:
		if request == "GET nodes/" {
			return http.StatusOK, node.DeepCopy()
		}
	case call.Resource != "pods" || pod == nil:
		return http.StatusNotFound, nil
	case request == "GET pods/", request == "GET pods/status":
		return http.StatusOK, pod.DeepCopy()
	case request == "PUT pods/status":
		return c.updateStatus(pod, call.Body, http.StatusConflict)
	case request == "PATCH pods/status":
		return c.patchStatus(pod, call)
	}
	return http.StatusMethodNotAllowed, nil
}

// recordEvent keeps the reason of a new event. A repeated one comes as a patch.
func (c *Cluster) recordEvent(call fakeapi.Call) (int, any) {
	var event v1.Event
	if call.Method == http.MethodPost && json.Unmarshal(call.Body, &event) == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		uid := event.InvolvedObject.UID
		c.events[uid] = c.events[uid].Union(sets.New(event.Reason))
		c.showEvents(uid)
	}
	return http.StatusCreated, event
}

// bind counts a call on arrival, and serves it once any stall is over.
func (c *Cluster) bind(call fakeapi.Call) (int, any) {
	var binding v1.Binding
	if json.Unmarshal(call.Body, &binding) != nil || binding.Name != call.Name {
		return http.StatusBadRequest, nil
	}
	c.mu.Lock()
	meant := binding.UID
	if pod := c.pods[call.Key]; pod != nil {
		meant = cmp.Or(meant, pod.UID)
	}
	kit.Count(&c.binds, cmp.Or(string(meant), call.Key))
	c.mu.Unlock()
	switch status := c.Faults.Pass(call.Context, "bind", call.Key); status {
	case 0:
		return c.serveBind(call, binding)
	case kit.Lost:
		c.serveBind(call, binding)
		time.Sleep(time.Millisecond) // as after a time-out, the watch is there before the error
		return status, nil
	default:
		return status, nil
	}
}

func (c *Cluster) serveBind(call fakeapi.Call, binding v1.Binding) (int, any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pod := c.pods[call.Key]
	switch {
	case binding.Target.Name == "":
		return fakeapi.Unexplained()
	case pod == nil:
		return http.StatusNotFound, nil
	}
	conflicts := differs(binding.UID, pod.UID) || differs(binding.ResourceVersion, pod.ResourceVersion) ||
		pod.Spec.NodeName != "" || len(pod.Spec.SchedulingGates) > 0
	if c.OnBind != nil {
		c.OnBind(call.Key, binding.Target.Name, !conflicts)
	}
	if conflicts {
		return http.StatusConflict, nil
	}
	pod.Spec.NodeName = binding.Target.Name
	for key, value := range binding.Annotations {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, value)
	}
	others := slices.DeleteFunc(pod.Status.Conditions, func(old v1.PodCondition) bool { return old.Type == v1.PodScheduled })
	pod.Status.Conditions = append(others, v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionTrue})
	c.put(pod)
	return http.StatusCreated, nil
}

// differs is whether a precondition fails. One that is left empty always holds.
func differs[T ~string](sent, stored T) bool { return sent != "" && sent != stored }

var patchers = map[types.PatchType]func(old, patch []byte) ([]byte, error){
	types.MergePatchType: jsonpatch.MergePatch,
	types.StrategicMergePatchType: func(old, patch []byte) ([]byte, error) {
		return strategicpatch.StrategicMergePatch(old, patch, v1.Pod{})
	},
}

func (c *Cluster) patchStatus(pod *v1.Pod, call fakeapi.Call) (int, any) {
	apply := patchers[types.PatchType(call.ContentType)]
	if apply == nil {
		return http.StatusUnsupportedMediaType, nil
	}
	patched, err := apply(kit.Must(json.Marshal(pod)), call.Body)
	if err != nil {
		return http.StatusBadRequest, nil
	}
	// In a patch a UID is no precondition, but a change to a field that cannot change.
	return c.updateStatus(pod, patched, http.StatusUnprocessableEntity)
}

func (c *Cluster) updateStatus(pod *v1.Pod, body []byte, ifOtherUID int) (int, any) {
	var sent v1.Pod
	switch {
	case json.Unmarshal(body, &sent) != nil, sent.Name != pod.Name:
		return http.StatusBadRequest, nil
	case differs(sent.ResourceVersion, pod.ResourceVersion):
		return http.StatusConflict, nil
	case differs(sent.UID, pod.UID):
		return ifOtherUID, nil
	}
	// A pod's status endpoint guards its spec, but not its labels or annotations.
	pod.Status, pod.Labels, pod.Annotations = sent.Status, sent.Labels, sent.Annotations
	c.put(pod)
	return http.StatusOK, pod.DeepCopy()
}
