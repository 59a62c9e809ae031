package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	roles = [2]string{"base", "candidate"}
	// What a fork keeps beside its adapters. The base's are left in a folder of this name.
	settings     = []string{"profile.yaml", "accepted.yaml"}
	releaseForm  = regexp.MustCompile(`^\d+\.\d+$`)
	baseSettings = "base-settings"
	scratch      = "scratch"
	counters     = "-counters" // ends the name of the folder for a driver's coverage
)

// sides is the answer to "build".
type sides struct {
	Base     string `json:"base"`
	Settings string `json:"settings"` // the folder with the base's
	Upstream string `json:"upstream"` // OLDER..NEWER, if the change moves the queue to another release
	Borrowed bool   `json:"borrowed"` // the base has the candidate's adapters
	// The commands of the base and the candidate, and then of both with the race detector. There are
	// none if nothing that the driver links has changed.
	Drivers [][]string `json:"drivers"`
}

// side is a copy of the fork, before the change or with it.
type side struct {
	number   int               // in roles
	root     string            // of the copy
	adapters string            // their folder, from the root
	packages map[string]string // the import path of each linked folder
	embedded []string
}

func buildSides(from source, folder, revision string, always bool) (sides, error) {
	repo, adapters, base, err := locate(folder, revision)
	if err != nil {
		return sides{}, err
	}
	out, _ := filepath.Abs(filepath.Join(folder, built))
	defer os.RemoveAll(filepath.Join(out, scratch))
	repo.index = filepath.Join(out, scratch, "index")
	before := &side{number: 0, root: filepath.Join(out, scratch, roles[0]), adapters: adapters}
	after := &side{number: 1, root: filepath.Join(out, scratch, roles[1]), adapters: adapters}
	changes, err := copySides(repo, base, before, after, out)
	if err != nil {
		return sides{}, err
	}
	answer := sides{Base: base[:12], Settings: filepath.Join(folder, built, baseSettings), Drivers: [][]string{}}
	if answer.Upstream, err = upgrade(before, after, folder); err != nil {
		return answer, err
	}
	if err = after.supply(from); err != nil {
		return answer, err
	}
	wanted := always || slices.ContainsFunc(changes, after.links)
	if answer.Borrowed = wanted && before.supply(from) != nil; answer.Borrowed {
		err = before.borrow(after, from)
	}
	if err = errors.Join(err, prepare(repo, changes, [2]*side{before, after}, out)); err != nil || !wanted {
		return answer, err
	}
	if err = after.build(changes, out); err == nil && before.build(changes, out) != nil {
		answer.Borrowed = true
		if err = before.borrow(after, from); err == nil {
			err = before.build(changes, out)
		}
	}
	answer.Drivers = drivers(filepath.Join(folder, built))
	return answer, err
}

// copySides first clears away what the last run left, and keeps the base's settings for vcspec.
func copySides(repo repository, base string, before, after *side, out string) (changes []change, err error) {
	for _, old := range []string{scratch, baseSettings, roles[0] + counters, roles[1] + counters} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(out, old)), os.MkdirAll(filepath.Join(out, old), 0o777))
	}
	if err = errors.Join(err, ignoreInGit(out)); err != nil {
		return nil, err
	}
	tree, err := repo.workingTree()
	if err != nil {
		return nil, err
	}
	changes, err = repo.changes(base, tree)
	err = errors.Join(err, repo.export(base, before.root), repo.export(tree, after.root))
	for _, name := range settings {
		if text, absent := os.ReadFile(filepath.Join(before.folder(), name)); absent == nil {
			err = errors.Join(err, save(filepath.Join(out, baseSettings, name), text))
		}
	}
	return changes, err
}

func upgrade(before, after *side, folder string) (string, error) {
	older, hadOne := before.release()
	switch newer, hasOne := after.release(); {
	case hasOne && !releaseForm.MatchString(newer):
		return "", refuse("%s:1: write only a release of Kubernetes, such as 1.35, as UTF-8", filepath.Join(folder, "upstream"))
	case hadOne && hasOne && older != newer:
		return older + ".." + newer, nil
	}
	return "", nil
}

func drivers(folder string) (commands [][]string) {
	for _, role := range roles {
		driver := filepath.Join(folder, role)
		// Each of the scheduler's cases starts a process, which would collect garbage as it initialises.
		commands = append(commands, []string{"env", "GOGC=800", "GOCOVERDIR=" + driver + counters, driver})
	}
	for _, role := range roles {
		commands = append(commands, []string{filepath.Join(folder, role+"-race")})
	}
	return commands
}

// locate finds the commit that the working tree has in common with a revision.
func locate(folder, revision string) (repo repository, adapters, base string, err error) {
	if _, err = os.Stat(filepath.Join(folder, mainFile)); err != nil {
		return repo, "", "", refuse("%s: has no main.go; 'vcspec kit %[1]s' writes a driver there", folder)
	}
	places, err := output(folder, nil, "git", "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return repo, "", "", refuse("%s: not in a git repository: %v", folder, err)
	}
	repo.root, adapters, _ = strings.Cut(places, "\n")
	if base, err = output(repo.root, nil, "git", "merge-base", "--end-of-options", "HEAD", revision); err != nil {
		err = refuse("%s: no commit that this checkout has in common with HEAD; a shallow clone may need a deeper fetch\n%v", revision, err)
	}
	return repo, path.Clean(adapters), base, err
}

// borrow is for a base that has no adapters, or none that fit this version of the kit.
func (s *side) borrow(from *side, kit source) error {
	if err := errors.Join(os.RemoveAll(s.folder()), os.CopyFS(s.folder(), os.DirFS(from.folder()))); err != nil {
		return err
	}
	return s.supply(kit)
}

func (s *side) folder() string { return filepath.Join(s.root, s.adapters) }

// release is the one of Kubernetes that the queue follows, if the fork says.
func (s *side) release() (release string, said bool) {
	text, absent := os.ReadFile(filepath.Join(s.folder(), "upstream"))
	return strings.Trim(string(text), "\uFEFF \t\r\n"), absent == nil
}

// supply adds the kit, and learns what the driver then links.
func (s *side) supply(from source) error {
	if _, err := from.update(s.folder()); err != nil {
		return err
	}
	listed, err := output(s.folder(), nil, "go", "list", "-e", "-deps", "-buildvcs=false", "-json=Dir,ImportPath,EmbedFiles", ".")
	s.packages = map[string]string{}
	root, _ := filepath.EvalSymlinks(s.root)
	for in := json.NewDecoder(strings.NewReader(listed)); err == nil && in.More(); {
		var pkg struct {
			Dir, ImportPath string
			EmbedFiles      []string
		}
		err = in.Decode(&pkg)
		dir, _ := filepath.EvalSymlinks(pkg.Dir)
		if inside, outside := filepath.Rel(root, dir); outside == nil && filepath.IsLocal(inside) {
			s.packages[inside] = pkg.ImportPath
			for _, file := range pkg.EmbedFiles {
				s.embedded = append(s.embedded, path.Join(inside, file))
			}
		}
	}
	return err
}

// links is whether a change bears on the driver, or on how the gate judges it.
func (s *side) links(c change) bool {
	return slices.ContainsFunc([]string{c[0].path, c[1].path}, func(file string) bool {
		compiled := isSource(file) || slices.Contains([]string{".s", ".c", ".h", ".cc", ".syso"}, path.Ext(file))
		return compiled && s.packages[path.Dir(file)] != "" || slices.Contains(s.embedded, file) ||
			path.Base(file) == "go.mod" || path.Base(file) == "go.sum" || strings.HasPrefix(file, s.adapters+"/")
	})
}

func isSource(file string) bool {
	return path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go")
}

// build gives both sides counters in the same packages, so that their races have the same chances.
func (s *side) build(changes []change, out string) error {
	counted := []string{"."} // Go writes no counters unless the main package has some
	for _, c := range changes {
		for _, each := range c {
			if pkg := s.packages[path.Dir(each.path)]; pkg != "" && s.measures(each.path) {
				counted = append(counted, pkg)
			}
		}
	}
	role := roles[s.number]
	for name, flags := range map[string][]string{
		role:           {"-covermode=atomic", "-coverpkg=" + strings.Join(slices.Compact(slices.Sorted(slices.Values(counted))), ",")},
		role + "-race": {"-race"},
	} {
		fmt.Fprintf(os.Stderr, "Building the driver %s.\n", name)
		command := slices.Concat([]string{"go", "build", "-trimpath", "-buildvcs=false", "-o", filepath.Join(out, name)}, flags, []string{"."})
		if _, err := output(s.folder(), nil, command...); err != nil {
			return fmt.Errorf("the driver %s did not build: %w", name, err)
		}
	}
	return nil
}

// measures leaves out tests and the driver itself.
func (s *side) measures(file string) bool {
	return isSource(file) && !strings.HasPrefix(file, s.adapters+"/")
}
