package queuing

import (
	"flag"
	"io"
	"os"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/klog/v2"

	"vcspec/kit"
)

const (
	hintsGate    = "SchedulerQueueingHints"
	earlyPopGate = "SchedulerPopFromBackoffQ"
)

// The last release in which the hints gate was not locked on. Volcano emulates its cluster's
// release in the same way.
var hintsUnlocked = version.MajorMinor(1, 33)

func init() {
	// One default handler throttles errors from a time outside the bubble, and would sleep for decades.
	utilruntime.ErrorHandlers = utilruntime.ErrorHandlers[:1]
	flags := flag.NewFlagSet("klog", flag.PanicOnError)
	klog.InitFlags(flags)
	if level := os.Getenv("VCSPEC_KLOG"); level != "" {
		kit.Check(flags.Set("v", level))
		return
	}
	kit.Check(flags.Set("stderrthreshold", "FATAL"))
	klog.LogToStderr(false)
	klog.SetOutput(io.Discard)
}

// FeatureGates reports the queue's gates that this version has, at their defaults.
func FeatureGates() map[string]bool {
	gates := map[string]bool{}
	known := feature.DefaultMutableFeatureGate.GetAll()
	for _, name := range []featuregate.Feature{hintsGate, earlyPopGate, "SchedulerAsyncAPICalls"} {
		if _, exists := known[name]; exists {
			gates[string(name)] = feature.DefaultFeatureGate.Enabled(name)
		}
	}
	return gates
}

var gateCache = map[[2]bool]featuregate.FeatureGate{}

// useFeatures swaps in a changed copy of the process's gates, until restore is called.
func useFeatures(wanted map[string]bool) (restore func()) {
	hints, earlyPop := wanted[hintsGate], wanted[earlyPopGate]
	key := [2]bool{hints, earlyPop}
	if gateCache[key] == nil {
		gates := feature.DefaultMutableFeatureGate.DeepCopyAndReset()
		changes := map[string]bool{earlyPopGate: earlyPop}
		if !hints {
			kit.Check(gates.SetEmulationVersion(hintsUnlocked))
			changes[hintsGate] = false
		}
		kit.Check(gates.SetFromMap(changes))
		gateCache[key] = gates
	}
	feature.DefaultFeatureGate = gateCache[key]
	return func() { feature.DefaultFeatureGate = feature.DefaultMutableFeatureGate }
}
