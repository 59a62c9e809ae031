package ttl

import (
	"context"
	"encoding/json"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	batchclient "k8s.io/client-go/kubernetes/typed/batch/v1"
	"k8s.io/client-go/rest"

	"vcspec/kit"
)

// fixture stands where a collector would, with a real client.
type fixture struct {
	*testing.T
	kit.World
	jobs     batchclient.JobInterface
	rendered Job
	runs     []int // the workers of each start
}

func inWorld(t *testing.T, given kit.Given, test func(*fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{T: t}
		f.World = Subject(Collector{
			Render: func(job Job) metav1.Object {
				f.rendered = job
				return &batchv1.Job{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, ObjectMeta: job.ObjectMeta}
			},
			Prepare: func(_ context.Context, config *rest.Config, workers int, _ func()) func() {
				f.jobs = batchclient.NewForConfigOrDie(config).Jobs("default")
				return func() { f.runs = append(f.runs, workers) }
			},
		}).Begin(given)
		defer f.End()
		test(f)
	})
}

var running = kit.Given{Running: true}

func (f *fixture) do(verb, args string) {
	kit.Must(f.Verbs[verb]([]byte(args)))
	for synctest.Wait(); f.Feed.DeliverOne(); {
		synctest.Wait()
	}
}

func (f *fixture) expect(key, want string) {
	f.Helper()
	if got := string(kit.Must(json.Marshal(f.State().(kit.State)[key]))); got != want {
		f.Errorf("%s: got %s, want %s", key, got, want)
	}
}

func (f *fixture) get(name string) error {
	_, err := f.jobs.Get(f.Context(), name, metav1.GetOptions{})
	return err
}

// watch returns what gives the events so far.
func (f *fixture) watch() func() []string {
	var seen []string
	go func(w watch.Interface) {
		for event := range w.ResultChan() {
			if job, ok := event.Object.(*batchv1.Job); ok {
				seen = append(seen, string(event.Type)+" "+string(job.UID))
			}
		}
	}(kit.Must(f.jobs.Watch(f.Context(), metav1.ListOptions{})))
	return func() []string { return seen }
}

func TestVerbsGiveAJobItsNameTTLPhaseAndFinishTime(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		f.do("create_job", `{"job":"other/web#2","ttl":0}`)
		if j := f.rendered; j.Namespace != "other" || j.Name != "web" || j.UID != "other/web#2" || *j.TTL != 0 || j.Phase != "Pending" {
			f.Errorf("created %+v", j)
		}
		f.do("set_phase", `{"job":"other/web#2","phase":"Failed","at":-5000}`)
		if j := f.rendered; j.Phase != "Failed" || time.Since(j.Transition.Time) != 5*time.Second {
			f.Errorf("finished %+v", j)
		}
		f.do("set_phase", `{"job":"other/web#2","phase":"Completed","at":null}`)
		f.do("set_ttl", `{"job":"other/web#2","ttl":null}`)
		if j := f.rendered; !j.Transition.IsZero() || j.TTL != nil {
			f.Errorf("cleared %+v", j)
		}
	})
}

func TestASuccessorReplacesAJobAndVerbsForTheOldOneSpareIt(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		seen := f.watch()
		f.do("create_job", `{"job":"web"}`)
		f.do("create_job", `{"job":"web#2"}`)
		f.do("delete_job", `{"job":"web"}`)
		if !slices.Equal(seen(), []string{"ADDED web", "DELETED web", "ADDED web#2"}) {
			f.Errorf("got %v", seen())
		}
	})
}

func TestAFrozenCacheHearsOfEveryTouchOnceItThaws(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		seen := f.watch()
		f.do("freeze_cache", `{}`)
		f.do("create_job", `{"job":"web"}`)
		f.do("touch_job", `{"job":"web"}`)
		f.do("touch_job", `{"job":"web"}`)
		if err := f.get("web"); err != nil || seen() != nil {
			f.Errorf("while frozen: %v, %v", err, seen())
		}
		f.do("thaw_cache", `{}`)
		if !slices.Equal(seen(), []string{"ADDED web", "MODIFIED web", "MODIFIED web"}) {
			f.Errorf("got %v", seen())
		}
	})
}

func TestABrokenWatchResumesUnlessItHasExpired(t *testing.T) {
	for how, want := range map[string][]watch.EventType{"closed": {watch.Added, watch.Modified}, "expired": {watch.Error}} {
		inWorld(t, running, func(f *fixture) {
			from := metav1.ListOptions{ResourceVersion: kit.Must(f.jobs.List(f.Context(), metav1.ListOptions{})).ResourceVersion}
			var seen []watch.EventType
			go func() {
				for range 2 {
					for event := range kit.Must(f.jobs.Watch(f.Context(), from)).ResultChan() {
						seen = append(seen, event.Type)
						if job, ok := event.Object.(*batchv1.Job); ok {
							from.ResourceVersion = job.ResourceVersion
						}
					}
				}
			}()
			f.do("freeze_cache", `{}`)
			f.do("create_job", `{"job":"web"}`)
			f.do("break_watch", `{"how":"`+how+`"}`)
			f.do("touch_job", `{"job":"web"}`)
			if !slices.Equal(seen, want) {
				f.Errorf("%s: got %v", how, seen)
			}
		})
	}
}

func TestEveryReadIsCountedButTheFirstListAfterAStart(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		list := func() { kit.Must(f.jobs.List(f.Context(), metav1.ListOptions{})) }
		f.do("create_job", `{"job":"web"}`)
		list()
		f.expect("reads", `{}`)
		list()
		kit.Check(f.get("web"))
		f.do("stop", `{}`)
		f.do("start", `{}`)
		list()
		f.expect("reads", `{"web":2}`)
	})
}

func TestARefusedCallIsLoggedAndChangesNothing(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		f.do("create_job", `{"job":"web"}`)
		f.do("refuse", `{"call":"delete","of":"web","answer":"error"}`)
		f.do("refuse", `{"call":"get","of":"web","answer":"not_found"}`)
		policy := metav1.DeletePropagationForeground
		options := metav1.DeleteOptions{PropagationPolicy: &policy, Preconditions: metav1.NewUIDPreconditions("web")}
		if err := f.jobs.Delete(f.Context(), "web", options); !errors.IsInternalError(err) {
			f.Errorf("delete: %v", err)
		}
		if err := f.get("web"); !errors.IsNotFound(err) {
			f.Errorf("get: %v", err)
		}
		f.expect("deletes", `{"web":1}`)
		f.expect("last_delete", `{"web":{"uid":"web","propagation":"Foreground"}}`)
		f.expect("objects", `{"web":"kept"}`)
	})
}

func TestAPreconditionOnTheVersionIsToldWhereThereIsNoneOnTheUID(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		f.do("create_job", `{"job":"web"}`)
		options := metav1.NewRVDeletionPrecondition("999")
		if err := f.jobs.Delete(f.Context(), "web", *options); !errors.IsConflict(err) {
			f.Errorf("delete: %v", err)
		}
		f.expect("last_delete", `{"web":{"uid":null,"propagation":null,"resource_version":"999"}}`)
	})
}

func TestAStalledDeleteHitsTheJobThatIsThereWhenItIsServed(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		f.do("stall", `{"call":"delete","of":"web"}`)
		go f.jobs.Delete(f.Context(), "web", metav1.DeleteOptions{})
		synctest.Wait()
		f.do("create_job", `{"job":"web#2","finalizer":true}`)
		f.expect("last_delete", `{"web":{"uid":null,"propagation":null}}`)
		f.expect("objects", `{"web#2":"kept"}`)
		f.do("mend", `{"call":"delete","of":"web"}`)
		f.expect("objects", `{"web#2":"terminating"}`)
	})
}

func TestNothingThatAStoppedCollectorSendsArrives(t *testing.T) {
	inWorld(t, running, func(f *fixture) {
		f.do("create_job", `{"job":"web"}`)
		f.do("stop", `{}`)
		if f.get("web") == nil {
			f.Error("it was answered")
		}
		f.expect("reads", `{}`)
	})
}

func TestACollectorThatIsNotRunningWaitsForStart(t *testing.T) {
	inWorld(t, kit.Given{Workers: 3}, func(f *fixture) {
		f.do("start", `{}`)
		if !slices.Equal(f.runs, []int{3}) {
			f.Errorf("got %v", f.runs)
		}
	})
}
