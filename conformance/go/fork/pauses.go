package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"os"
	"slices"
)

const (
	pausePackage = "vcspecPause"
	pauseCall    = pausePackage + ".Maybe()"
)

// addPauses lets stress hold a goroutine up before any statement of these functions, so that a gap
// between two locks is wide enough to hit. No line moves.
func addPauses(file, kit string, chosen func(function string) bool) error {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return err // a link may lead out of the copy
	}
	text, err := os.ReadFile(file)
	files := token.NewFileSet()
	parsed, invalid := parser.ParseFile(files, file, text, parser.SkipObjectResolution)
	if err != nil || invalid != nil {
		return err // the compiler will say what is invalid
	}
	insertions := map[token.Pos]string{}
	ast.PreorderStack(parsed, nil, func(node ast.Node, around []ast.Node) bool {
		var list []ast.Stmt
		switch block := node.(type) {
		case *ast.BlockStmt:
			list = block.List
		case *ast.CaseClause:
			list = block.Body
		case *ast.CommClause:
			list = block.Body
		}
		for _, each := range list {
			switch each.(type) {
			case *ast.CaseClause, *ast.CommClause:
			default:
				if chosen(declared(around)) {
					insertions[each.Pos()] = pauseCall + "; "
					insertions[parsed.Name.End()] = fmt.Sprintf("; import %s %q", pausePackage, kit+"/pause")
				}
			}
		}
		return true
	})
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(insertions))) {
		text = slices.Insert(text, files.PositionFor(at, false).Offset, []byte(insertions[at])...)
	}
	return save(file, text)
}

func isPause(node ast.Node) bool {
	statement, is := node.(*ast.ExprStmt)
	return is && types.ExprString(statement.X) == pauseCall
}
