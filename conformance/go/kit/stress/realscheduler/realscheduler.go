// Package realscheduler puts a real scheduler under stress, on the kit's API server.
package realscheduler

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/client-go/rest"

	"vcspec/kit"
	"vcspec/kit/cluster"
	"vcspec/kit/queuing"
	"vcspec/kit/stress"
)

// Launch starts a scheduler that lasts as long as life. Each worker calls attempt before it tries a pod.
type Launch func(life context.Context, config *rest.Config, workers int, attempt func(pod string))

// Subject is an argument for realqueue.Commands.
func Subject(launch Launch) stress.Subject {
	return stress.Schedulers(func(witness stress.Witness) stress.Cluster {
		queuing.YieldOnLogging()
		w := &world{cluster: cluster.New(), launch: launch, witness: witness}
		w.life, w.stop = context.WithCancel(context.Background())
		w.cluster.OnBind = witness.Bind
		w.do("add_claim", nil)
		go w.deliver()
		return w
	})
}

type world struct {
	cluster *cluster.Cluster
	launch  Launch
	witness stress.Witness
	life    context.Context
	stop    context.CancelFunc
}

type args = map[string]any

func (w *world) do(verb string, with args) {
	kit.Must(w.cluster.Verbs[verb](kit.Must(json.Marshal(with))))
}

// deliver sends each watch event at once, where a case would wait for the scheduler to settle.
func (w *world) deliver() {
	for feed := w.cluster.Feed(); ; {
		select {
		case <-w.life.Done():
			return
		case <-feed.Pending():
			for feed.DeliverOne() {
			}
		}
	}
}

func (w *world) PutNode(node string, cpu int64) { w.do("add_node", args{"node": node, "cpu": cpu}) }
func (w *world) RemoveNode(node string)         { w.do("remove_node", args{"node": node}) }
func (w *world) Remove(pod string)              { w.do("remove_pod", args{"pod": pod}) }
func (w *world) Stop()                          { w.stop() }

func (w *world) Submit(pod string, cpu int64, node string, mounts bool) {
	w.do("submit_pod", args{"pod": pod, "cpu": cpu, "node": node, "mounts": mounts})
}

func (w *world) Edit(pod string, version int) {
	w.do("edit_pod", args{"pod": pod, "labels": args{"version": fmt.Sprint(version)}})
}

func (w *world) RefuseBind(pod string) {
	w.do("refuse", args{"call": "bind", "of": pod, "answer": "error", "times": 1})
}

func (w *world) Start(workers int) {
	w.launch(w.life, w.cluster.Connect(w.life), workers, w.witness.Attempt)
}
