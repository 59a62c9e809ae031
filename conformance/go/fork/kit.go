package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// built is the folder, beside a fork's adapters, for its drivers and all else that the gate makes.
const built = "_build"

var (
	moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^"\s]+)`)
	passedOver = regexp.MustCompile(`/[_.]|/testdata(/|$)`) // by any Go, with no line in go.mod
)

// kitCopy is the kit and a driver in someone's module.
type kitCopy struct {
	source
	folder string
	module string // the folder of its go.mod
	pkg    string
	said   []string
}

func (s source) copyIn(folder string) (*kitCopy, error) {
	absolute, err := filepath.Abs(folder)
	for root := absolute; err == nil && root != filepath.Dir(root); {
		root = filepath.Dir(root)
		text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
		if name := moduleLine.FindSubmatch(text); name != nil {
			inside, err := filepath.Rel(root, absolute)
			return &kitCopy{source: s, folder: folder, module: root, pkg: path.Join(string(name[1]), inside)}, err
		}
	}
	return nil, refuse("%s: not inside a Go module; no go.mod above it names one", folder)
}

func (c *kitCopy) say(fate, format string, args ...any) {
	c.said = append(c.said, fmt.Sprintf("%-8s %s", fate, fmt.Sprintf(format, args...)))
}

func (s source) write(folder, like string) ([]string, error) {
	if _, err := os.Lstat(folder); err == nil {
		return nil, refuse("%s: exists already; name a new folder, or renew it with --update", folder)
	}
	c, err := s.copyIn(folder)
	if err != nil {
		return nil, err
	}
	if err = c.writeAll(like); err != nil {
		return nil, errors.Join(refuse("%s: cannot be written: %v", folder, err), os.RemoveAll(folder))
	}
	return append(c.said, fmt.Sprintf("Wrote the %s driver as package %s", like, c.pkg)), nil
}

func (c *kitCopy) writeAll(like string) error {
	files, err := c.files(like)
	if err != nil {
		return err
	}
	if like == "volcano" {
		files[workflowFile] = c.fixture("workflows/" + workflowFile)
	}
	for place, file := range files {
		text, err := c.render(place, file, c.pkg)
		if err = errors.Join(err, save(filepath.Join(c.folder, place), text)); err != nil {
			return err
		}
	}
	return c.keepOutOfSight()
}

// update replaces or deletes only what vcspec wrote. In a fresh clone, that supplies all of kit/.
func (s source) update(folder string) ([]string, error) {
	main, err := os.ReadFile(filepath.Join(folder, mainFile))
	if err != nil {
		return nil, refuse("%s: has no main.go, so there is no kit to update", folder)
	}
	c, err := s.copyIn(folder)
	if err != nil {
		return nil, err
	}
	like := "volcano"
	if bytes.Contains(main, []byte(upstreamKit+`"`)) {
		like = "kubernetes-1.34"
	}
	if err = c.renewAll(like); err != nil {
		return nil, refuse("%s: not updated: %v", folder, err)
	}
	return append(c.said, fmt.Sprintf("Every other file in %s is as it was, main.go too", folder)), nil
}

func (c *kitCopy) renewAll(like string) error {
	files, err := c.files(like)
	present, unread := goFiles(c.folder)
	if err = errors.Join(err, unread); err != nil {
		return err
	}
	places := slices.AppendSeq(slices.Clone(present), maps.Keys(files))
	for _, place := range slices.Compact(slices.Sorted(slices.Values(places))) {
		file := filepath.Join(c.folder, place)
		// A driver's NAME_part.go belongs to its NAME.go.
		subject, _, _ := strings.Cut(strings.TrimSuffix(place, ".go"), "_")
		old, unread := os.ReadFile(file)
		switch {
		case place == mainFile:
		case files[place] != "" && (path.Dir(place) != "." || slices.Contains(present, subject+".go")):
			var text []byte
			if text, err = c.render(place, files[place], c.pkg); err == nil {
				err = c.renew(file, place, text)
			}
		case unread == nil && c.unedited(old, place, c.pkg):
			err = os.Remove(file)
			c.say("removed", "%s", file)
		case stamp.Match(old):
			c.say("kept", "%s: it is yours, and no part of the new kit", file)
		}
		if err != nil {
			return err
		}
	}
	return c.keepOutOfSight()
}

func (c *kitCopy) renew(file, place string, text []byte) error {
	old, err := os.ReadFile(file)
	switch edited := !c.unedited(old, place, c.pkg); {
	case errors.Is(err, fs.ErrNotExist):
		c.say("added", "%s", file)
	case err != nil:
		return err
	case stampedDigest(old) == stampedDigest(text):
		if edited {
			c.say("kept", "%s: you have edited it, and the kit has nothing newer", file)
		}
		return nil
	case edited:
		c.say("kept", "%s: it has your changes; merge them with %s.new", file, filepath.Base(file))
		return c.renew(file+".new", place, text)
	default:
		c.say("renewed", "%s", file)
	}
	return save(file, text)
}

// keepOutOfSight has git pass over what is supplied or built, and Go over the whole folder unless
// it is named. Otherwise go vet ./... and go mod tidy would miss kit/ in a fresh clone.
func (c *kitCopy) keepOutOfSight() error {
	for _, folder := range []string{"kit", built} {
		if err := ignoreInGit(filepath.Join(c.folder, folder)); err != nil {
			return err
		}
	}
	file := filepath.Join(c.module, "go.mod")
	before, _ := os.ReadFile(file)
	absolute, _ := filepath.Abs(c.folder)
	line := "." + strings.TrimPrefix(absolute, c.module)
	listed := slices.ContainsFunc(strings.Fields(string(before)), func(word string) bool { return strings.Trim(word, `"`) == line })
	if listed || passedOver.MatchString(line) {
		return nil
	}
	c.say("changed", "%s: added 'ignore %s', which needs Go 1.25", file, line)
	_, err := output(c.module, nil, "go", "mod", "edit", "-ignore="+line)
	return err
}

func ignoreInGit(folder string) error {
	file := filepath.Join(folder, ".gitignore")
	if _, err := os.Lstat(file); err == nil {
		return nil
	}
	return save(file, []byte("# vcspec makes this folder again whenever it is needed.\n*\n"))
}

func save(file string, text []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666))
}
