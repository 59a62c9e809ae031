// Package fakeapi is an API server in memory, behind real clientsets. A socket would keep a
// synctest bubble from settling, and fake clientsets ignore delete preconditions.
package fakeapi

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strconv"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"vcspec/kit"
)

type event struct {
	to   *io.PipeWriter
	line []byte
}

// Server stores objects as JSON, by resource ("pods") and key. It is a kit.Feed.
type Server struct {
	mu       sync.Mutex
	objects  map[string]map[string]json.RawMessage
	revision int
	watches  map[string][]*io.PipeWriter
	events   []event
	frozen   bool
	pending  chan struct{}
}

func New() *Server {
	return &Server{
		objects:  map[string]map[string]json.RawMessage{},
		revision: 1,
		watches:  map[string][]*io.PipeWriter{},
		pending:  make(chan struct{}, 1),
	}
}

// Put creates or replaces an object, which must carry its kind, and sets its resource version.
func (s *Server) Put(resource string, object metav1.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key, change := kit.Key(object.GetNamespace(), object.GetName()), "MODIFIED"
	if s.objects[resource] == nil {
		s.objects[resource] = map[string]json.RawMessage{}
	}
	if s.objects[resource][key] == nil {
		change = "ADDED"
	}
	s.objects[resource][key] = s.announce(resource, change, object)
}

func (s *Server) Remove(resource string, object metav1.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.objects[resource], kit.Key(object.GetNamespace(), object.GetName()))
	s.announce(resource, "DELETED", object)
}

func (s *Server) announce(resource, change string, object metav1.Object) json.RawMessage {
	s.revision++
	object.SetResourceVersion(strconv.Itoa(s.revision))
	encoded := json.RawMessage(kit.Must(json.Marshal(object)))
	line := kit.Must(json.Marshal(map[string]any{"type": change, "object": encoded}))
	for _, watch := range s.watches[resource] {
		s.events = append(s.events, event{watch, line})
	}
	select {
	case s.pending <- struct{}{}:
	default:
	}
	return encoded
}

func (s *Server) list(resource string) any {
	s.mu.Lock()
	defer s.mu.Unlock()
	items := []json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(s.objects[resource])) {
		items = append(items, s.objects[resource][key])
	}
	return map[string]any{"metadata": metav1.ListMeta{ResourceVersion: strconv.Itoa(s.revision)}, "items": items}
}

func (s *Server) watch(resource string) *io.PipeReader {
	s.mu.Lock()
	defer s.mu.Unlock()
	reader, writer := io.Pipe()
	s.watches[resource] = append(s.watches[resource], writer)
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
	_, _ = next.to.Write(next.line) // fails only for a client that has gone
	return true
}
