package fakeapi_test

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"testing/synctest"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"vcspec/kit"
	"vcspec/kit/cluster"
	"vcspec/kit/ttl"
)

func TestTheFakeServer(t *testing.T) {
	eachSequence(t, func(t *testing.T, k kind, namespace string, steps []step) {
		synctest.Test(t, func(t *testing.T) {
			f, config := newFake(t, k)
			(&player{server: f, client: newClient(t, config), kind: k, namespace: namespace}).play(steps)
		})
	})
}

type fake struct {
	kit.World
	dependants func() map[string]string
}

func newFake(t *testing.T, k kind) (f fake, config *rest.Config) {
	if k.resource != "jobs" {
		c := cluster.New()
		return fake{kit.World{Verbs: c.Verbs, Feed: c.Feed()}, func() map[string]string { return nil }}, c.Connect(t.Context())
	}
	f.World = ttl.Subject(ttl.Collector{
		Render: func(job ttl.Job) metav1.Object {
			return &batchv1.Job{
				TypeMeta:   metav1.TypeMeta{APIVersion: k.apiVersion, Kind: k.name},
				ObjectMeta: job.ObjectMeta,
				Spec:       batchv1.JobSpec{TTLSecondsAfterFinished: job.TTL},
			}
		},
		Prepare: func(_ context.Context, given *rest.Config, _ int, _ func()) func() {
			config = given
			return func() {}
		},
	}).Begin(kit.Given{Running: true})
	t.Cleanup(f.End)
	f.dependants = func() map[string]string {
		var objects map[string]string
		kit.Check(json.Unmarshal(kit.Must(json.Marshal(f.State().(kit.State)["objects"])), &objects))
		maps.DeleteFunc(objects, func(name, _ string) bool { return strings.Contains(name, "/") })
		return objects
	}
	return f, config
}

func (f fake) verb(name, object, args string) {
	request := map[string]any{"pod": object, "job": object, "name": object}
	if strings.HasSuffix(name, "_node") {
		request["node"] = object
	}
	if _, short := kit.Split(object); f.dependants()[short] != "" {
		request["name"] = short
	}
	kit.Check(json.Unmarshal([]byte(args), &request))
	kit.Must(f.Verbs[name](kit.Must(json.Marshal(request))))
}

func (fake) uid(object string) string { return object }

func (f fake) observe(events <-chan event, enough func([]event, map[string]string) bool) {
	for f.Feed.DeliverOne() {
	}
	synctest.Wait()
	var arrived []event
	for len(events) > 0 {
		arrived = append(arrived, <-events)
	}
	enough(arrived, f.dependants())
}
