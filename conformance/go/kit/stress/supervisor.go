package stress

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"vcspec/kit"
	"vcspec/kit/pause"
)

const reportEvery = 500 * time.Millisecond

// supervisor has rounds played in other processes, so that a crash is a finding like any other.
type supervisor struct {
	summary
	seed     uint64
	hardship string
	timeout  time.Duration
	out      *json.Encoder
}

func (s *supervisor) run(subjects []Subject, rounds int) {
	s.report()
	for _, subject := range subjects {
		done, findings := &work{}, len(s.Findings)
		s.Subjects[subject.name] = done
		last := (rounds + subject.weight - 1) / subject.weight
		for next := 1; next <= last && s.Error == ""; {
			next = s.supervise(subject, next, last) + 1 + subject.restart
		}
		// A scheduler's own goroutines race unseen, and under one hardship it may rightly bind nothing.
		idle := done.Attempts == 0 && s.hardship == "" || done.Overlaps == 0 && subject.hardships == nil
		if s.Error == "" && len(s.Findings) == findings && idle {
			s.Error = fmt.Sprintf("no calls raced over a pod in the %s, so nothing was verified; raise --rounds", subject.name)
		}
	}
	s.Done = true
	s.report()
}

func (s *supervisor) report() { kit.Check(s.out.Encode(s.summary)) }

// supervise runs one player, and returns the first round that it did not end.
func (s *supervisor) supervise(subject Subject, round, last int) int {
	player := exec.Command(kit.Must(os.Executable()), "stress", "-subjects="+subject.name, "-hardship="+s.hardship,
		fmt.Sprint("-from=", round), fmt.Sprint("-rounds=", last), fmt.Sprint("-seed=", s.seed))
	// The user's own settings could send the reports elsewhere, or stop at the first.
	player.Env = append(os.Environ(), "GORACE=exitcode=0 atexit_sleep_ms=0", "GOTRACEBACK=single", pause.Variable+"=1")
	player.Env = append(player.Env, "GOGC=800") // the heap is small, and would be collected every few rounds
	var stderr bytes.Buffer
	player.Stderr = &stderr
	rounds := decode(kit.Must(player.StdoutPipe()))
	kit.Check(player.Start())

	var raced []finding // the round and history of each of the detector's reports
	ticks, heard, slow := time.Tick(reportEvery), time.Now(), false
	for rounds != nil {
		select {
		case <-ticks:
			s.report()
			if !slow && time.Since(heard) > s.timeout {
				slow = player.Process.Signal(syscall.SIGQUIT) == nil
			}
		case ended, more := <-rounds:
			if !more {
				rounds = nil
				continue
			}
			s.count(subject, ended.Work)
			if ended.Finding != nil {
				s.record(subject, round, ended.Finding)
			}
			for range ended.Raced {
				raced = append(raced, finding{Round: round, History: ended.History})
			}
			round, heard = round+1, time.Now()
		}
	}
	err := player.Wait()
	for index, report := range raceReport.FindAllStringSubmatch(stderr.String(), -1) {
		at := append(raced, finding{Round: round})[min(index, len(raced))]
		for _, each := range raceFindings(report[1]) {
			each.History = at.History
			s.record(subject, at.Round, each)
		}
	}
	switch {
	case slow:
		s.Error = fmt.Sprintf("round %d of the %s took over %v\n%s", round, subject.name, s.timeout, death(stderr.String()).Found)
	case !player.ProcessState.Exited():
		s.Error = fmt.Sprintf("round %d of the %s was ended from outside: %v", round, subject.name, err)
	case err != nil || round <= last:
		s.count(subject, work{Rounds: 1})
		s.record(subject, round, death(stderr.String()))
	}
	return round
}

func (s *supervisor) count(subject Subject, more work) {
	s.Work.add(more)
	s.Subjects[subject.name].add(more)
}

func decode(lines io.Reader) <-chan played {
	rounds := make(chan played)
	go func() {
		defer close(rounds)
		for in := json.NewDecoder(lines); ; {
			var ended played
			if in.Decode(&ended) != nil {
				return
			}
			rounds <- ended
		}
	}()
	return rounds
}
