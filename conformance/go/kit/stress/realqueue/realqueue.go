// Package realqueue puts a real scheduling queue under stress.
package realqueue

import (
	"strconv"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"vcspec/kit"
	"vcspec/kit/queuing"
	"vcspec/kit/stress"
)

const (
	plugin      = "Plugin"
	wantedEvent = "Node/Add"
	otherEvent  = "Node/Delete"
)

var given = kit.Given{
	InitialBackoff: kit.Millis(stress.Backoff / time.Millisecond),
	MaxBackoff:     kit.Millis(stress.Backoff / time.Millisecond),
	MaxParked:      kit.Millis(stress.MaxParked / time.Millisecond),
	Plugins: map[string]map[string]string{
		plugin: {wantedEvent: "queue", otherEvent: "skip", "Pod/Update": "match"},
	},
}

// Commands is the value for kit.Driver.Commands. The queue runs with its default feature gates.
func Commands(build queuing.Build, others ...stress.Subject) map[string]kit.Command {
	queues := stress.Queues(stress.Target{
		EarlyPop: queuing.FeatureGates()["SchedulerPopFromBackoffQ"],
		New: func() stress.Queue {
			queuing.YieldOnLogging()
			calls := build(queuing.NewSetup(given))
			calls.Run(queuing.Logger)
			return queue{calls}
		},
	})
	return stress.Commands(append([]stress.Subject{queues}, others...)...)
}

type queue struct {
	calls queuing.Calls
}

func podAt(name string, version int) *v1.Pod {
	pod := queuing.NewPod(queuing.PodArgs{Pod: name, Labels: map[string]string{"version": strconv.Itoa(version)}})
	pod.Generation = int64(version) // by which a hint tells the new pod from the old
	return pod
}

func (q queue) Add(pod string)    { q.calls.Add(podAt(pod, 0)) }
func (q queue) Delete(pod string) { q.calls.Delete(podAt(pod, 0)) }

func (q queue) Update(pod string, version int) {
	q.calls.Update(podAt(pod, version-1), podAt(pod, version))
}

func (q queue) Activate(pod string) {
	q.calls.Activate(queuing.Logger, map[string]*v1.Pod{pod: podAt(pod, 0)})
}

func (q queue) Event(wanted bool) {
	name := otherEvent
	if wanted {
		name = wantedEvent
	}
	q.calls.Move(queuing.Event(name), nil, nil, nil)
}

func (q queue) Pop() (*stress.Attempt, error) {
	info, err := q.calls.Pop()
	if info == nil || err != nil {
		return nil, err
	}
	uid, cycle := info.Pod.UID, q.calls.SchedulingCycle()
	return &stress.Attempt{Pod: string(uid), End: func(verdict stress.Verdict) error {
		if verdict == stress.Bound {
			q.calls.Done(uid)
			return nil
		}
		// As kube-scheduler does, whether or not this version's Pop has cleared them.
		info.UnschedulablePlugins, info.PendingPlugins = sets.New[string](), sets.New[string]()
		switch verdict {
		case stress.Rejected:
			info.UnschedulablePlugins.Insert(plugin)
		case stress.Pending:
			info.PendingPlugins.Insert(plugin)
		}
		return q.calls.Return(info, cycle)
	}}, nil
}

func (q queue) Places() stress.Places {
	names := func(pods []*v1.Pod) (names []string) {
		for _, pod := range pods {
			names = append(names, pod.Name)
		}
		return names
	}
	// UnschedulablePods takes no lock. PendingPods does, which orders the read before later writes.
	defer q.calls.PendingPods()
	return stress.Places{
		Active:   names(q.calls.PodsInActiveQ()),
		Backoff:  names(q.calls.PodsInBackoffQ()),
		Parked:   names(q.calls.UnschedulablePods()),
		InFlight: names(q.calls.InFlightPods()),
	}
}

func (q queue) Close() {
	q.calls.Close()
}
