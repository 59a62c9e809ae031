package queuing

import (
	"testing"
	"time"

	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"vcspec/kit"
)

func count(place, event string) {
	metrics.SchedulerQueueIncomingPods.WithLabelValues(place, event).Inc()
}

func TestAPodThatIsCountedUnderAnotherStepsEventIsKeptApart(t *testing.T) {
	steps := []struct{ verb, args, event string }{
		{"add", `{"pod":"a"}`, framework.EventUnscheduledPodAdd.Label()},
		{"update", `{"pod":"a"}`, framework.EventUnscheduledPodUpdate.Label()},
		{"activate", `{"pod":"a"}`, framework.ForceActivate},
		{"event", `{"event":"Node/Add"}`, "NodeAdd"},
		{"assigned_pod", `{"action":"Add"}`, framework.EventAssignedPodAdd.Label()},
		{"pop", `{}`, framework.PopFromBackoffQ},
		{"fail", `{"pod":"a"}`, framework.ScheduleAttemptFailure},
	}
	for index, step := range steps {
		withSpy(t, defaults, func(s *spy) {
			s.toPop <- entry("a")
			for _, earlier := range steps[:index] {
				s.do(earlier.verb, earlier.args)
				s.State()
			}
			other := steps[(index+1)%len(steps)].event
			s.do(step.verb, step.args)
			count("active", step.event)
			count("backoff", other)
			expect(s.T, s.state("incoming"), `{"active":1,"backoff under `+other+`":1}`)
			count("active", step.event)
			expect(s.T, s.state("incoming").(map[string]int)["active under "+step.event], `1`)
		})
	}
}

func TestABlockedPopMayTakeAPodEarlyInALaterStep(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.do("pop", `{}`)
		s.State()
		s.do("event", `{"event":"Node/Add"}`)
		count("active", framework.PopFromBackoffQ)
		expect(s.T, s.state("incoming"), `{"active":1}`)
	})
}

func TestAFlushNeedsAPodThatBackedOffAndASweepNeedsTheParkingLimit(t *testing.T) {
	given := defaults
	given.MaxParked = kit.Millis(5000)
	withSpy(t, given, func(s *spy) {
		wait := func() any {
			time.Sleep(5 * time.Second)
			count("active", framework.BackoffComplete)
			count("active", framework.UnschedulableTimeout)
			return s.state("incoming")
		}
		const tooSoon = `"active under BackoffComplete":1,"active under UnschedulableTimeout":1`
		expect(s.T, wait(), `{`+tooSoon+`}`)
		count("backoff", framework.UnschedulableTimeout)
		expect(s.T, wait(), `{"active":2,`+tooSoon+`,"backoff":1}`)
	})
}

func TestAnUpdateMayCountAsAnAddOnlyIfTheQueueLacksThePod(t *testing.T) {
	withSpy(t, defaults, func(s *spy) {
		s.do("update", `{"pod":"a"}`)
		count("active", addEvent)
		expect(s.T, s.state("incoming"), `{"active":1}`)
		s.entries = map[string]*framework.QueuedPodInfo{"a": entry("a")}
		s.do("update", `{"pod":"a"}`)
		count("active", addEvent)
		expect(s.T, s.state("incoming"), `{"active":1,"active under `+addEvent+`":1}`)
		s.do("update", `{"pod":"a#2"}`)
		count("active", addEvent)
		expect(s.T, s.state("incoming"), `{"active":2,"active under `+addEvent+`":1}`)
	})
}
