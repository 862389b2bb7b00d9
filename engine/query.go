package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/check"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

type (
	// Finding is something that the checker noticed in SQL.
	Finding = check.Finding
	// Severity is how much a finding matters.
	Severity = check.Severity
	// Repair is a change made to SQL without a model.
	Repair = check.Repair
	// Rows is a query's columns and cells.
	Rows = source.Rows
	// Column is a column of a result.
	Column = source.Column
	// Object is a cell that holds a struct or map.
	Object = source.Object
)

// The severities.
const (
	Error   = check.Error
	Warning = check.Warning
	Note    = check.Note
)

// CellText spells a cell exactly. NULL is empty, and nested values are JSON.
func CellText(cell any) string { return source.Text(cell) }

// QuoteName spells a column's name, or the parts of a table's path, for the SQL of any source.
func QuoteName(path ...string) string { return source.QuotePath(path...) }

// OneLineSQL is SQL without its comments and line breaks.
func OneLineSQL(sql string) string { return sqlast.OneLine(sql) }

// InDoubt reports whether there is an error or warning among the findings.
func InDoubt(findings []Finding) bool { return check.InDoubt(findings) }

// QueryRequest is SQL to run.
type QueryRequest struct {
	SQL string
	// Limit is the most rows returned: DefaultLimit if 0, or AllRows.
	Limit int
	// Repair first mends what the graph can mend without a model.
	Repair bool
	// Question is what the SQL is meant to answer. It guides repairs and checks, and may be empty.
	Question string
	// Unchecked skips the checker, and so its probes of the data.
	Unchecked bool
	// Output is a file, as for Export, that gets the rows in place of the result: all of them, unless there is a Limit.
	Output string
}

// Result is what a query gave, and what the checker thinks of it.
type Result struct {
	SQL string `json:"sql"`
	Rows
	Findings []Finding `json:"findings"`
	Repairs  []Repair  `json:"repairs"`
	// Joins are the graph's relationships that the SQL uses.
	Joins []*kg.Relationship `json:"joins"`
	// Written counts the rows that went to a file.
	Written int64 `json:"written,omitempty"`
}

func newResult(sql string) Result {
	return Result{SQL: sql, Rows: Rows{Columns: []Column{}, Rows: [][]any{}}, Findings: []Finding{}, Repairs: []Repair{}, Joins: []*kg.Relationship{}}
}

// Query runs SQL read-only and checks it. If the SQL is at fault, the result comes with the error, and has findings but no rows.
func (e *Engine) Query(ctx context.Context, request QueryRequest) (*Result, error) {
	sqlast.Warm()
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	question, err := e.linkIfAsked(v, request.Question)
	if err != nil {
		return nil, err
	}
	result, _, err := e.execute(ctx, v, e.checker(v, question), request)
	return &result, err
}

// execute is the one path by which SQL is repaired, run and checked.
func (e *Engine) execute(ctx context.Context, v *view, checker *check.Checker, request QueryRequest) (Result, check.Report, error) {
	result := newResult(request.SQL)
	var doubts []Finding
	if request.Repair {
		repaired := checker.Repair(ctx, request.SQL)
		result.SQL, result.Repairs, doubts = repaired.SQL, orEmpty(repaired.Repairs), repaired.Doubts
	}
	finishExport := e.startExport(ctx, v, result.SQL, request)
	rows, err := e.run(ctx, v, source.Request{SQL: result.SQL, MaxRows: max(0, cmp.Or(request.Limit, DefaultLimit)), ColumnsOnly: request.Output != ""})
	var report check.Report
	if err == nil {
		if result.Rows = *rows; request.Output != "" {
			rows = nil
		}
		if !request.Unchecked {
			report = checker.Check(ctx, result.SQL, rows)
		}
	}
	written, exportErr := finishExport()
	if result.Written, err = written, cmp.Or(err, exportErr); request.Unchecked {
		return result, report, err
	}
	if err != nil {
		result.Findings = orEmpty(checker.Explain(ctx, result.SQL, err))
		return result, check.Report{}, v.withCauses(result.SQL, err)
	}
	result.Findings, result.Joins = orEmpty(slices.Concat(doubts, report.Findings, v.cautions(result.SQL, result.Columns...))), orEmpty(report.Joins)
	return result, report, ctx.Err()
}

// Check finds what may be wrong with SQL, without returning its rows. The question may be empty.
func (e *Engine) Check(ctx context.Context, sql, question string) ([]Finding, error) {
	sqlast.Warm()
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	linked, err := e.linkIfAsked(v, question)
	if err != nil {
		return nil, err
	}
	checker := e.checker(v, linked)
	bound, err := e.run(ctx, v, source.Request{SQL: sql, ColumnsOnly: true})
	if err != nil {
		if findings := checker.Explain(ctx, sql, err); len(findings) > 0 {
			return findings, nil
		}
		return nil, err
	}
	return orEmpty(append(checker.Check(ctx, sql, nil).Findings, v.cautions(sql, bound.Columns...)...)), ctx.Err()
}

func (e *Engine) checker(v *view, question *link.Question) *check.Checker {
	return &check.Checker{
		Graph: v.graph, Values: v.snapshot.Values, Dialect: v.source.Dialect(), Question: question,
		Run: func(ctx context.Context, request source.Request) (*source.Rows, error) { return e.run(ctx, v, request) },
	}
}

// run runs one query within the time limit.
func (e *Engine) run(ctx context.Context, v *view, request source.Request) (*source.Rows, error) {
	ctx, cancel := e.withTimeout(ctx)
	defer cancel()
	return v.reader.Query(ctx, request)
}

func (e *Engine) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, e.options.Timeout,
		fmt.Errorf("the query did not finish within %s (see --timeout): %w", e.options.Timeout, context.DeadlineExceeded))
}

func (e *Engine) linkIfAsked(v *view, question string) (*link.Question, error) {
	if strings.TrimSpace(question) == "" {
		return nil, nil
	}
	return e.linkQuestion(v, question)
}
