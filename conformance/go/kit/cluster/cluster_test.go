package cluster

import (
	"encoding/json"
	"testing"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"

	"vcspec/kit"
)

func (c *Cluster) do(verb, args string) { kit.Must(c.Verbs[verb]([]byte(args))) }

func (c *Cluster) sendBind(t *testing.T, uid types.UID) error {
	binding := &v1.Binding{ObjectMeta: metav1.ObjectMeta{Name: "web", UID: uid}, Target: v1.ObjectReference{Name: "n1"}}
	return coreclient.NewForConfigOrDie(c.Connect(t.Context())).Pods("default").Bind(t.Context(), binding, metav1.CreateOptions{})
}

func (c *Cluster) expect(t *testing.T, want string) {
	t.Helper()
	state := kit.State{}
	c.Describe(state)
	delete(state, "messages")
	delete(state, "announced")
	if got := string(kit.Must(json.Marshal(state))); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABindCountsForThePodThatItNamesOrElseTheOneThatIsThere(t *testing.T) {
	c := New()
	c.do("submit_pod", `{"pod":"web#2","gated":true}`)
	_, _ = c.sendBind(t, "web"), c.sendBind(t, "")
	c.expect(t, `{"binds":{"web":1,"web#2":1},"conditions":{"web#2":"SchedulingGated"},"nodes":{"web#2":null}}`)
}

func TestARefusedBindLeavesThePodUnbound(t *testing.T) {
	c := New()
	c.do("submit_pod", `{"pod":"web"}`)
	c.do("refuse", `{"call":"bind","of":"web","answer":"error"}`)
	if c.sendBind(t, "web") == nil {
		t.Error("it was accepted")
	}
	c.expect(t, `{"binds":{"web":1},"conditions":{},"nodes":{"web":null}}`)
}

func TestAStalledBindCountsAtOnceAndLandsWhenMended(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New()
		c.do("submit_pod", `{"pod":"web"}`)
		c.do("stall", `{"call":"bind","of":"web"}`)
		go c.sendBind(t, "web")
		synctest.Wait()
		c.expect(t, `{"binds":{"web":1},"conditions":{},"nodes":{"web":null}}`)
		c.do("mend", `{"call":"bind","of":"web"}`)
		synctest.Wait()
		c.expect(t, `{"binds":{"web":1},"conditions":{},"nodes":{"web":"n1"}}`)
	})
}
