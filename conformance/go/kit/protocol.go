// Package kit holds what every Go driver has in common: the protocol and virtual time.
package kit

import (
	"encoding/json"
	"runtime/debug"
	"strings"
	"time"
)

// Millis is a duration on the wire.
type Millis int64

func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Given is how a case wants its world set up.
type Given struct {
	Start          Millis
	Features       map[string]bool
	InitialBackoff Millis `json:"initial_backoff"`
	MaxBackoff     Millis `json:"max_backoff"`
	MaxParked      Millis `json:"max_parked"`
	Plugins        map[string]map[string]string
	Workers        int
	Batch          int
	Running        bool
}

// Verb performs one request, and returns its result if it has one.
type Verb func(request json.RawMessage) (any, error)

// Does makes a Verb of a function whose argument is the request, decoded.
func Does[Args any](do func(Args)) Verb {
	return Answers(func(args Args) any { do(args); return nil })
}

// Answers is Does for a verb that has a result.
func Answers[Args any](do func(Args) any) Verb {
	return func(request json.RawMessage) (any, error) {
		var args Args
		if err := json.Unmarshal(request, &args); err != nil {
			return nil, err
		}
		return do(args), nil
	}
}

// Feed is a source of watch events. The kit delivers each only once everything else is blocked,
// which makes a run repeatable.
type Feed interface {
	Pending() <-chan struct{}
	DeliverOne() bool
}

// World is the real code, set up for one case.
type World struct {
	Verbs map[string]Verb
	State func() any // a State, or anything else that JSON can encode, which always goes whole
	Feed  Feed       // optional
	End   func()     // must end every goroutine; nil if only a new process can
}

// Subject is one of "queue", "collector", "admission" and "scheduler".
type Subject struct {
	Offers []string
	Begin  func(Given) World
}

// Driver describes the code under test.
type Driver struct {
	Name         string
	Version      string
	Profile      string
	FeatureGates map[string]bool
	Subjects     map[string]Subject
	// Commands run instead of the protocol, when named by the first argument.
	Commands map[string]Command
}

// Command is another job of a driver, such as "stress".
type Command struct {
	Subjects []string
	Run      func(args []string) (exitStatus int)
}

// ModuleVersions names the exact versions of these modules that the program was built with.
func ModuleVersions(paths ...string) string {
	info, _ := debug.ReadBuildInfo()
	var found []string
	for _, path := range paths {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path != path {
				continue
			}
			version := module.Version
			if module.Replace != nil {
				version = "=> " + module.Replace.Path + " " + module.Replace.Version
			}
			found = append(found, path+" "+version)
		}
	}
	return strings.Join(found, ", ")
}

// commit is the one that go build noted in the program, if any.
func commit() string {
	info, _ := debug.ReadBuildInfo()
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	revision := settings["vcs.revision"]
	revision = revision[:min(len(revision), 12)]
	if settings["vcs.modified"] == "true" {
		return revision + "+changes"
	}
	return revision
}

// Split reads a case's name for an object, "[namespace/]name[#n]". The whole of it is the UID.
func Split(uid string) (namespace, name string) {
	name, _, _ = strings.Cut(uid, "#")
	if namespace, name, found := strings.Cut(name, "/"); found {
		return namespace, name
	}
	return "default", name
}

// Key is what objects of one namespace and name share: "web", or "other/web".
func Key(namespace, name string) string {
	return strings.TrimPrefix(namespace+"/"+name, "default/")
}

// Must panics on an error that only a broken driver can cause. The runner reports the crash.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is Must for a call with no other result.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
