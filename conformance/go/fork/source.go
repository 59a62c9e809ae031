package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	mainFile     = "main.go"
	workflowFile = "upgrade-gate.yml"
	upstreamKit  = "kit/upstream"
	licence      = `// Copyright The vcspec Authors.
// Licensed under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0
// SPDX-License-Identifier: Apache-2.0
`
)

var stamp = regexp.MustCompile(`Written by vcspec kit \S+ \((\w+)\)`)

// source is vcspec's own copy of the kit and the drivers.
type source struct{ root, version string }

func (s source) fixture(name string) string { return filepath.Join(s.root, "../../fixtures", name) }

// files gives the path of each by its place in a copy.
func (s source) files(like string) (map[string]string, error) {
	files := map[string]string{}
	for folder, prefix := range map[string]string{"kit": "kit", "drivers/" + like: ""} {
		places, err := goFiles(filepath.Join(s.root, folder))
		if err != nil {
			return nil, err
		}
		for _, place := range places {
			at := path.Join(prefix, place)
			if !strings.HasSuffix(at, "_test.go") && (like != "volcano" || path.Dir(at) != upstreamKit) {
				files[at] = filepath.Join(s.root, folder, place)
			}
		}
	}
	return files, nil
}

func goFiles(folder string) (places []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(place string, entry fs.DirEntry, err error) error {
		if place == built {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && path.Ext(place) == ".go" {
			places = append(places, place)
		}
		return err
	})
	return places, err
}

// render gives a file as it stands in a copy, whose import path is pkg.
func (s source) render(place, file, pkg string) ([]byte, error) {
	body, err := os.ReadFile(file)
	fate := "--update keeps your edits."
	if place == mainFile || place == workflowFile {
		fate = "It is yours to edit."
	}
	header := fmt.Sprintf("%s//\n// Written by vcspec kit %s (DIGEST). %s\n\n", licence, s.version, fate)
	if place == workflowFile {
		header = regexp.MustCompile("(?m)^//").ReplaceAllString(header, "#")
	}
	text := []byte(header + strings.ReplaceAll(string(body), `"vcspec/kit`, `"`+pkg+`/kit`))
	return bytes.Replace(text, []byte("DIGEST"), []byte(digest(text, place, pkg)), 1), err
}

// digest is the same in any module and checkout. A copy under another name is the user's file.
func digest(text []byte, place, pkg string) string {
	plain := strings.NewReplacer("\r\n", "\n", `"`+pkg+`/kit`, `"vcspec/kit`).Replace(string(text))
	plain = strings.Replace(plain, stamp.FindString(plain), "Written by vcspec kit ", min(len(stamp.FindString(plain)), 1))
	return fmt.Sprintf("%x", sha256.Sum256([]byte(place+plain)))[:16]
}

func stampedDigest(text []byte) string {
	if found := stamp.FindSubmatch(text); found != nil {
		return string(found[1])
	}
	return ""
}

// unedited also knows the files of 0.1.0, which carry no digest of their own.
func (s source) unedited(text []byte, place, pkg string) bool {
	released, _ := os.ReadFile(s.fixture("kit-0.1.0.digests"))
	return slices.Contains(append(strings.Fields(string(released)), stampedDigest(text)), digest(text, place, pkg))
}
