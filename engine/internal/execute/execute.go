// Package execute is the one path by which SQL is repaired, run and checked.
package execute

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/check"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// DefaultLimit is the most rows that a result has, unless the request says otherwise.
const DefaultLimit = 200

// Request is SQL to run.
type Request struct {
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
	source.Rows
	Findings []finding.Finding `json:"findings"`
	Repairs  []finding.Repair  `json:"repairs"`
	// Joins are the graph's relationships that the SQL uses.
	Joins []*kg.Relationship `json:"joins"`
	// Written counts the rows that went to a file.
	Written int64 `json:"written,omitempty"`
}

// NewResult is a result with no rows.
func NewResult(sql string) Result {
	return Result{SQL: sql, Rows: source.Rows{Columns: []source.Column{}, Rows: [][]any{}}, Findings: []finding.Finding{}, Repairs: []finding.Repair{}, Joins: []*kg.Relationship{}}
}

// Query runs SQL read-only and checks it. If the SQL is at fault, the result comes with the error, and has findings but no rows.
func Query(ctx context.Context, v *workspace.View, request Request) (*Result, error) {
	question, err := linkIfAsked(v, request.Question)
	if err != nil {
		return nil, err
	}
	result, _, err := Run(ctx, v, Checker(v, question), request)
	return &result, err
}

// Run is the one path by which SQL is repaired, run and checked.
func Run(ctx context.Context, v *workspace.View, checker *check.Checker, request Request) (Result, check.Report, error) {
	result := NewResult(request.SQL)
	var doubts []finding.Finding
	if request.Repair {
		repaired := checker.Repair(ctx, request.SQL)
		result.SQL, result.Repairs, doubts = repaired.SQL, workspace.OrEmpty(repaired.Repairs), repaired.Doubts
	}
	finishExport := startExport(ctx, v, result.SQL, request)
	rows, err := v.Run(ctx, source.Request{SQL: result.SQL, MaxRows: max(0, cmp.Or(request.Limit, DefaultLimit)), ColumnsOnly: request.Output != ""})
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
		result.Findings = workspace.OrEmpty(checker.Explain(ctx, result.SQL, err))
		return result, check.Report{}, v.WithCauses(result.SQL, err)
	}
	result.Findings, result.Joins = workspace.OrEmpty(slices.Concat(doubts, report.Findings, v.Cautions(result.SQL, result.Columns...))), workspace.OrEmpty(report.Joins)
	return result, report, ctx.Err()
}

// Check finds what may be wrong with SQL, without returning its rows. The question may be empty.
func Check(ctx context.Context, v *workspace.View, sql, question string) ([]finding.Finding, error) {
	linked, err := linkIfAsked(v, question)
	if err != nil {
		return nil, err
	}
	checker := Checker(v, linked)
	bound, err := v.Run(ctx, source.Request{SQL: sql, ColumnsOnly: true})
	if err != nil {
		if findings := checker.Explain(ctx, sql, err); len(findings) > 0 {
			return findings, nil
		}
		return nil, err
	}
	return workspace.OrEmpty(append(checker.Check(ctx, sql, nil).Findings, v.Cautions(sql, bound.Columns...)...)), ctx.Err()
}

// Checker holds SQL against a view, and against the question if there is one.
func Checker(v *workspace.View, question *link.Question) *check.Checker {
	return &check.Checker{
		Graph: v.Graph, Values: v.Snapshot.Values, Dialect: v.Dialect, Question: question,
		Run: v.Run,
	}
}

func linkIfAsked(v *workspace.View, question string) (*link.Question, error) {
	if strings.TrimSpace(question) == "" {
		return nil, nil
	}
	return v.Link(question)
}
