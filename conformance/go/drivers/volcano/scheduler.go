package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	k8sframework "k8s.io/kubernetes/pkg/scheduler/framework"

	"volcano.sh/volcano/cmd/agent-scheduler/app/options"
	agentscheduler "volcano.sh/volcano/pkg/agentscheduler"
	_ "volcano.sh/volcano/pkg/agentscheduler/actions" // registers allocate
	agentapi "volcano.sh/volcano/pkg/agentscheduler/api"
	"volcano.sh/volcano/pkg/agentscheduler/cache"
	"volcano.sh/volcano/pkg/agentscheduler/framework"
	"volcano.sh/volcano/pkg/agentscheduler/metrics"
	"volcano.sh/volcano/pkg/scheduler/api"
	volcanoframework "volcano.sh/volcano/pkg/scheduler/framework"
	k8sutil "volcano.sh/volcano/pkg/scheduler/plugins/util/k8s"
	"volcano.sh/volcano/pkg/util"
	"volcano.sh/volcano/third_party/kubernetes/pkg/scheduler/backend/queue"

	"vcspec/kit"
	"vcspec/kit/cluster"
	"vcspec/kit/queuing"
	"vcspec/kit/ttl"
)

// scheduler is the whole agent scheduler. Its workers do not survive Close, so each case gets a
// process of its own.
var scheduler = kit.Subject{
	Offers: []string{
		"add_node", "remove_node", "submit_pod", "edit_pod", "remove_pod", "name_rejector", "start",
		"long-waits", "workers", "api-log", "queue-view", "priorities", "counted-refusals", "marked-deletes",
		"refuse:bind", "refuse:lookup", "refuse:snapshot", "stall:bind", "stall:attempt", "stall:next",
		"edit_node", "finish_pod", "returning-nodes", "stop",
		"missed-deletes", "others-pods", "hinted-rejectors", "explanations",
		"refuse:prebind", "refuse:status", "lose:bind", "graceful-deletes", "absent-nodes", "batch",
	},
	Begin: beginScheduler,
}

func beginScheduler(given kit.Given) kit.World {
	cluster := cluster.New()
	verbs := cluster.Verbs
	p := &probe{
		faults:    cluster.Faults,
		turns:     kit.NewTurns(cluster.Feed()),
		started:   make(chan struct{}),
		rejectors: map[string][]string{},
		prepared:  sets.New[string](),
	}
	verbs["name_rejector"] = kit.Does(func(args struct {
		Pod    string
		Hinted bool
	}) {
		p.rejectors[args.Pod] = append(p.rejectors[args.Pod], "Fit")
		if args.Hinted { // Volcano registers its hint under no name
			p.rejectors[args.Pod] = append(p.rejectors[args.Pod], "")
		}
	})
	if given.Running {
		close(p.started)
	}
	settings := configure(p, given.Workers, given.Batch)

	// A stopped scheduler cannot be ended, so it is cut off from the cluster, and its workers wait.
	var cutOff context.CancelFunc
	launch := func() {
		p.life, cutOff = context.WithCancel(context.Background())
		run(cluster.Connect(p.life), settings, nil)
	}
	verbs["stop"] = kit.Does(func(struct{}) { cutOff(); p.cache = nil })
	verbs["start"] = kit.Does(func(struct{}) {
		if p.life.Err() != nil {
			launch()
		} else {
			close(p.started)
		}
	})

	// Run starts the queue after one 100 ms poll of its caches. The case begins one sweep later.
	time.Sleep(900 * time.Millisecond)
	launch()
	time.Sleep(100*time.Millisecond + 30*time.Second)

	var view queuing.View
	var prepared kit.List
	return kit.World{Verbs: verbs, Feed: p.turns, State: func() any {
		var calls queuing.Calls
		if p.cache != nil {
			pods := p.cache.SchedulingQueue()
			calls = queuing.Calls{Stable: pods, Get: pods.GetPod}
		}
		view.Read(calls)
		existing := slices.DeleteFunc(p.prepared.UnsortedList(), func(uid string) bool { return !cluster.Has(uid) })
		kit.Reread(&prepared, existing, func(uid string) string { return uid })
		state := view.State()
		state["attempts"], state["prepared"] = &p.attempts, &prepared
		cluster.Describe(state)
		return state
	}}
}

const probeName = "vcspec-probe"

var prepareProcess = sync.OnceFunc(func() {
	agentscheduler.DefaultSchedulerConf += "- plugins:\n  - name: " + probeName + "\n"
	// Run opens a Unix socket, which would keep the bubble from settling: give it nowhere to.
	kit.Check(os.Setenv(util.SocketDirEnvName, filepath.Join(os.DevNull, "nowhere")))
	flag.String("v", "0", "read by Run")
	metrics.InitKubeSchedulerRelatedMetrics()
})

// configure gives the default settings, with one more plugin. A batch of 0 is the default too.
func configure(probe framework.Plugin, workers, batch int) *options.ServerOption {
	prepareProcess()
	framework.RegisterPluginBuilder(probeName, func(volcanoframework.Arguments) framework.Plugin { return probe })
	kit.Check(os.Setenv("BATCH_BIND_NUM", fmt.Sprint(batch)))
	settings, flags := options.NewServerOption(), pflag.NewFlagSet("agent-scheduler", pflag.PanicOnError)
	settings.AddFlags(flags)
	kit.Check(flags.Parse([]string{
		"--scheduler-name=" + queuing.SchedulerName,
		"--cache-dumper=false",
		fmt.Sprint("--resync-period=", ttl.NoResync),
		fmt.Sprint("--scheduler-worker-count=", workers),
	}))
	kit.Check(settings.CheckOptionOrDie())
	settings.RegisterOptions()
	return settings
}

func run(config *rest.Config, settings *options.ServerOption, stop <-chan struct{}) {
	cache.RegisterBindMethod(nil) // the default one keeps the first client that it is given
	go kit.Must(agentscheduler.NewAgentScheduler(config, settings)).Run(stop)
}

// idlePlugin is what every probe has in common.
type idlePlugin struct{}

func (idlePlugin) Name() string                      { return probeName }
func (idlePlugin) OnCycleStart(*framework.Framework) {}
func (idlePlugin) OnCycleEnd(*framework.Framework)   {}

// probe is a plugin that decides nothing. It gives each worker a cache that can be made to fail.
type probe struct {
	idlePlugin
	sync.Mutex
	faults    *kit.Faults
	turns     *kit.Turns
	started   chan struct{}
	life      context.Context // of the latest scheduler
	cache     cache.Cache     // its cache, once it has workers
	attempts  kit.Map[int]
	rejectors map[string][]string // by UID
	prepared  sets.Set[string]
	instant   time.Time
	atOnce    map[string]int // attempts at that instant
}

// Far more attempts at one instant than conflicts between workers can explain.
const busyLoop = 500

// checkProgress ends a busy loop at once. Time would never move again, and the runner would wait.
func (p *probe) checkProgress(uid string) {
	if now := time.Now(); !now.Equal(p.instant) {
		p.instant, p.atOnce = now, map[string]int{}
	}
	if p.atOnce[uid]++; p.atOnce[uid] > busyLoop {
		panic(fmt.Sprintf("busy loop: %s was tried %d times while no time passed", uid, busyLoop))
	}
}

// OnPluginInit is called for each worker before it starts.
func (p *probe) OnPluginInit(worker *framework.Framework) {
	if p.life.Err() != nil {
		select {}
	}
	p.cache = worker.Cache
	p.cache.RegisterBinder("vcspec-keeper", keeper{p, p.life})
	p.cache.RegisterBinder("vcspec-refuser", refuser{p, p.life})
	worker.Cache = &workerCache{Cache: worker.Cache, probe: p, life: p.life}
	<-p.started
}

type workerCache struct {
	cache.Cache
	probe *probe
	life  context.Context
	key   string // of the pod that the worker has popped
	tried bool   // it has got as far as an attempt
}

func (c *workerCache) refused(call string) bool {
	refused := c.life.Err() == nil && c.probe.faults.Pass(c.life, call, c.key) != 0
	if c.life.Err() != nil {
		select {}
	}
	return refused
}

func (c *workerCache) GetTaskInfo(uid api.TaskID) (*api.TaskInfo, bool) {
	c.probe.turns.Wait()
	c.key, c.tried = kit.Key(kit.Split(string(uid))), false
	if c.refused("lookup") {
		return nil, false
	}
	return c.Cache.GetTaskInfo(uid)
}

func (c *workerCache) UpdateSnapshot(snapshot *k8sutil.Snapshot) error {
	if c.refused("snapshot") {
		return errors.New("the case has this snapshot fail")
	}
	return c.Cache.UpdateSnapshot(snapshot)
}

func (c *workerCache) OnWorkerStartSchedulingCycle(worker int, attempt *agentapi.SchedulingContext) {
	c.Cache.OnWorkerStartSchedulingCycle(worker, attempt)
	c.tried = true
	c.probe.Lock()
	kit.Count(&c.probe.attempts, string(attempt.Task.UID))
	c.probe.checkProgress(string(attempt.Task.UID))
	c.probe.Unlock()
	c.refused("attempt")
}

func (c *workerCache) OnWorkerEndSchedulingCycle(worker int) {
	c.Cache.OnWorkerEndSchedulingCycle(worker)
	c.refused("next")
	c.probe.turns.Wait()
}

func (c *workerCache) SchedulingQueue() queue.SchedulingQueue {
	return workerQueue{c.Cache.SchedulingQueue(), c}
}

// workerQueue carries out name_rejector: after an attempt, a worker returns a pod that fits nowhere.
type workerQueue struct {
	queue.SchedulingQueue
	worker *workerCache
}

func (q workerQueue) AddUnschedulableIfNotPresent(logger klog.Logger, pod *k8sframework.QueuedPodInfo, cycle int64) error {
	if q.worker.tried {
		pod.UnschedulablePlugins.Insert(q.worker.probe.rejectors[string(pod.Pod.UID)]...)
	}
	return q.SchedulingQueue.AddUnschedulableIfNotPresent(logger, pod, cycle)
}
