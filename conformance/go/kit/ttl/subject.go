// Package ttl puts a real TTL collector in a cluster that cases control.
package ttl

import (
	"context"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"vcspec/kit"
	"vcspec/kit/fakeapi"
)

// NoResync is an informer resync period that outlasts any case. With 0, client-go 0.34 waits on a
// channel made outside the bubble, which then never settles.
const NoResync = 365 * 24 * time.Hour

// Collector is the code under test.
type Collector struct {
	// Render gives the Job in the collector's own API, with its kind.
	Render func(Job) metav1.Object
	// Prepare builds the collector, and returns what runs it until ctx ends. Informers that it
	// starts have synced by then. A collector that starts its own as it runs must then call
	// awaitListing, since polling for their caches would cost virtual time.
	Prepare func(ctx context.Context, config *rest.Config, workers int, awaitListing func()) (run func())
}

func Subject(collector Collector, moreOffers ...string) kit.Subject {
	offers := []string{
		"create_job", "set_phase", "set_ttl", "touch_job", "delete_job", "add_dependant",
		"remove_finalizer", "start", "stop", "freeze_cache", "break_watch", "long-waits", "workers", "api-log",
		"unfinished-phases", "status-rewrites", "no-finish-time", "counted-refusals",
		"refuse:get", "refuse:delete", "stall:get", "stall:delete", "lose:delete",
	}
	return kit.Subject{
		Offers: append(offers, moreOffers...),
		Begin:  func(given kit.Given) kit.World { return begin(collector, given) },
	}
}

func begin(collector Collector, given kit.Given) kit.World {
	j := &jobs{
		server:     fakeapi.New(),
		render:     collector.Render,
		byKey:      map[string]*Job{},
		dependants: map[string]map[string]bool{},
		finalized:  map[string]bool{},
	}
	verbs := j.verbs()
	j.faults = kit.NewFaults(verbs)
	stop := func() {}
	start := func() {
		ctx, cancel := context.WithCancel(context.Background())
		stop = func() { cancel(); synctest.Wait() }
		j.listed = false
		listed := make(chan struct{})
		run := collector.Prepare(ctx, j.server.Connect(ctx, j.handle), given.Workers, func() { <-listed })
		synctest.Wait()
		go run()
		synctest.Wait()
		close(listed)
	}
	verbs["start"] = kit.Does(func(struct{}) { start() })
	verbs["stop"] = kit.Does(func(struct{}) { stop() })
	verbs["freeze_cache"] = kit.Does(func(struct{}) { j.server.Freeze(true) })
	verbs["thaw_cache"] = kit.Does(func(struct{}) { j.server.Freeze(false) })
	verbs["break_watch"] = kit.Does(func(args struct{ How string }) {
		j.Lock()
		defer j.Unlock()
		j.listed = false
		j.server.Break(args.How == "expired")
	})
	if given.Running {
		start()
	}
	return kit.World{Verbs: verbs, State: j.state, Feed: j.server, End: func() { stop() }}
}

type jobArgs struct {
	Job, Name, Phase string
	TTL              *int32
	At               *kit.Millis
	Finalizer        bool
}

func (j *jobs) verbs() map[string]kit.Verb {
	locked := func(do func(jobArgs)) kit.Verb {
		return kit.Does(func(args jobArgs) {
			j.Lock()
			defer j.Unlock()
			do(args)
		})
	}
	ifExists := func(do func(*Job, jobArgs)) kit.Verb {
		return locked(func(args jobArgs) {
			if job := j.find(args.Job); job != nil {
				do(job, args)
			}
		})
	}
	return map[string]kit.Verb{
		"create_job": locked(j.create),
		"set_phase": ifExists(func(job *Job, args jobArgs) {
			job.Phase, job.Transition = args.Phase, metav1.Time{}
			if args.At != nil {
				job.Transition = metav1.NewTime(time.Now().Add(args.At.Duration()))
			}
			j.put(job)
		}),
		"set_ttl": ifExists(func(job *Job, args jobArgs) { job.TTL = args.TTL; j.put(job) }),
		"touch_job": ifExists(func(job *Job, _ jobArgs) {
			job.Annotations = map[string]string{"touched": job.ResourceVersion}
			j.put(job)
		}),
		"delete_job": ifExists(func(job *Job, _ jobArgs) { j.remove(job, metav1.DeletePropagationBackground) }),
		"add_dependant": ifExists(func(_ *Job, args jobArgs) {
			j.dependantsOf(args.Job)[args.Name] = false
			j.show(args.Name, false)
			j.finalized[args.Name] = args.Finalizer
		}),
		"remove_finalizer": locked(j.removeFinalizer),
	}
}

func (j *jobs) create(args jobArgs) {
	job := &Job{TTL: args.TTL, Phase: "Pending"}
	job.Namespace, job.Name = kit.Split(args.Job)
	job.UID, job.CreationTimestamp = types.UID(args.Job), metav1.Now()
	if old := j.byKey[kit.Key(job.Namespace, job.Name)]; old != nil {
		j.erase(old)
	}
	if args.Finalizer {
		job.Finalizers = []string{hold}
	}
	j.put(job)
}

func (j *jobs) removeFinalizer(args jobArgs) {
	if job := j.find(args.Name); job != nil {
		j.release(job, hold)
		j.cascade(job)
	}
	delete(j.finalized, args.Name)
	for owner, owned := range j.dependants {
		if owned[args.Name] {
			delete(owned, args.Name)
			j.objects.Delete(args.Name)
			if job := j.find(owner); job != nil {
				j.cascade(job)
			}
		}
	}
}
