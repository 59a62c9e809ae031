package stress

import (
	"slices"
	"strings"
)

// summary is one line of the command's output, about all its rounds so far.
type summary struct {
	Stress       int              `json:"stress"` // the version of this format
	RaceDetector bool             `json:"race_detector"`
	Work         work             `json:"work"`
	Subjects     map[string]*work `json:"subjects"`
	Counts       map[string]int   `json:"counts"` // of rounds, by the kind of their finding
	Findings     []*race          `json:"findings"`
	Done         bool             `json:"done"`
	Error        string           `json:"error,omitempty"` // why it could not go on
}

// race is all findings of one name, shown by the one with the shortest history.
type race struct {
	finding
	guarantee
	Subject  string   `json:"subject"`
	Name     string   `json:"name"`
	Hardship string   `json:"hardship"` // of the round that first had it
	Rounds   int      `json:"rounds"`
	Told     []string `json:"told"`
	latest   int      // round
}

func newSummary() summary {
	return summary{Stress: 2, RaceDetector: raceDetector, Subjects: map[string]*work{}, Counts: map[string]int{}, Findings: []*race{}}
}

func (s *supervisor) record(subject Subject, round int, seen *finding) {
	hardship, name := subject.hardship(s.seed, round), subject.name+"/"+seen.Kind+" "+seen.Sign
	if seen.Kind != dataRace { // a process reports each of those only once, in whichever round
		name += " " + hardship
	}
	name = strings.Join(strings.Fields(name), " ")
	index := slices.IndexFunc(s.Findings, func(r *race) bool { return r.Name == name })
	if index < 0 {
		index = len(s.Findings)
		s.Findings = append(s.Findings, &race{guarantee: subject.guarantees[seen.Kind], Subject: subject.name, Name: name, Hardship: hardship})
	}
	r := s.Findings[index]
	if r.Rounds == 0 || len(seen.History) > 0 && len(seen.History) < len(r.History) {
		r.finding, r.Told = *seen, tell(seen.History)
		r.Round, r.History = round, append([]call{}, seen.History...)
	}
	// Two reports from one round are not two chances that were taken.
	if r.latest != round {
		r.latest = round
		r.Rounds++
		s.Counts[seen.Kind]++
	}
}
