package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// tally counts the statements that a change has added, and those that it has removed.
type tally struct {
	Added      int `json:"added"`
	AddedRan   int `json:"added_ran"`
	Removed    int `json:"removed"`
	RemovedRan int `json:"removed_ran"` // on the base
}

type function struct {
	File string `json:"file"`
	Name string `json:"name"`
	tally
}

// exercised is the answer to "coverage".
type exercised struct {
	tally
	NotRun     []*function `json:"not_run"`    // those with a changed statement that did not run
	NotJudged  []string    `json:"not_judged"` // those of a plugin or of shards with one that did
	Unmeasured []string    `json:"unmeasured"` // changed declarations
}

// Scenarios pass through this code, but no requirement is about it.
var unspecified = regexp.MustCompile(`(?i)(^|/)plugins/|shard`)

func (t *tally) count(side int, ran bool) {
	all, run := &t.Added, &t.AddedRan
	if side == 0 {
		all, run = &t.Removed, &t.RemovedRan
	}
	if *all++; ran {
		*run++
	}
}

func coverage(folder string) (exercised, error) {
	out := filepath.Join(folder, built)
	var statements []statement
	text, err := os.ReadFile(filepath.Join(out, statementsFile))
	before, baseErr := blocksRun(filepath.Join(out, roles[0]+counters))
	after, candidateErr := blocksRun(filepath.Join(out, roles[1]+counters))
	if err = errors.Join(err, baseErr, candidateErr, json.Unmarshal(text, &statements)); err != nil {
		return exercised{}, err
	}
	total, functions := exercised{NotRun: []*function{}, NotJudged: []string{}, Unmeasured: []string{}}, map[[2]string]*function{}
	for _, each := range statements {
		if each.Line == 0 {
			total.Unmeasured = append(total.Unmeasured, each.File+": "+each.Function)
			continue
		}
		key := [2]string{each.File, each.Function}
		if functions[key] == nil {
			functions[key] = &function{File: each.File, Name: each.Function}
			total.NotRun = append(total.NotRun, functions[key])
		}
		ran := slices.ContainsFunc([]map[string][]block{before, after}[each.Side][each.Counted], each.isIn)
		total.count(each.Side, ran)
		functions[key].count(each.Side, ran)
	}
	for _, f := range total.NotRun {
		if place := f.File + ": " + f.Name; f.AddedRan+f.RemovedRan > 0 && unspecified.MatchString(place) {
			total.NotJudged = append(total.NotJudged, place)
		}
	}
	total.NotRun = slices.DeleteFunc(total.NotRun, func(f *function) bool { return f.Added+f.Removed == f.AddedRan+f.RemovedRan })
	slices.Sort(total.Unmeasured)
	total.Unmeasured = slices.Compact(total.Unmeasured)
	return total, nil
}

// block is a run of statements with no branch: its first line and column, and its last.
type block struct{ from, to [2]int }

func (s statement) isIn(b block) bool {
	against := func(place [2]int) int { return cmp.Or(s.Line-place[0], s.Column-place[1]) }
	return against(b.from) >= 0 && (against(b.to) < 0 || b.from == b.to && against(b.to) == 0)
}

// blocksRun reads a folder of counters, and then empties it, since it has a file for each case.
func blocksRun(folder string) (map[string][]block, error) {
	defer os.Mkdir(folder, 0o777) // a command that replays a case names it
	defer os.RemoveAll(folder)
	if written, err := os.ReadDir(folder); len(written) == 0 {
		return nil, err
	}
	if _, err := output(folder, nil, "go", "tool", "covdata", "textfmt", "-i=.", "-o=profile.txt"); err != nil {
		return nil, err
	}
	profile, err := os.ReadFile(filepath.Join(folder, "profile.txt"))
	blocks := map[string][]block{}
	for row := range strings.Lines(string(profile)) {
		var b block
		var size, count int
		colon := strings.LastIndex(row, ":")
		fmt.Sscanf(row[colon+1:], "%d.%d,%d.%d %d %d", &b.from[0], &b.from[1], &b.to[0], &b.to[1], &size, &count)
		if count > 0 {
			blocks[row[:colon]] = append(blocks[row[:colon]], b)
		}
	}
	return blocks, err
}
