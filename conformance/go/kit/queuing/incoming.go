package queuing

import (
	"slices"
	"strings"
	"time"

	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

var (
	addEvent = framework.EventUnscheduledPodAdd.Label()
	// Only endings, since each version has its own word for the pod.
	updateEvents = []string{"PodUpdate", "UpdatePodLabel", "UpdatePodToleration", "UpdatePodScaleDown", "UpdatePodGeneratedResourceClaim"}
)

// incoming reads the counter of incoming pods. Versions spell its events differently, so it sums by
// place, and keeps apart only what was counted under an event that is not the step's.
type incoming struct {
	causes     []string // the endings of the events of this step
	counted    map[series]int
	sums       map[string]int
	lastRead   time.Time
	firstSweep time.Time // no pod is overdue before it
}

func newIncoming(maxParked time.Duration) *incoming {
	metrics.SchedulerQueueIncomingPods.Reset()
	return &incoming{sums: map[string]int{}, lastRead: time.Now(), firstSweep: time.Now().Add(maxParked)}
}

// causedBy holds until the next read.
func (in *incoming) causedBy(events ...string) { in.causes = append(in.causes, events...) }

func (in *incoming) read() map[string]int {
	counts := readings(metrics.SchedulerQueueIncomingPods)
	if now := time.Now(); now.After(in.lastRead) {
		in.causedByTime(now, counts)
		in.lastRead = now
	}
	for one, count := range counts {
		key := one.queue
		if !slices.ContainsFunc(in.causes, func(cause string) bool { return strings.HasSuffix(one.event, cause) }) {
			key += " under " + one.event
		}
		if rise := count - in.counted[one]; rise != 0 {
			in.sums[key] += rise
		}
	}
	in.counted, in.causes = counts, nil
	return in.sums
}

func (in *incoming) causedByTime(now time.Time, counts map[series]int) {
	if now.After(in.firstSweep) {
		in.causedBy(framework.UnschedulableTimeout)
	}
	for one := range counts {
		if one.queue == "backoff" {
			in.causedBy(framework.BackoffComplete)
		}
	}
}
