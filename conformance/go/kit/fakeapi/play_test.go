package fakeapi_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"vcspec/kit"
)

type kind struct{ apiVersion, name, resource string }

var (
	pods       = kind{"v1", "Pod", "pods"}
	nodes      = kind{"v1", "Node", "nodes"}
	batchJobs  = kind{"batch/v1", "Job", "jobs"}
	customJobs = kind{"batch.volcano.sh/v1alpha1", "Job", "jobs"}
)

func (k kind) path(namespace, name string) string {
	path := "/apis/" + k.apiVersion
	if k.apiVersion == "v1" {
		path = "/api/v1"
	}
	if k != nodes {
		path += "/namespaces/" + namespace
	}
	return strings.TrimSuffix(path+"/"+k.resource+"/"+name, "/")
}

type sequence struct {
	name  string
	kinds []kind
	steps []step
}

type step struct {
	title string
	do    func(*player) *answer
	want  []string
}

// server is the fake or a real one. An object is named "namespace/name", and a node "name".
type server interface {
	verb(name, object, args string)
	uid(object string) string
	// observe calls back, with the events since its last call and the dependants, until it is told
	// that nothing more is due or it knows that nothing more will come.
	observe(events <-chan event, enough func([]event, map[string]string) bool)
}

// verb is a case's verb: the kit plays it on the fake, and the test asks a real server for it.
func verb(name, object, args string, want ...string) step {
	return step{name + " " + object + " " + args, func(p *player) *answer {
		qualified := object
		if p.kind != nodes && !strings.Contains(object, "/") {
			qualified = p.namespace + "/" + object
		}
		p.verb(name, qualified, args)
		return nil
	}, want}
}

// send is a request of the code under test: "METHOD [NAME[/SUBRESOURCE] [CONTENT-TYPE]]".
func send(request, body string, want ...string) step {
	return step{request + " " + body, func(p *player) *answer {
		words := append(strings.Fields(request), "", "")
		return p.request(words[0], p.kind.path(p.namespace, words[1]), words[2], p.fill(body))
	}, want}
}

// watchFrom replaces the watch.
func watchFrom(version string, want ...string) step {
	return step{"watch from " + version, func(p *player) *answer { p.watch(p.fill(version)); return nil }, want}
}

// object has the fields that matter of every kind, and of a list.
type object struct {
	Kind     string
	Metadata metav1.ObjectMeta
	Items    []object
	Spec     struct {
		v1.PodSpec
		TTLSecondsAfterFinished *int
	}
	Status json.RawMessage
	Reason string
}

type event struct {
	Type   string
	Object object
}

type answer struct {
	code int
	object
}

type client struct {
	t    *testing.T
	host string
	http *http.Client
}

func newClient(t *testing.T, config *rest.Config) client {
	return client{t, config.Host, kit.Must(rest.HTTPClientFor(config))}
}

func (c client) open(method, path, contentType, body string) *http.Response {
	if contentType == "" && method == http.MethodPatch {
		contentType = "application/strategic-merge-patch+json"
	} else if contentType == "" {
		contentType = "application/json"
	}
	request := kit.Must(http.NewRequestWithContext(c.t.Context(), method, c.host+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", contentType)
	return kit.Must(c.http.Do(request))
}

func (c client) request(method, path, contentType, body string) *answer {
	response := c.open(method, path, contentType, body)
	defer response.Body.Close()
	a := &answer{code: response.StatusCode}
	kit.Check(json.Unmarshal(kit.Must(io.ReadAll(response.Body)), &a.object))
	return a
}

// player plays one sequence, on one kind, in a namespace of its own.
type player struct {
	server
	client
	kind      kind
	namespace string
	events    chan event
	versions  []string
}

func eachSequence(t *testing.T, play func(t *testing.T, k kind, namespace string, steps []step)) {
	for i, s := range sequences {
		for j, k := range s.kinds {
			group, _, _ := strings.Cut(k.apiVersion, "/")
			t.Run(s.name+"/"+group, func(t *testing.T) { play(t, k, fmt.Sprintf("sequence-%d-%d", i, j), s.steps) })
		}
	}
}

func (p *player) play(steps []step) {
	p.watch(p.request(http.MethodGet, p.kind.path(p.namespace, ""), "", "").Metadata.ResourceVersion)
	for _, s := range steps {
		answered := s.do(p)
		var events, got []string
		p.observe(p.events, func(more []event, dependants map[string]string) bool {
			for _, e := range more {
				events = append(events, e.Type+" "+p.describe(e.Object))
			}
			got = slices.Concat(p.describeAnswer(answered), events, pairs("%s %s", dependants))
			return slices.Equal(got, s.want)
		})
		if !slices.Equal(got, s.want) {
			p.t.Fatalf("%s\n got %q\nwant %q", s.title, got, s.want)
		}
	}
}

func (p *player) watch(version string) {
	body := p.open(http.MethodGet, p.kind.path(p.namespace, "")+"?watch=true&resourceVersion="+version, "", "").Body
	events := make(chan event, 1000)
	p.events = events
	go func() {
		defer body.Close()
		defer close(events)
		for decoder := json.NewDecoder(body); ; {
			var e event
			if decoder.Decode(&e) != nil {
				return
			}
			events <- e
		}
	}()
}

func (p *player) fill(text string) string {
	for index, version := range p.versions {
		text = strings.ReplaceAll(text, fmt.Sprintf("<v%d>", index+1), version)
	}
	return strings.NewReplacer("<web>", p.uid(p.namespace+"/web"), "<job>", p.uid(p.namespace+"/job")).Replace(text)
}

func (p *player) describeAnswer(a *answer) []string {
	if a == nil {
		return nil
	}
	var shown []string
	switch {
	case a.Kind == "Status":
		shown = []string{a.Reason}
	case a.Items == nil:
		shown = []string{p.describe(a.object)}
	}
	for _, item := range a.Items {
		if item.Metadata.Name != marker {
			shown = append(shown, p.describe(item))
		}
	}
	return []string{strings.TrimSpace(fmt.Sprint(a.code, " ", strings.Join(shown, ", ")))}
}

// marker names the object by whose changes a real server's watch is known to have caught up.
const marker = "marker"

func (p *player) describe(o object) string {
	if !slices.Contains(p.versions, o.Metadata.ResourceVersion) {
		p.versions = append(p.versions, o.Metadata.ResourceVersion)
	}
	var status struct {
		v1.PodStatus
		Allocatable v1.ResourceList
	}
	if o.Status != nil {
		kit.Check(json.Unmarshal(o.Status, &status))
	}
	words := []string{o.Metadata.Name, fmt.Sprint("v", slices.Index(p.versions, o.Metadata.ResourceVersion)+1)}
	say := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	grace := o.Metadata.DeletionGracePeriodSeconds
	say(o.Metadata.DeletionTimestamp != nil && grace != nil && *grace == 0, "deleting")
	words = append(words, o.Metadata.Finalizers...)
	if p.kind == pods { // a server labels batch Jobs itself
		words = slices.Concat(words, pairs("label:%s=%s", o.Metadata.Labels), pairs("annotation:%s=%s", o.Metadata.Annotations))
	}
	if ttl := o.Spec.TTLSecondsAfterFinished; ttl != nil {
		words = append(words, fmt.Sprint("ttl=", *ttl))
	}
	say(status.Allocatable != nil, "cpu="+status.Allocatable.Cpu().String())
	say(o.Spec.SchedulingGates != nil, "gated")
	say(o.Spec.NodeName != "", "node="+o.Spec.NodeName)
	say(status.NominatedNodeName != "", "nominated="+status.NominatedNodeName)
	for _, c := range status.Conditions {
		say(p.kind == pods, strings.TrimSuffix(fmt.Sprintf("%s=%s/%s", c.Type, c.Status, c.Reason), "/"))
	}
	return strings.Join(words, " ")
}

func pairs(format string, values map[string]string) (words []string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		words = append(words, fmt.Sprintf(format, key, values[key]))
	}
	return words
}
