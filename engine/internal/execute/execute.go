// Package execute is the one path by which SQL is repaired, run and checked.
package execute

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// DefaultLimit is the most rows that a result has, unless the request says otherwise.
const DefaultLimit = 200

// Request is SQL, or a short query, to run.
type Request struct {
	SQL string
	// Limit is the most rows returned: DefaultLimit if 0, or AllRows.
	Limit int
	// Repair first makes the SQL run, and mends what the data proves wrong.
	Repair bool
	// Question is what the SQL is meant to answer. It draws findings but never changes the rows, and may be empty.
	Question string
	// Unchecked skips the checker, and so its probes of the data.
	Unchecked bool
	// Output is a file, as for Export, that gets the rows in place of the result: all of them, unless there is a Limit.
	Output string

	// unrun checks the SQL without running it.
	unrun bool
}

// Result is what a query gave, and what the checker thinks of it.
type Result struct {
	SQL string `json:"sql"`
	// Query is the short query that SQL was made from, if any, and Reading its meaning in words.
	Query   string `json:"query,omitempty"`
	Reading string `json:"reading,omitempty"`
	// Compiled is all that the compiler knows of a short query.
	Compiled *short.Result `json:"-"`
	source.Rows
	Findings []finding.Finding `json:"findings"`
	Repairs  []finding.Repair  `json:"repairs"`
	// Joins are the graph's relationships that the SQL uses.
	Joins []*kg.Relationship `json:"joins"`
	// Written counts the rows that went to a file.
	Written int64 `json:"written,omitempty"`
}

// AsWritten is what the query's author knows and edits: the short query, if there is one.
func (result *Result) AsWritten() string { return cmp.Or(result.Query, result.SQL) }

// NewResult is a result with no rows.
func NewResult(sql string) Result {
	return Result{
		SQL: sql, Rows: source.Rows{Columns: []source.Column{}, Rows: [][]any{}},
		Findings: []finding.Finding{}, Repairs: []finding.Repair{}, Joins: []*kg.Relationship{},
	}
}

// A run that the engine rejects only once it reads the rows is repaired and tried again this often.
const maxReruns = 2

// Query runs SQL read-only and checks it. If the SQL is at fault, the result comes with the error, and has findings but no rows.
func Query(ctx context.Context, v *workspace.View, request Request) (*Result, error) {
	reviewer, err := reviewerFor(v, request.Question)
	if err != nil {
		return nil, err
	}
	result, _, err := Run(ctx, v, reviewer, request)
	return &result, err
}

// Check finds what may be wrong with SQL, without returning its rows. The question may be empty.
func Check(ctx context.Context, v *workspace.View, sql, question string) ([]finding.Finding, error) {
	result, err := Query(ctx, v, Request{SQL: sql, Question: question, unrun: true})
	if result == nil || err != nil && len(result.Findings) == 0 {
		return nil, err
	}
	return result.Findings, ctx.Err()
}

// Run repairs SQL if asked to, runs it and checks it. It also gives what only the person asking can settle, if anything.
func Run(ctx context.Context, v *workspace.View, reviewer review.Reviewer, request Request) (Result, *rule.Ambiguity, error) {
	result, err := prepare(ctx, v, request.SQL)
	if err != nil {
		return result, nil, err
	}
	reviewer.Compiled = result.Compiled != nil && !result.Compiled.Nested
	var rejection error
	for rerun := 0; ; rerun++ {
		if request.Repair && !result.repair(ctx, v, reviewer, rejection) && rejection != nil {
			break
		}
		ambiguity, err := result.fill(ctx, v, reviewer, request)
		if err == nil {
			return result, ambiguity, ctx.Err()
		}
		rejection = err
		if !request.Repair || !review.IsRejection(err) || rerun == maxReruns {
			break
		}
	}
	if request.Unchecked {
		return result, nil, rejection
	}
	result.Findings = workspace.OrEmpty(reviewer.Explain(ctx, result.SQL, rejection))
	return result, nil, v.WithCauses(result.SQL, rejection)
}

// repair mends the result's SQL, and reports whether that changed it.
func (result *Result) repair(ctx context.Context, v *workspace.View, reviewer review.Reviewer, rejection error) bool {
	repaired := reviewer.Repair(ctx, result.SQL, rejection)
	if repaired.SQL == result.SQL {
		return false
	}
	if query := respell(result.Query, result.SQL, repaired.SQL); query != result.Query {
		if respelt, err := prepare(ctx, v, query); err == nil {
			result.Query, result.Reading, result.Compiled = respelt.Query, respelt.Reading, respelt.Compiled
		}
	}
	result.SQL, result.Repairs = repaired.SQL, append(result.Repairs, repaired.Repairs...)
	result.Findings = append(result.Findings, repaired.Doubts...)
	return true
}

// fill runs the result's SQL, and adds the rows and what the checks make of them. An export is written meanwhile.
func (result *Result) fill(ctx context.Context, v *workspace.View, reviewer review.Reviewer, request Request) (*rule.Ambiguity, error) {
	finishExport := startExport(ctx, v, result.SQL, request)
	columnsOnly := request.unrun || request.Output != ""
	rows, err := v.Run(ctx, source.Request{SQL: result.SQL, MaxRows: max(0, cmp.Or(request.Limit, DefaultLimit)), ColumnsOnly: columnsOnly})
	var report review.Report
	if err == nil {
		result.Rows = *rows
	}
	if columnsOnly {
		rows = nil
	}
	if err == nil && !request.Unchecked {
		report = reviewer.Check(ctx, result.SQL, rows)
		report.Findings = slices.Concat(report.Findings,
			v.Cautions(result.SQL, result.Columns...), v.Circumstances(ctx, result.SQL, result.Columns...))
	}
	if reviewer.Compiled {
		report.Joins = result.Compiled.Relationships
	}
	written, exportErr := finishExport()
	if err := cmp.Or(err, exportErr); err != nil {
		return nil, err
	}
	result.Written, result.Joins, result.Findings = written, workspace.OrEmpty(report.Joins), append(result.Findings, report.Findings...)
	finding.Sort(result.Findings)
	return report.Ambiguity, nil
}

// Reviewer holds SQL against a view, and against the question if there is one.
func Reviewer(v *workspace.View, question *link.Question) review.Reviewer {
	return review.Reviewer{Data: &rule.Data{Graph: v.Graph, Values: v.Snapshot.Values, Engine: v.Dialect, Run: v.Run}, Question: question}
}

func reviewerFor(v *workspace.View, question string) (review.Reviewer, error) {
	if strings.TrimSpace(question) == "" {
		return Reviewer(v, nil), nil
	}
	linked, err := v.Link(question)
	return Reviewer(v, linked), err
}
