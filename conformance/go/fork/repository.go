package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// repository reads a fork through an index of its own, and so changes no file of the user's.
type repository struct{ root, index string }

func (r repository) git(args ...string) (string, error) {
	return output(r.root, []string{"GIT_INDEX_FILE=" + r.index}, append([]string{"git"}, args...)...)
}

// workingTree stores the files as they are now, committed or not, and returns that tree's id.
func (r repository) workingTree() (string, error) {
	index, err := output(r.root, nil, "git", "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return "", err
	}
	if staged, err := os.ReadFile(index); err == nil {
		// Git takes an entry for unchanged only if it is older than the index, so the copy keeps its time.
		info, _ := os.Stat(index)
		if err = save(r.index, staged); err != nil {
			return "", err
		}
		if err = os.Chtimes(r.index, info.ModTime(), info.ModTime()); err != nil {
			return "", err
		}
	}
	if _, err = r.git("add", "--all"); err != nil {
		return "", err
	}
	return r.git("write-tree")
}

func (r repository) export(tree, folder string) error {
	if _, err := r.git("read-tree", "--no-sparse-checkout", tree); err != nil {
		return err
	}
	_, err := r.git("checkout-index", "--all", "--ignore-skip-worktree-bits", "--prefix="+folder+string(filepath.Separator))
	return err
}

// change is one file's, by side. A side that lacks the file has no path.
type change [2]struct {
	path, blob string
}

func (r repository) changes(base, candidate string) ([]change, error) {
	raw, err := r.git("diff-tree", "-r", "-z", "--find-renames", base, candidate)
	var changes []change
	for fields := strings.Split(raw, "\x00"); len(fields) > 2; fields = fields[2:] {
		head := strings.Fields(fields[0]) // two modes, two blobs and a status
		var c change
		c[0].blob, c[0].path, c[1].blob, c[1].path = head[2], fields[1], head[3], fields[1]
		switch head[4][0] {
		case 'A':
			c[0].path = ""
		case 'D':
			c[1].path = ""
		case 'R':
			c[1].path, fields = fields[2], fields[1:]
		}
		changes = append(changes, c)
	}
	return changes, err
}

var hunk = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// changedLines tells of each line of one side whether the other lacks it. Indentation does not count.
func (r repository) changedLines(c change, side int) (func(line int) bool, error) {
	if c[1-side].path == "" {
		return func(int) bool { return true }, nil
	}
	diff, err := r.git("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--ignore-space-change",
		"--unified=0", "--inter-hunk-context=0", c[0].blob, c[1].blob)
	lines := map[int]bool{}
	for _, found := range hunk.FindAllStringSubmatch(diff, -1) {
		first, _ := strconv.Atoi(found[1+2*side])
		count, unsaid := strconv.Atoi(found[2+2*side])
		if unsaid != nil {
			count = 1
		}
		for line := range count {
			lines[first+line] = true
		}
	}
	return func(line int) bool { return lines[line] }, err
}
