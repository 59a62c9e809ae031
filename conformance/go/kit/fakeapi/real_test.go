//go:build realserver

package fakeapi_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"vcspec/kit"
)

// The garbage collector acts in its own time. Only a failing step waits this long.
const patience = 20 * time.Second

// TestARealServer needs a throwaway control plane with the garbage collector and a CRD for
// customJobs. e2e/tests/test_fake_api.py starts one.
func TestARealServer(t *testing.T) {
	kubeconfig := os.Getenv("VCSPEC_TEST_KUBECONFIG")
	if kubeconfig == "" {
		t.Fatal("VCSPEC_TEST_KUBECONFIG is not set")
	}
	config := kit.Must(clientcmd.BuildConfigFromFlags("", kubeconfig))
	eachSequence(t, func(t *testing.T, k kind, namespace string, steps []step) {
		r := &realServer{client: newClient(t, config), kind: k, namespace: namespace, uids: map[string]string{}}
		r.must(http.MethodPost, "/api/v1/namespaces", fields{"metadata": fields{"name": namespace}})
		r.create(k, namespace+"/"+marker, verbArgs{}, fields{})
		(&player{server: r, client: r.client, kind: k, namespace: namespace}).play(steps)
	})
}

type fields = map[string]any

var dependants = kind{"v1", "ConfigMap", "configmaps"}

type realServer struct {
	client
	kind      kind
	namespace string
	uids      map[string]string
	marks     int
}

type verbArgs struct {
	Name                     string
	CPU                      int
	TTL                      *int
	Labels                   map[string]string
	Gated, Ungate, Finalizer bool
}

func (r *realServer) must(method, path string, body fields) *answer {
	contentType := map[string]string{http.MethodPatch: "application/merge-patch+json"}[method]
	a := r.request(method, path, contentType, string(kit.Must(json.Marshal(body))))
	if a.code >= http.StatusBadRequest {
		r.t.Fatalf("%s %s %v: %d %s", method, path, body, a.code, a.Reason)
	}
	return a
}

func (r *realServer) uid(object string) string { return r.uids[object] }

func (r *realServer) create(k kind, object string, args verbArgs, metadata fields) {
	namespace, name := kit.Split(object)
	metadata["name"] = name
	if args.Finalizer {
		metadata["finalizers"] = []string{"vcspec.test/hold"}
	}
	body := fields{"apiVersion": k.apiVersion, "kind": k.name, "metadata": metadata}
	podSpec := fields{"restartPolicy": "Never", "containers": []fields{{"name": "main", "image": "none"}}}
	if args.Gated {
		podSpec["schedulingGates"] = []fields{{"name": "vcspec.test/gate"}}
	}
	switch k.resource {
	case "pods":
		body["spec"] = podSpec
	case "nodes":
		body["status"] = fields{"allocatable": fields{"cpu": args.CPU}}
	case "jobs":
		body["spec"] = fields{"ttlSecondsAfterFinished": args.TTL, "template": fields{"spec": podSpec}}
	}
	r.uids[object] = string(r.must(http.MethodPost, k.path(namespace, ""), body).Metadata.UID)
}

func (r *realServer) verb(name, object, encoded string) {
	var args verbArgs
	kit.Check(json.Unmarshal([]byte(encoded), &args))
	path := r.kind.path(kit.Split(object))
	switch _, short := kit.Split(object); name {
	case "submit_pod", "add_node", "create_job":
		r.create(r.kind, object, args, fields{})
	case "remove_pod", "remove_node", "delete_job":
		r.must(http.MethodDelete, path, fields{"gracePeriodSeconds": 0, "propagationPolicy": "Background"})
	case "edit_pod":
		patch := fields{"metadata": fields{"labels": args.Labels}}
		if args.Ungate {
			patch = fields{"spec": fields{"schedulingGates": nil}}
		}
		r.must(http.MethodPatch, path, patch)
	case "set_ttl":
		r.must(http.MethodPatch, path, fields{"spec": fields{"ttlSecondsAfterFinished": args.TTL}})
	case "add_dependant":
		owner := fields{"apiVersion": r.kind.apiVersion, "kind": r.kind.name, "name": short, "uid": r.uids[object], "blockOwnerDeletion": true}
		r.create(dependants, r.namespace+"/"+args.Name, args, fields{"ownerReferences": []fields{owner}})
		time.Sleep(time.Second) // nothing shows when the garbage collector has learnt of it
	case "remove_finalizer":
		if r.dependants()[short] != "" {
			path = dependants.path(r.namespace, short)
		}
		r.must(http.MethodPatch, path, fields{"metadata": fields{"finalizers": nil}})
	default:
		r.t.Fatalf("no request stands for %s", name)
	}
}

func (r *realServer) dependants() map[string]string {
	found := map[string]string{}
	for _, item := range r.must(http.MethodGet, dependants.path(r.namespace, ""), nil).Items {
		found[item.Metadata.Name] = map[bool]string{false: "kept", true: "terminating"}[item.Metadata.DeletionTimestamp != nil]
	}
	return found
}

func (r *realServer) observe(events <-chan event, enough func([]event, map[string]string) bool) {
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); time.Sleep(20 * time.Millisecond) {
		if enough(r.catchUp(events), r.dependants()) {
			return
		}
	}
}

// catchUp returns the events of all writes so far, which come before that of a write to the marker.
func (r *realServer) catchUp(events <-chan event) (arrived []event) {
	r.marks++
	mark := fields{"metadata": fields{"annotations": fields{marker: fmt.Sprint(r.marks)}}}
	version := r.must(http.MethodPatch, r.kind.path(r.namespace, marker), mark).Metadata.ResourceVersion
	for e := range events {
		if e.Object.Metadata.Name != marker {
			arrived = append(arrived, e)
		} else if e.Object.Metadata.ResourceVersion == version {
			return arrived
		}
	}
	r.t.Fatal("the watch ended")
	return nil
}
