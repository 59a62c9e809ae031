package fakeapi_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
)

type podServer struct {
	*fakeapi.Server
	client corev1.PodInterface
	stored map[string]*v1.Pod
}

func newPodServer(t *testing.T) *podServer {
	s := &podServer{Server: fakeapi.New(), stored: map[string]*v1.Pod{}}
	config := s.Connect(t.Context(), func(call fakeapi.Call) (int, any) { return http.StatusOK, s.stored[call.Name] })
	s.client = corev1.NewForConfigOrDie(config).Pods("default")
	return s
}

func (s *podServer) put(name, app string, phase v1.PodPhase) {
	pod := &v1.Pod{Status: v1.PodStatus{Phase: phase}}
	pod.APIVersion, pod.Kind, pod.Namespace, pod.Name = "v1", "Pod", "default", name
	pod.Labels, s.stored[name] = map[string]string{"app": app}, pod
	s.Put("pods", pod)
}

func TestAListHonoursItsSelectorsAndComesInPages(t *testing.T) {
	s := newPodServer(t)
	s.put("a", "web", v1.PodRunning)
	s.put("b", "db", v1.PodRunning)
	s.put("c", "web", v1.PodFailed)
	s.put("d", "web", v1.PodPending)
	options := metav1.ListOptions{LabelSelector: "app=web", FieldSelector: "status.phase!=Failed", Limit: 1}
	var pages []string
	for more := true; more; more = options.Continue != "" {
		page := kit.Must(s.client.List(t.Context(), options))
		pages, options.Continue = append(pages, fmt.Sprint(len(page.Items), page.Items[0].Name)), page.Continue
	}
	if !slices.Equal(pages, []string{"1a", "1d"}) {
		t.Errorf("the pages are %v", pages)
	}
}

func TestAnUnknownFieldIsRefused(t *testing.T) {
	_, err := newPodServer(t).client.List(t.Context(), metav1.ListOptions{FieldSelector: "spec.priority=1"})
	if !apierrors.IsBadRequest(err) {
		t.Errorf("the answer is %v", err)
	}
}

func TestAWatchSeesAnObjectEnterAndLeaveItsSelection(t *testing.T) {
	s := newPodServer(t)
	watch := kit.Must(s.client.Watch(t.Context(), metav1.ListOptions{FieldSelector: "status.phase=Running"}))
	for _, phase := range []v1.PodPhase{v1.PodPending, v1.PodRunning, v1.PodRunning, v1.PodFailed, v1.PodFailed} {
		s.put("a", "web", phase)
	}
	s.Break(false)
	go func() {
		for s.DeliverOne() {
		}
	}()
	var seen []string
	for event := range watch.ResultChan() {
		seen = append(seen, string(event.Type))
	}
	if !slices.Equal(seen, []string{"ADDED", "MODIFIED", "DELETED"}) {
		t.Errorf("the events are %v", seen)
	}
}

func TestAReadOfAnyVersionIsAsStaleAsTheWatch(t *testing.T) {
	s := newPodServer(t)
	s.put("a", "old", v1.PodRunning)
	kit.Must(s.client.Watch(t.Context(), metav1.ListOptions{ResourceVersion: s.stored["a"].ResourceVersion}))
	s.put("a", "new", v1.PodRunning)
	for version, wanted := range map[string]string{"": "new", "0": "old"} {
		pod := kit.Must(s.client.Get(t.Context(), "a", metav1.GetOptions{ResourceVersion: version}))
		if pod.Labels["app"] != wanted {
			t.Errorf("a read of version %q finds %v", version, pod.Labels)
		}
	}
}
