package stress

import (
	"regexp"
	"slices"
	"strings"
)

const (
	deadlockHeading = "fatal error: these goroutines wait for locks, and no other can run"
	shown           = 8000 // bytes of what a process printed as it died
)

var (
	raceReport = regexp.MustCompile(`(?ms)^WARNING: DATA RACE\n(.*?)\n=+$`)
	writeStack = regexp.MustCompile(`(?im)^(?:previous )?(?:atomic )?write at .*\n((?:  .*\n)+)`)
	lastWords  = regexp.MustCompile(`(?ms)^(panic: |fatal error: |SIGQUIT).*`)
	frame      = regexp.MustCompile(`(?m)^ *(\S+)\(.*\)\n\s+\S+:\d+`)
	notOwn     = regexp.MustCompile(`^(panic$|runtime\.|internal/|k8s\.io/apimachinery/pkg/util/runtime\.)`)
	// What differs between two copies of one function: folders, type arguments and closures' numbers.
	incidental = regexp.MustCompile(`^[^\[]*/|\[.*\]|\.(func|gowrap|deferwrap)\d.*|-(fm|range\d).*`)
	state      = regexp.MustCompile(`^goroutine \d+ \[(.*)\]:`)
	onLock     = regexp.MustCompile(`^sync\.(RW)?Mutex\.`)
	moving     = regexp.MustCompile(`^(running|runnable|syscall|preempted|GC )`)
)

// function is the innermost one of a stack that is not the runtime's.
func function(stack string) string {
	for _, match := range frame.FindAllStringSubmatch(stack, -1) {
		if !notOwn.MatchString(match[1]) {
			return incidental.ReplaceAllString(match[1], "")
		}
	}
	return "an unknown function"
}

// raceFindings has one finding for each function that a report shows writing. Its readers are many,
// and which of them is caught is chance.
func raceFindings(report string) (findings []*finding) {
	report, _, _ = strings.Cut(report, "\nGoroutine ") // where they were started says little
	for _, stack := range writeStack.FindAllStringSubmatch(report, -1) {
		sign := "in " + function(stack[1])
		if !slices.ContainsFunc(findings, func(f *finding) bool { return f.Sign == sign }) {
			findings = append(findings, &finding{Kind: dataRace, Sign: sign, Found: strings.TrimSpace(report)})
		}
	}
	return findings
}

// death reads what a process printed. Go gives the cause first, and then the stacks.
func death(stderr string) *finding {
	words := lastWords.FindString(stderr)
	if words == "" {
		return &finding{Kind: crash, Found: stderr[max(len(stderr)-shown, 0):]}
	}
	cause, rest, _ := strings.Cut(words, "\n\n")
	stacks := slices.DeleteFunc(strings.Split(rest, "\n\n"), func(stack string) bool {
		return !strings.Contains(stack, "synctest bubble") || strings.Contains(stack, "(durable)")
	})
	words = strings.Join(append([]string{cause}, stacks...), "\n\n")
	dead := &finding{Kind: deadlock, Found: words[:min(len(words), shown)]}
	if cause != deadlockHeading {
		dead.Kind, dead.Sign = crash, "in "+function(rest)
	}
	return dead
}

// deadlocked returns the stacks of the goroutines that wait for locks, if nothing can ever wake them.
// The first stack is the caller's.
func deadlocked(stacks string) string {
	var waiting []string
	for _, stack := range strings.Split(stacks, "\n\n")[1:] {
		switch how := state.FindStringSubmatch(stack); {
		case how == nil, moving.MatchString(how[1]):
			return ""
		case !strings.Contains(how[1], "synctest bubble"), strings.Contains(how[1], "(durable)"):
		case onLock.MatchString(how[1]):
			waiting = append(waiting, stack)
		default:
			return ""
		}
	}
	return strings.Join(waiting, "\n\n")
}
