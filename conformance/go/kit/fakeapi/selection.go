package fakeapi

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"vcspec/kit"
)

// selection is the selectors of a LIST or a watch.
type selection struct {
	labels labels.Selector
	fields fields.Selector
}

// The fields that can be selected by, beside the name and the namespace.
var selectable = map[string]bool{
	"pods spec.nodeName": true, "pods spec.schedulerName": true, "pods status.phase": true,
}

func parseSelection(resource string, query url.Values) (selection, error) {
	byLabel, labelErr := labels.Parse(query.Get("labelSelector"))
	byField, fieldErr := fields.ParseSelector(query.Get("fieldSelector"))
	if err := errors.Join(labelErr, fieldErr); err != nil {
		return selection{}, err
	}
	for _, wanted := range byField.Requirements() {
		if field := wanted.Field; field != "metadata.name" && field != "metadata.namespace" && !selectable[resource+" "+field] {
			return selection{}, fmt.Errorf("vcspec's API server cannot select %s by %s", resource, field)
		}
	}
	return selection{byLabel, byField}, nil
}

func (s selection) isEmpty() bool { return s.labels.Empty() && s.fields.Empty() }

func (s selection) has(encoded json.RawMessage) bool {
	if encoded == nil || s.isEmpty() {
		return encoded != nil
	}
	var object unstructured.Unstructured
	kit.Check(json.Unmarshal(encoded, &object.Object))
	values := fields.Set{}
	for _, wanted := range s.fields.Requirements() {
		values[wanted.Field], _, _ = unstructured.NestedString(object.Object, strings.Split(wanted.Field, ".")...)
	}
	return s.labels.Matches(labels.Set(object.GetLabels())) && s.fields.Matches(values)
}

// changeOf is what a watch makes of a write. An object that leaves the selection is deleted to it.
func (s selection) changeOf(written version) string {
	if written.path == "" || s.isEmpty() {
		return written.change
	}
	was, is := s.has(written.previous), written.change != "DELETED" && s.has(written.encoded)
	return map[[2]bool]string{{false, true}: "ADDED", {true, true}: "MODIFIED", {true, false}: "DELETED"}[[2]bool{was, is}]
}
