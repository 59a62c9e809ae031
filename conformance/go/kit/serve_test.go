package kit

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

const beDriver = "VCSPEC_TEST_BE_DRIVER"

// Main ends its process, so each test runs this program again, as the driver.
func TestMain(m *testing.M) {
	if os.Getenv(beDriver) == "" {
		os.Exit(m.Run())
	}
	Main(Driver{
		Name: "diary", Version: "7", Profile: "volcano", FeatureGates: map[string]bool{"Gate": true},
		Subjects: map[string]Subject{
			"diary":    {Offers: []string{"note"}, Begin: beginDiary},
			"counter":  {Begin: beginCounter},
			"leaky":    {Begin: func(g Given) World { go func() { <-make(chan int) }(); return beginDiary(g) }},
			"one-shot": {Begin: func(g Given) World { w := beginDiary(g); w.End = nil; return w }},
		},
		Commands: map[string]Command{"count": {Run: func(args []string) int { return len(args) }}},
	})
}

type feed struct {
	events  chan func()
	pending chan struct{}
}

func (f feed) Pending() <-chan struct{} { return f.pending }

func (f feed) DeliverOne() bool {
	if len(f.events) == 0 {
		return false
	}
	(<-f.events)()
	return true
}

// beginDiary's state is what has happened, and when.
func beginDiary(given Given) World {
	notes := []string{}
	note := func(text string) { notes = append(notes, time.Now().UTC().Format("04:05.000 ")+text) }
	f := feed{make(chan func(), 2), make(chan struct{}, 1)}
	type args struct{ After Millis }
	return World{
		Verbs: map[string]Verb{
			"workers": Answers(func(struct{}) any { return given.Workers }),
			"print":   Does(func(struct{}) { fmt.Println("noise") }),
			"note":    Does(func(a args) { time.AfterFunc(a.After.Duration(), func() { note("noted") }) }),
			"publish": Does(func(a args) {
				time.AfterFunc(a.After.Duration(), func() {
					f.events <- func() { go note("first handled") }
					f.events <- func() { note("second sent") }
					f.pending <- struct{}{}
				})
			}),
		},
		State: func() any { return notes },
		Feed:  f,
		End:   func() { fmt.Fprint(os.Stderr, "ended") },
	}
}

func beginCounter(Given) World {
	var counts Map[int]
	count := Does(func(args struct{ Name string }) { Count(&counts, args.Name) })
	return World{Verbs: map[string]Verb{"count": count}, State: func() any { return State{"counts": &counts} }}
}

const (
	begin = `{"verb":"begin","subject":"diary"}`
	end   = `{"verb":"end"}`
	empty = `{"state":[]}`
)

type conversation struct {
	t               *testing.T
	greeting, noise string
	replies         []string
	status          int
}

func driver(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), Must(os.Executable()), args...)
	command.Env = append(os.Environ(), beDriver+"=1")
	return command
}

func talk(t *testing.T, requests ...string) conversation {
	var noise strings.Builder
	command := driver(t)
	command.Stdin, command.Stderr = strings.NewReader(strings.Join(requests, "\n")), &noise
	output, _ := command.Output()
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	return conversation{t, lines[0], noise.String(), lines[1:], command.ProcessState.ExitCode()}
}

func (c conversation) expect(replies ...string) conversation {
	c.t.Helper()
	if c.status != 0 || !slices.Equal(c.replies, replies) {
		c.t.Errorf("status %d\n got %v\nwant %v\n%s", c.status, c.replies, replies, c.noise)
	}
	return c
}

func TestADriverSaysWhatItIsBeforeItIsAsked(t *testing.T) {
	want := `{"commands":{"count":[]},"feature_gates":{"Gate":true},"name":"diary","offers":{"counter":null,"diary":["note"],"leaky":null,"one-shot":null},"profile":"volcano","protocol":1,"version":"7"}`
	if got := talk(t).expect().greeting; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAReplyHasTheVerbsResultAndWorkersDefaultToOne(t *testing.T) {
	talk(t, begin, `{"verb":"workers"}`).expect(empty, `{"state":[],"result":1}`)
	talk(t, `{"verb":"begin","subject":"diary","given":{"workers":3}}`, `{"verb":"workers"}`).expect(empty, `{"state":[],"result":3}`)
}

func TestRepliesTellOnlyWhatChangedIfTheyAreAskedToAndCan(t *testing.T) {
	a, b, idle := `{"verb":"count","name":"a"}`, `{"verb":"count","name":"b"}`, `{"verb":"advance"}`
	none := `{"state":{"counts":{}},"among":[]}`
	talk(t, `{"verb":"begin","subject":"counter","changes":true}`, a, b, idle).
		expect(none, `{"state":{"counts":{"a":1}},"among":["a"]}`, `{"state":{"counts":{"b":1}},"among":["b"]}`, none)
	talk(t, `{"verb":"begin","subject":"counter"}`, a, b).
		expect(`{"state":{"counts":{}}}`, `{"state":{"counts":{"a":1}}}`, `{"state":{"counts":{"a":1,"b":1}}}`)
	talk(t, `{"verb":"begin","subject":"diary","changes":true}`).expect(empty)
}

func TestAReplyWaitsForWhatTheVerbSetOffAndTheClockBeginsAtStart(t *testing.T) {
	talk(t, `{"verb":"begin","subject":"diary","given":{"start":250}}`, `{"verb":"note"}`).
		expect(empty, `{"state":["00:00.250 noted"]}`)
}

func TestAdvanceReachesItsLastInstantAndNoFurther(t *testing.T) {
	talk(t, begin, `{"verb":"note","after":1000}`, `{"verb":"advance","by":999}`, `{"verb":"advance","by":1}`).
		expect(empty, empty, empty, `{"state":["00:01.000 noted"]}`)
}

func TestEventsAreDeliveredOneAtATimeAtTheirInstantWithinAnAdvance(t *testing.T) {
	talk(t, begin, `{"verb":"publish","after":300}`, `{"verb":"advance","by":5000}`).
		expect(empty, empty, `{"state":["00:00.300 first handled","00:00.300 second sent"]}`)
}

func TestEndClosesTheWorldAndTheNextCaseHasAFreshClock(t *testing.T) {
	c := talk(t, begin, `{"verb":"advance","by":5000}`, end, begin, `{"verb":"note"}`).
		expect(empty, empty, `{}`, empty, `{"state":["00:00.000 noted"]}`)
	if c.noise != "ended" {
		t.Errorf("stderr has %q", c.noise)
	}
}

func TestAWorldThatCannotEndAsksForANewProcess(t *testing.T) {
	talk(t, `{"verb":"begin","subject":"one-shot"}`, end, begin).expect(empty, `{"restart":true}`)
}

func TestAWorldThatLeavesAGoroutineAsksForANewProcess(t *testing.T) {
	talk(t, `{"verb":"begin","subject":"leaky"}`, end, begin).expect(empty, `{"restart":true}`)
}

func TestWhatTheRealCodePrintsGoesToStderr(t *testing.T) {
	if c := talk(t, begin, `{"verb":"print"}`).expect(empty, empty); c.noise != "noise\n" {
		t.Errorf("stderr has %q", c.noise)
	}
}

func TestABadRequestGetsAnErrorAndEndsTheDriver(t *testing.T) {
	for words, requests := range map[string][]string{
		"a case opens with":       {`{"verb":"note","subject":"diary"}`},
		"subject that is offered": {`{"verb":"begin","subject":"queue"}`},
		"unknown verb":            {begin, `{"verb":"dance"}`},
		"cannot unmarshal":        {begin, `{"verb":"advance","by":"1s"}`},
		"invalid character":       {begin, `nonsense`},
	} {
		c := talk(t, append(requests, end)...)
		last := c.replies[len(c.replies)-1]
		if c.status != 1 || !strings.HasPrefix(last, `{"error":`) || !strings.Contains(last, words) {
			t.Errorf("%v: status %d, replies %v", requests, c.status, c.replies)
		}
	}
}

func TestACommandRunsInPlaceOfTheProtocol(t *testing.T) {
	command := driver(t, "count", "a", "b", "c")
	if output, _ := command.Output(); len(output) > 0 || command.ProcessState.ExitCode() != 3 {
		t.Errorf("%v, output %q", command.ProcessState, output)
	}
}
