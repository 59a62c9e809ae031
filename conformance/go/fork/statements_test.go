package main

import (
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = `package p // 1

import "fmt"

type T struct {
	field int // 6
}

func (t *T) Do(n int) {
	// 10
	if m := n; m > 0 {
		fmt.Println(
			m, // 13
		)
	} else if n < 0 {
		go func() {
			n++ // 17
		}()
	} // 19
	switch n {
	case 1: // 21
	}
}
`

func written(t *testing.T) string {
	file := filepath.Join(t.TempDir(), "p.go")
	if err := save(file, []byte(sample)); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAChangedLineBelongsToItsInnermostStatementWithPausesOrWithout(t *testing.T) {
	plain, paused := written(t), written(t)
	if err := addPauses(paused, "kit", func(name string) bool { return name == "(*T).Do" }); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]string{
		1: "", 3: "", 6: "T:0", 9: "(*T).Do:0", 10: "", 11: "(*T).Do:11", 13: "(*T).Do:12",
		15: "(*T).Do:15", 17: "(*T).Do:17", 19: "", 21: "(*T).Do:21",
	} {
		for _, file := range []string{plain, paused} {
			var got string
			for _, each := range changedStatements(file, func(changed int) bool { return changed == line }) {
				got += fmt.Sprint(each.Function, ":", each.Line)
			}
			if got != want {
				t.Errorf("line %d: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestPausesGoOnlyIntoTheChosenFunctions(t *testing.T) {
	for chosen, want := range map[string]int{"(*T).Do": 5, "Other": 0} {
		file := written(t)
		if err := addPauses(file, "kit", func(name string) bool { return name == chosen }); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(file)
		_, err := parser.ParseFile(token.NewFileSet(), file, text, 0)
		if got := strings.Count(string(text), pauseCall); err != nil || got != want || want == 0 && string(text) != sample {
			t.Errorf("%s: %d pauses, want %d; %v", chosen, got, want, err)
		}
	}
}
