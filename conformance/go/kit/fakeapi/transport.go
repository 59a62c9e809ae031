package fakeapi

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"vcspec/kit"
)

// Call is a request other than a watch. Name is empty for a LIST, and for a create.
type Call struct {
	Context                     context.Context
	Method                      string
	Resource, Name, Subresource string
	Namespace, Key              string
	ContentType                 string
	Body                        []byte
}

func (c Call) scope() scope { return scope{c.Resource, c.Namespace} }

// Handler answers a call with an HTTP status and, on success, an object. For a LIST, which the
// server answers itself, it is only informed.
type Handler func(Call) (status int, object any)

// Connect gives one process its way in. Once ctx ends, nothing that the process sends arrives.
func (s *Server) Connect(ctx context.Context, handle Handler) *rest.Config {
	return &rest.Config{
		Host:          "http://in-memory.invalid",
		Transport:     &transport{s, ctx, handle},
		ContentConfig: rest.ContentConfig{ContentType: "application/json"},
		QPS:           -1, // the client's own throttle is no part of the behaviour
	}
}

type transport struct {
	server *Server
	ctx    context.Context
	handle Handler
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.ctx.Err(); err != nil {
		return nil, err
	}
	call := parse(request)
	call.Context = t.ctx
	query := request.URL.Query()
	only, err := parseSelection(call.Resource, query)
	anyVersion := query.Get("resourceVersion") == "0" // so a real server answers from its cache
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		return reply(http.StatusBadRequest, nil), nil
	case query.Has("sendInitialEvents"):
		// As from a server without WatchList: the client falls back to LIST and WATCH.
		return reply(http.StatusUnprocessableEntity, nil), nil
	case query.Has("watch"):
		body := t.server.watch(call.scope(), only, query.Get("resourceVersion"))
		context.AfterFunc(t.ctx, func() { body.Close() })
		return respond(http.StatusOK, body), nil
	case call.Method == http.MethodGet && call.Name == "":
		limit, _ := strconv.Atoi(query.Get("limit"))
		if anyVersion {
			limit = 0
		}
		if !query.Has("continue") {
			t.handle(call)
		}
		return reply(http.StatusOK, t.server.list(call.scope(), only, limit, query.Get("continue"))), nil
	}
	status, object := t.handle(call)
	served := status == http.StatusOK || status == http.StatusNotFound
	if call.Method == http.MethodGet && anyVersion && served {
		if encoded, stale := t.server.cached(call.Resource + "/" + call.Key); stale && encoded == nil {
			status, object = http.StatusNotFound, nil
		} else if stale {
			status, object = http.StatusOK, encoded
		}
	}
	return reply(status, object), nil
}

func parse(request *http.Request) Call {
	parts := strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	prefix, namespace := 2, "" // api/v1
	if parts[0] == "apis" {
		prefix = 3
	}
	parts = parts[min(prefix, len(parts)):]
	if len(parts) > 2 && parts[0] == "namespaces" {
		namespace, parts = parts[1], parts[2:]
	}
	parts = append(parts, "", "", "")
	call := Call{Method: request.Method, Resource: parts[0], Name: parts[1], Subresource: parts[2]}
	call.Namespace, call.Key = namespace, kit.Key(namespace, call.Name)
	call.ContentType = request.Header.Get("Content-Type")
	if request.Body != nil {
		call.Body = kit.Must(io.ReadAll(request.Body))
	}
	return call
}

var reasons = map[int]metav1.StatusReason{
	http.StatusBadRequest:           metav1.StatusReasonBadRequest,
	http.StatusMethodNotAllowed:     metav1.StatusReasonMethodNotAllowed,
	http.StatusUnsupportedMediaType: metav1.StatusReasonUnsupportedMediaType,
	http.StatusNotFound:             metav1.StatusReasonNotFound,
	http.StatusConflict:             metav1.StatusReasonConflict,
	http.StatusUnprocessableEntity:  metav1.StatusReasonInvalid,
	http.StatusGatewayTimeout:       metav1.StatusReasonTimeout,
	http.StatusInternalServerError:  metav1.StatusReasonInternalError,
}

// Unexplained is the answer to some malformed requests: a 500 that gives no reason.
func Unexplained() (status int, object any) {
	failure := metav1.Status{Code: http.StatusInternalServerError, Status: metav1.StatusFailure}
	failure.Kind, failure.APIVersion = "Status", "v1"
	return http.StatusInternalServerError, failure
}

func reply(code int, object any) *http.Response {
	if object == nil {
		status := metav1.Status{Code: int32(code), Status: metav1.StatusSuccess, Reason: reasons[code]}
		status.Kind, status.APIVersion, status.Message = "Status", "v1", http.StatusText(code)
		if code >= http.StatusBadRequest {
			status.Status = metav1.StatusFailure
		}
		object = status
	}
	return respond(code, io.NopCloser(bytes.NewReader(kit.Must(json.Marshal(object)))))
}

func respond(code int, body io.ReadCloser) *http.Response {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: body}
}
