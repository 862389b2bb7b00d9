package short

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"joinery/engine/source"
	"joinery/engine/source/clickhouse"
	"joinery/engine/source/duckdb"
	"joinery/engine/source/postgres"
	"joinery/engine/source/spark"
	"joinery/kg"
)

// TestQueries runs the files of testdata. Each line of a case is one query, except for the command term.
func TestQueries(t *testing.T) {
	db, schema := shop(t)
	files, err := filepath.Glob("testdata/*.txt")
	must(t, err)
	for _, file := range files {
		datadriven.RunTest(t, file, func(t *testing.T, d *datadriven.TestData) string {
			c := compilerFor(t, d, schema)
			var out strings.Builder
			switch d.Cmd {
			case "term":
				table, definition, _ := strings.Cut(d.Input, ":")
				info, err := c.CheckTerm(t.Context(), kg.Term{Name: "new term", Table: table, SQL: definition})
				return outcome(fmt.Sprintf("%+v", info), err)
			case "parse":
				q, err := Parse(d.Input)
				if err != nil {
					return outcome("", err)
				}
				return fmt.Sprintf("%s\nselect %q\nwhere %q", q, q.Select, q.Where)
			case "behind":
				return behind(t, d, c, db)
			case "ordinary":
				for line := range strings.Lines(d.Input) {
					if result, err := c.Compile(t.Context(), line); result != nil || err != nil {
						fmt.Fprintln(&out, "not ordinary:", line)
					}
				}
				return out.String()
			}
			result, err := c.Compile(t.Context(), d.Input)
			if err != nil || result == nil {
				return outcome("ordinary SQL", err)
			}
			return report(t, d.Cmd, result, db)
		})
	}
}

func compilerFor(t *testing.T, d *datadriven.TestData, schema kg.Schema) Compiler {
	knowledge := kg.Knowledge{Terms: shopTerms}
	var dialect, prefer string
	d.MaybeScanArgs(t, "dialect", &dialect)
	d.MaybeScanArgs(t, "week-start", &knowledge.Calendar.WeekStart)
	if d.HasArg("fiscal-april") {
		knowledge.Calendar.FiscalYearStart = time.April
	}
	if d.MaybeScanArgs(t, "prefer", &prefer) {
		knowledge.Terms = append(slices.Clip(shopTerms), kg.Term{Name: prefer[strings.Index(prefer, ".")+1:], SQL: prefer})
	}
	if d.HasArg("complete") {
		schema.Relationships = mapped(schema.Relationships, func(r *kg.Relationship) *kg.Relationship {
			measured := *r
			measured.Complete = r.Table == "order_items"
			return &measured
		})
	}
	dialects := map[string]*source.Dialect{
		"": duckdb.Dialect, "postgres": postgres.Dialect, "spark": spark.Dialect, "clickhouse": clickhouse.Dialect,
	}
	return Compiler{Graph: kg.New(schema, nil, knowledge), Dialect: dialects[dialect], Today: dateOf(2024, time.April, 20)}
}

func outcome(text string, err error) string {
	if refusal, ok := errors.AsType[*Error](err); ok {
		choices := mapped(refusal.Choices, func(choice Choice) string { return "\n  " + choice.Query })
		return fmt.Sprintf("%s: %s%s", refusal.Code, refusal.Message, strings.Join(choices, ""))
	}
	if err != nil {
		return err.Error()
	}
	return text
}

func table(t *testing.T, db *sql.DB, query string) string {
	names, rows := rowsOf(t, db, query)
	if !strings.Contains(query[strings.LastIndex(query, "\n")+1:], "ORDER BY") && !strings.Contains(query, "\nLIMIT") {
		slices.SortFunc(rows, slices.Compare)
	}
	return strings.Join(mapped(append([][]string{names}, rows...), func(row []string) string { return strings.Join(row, " | ") }), "\n")
}

func report(t *testing.T, command string, result *Result, db *sql.DB) string {
	switch command {
	case "sql":
		return result.SQL
	case "columns":
		uses := mapped(result.Relationships, (*kg.Relationship).String)
		return strings.Join(append(mapped(result.Columns, func(c Column) string { return fmt.Sprintf("%+v", c) }), uses...), "\n")
	}
	lines := []string{result.Reading, table(t, db, result.SQL)}
	for _, found := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s", found.Severity, found.Code, found.Message))
	}
	return strings.Join(lines, "\n")
}

// behind shows the rows behind the last figure of a query's first row.
func behind(t *testing.T, d *datadriven.TestData, c Compiler, db *sql.DB) string {
	query, err := Parse(d.Input)
	must(t, err)
	result, err := c.Compile(t.Context(), d.Input)
	must(t, err)
	_, rows := rowsOf(t, db, result.SQL)
	row := mapped(rows[0], func(cell string) any {
		if cell == "NULL" {
			return nil
		}
		return cell
	})
	if query, err = c.Behind(t.Context(), query, len(row)-1, row); err != nil {
		return outcome("", err)
	}
	result, err = c.Compile(t.Context(), query.String())
	must(t, err)
	return fmt.Sprintf("%s\n%s\n%s", strings.Join(rows[0], " | "), query, table(t, db, result.SQL))
}
