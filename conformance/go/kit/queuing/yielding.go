package queuing

import (
	"math/rand/v2"
	"runtime"
	"sync"

	"k8s.io/klog/v2"
)

// YieldOnLogging is for stress, and lasts until the process ends.
var YieldOnLogging = sync.OnceFunc(func() {
	Logger = klog.New(yieldingSink{})
	klog.SetLoggerWithOptions(Logger, klog.ContextualLogger(true))
})

// yieldingSink logs nothing, but now and then gives up the processor where the queue would log.
// That widens the gaps inside a call, as a slow log would, with no change to the queue's code.
type yieldingSink struct{}

func (yieldingSink) Enabled(int) bool {
	if rand.IntN(4) == 0 {
		runtime.Gosched()
	}
	return false
}

func (yieldingSink) Init(klog.RuntimeInfo)            {}
func (yieldingSink) Info(int, string, ...any)         {}
func (yieldingSink) Error(error, string, ...any)      {}
func (s yieldingSink) WithValues(...any) klog.LogSink { return s }
func (s yieldingSink) WithName(string) klog.LogSink   { return s }
