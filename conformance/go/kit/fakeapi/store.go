// Package fakeapi is an API server in memory, behind real clientsets. A socket would keep a
// synctest bubble from settling, and fake clientsets ignore delete preconditions.
package fakeapi

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"vcspec/kit"
)

// scope is what a LIST or a watch asks for. An empty namespace is all of them.
type scope struct{ resource, namespace string }

// version is an object as one write left it.
type version struct {
	scope
	path     string
	revision int
	change   string
	encoded  json.RawMessage
	previous json.RawMessage // nil if it is new
}

func (v version) in(s scope) bool {
	return v.resource == s.resource && (s.namespace == "" || v.namespace == s.namespace)
}

// closed is the change that ends a watch, once the events before it are delivered.
const closed = "closed"

type watch struct {
	scope
	selection
	*io.PipeWriter
}

type event struct {
	to watch
	version
}

// Server stores objects as JSON, by resource ("pods") and key. It is a kit.Feed.
type Server struct {
	mu       sync.Mutex
	objects  map[string]version
	history  []version
	revision int
	oldest   int // the revision from before which no watch can resume
	watches  []watch
	events   []event
	frozen   bool
	pending  chan struct{}
}

func New() *Server {
	return &Server{objects: map[string]version{}, revision: 1, pending: make(chan struct{}, 1)}
}

func path(resource string, object metav1.Object) string {
	return resource + "/" + kit.Key(object.GetNamespace(), object.GetName())
}

// Put creates or replaces an object, which must carry its kind, and sets its resource version.
func (s *Server) Put(resource string, object metav1.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change := "ADDED"
	if _, exists := s.objects[path(resource, object)]; exists {
		change = "MODIFIED"
	}
	s.objects[path(resource, object)] = s.announce(resource, change, object)
}

// Remove takes the object as it was last put.
func (s *Server) Remove(resource string, object metav1.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.announce(resource, "DELETED", object)
	delete(s.objects, path(resource, object))
}

// Lose removes an object unseen: its watches end as if they had fallen too far behind.
func (s *Server) Lose(resource string, object metav1.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.objects, path(resource, object))
	s.revision++
	end := s.gone(scope{resource, object.GetNamespace()})
	s.watches = slices.DeleteFunc(s.watches, func(w watch) bool {
		s.send(w, end)
		return end.in(w.scope)
	})
}

// gone is the event by which a watch learns that it has fallen too far behind.
func (s *Server) gone(of scope) version {
	expired := metav1.Status{Code: http.StatusGone, Status: metav1.StatusFailure, Reason: metav1.StatusReasonExpired}
	expired.Kind, expired.APIVersion = "Status", "v1"
	return version{scope: of, revision: s.revision, change: "ERROR", encoded: kit.Must(json.Marshal(expired))}
}

// Break ends every watch, and any freeze. An expired watch loses the events that were held back,
// and cannot be resumed.
func (s *Server) Break(expired bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if expired {
		s.revision++
		s.oldest, s.events = s.revision, nil
	}
	for _, w := range s.watches {
		s.send(w, version{scope: w.scope, change: closed})
	}
	s.watches, s.frozen = nil, false
}

// MarkDeleted begins an object's deletion, with no grace period.
func MarkDeleted(object metav1.Object) {
	if object.GetDeletionTimestamp() == nil {
		now := metav1.Now()
		object.SetDeletionTimestamp(&now)
		object.SetDeletionGracePeriodSeconds(new(int64))
	}
}

func encodeAt(revision int, object metav1.Object) json.RawMessage {
	object.SetResourceVersion(strconv.Itoa(revision))
	return kit.Must(json.Marshal(object))
}

func (s *Server) announce(resource, change string, object metav1.Object) version {
	s.revision++
	at := path(resource, object)
	written := version{scope{resource, object.GetNamespace()}, at, s.revision, change, encodeAt(s.revision, object), s.objects[at].encoded}
	s.history = append(s.history, written)
	for _, w := range s.watches {
		s.send(w, written)
	}
	return written
}

func (s *Server) send(to watch, written version) {
	if written.change = to.changeOf(written); !written.in(to.scope) || written.change == "" {
		return
	}
	s.events = append(s.events, event{to, written})
	select {
	case s.pending <- struct{}{}:
	default:
	}
}

func (s *Server) current(wanted scope) (found []version) {
	for _, key := range slices.Sorted(maps.Keys(s.objects)) {
		if s.objects[key].in(wanted) {
			found = append(found, s.objects[key])
		}
	}
	return found
}

// list gives a page. Its token is the path of its last object.
func (s *Server) list(wanted scope, only selection, limit int, after string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	items, meta, last := []json.RawMessage{}, metav1.ListMeta{ResourceVersion: strconv.Itoa(s.revision)}, ""
	for _, stored := range s.current(wanted) {
		if stored.path <= after || !only.has(stored.encoded) {
			continue
		}
		if limit > 0 && len(items) == limit {
			meta.Continue = last
			break
		}
		items, last = append(items, stored.encoded), stored.path
	}
	return map[string]any{"metadata": meta, "items": items}
}

// cached is an object as the watches have shown it, if they have yet to show a write to it.
func (s *Server) cached(path string) (encoded json.RawMessage, stale bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, held := range s.events {
		if held.path == path {
			return held.previous, true
		}
	}
	return nil, false
}

// watch begins with the writes after a resource version or, given none, with all that exists.
func (s *Server) watch(wanted scope, only selection, resourceVersion string) *io.PipeReader {
	s.mu.Lock()
	defer s.mu.Unlock()
	reader, writer := io.Pipe()
	w := watch{wanted, only, writer}
	since, _ := strconv.Atoi(resourceVersion)
	if since > 0 && since < s.oldest {
		s.send(w, s.gone(wanted))
		s.send(w, version{scope: wanted, change: closed})
		return reader
	}
	s.watches = append(s.watches, w)
	if since > 0 {
		for _, written := range s.history {
			if written.revision > since {
				s.send(w, written)
			}
		}
		return reader
	}
	for _, stored := range s.current(wanted) {
		stored.change, stored.previous = "ADDED", nil
		s.send(w, stored)
	}
	return reader
}

// Freeze holds back watch events, or lets them flow again.
func (s *Server) Freeze(frozen bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.frozen = frozen
}

func (s *Server) Pending() <-chan struct{} { return s.pending }

func (s *Server) DeliverOne() bool {
	s.mu.Lock()
	if s.frozen || len(s.events) == 0 {
		s.mu.Unlock()
		return false
	}
	next := s.events[0]
	s.events = s.events[1:]
	s.mu.Unlock()
	if next.change == closed {
		return next.to.Close() == nil
	}
	line := kit.Must(json.Marshal(map[string]any{"type": next.change, "object": next.encoded}))
	_, _ = next.to.Write(append(line, '\n')) // fails only for a client that has gone
	return true
}
