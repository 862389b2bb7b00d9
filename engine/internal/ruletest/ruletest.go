// Package ruletest runs the rules' text files of cases against a small warehouse.
//
// A file is named after its rule. A case is "fires" or "quiet", and its input is SQL, which
// a line that starts with "Q: " and gives the question may precede.
package ruletest

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/workspace"
	"joinery/engine/sample"
	"joinery/engine/sample/testshop"
	"joinery/kg/link"
)

// Warehouse is SQL that adds untidy tables to the tests' shop.
//
//go:embed warehouse.sql
var Warehouse string

const knowledge = `calendar: {time_zone: UTC}
terms: [{name: loyal customer, table: customers, sql: "is_active AND signed_up < '2023-04-01'"}]`

var tables = slices.Concat(testshop.ShopTables,
	strings.Fields("depots shipments tariffs member_history visits posts invoice_export account_balances line_notes refunds stock_north "+
		"stock_south"))

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Open gives a view of the warehouse until the test ends. Today is 10 April 2025.
func Open(t testing.TB) *workspace.View {
	return open(t, testshop.ShopSQL+Warehouse, tables, knowledge)
}

// OpenSQL gives a view of the named tables, which setUp makes.
func OpenSQL(t testing.TB, setUp string, tables ...string) *workspace.View {
	return open(t, setUp, tables, "")
}

func open(t testing.TB, setUp string, tables []string, knowledge string) *workspace.View {
	dir := t.TempDir()
	data, config := filepath.Join(dir, "data"), filepath.Join(dir, "joinery.yaml")
	must(t, sample.Write(t.Context(), data, setUp, tables))
	must(t, os.WriteFile(config, []byte(knowledge), 0o600))
	w, _, err := workspace.Open(workspace.Options{
		Sources: []string{data}, Store: filepath.Join(dir, "store"), Config: config, Today: time.Date(2025, time.April, 10, 0, 0, 0, 0, time.UTC),
	})
	must(t, err)
	t.Cleanup(w.Close)
	v, err := w.Acquire(t.Context(), nil)
	must(t, err)
	t.Cleanup(v.Release)
	return v
}

// Run runs the cases of every rule of a class, which are in testdata. -rewrite renews their expected output.
func Run(t *testing.T, class rule.Class) {
	v := Open(t)
	for _, r := range review.Rules {
		if r.Class != class {
			continue
		}
		t.Run(r.Name, func(t *testing.T) {
			kinds := map[string]bool{}
			datadriven.RunTest(t, filepath.Join("testdata", r.Name), func(t *testing.T, d *datadriven.TestData) string {
				kinds[d.Cmd] = true
				return runCase(t, v, r, d)
			})
			if !kinds["fires"] || !kinds["quiet"] {
				t.Error("a rule needs a case in which it fires, and one in which it must not")
			}
		})
	}
}

func runCase(t *testing.T, v *workspace.View, r *rule.Rule, d *datadriven.TestData) string {
	question, sql := readCase(t, v, d.Input)
	result, _, err := execute.Run(t.Context(), v, execute.Reviewer(v, question), execute.Request{SQL: sql, Repair: true})
	fired := slices.ContainsFunc(result.Repairs, func(made finding.Repair) bool { return made.Rule == r.Name }) ||
		slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Rule == r.Name })
	if fired != (d.Cmd == "fires") {
		t.Errorf("%s: the rule's firing was %v: %v %v %v", d.Pos, fired, result.Repairs, result.Findings, err)
	}
	var lines []string
	if result.SQL != sql {
		lines = append(lines, "repaired: "+result.SQL)
	}
	if err != nil {
		return strings.Join(append(lines, "does not run"), "\n")
	}
	lines = append(lines, "rows: "+spell(result))
	for _, found := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s [%s]: %s", found.Severity, found.Code, found.Message))
		if found.Fix != "" && found.Rule == r.Name {
			fixed, err := execute.Query(t.Context(), v, execute.Request{SQL: found.Fix, Unchecked: true})
			must(t, err)
			lines = append(lines, "fix: "+found.Fix, "rows: "+spell(*fixed))
		}
	}
	return strings.Join(lines, "\n")
}

func readCase(t *testing.T, v *workspace.View, input string) (question *link.Question, sql string) {
	for line := range strings.Lines(input) {
		if text, ok := strings.CutPrefix(line, "Q: "); ok {
			var err error
			question, err = v.Link(text)
			must(t, err)
		} else {
			sql += line
		}
	}
	return question, sql
}

// spell gives a few rows in a fixed order, or else their number.
func spell(result execute.Result) string {
	if len(result.Rows.Rows) == 0 || len(result.Rows.Rows) > 4 {
		return fmt.Sprint("(", len(result.Rows.Rows), ")")
	}
	var rows []string
	for _, row := range result.Rows.Rows {
		rows = append(rows, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return strings.Join(slices.Sorted(slices.Values(rows)), "; ")
}
