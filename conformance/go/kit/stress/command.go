package stress

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"time"

	"vcspec/kit"
)

// Commands is the value for kit.Driver.Commands that gives a driver its "stress" command.
func Commands(subjects ...Subject) map[string]kit.Command {
	var names []string
	for _, subject := range subjects {
		names = append(names, subject.name)
	}
	return map[string]kit.Command{"stress": {Subjects: names, Run: func(args []string) int {
		flags := flag.NewFlagSet("stress", flag.ExitOnError)
		only := flags.String("subjects", strings.Join(names, ","), "what to race")
		rounds := flags.Int("rounds", 0, "how many queues to race")
		seed := flags.Uint64("seed", 0, "chooses the calls, but not how they interleave")
		timeout := flags.Duration("timeout", 30*time.Second, "how long one round may take")
		hardship := flags.String("hardship", "", "the one for every round, in place of each in turn")
		from := flags.Int("from", 0, "play one subject in this process, from this round on")
		kit.Check(flags.Parse(args))
		out := json.NewEncoder(os.Stdout)
		os.Stdout = os.Stderr
		chosen := slices.DeleteFunc(subjects, func(s Subject) bool { return !slices.Contains(strings.Split(*only, ","), s.name) })
		if *hardship != "" {
			chosen[0].hardships = []string{*hardship}
		}
		if *from > 0 {
			playHere(chosen[0], *from, *rounds, *seed, out)
		}
		s := supervisor{seed: *seed, hardship: *hardship, timeout: *timeout, out: out, summary: newSummary()}
		s.run(chosen, *rounds)
		return 0
	}}}
}
