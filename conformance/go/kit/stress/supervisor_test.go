package stress

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"vcspec/kit"
)

const scriptVariable = "SCRIPTED_PLAYER"

// A supervisor starts its own executable as the player, which here plays one round to a script.
func TestMain(m *testing.M) {
	script := os.Getenv(scriptVariable)
	if script == "" {
		os.Exit(m.Run())
	}
	done := work{Rounds: 1, Attempts: 1, Overlaps: 1}
	if script == "takes turns" {
		done.Overlaps = 0
	}
	kit.Check(json.NewEncoder(os.Stdout).Encode(played{Work: done}))
	if script == "crashes afterwards" {
		panic("after the last round")
	}
}

func supervised(t *testing.T, script string) summary {
	t.Setenv(scriptVariable, script)
	s := supervisor{timeout: time.Minute, out: json.NewEncoder(io.Discard), summary: newSummary()}
	s.run([]Subject{Queues(Target{})}, 1)
	return s.summary
}

func TestRoundsInWhichNoCallsRacedVerifyNothing(t *testing.T) {
	if run := supervised(t, "races"); run.Error != "" || len(run.Findings) > 0 {
		t.Errorf("a quiet round gave %+v", run)
	}
	if run := supervised(t, "takes turns"); !strings.Contains(run.Error, "nothing was verified") {
		t.Errorf("a round with no overlap gave %+v", run)
	}
}

func TestACrashAfterTheLastRoundIsAFinding(t *testing.T) {
	if run := supervised(t, "crashes afterwards"); run.Counts["crash"] != 1 {
		t.Errorf("it gave %+v", run)
	}
}
