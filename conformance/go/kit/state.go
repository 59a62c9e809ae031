package kit

import (
	"encoding/json"
	"maps"
	"slices"
)

// State is a state of which a reply can tell only what changed. Each of its parts that is keyed
// by the case's objects must be a *Map, and each that lists them a *List. The others go whole.
type State map[string]any

// keyed is a *Map of any kind, or a *List.
type keyed interface {
	takeTouched() map[string]bool
	among(names []string) any
}

// changes tells of the objects that may have changed since it was last called, and names them.
func (s State) changes() (map[string]any, []string) {
	touched := map[string]bool{}
	for _, part := range s {
		if part, is := part.(keyed); is {
			maps.Copy(touched, part.takeTouched())
		}
	}
	names := slices.AppendSeq([]string{}, maps.Keys(touched))
	slices.Sort(names)
	told := maps.Clone(s)
	for key, part := range s {
		if part, is := part.(keyed); is {
			told[key] = part.among(names)
		}
	}
	return told, names
}

// Map has a value for some of the case's objects, and notes which were written. Its zero is empty.
//
// What the kit itself keeps, it writes with Set and Delete. Real code has no feed of its changes,
// so all that it shows is read again: Confirm or Set each entry, and then DropUnconfirmed.
type Map[V any] struct {
	entries   map[string]*entry[V]
	touched   map[string]bool
	reading   int // counts the calls of DropUnconfirmed
	confirmed int // the entries that were confirmed or set in this reading
}

type entry[V any] struct {
	value V
	until int // the reading after the last that confirmed or set it
}

// Get gives the zero value for a name that has none.
func (m *Map[V]) Get(name string) (value V) {
	if e := m.entries[name]; e != nil {
		return e.value
	}
	return value
}

func (m *Map[V]) Has(name string) bool { return m.entries[name] != nil }

// Set takes a value that nothing will change in place.
func (m *Map[V]) Set(name string, value V) {
	e := m.entries[name]
	if e == nil {
		if m.entries == nil {
			m.entries = map[string]*entry[V]{}
		}
		e = &entry[V]{}
		m.entries[name] = e
	}
	e.value = value
	m.confirm(e)
	m.touch(name)
}

func (m *Map[V]) Delete(name string) {
	if e := m.entries[name]; e != nil {
		if e.until > m.reading {
			m.confirmed--
		}
		delete(m.entries, name)
		m.touch(name)
	}
}

// Confirm is whether the name has a value, and that is still right.
func (m *Map[V]) Confirm(name string, right func(V) bool) bool {
	e := m.entries[name]
	if e == nil || !right(e.value) {
		return false
	}
	m.confirm(e)
	return true
}

// DropUnconfirmed deletes each entry that was neither confirmed nor set since its last call.
func (m *Map[V]) DropUnconfirmed() {
	for name, e := range m.entries {
		if m.confirmed == len(m.entries) {
			break
		}
		if e.until <= m.reading {
			m.Delete(name)
		}
	}
	m.reading, m.confirmed = m.reading+1, 0
}

func (m *Map[V]) confirm(e *entry[V]) {
	if e.until <= m.reading {
		e.until = m.reading + 1
		m.confirmed++
	}
}

func (m *Map[V]) touch(name string) {
	if m.touched == nil {
		m.touched = map[string]bool{}
	}
	m.touched[name] = true
}

func (m *Map[V]) takeTouched() (touched map[string]bool) {
	touched, m.touched = m.touched, nil
	return touched
}

func (m *Map[V]) names() []string { return slices.Sorted(maps.Keys(m.entries)) }

func (m *Map[V]) among(names []string) any {
	values := map[string]V{}
	for _, name := range names {
		if e := m.entries[name]; e != nil {
			values[name] = e.value
		}
	}
	return values
}

func (m *Map[V]) MarshalJSON() ([]byte, error) { return json.Marshal(m.among(m.names())) }

// Count adds one to a name's number.
func Count(m *Map[int], name string) { m.Set(name, m.Get(name)+1) }

// List is a Map to how often a list has each name.
type List struct{ Map[int] }

// Reread makes the list that of these items' names.
func Reread[Item any](l *List, items []Item, nameOf func(Item) string) {
	for _, item := range items {
		name := nameOf(item)
		switch e := l.entries[name]; {
		case e != nil && e.until > l.reading:
			l.Set(name, e.value+1)
		case e != nil && e.value == 1:
			l.confirm(e)
		default:
			l.Set(name, 1)
		}
	}
	l.DropUnconfirmed()
}

func (l *List) among(names []string) any {
	listed := []string{}
	for _, name := range names {
		for range l.Get(name) {
			listed = append(listed, name)
		}
	}
	return listed
}

func (l *List) MarshalJSON() ([]byte, error) { return json.Marshal(l.among(l.names())) }
