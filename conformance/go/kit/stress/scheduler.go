package stress

import "math/rand/v2"

// Cluster is an API server, and a scheduler that works on it.
type Cluster interface {
	PutNode(node string, cpu int64)
	RemoveNode(node string)
	Submit(pod string, cpu int64, node string, mounts bool) // with a node, it is bound already
	Edit(pod string, version int)
	Remove(pod string)
	RefuseBind(pod string) // the next one
	Start(workers int)
	Stop()
}

// Witness is told what a scheduler does, on the scheduler's own goroutines.
type Witness interface {
	Attempt(pod string)
	Bind(pod, node string, stored bool) // in the order in which the API server took them
}

// Schedulers races a new scheduler in each round.
func Schedulers(newCluster func(Witness) Cluster) Subject {
	return Subject{
		name:      "scheduler",
		weight:    25,
		hardships: hardships,
		guarantees: withSurvival("SCHED-SURVIVES", map[string]guarantee{
			"overcommitted": {"SCHED-NO-OVERCOMMIT", "A pod is never bound to a node that lacks room for it."},
			"bound-twice":   {"SCHED-BIND", "A pod that is bound gets no other bind request."},
			"room-unused":   {"SCHED-BIND", "A pod is bound if a node has room for it."},
			"lost":          {"SCHED-KEEPS-TRYING", "A pod that waits is bound once a node with room for it arrives."},
			"spins":         {"SCHED-SURVIVES", "A pod is not tried again and again while no time passes."},
		}),
		play: func(random *rand.Rand, hardship string) ([]call, *finding) {
			r := newSchedulerRound(newCluster, random, hardship)
			wrong := r.play()
			return r.calls(), wrong
		},
	}
}
