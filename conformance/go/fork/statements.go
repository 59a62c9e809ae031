package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
)

const statementsFile = "changed.json"

// statement is one that a change adds to the candidate, or takes from the base.
type statement struct {
	Side           int
	File, Function string
	Counted        string // its file's name in a cover profile
	Line, Column   int    // 0 for a declaration, which has no counter
}

// prepare adds pauses to each changed function on both sides alike, and saves the changed statements.
func prepare(repo repository, changes []change, both [2]*side, out string) error {
	type function struct{ folder, name string }
	chosen := map[function]bool{}
	err := eachFile(repo, changes, both, func(s *side, file string, changed func(int) bool) error {
		for _, each := range changedStatements(filepath.Join(s.root, file), changed) {
			chosen[function{path.Dir(file), each.Function}] = true
		}
		return nil
	})
	var all []statement
	err = errors.Join(err, eachFile(repo, changes, both, func(s *side, file string, changed func(int) bool) error {
		full := filepath.Join(s.root, file)
		err := addPauses(full, both[1].packages[s.adapters]+"/kit", func(name string) bool { return chosen[function{path.Dir(file), name}] })
		// Again, since the counters will know the columns as they are now.
		for _, each := range changedStatements(full, changed) {
			each.Side, each.File, each.Counted = s.number, file, path.Join(s.packages[path.Dir(file)], path.Base(file))
			all = append(all, each)
		}
		return err
	}))
	text, unfit := json.Marshal(all)
	return errors.Join(err, unfit, save(filepath.Join(out, statementsFile), text))
}

func eachFile(repo repository, changes []change, both [2]*side, do func(s *side, file string, changed func(line int) bool) error) error {
	for _, c := range changes {
		for _, s := range both {
			if file := c[s.number].path; s.measures(file) {
				changed, err := repo.changedLines(c, s.number)
				if err == nil {
					err = do(s, file, changed)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// changedStatements gives each changed word to the innermost statement around it. So a comment, or a
// brace on a line of its own, is no change.
func changedStatements(file string, changed func(line int) bool) (found []statement) {
	files := token.NewFileSet()
	parsed, _ := parser.ParseFile(files, file, nil, parser.SkipObjectResolution) // as much of it as is Go
	if parsed == nil {
		return nil
	}
	at := func(pos token.Pos) token.Position { return files.PositionFor(pos, false) }
	seen := map[statement]bool{}
	ast.PreorderStack(parsed, nil, func(node ast.Node, around []ast.Node) bool {
		if isPause(node) {
			return false
		}
		last := node.Pos()
		switch node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.File, *ast.GenDecl, *ast.BlockStmt:
			return true
		case *ast.BasicLit:
			last = node.End()
		}
		for line := at(node.Pos()).Line; line <= at(last).Line; line++ {
			if !changed(line) {
				continue
			}
			nest := append(slices.Clip(around), node)
			each, start := statement{Function: declared(nest)}, at(innermost(nest))
			each.Line, each.Column = start.Line, start.Column
			if each.Function != "" && !seen[each] {
				seen[each], found = true, append(found, each)
			}
		}
		return true
	})
	return found
}

// innermost is where the last statement of a nest begins. A case begins where it has been chosen.
func innermost(nest []ast.Node) token.Pos {
	for index := len(nest) - 1; index > 0; index-- {
		switch node := nest[index].(type) {
		case *ast.CaseClause:
			return node.Colon + 1
		case *ast.CommClause:
			return node.Colon + 1
		case *ast.BlockStmt:
		case ast.Stmt:
			switch parent := nest[index-1].(type) {
			case *ast.BlockStmt, *ast.CaseClause:
				return node.Pos()
			case *ast.CommClause:
				if node != parent.Comm {
					return node.Pos()
				}
			case *ast.IfStmt:
				if node == parent.Else {
					return node.Pos()
				}
			}
		}
	}
	return token.NoPos
}

// declared is the name of the function, type or variable at the top of a nest.
func declared(nest []ast.Node) string {
	for _, node := range nest {
		switch top := node.(type) {
		case *ast.FuncDecl:
			if top.Recv.NumFields() > 0 {
				return "(" + types.ExprString(top.Recv.List[0].Type) + ")." + top.Name.Name
			}
			return top.Name.Name
		case *ast.TypeSpec:
			return top.Name.Name
		case *ast.ValueSpec:
			return top.Names[0].Name
		}
	}
	return ""
}
