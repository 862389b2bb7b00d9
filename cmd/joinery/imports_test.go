package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

// mayImport says which of our packages each may import, besides those beneath itself and kg/words.
// A package with no entry follows the nearest folder above it that has one. "/..." takes in all beneath.
var mayImport = map[string]string{
	"kg":       "",
	"kg/words": "",
	"kg/infer": "kg",
	"kg/link":  "kg",
	"store":    "kg",
	"llm":      "",

	"engine/source":               "kg",
	"engine/source/files":         "engine/source kg",
	"engine/source/server":        "engine/source kg",
	"engine/source/duckdb":        "engine/source engine/source/files engine/internal/sqlast kg",
	"engine/source/postgres":      "engine/source engine/source/server kg",
	"engine/source/spark":         "engine/source engine/source/server kg",
	"engine/source/clickhouse":    "engine/source engine/source/server kg",
	"engine/source/spark/connect": "engine/source/server",
	"engine/sample":               "engine/source",
	"engine/sample/testshop":      "engine/sample",

	"engine/internal":          "",
	"engine/internal/sqlast":   "",
	"engine/internal/discover": "engine/source kg kg/infer",
	"engine/internal/query":    "engine/internal/sqlast engine/source kg",
	"engine/internal/currency": "engine/internal/finding engine/internal/query engine/internal/sqlast engine/source kg",
	"engine/internal/finding":  "",
	"engine/internal/progress": "",
	"engine/internal/failure":  "engine/internal/sqlast engine/source llm store",
	"engine/internal/short":    "engine/internal/finding engine/internal/sqlast engine/source kg",
	"engine/internal/rule":     "engine/internal/finding engine/internal/query engine/internal/sqlast engine/source kg kg/link",
	"engine/internal/repair":   "engine/internal/query engine/internal/rule engine/internal/sqlast kg",
	"engine/internal/check": "engine/internal/currency engine/internal/finding engine/internal/query engine/internal/rule " +
		"engine/internal/sqlast engine/source kg",
	"engine/internal/fit": "engine/internal/finding engine/internal/query engine/internal/rule engine/internal/sqlast " +
		"engine/source kg kg/link",
	"engine/internal/review": "engine/internal/check engine/internal/finding engine/internal/fit engine/internal/repair " +
		"engine/internal/rule engine/internal/sqlast engine/source kg kg/link",
	"engine/internal/ruletest": "engine/internal/... engine/sample/... engine/source kg/...",
	"engine/internal/phrase":   "engine/internal/short engine/internal/sqlast engine/source kg kg/link",
	"engine/internal/prompt":   "engine/internal/short engine/internal/sqlast engine/source kg kg/link llm",
	"engine/internal/agent":    "engine/internal/prompt kg kg/link llm",
	"engine/internal/workspace": "engine/internal/discover engine/internal/failure engine/internal/finding " +
		"engine/internal/progress engine/internal/prompt engine/internal/sqlast engine/source/... kg/... store",
	"engine/internal/execute": "engine/internal/failure engine/internal/finding engine/internal/short " +
		"engine/internal/review engine/internal/rule engine/internal/sqlast engine/internal/workspace engine/source/... kg/...",
	"engine/internal/period":  "engine/internal/failure kg/...",
	"engine/internal/display": "engine/internal/short engine/internal/sqlast engine/source",
	"engine/internal/chart":   "engine/internal/display engine/internal/failure",
	"engine/internal/report":  "engine/internal/... engine/source/... kg/...",
	"engine/internal/explain": "engine/internal/display engine/internal/execute engine/internal/failure engine/internal/finding " +
		"engine/internal/period engine/internal/short engine/internal/sqlast engine/internal/workspace engine/source " +
		"engine/source/files kg/...",
	"engine/internal/suggest": "engine/internal/execute engine/internal/failure engine/internal/period engine/internal/short " +
		"engine/internal/sqlast engine/internal/workspace engine/source kg",
	"engine/internal/learn": "engine/internal/execute engine/internal/failure engine/internal/finding engine/internal/progress " +
		"engine/internal/prompt engine/internal/short engine/internal/sqlast engine/internal/workspace engine/source kg/... llm store",
	"engine/internal/ask": "engine/internal/agent engine/internal/execute engine/internal/explain engine/internal/failure " +
		"engine/internal/query engine/internal/review engine/internal/rule " +
		"engine/internal/finding engine/internal/progress engine/internal/prompt engine/internal/phrase " +
		"engine/internal/short engine/internal/sqlast " +
		"engine/internal/workspace engine/source kg/... llm",
	"engine": "kg/... llm store",

	"cmd/joinery": "cmd/joinery/... engine engine/sample/... kg llm",
	"cmd/bench":   "engine engine/source kg llm/...",
}

func isWithin(pkg, folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }

func allowed(importer, imported string) bool {
	for folder := importer; folder != "."; folder = path.Dir(folder) {
		if rule, found := mayImport[folder]; found {
			return imported == "kg/words" || isWithin(imported, importer) || slices.ContainsFunc(strings.Fields(rule), func(pattern string) bool {
				tree, isTree := strings.CutSuffix(pattern, "/...")
				return imported == pattern || isTree && isWithin(imported, tree)
			})
		}
	}
	return false
}

func TestImportsFollowTheLayers(t *testing.T) {
	if allowed("kg", "store") || allowed("cmd/joinery/internal/cli", "engine/source") || allowed("unlisted", "kg") {
		t.Fatal("the rules allow too much")
	}
	root, checked := os.DirFS("../.."), 0
	must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		must(t, err)
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "joinery/")
			if checked++; ours && !allowed(path.Dir(name), imported) {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return nil
	}))
	if checked == 0 {
		t.Error("no source was found")
	}
}
