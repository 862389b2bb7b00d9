package rule

import (
	"context"
	"fmt"
	"slices"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg/link"
)

// Analysis is one look at one statement.
type Analysis struct {
	*Data
	query.Writer
	Context context.Context
	// Question is nil if there is none, and for the rules that are proved by the data.
	Question *link.Question
	// Result is nil if the statement was not run.
	Result *source.Rows
	Issues []Issue

	rule *Rule
}

// Analyse parses and resolves SQL. If it does not parse, the error comes with an analysis that has only its tokens.
func (d *Data) Analyse(ctx context.Context, sql string) (*Analysis, error) {
	resolved := &query.Resolved{Statement: &sqlast.Statement{SQL: sql, Tokens: sqlast.Tokenize(sql)}}
	statement, err := sqlast.Parse(ctx, sql)
	if err == nil {
		resolved = query.Resolve(statement, d.Graph)
	}
	return &Analysis{Data: d, Writer: query.Writer{Resolved: resolved, Dialect: d.Engine}, Context: ctx}, err
}

// Apply has a rule look at the statement.
func (a *Analysis) Apply(r *Rule) {
	a.rule = r
	if r.Whole != nil {
		r.Whole(a)
		return
	}
	for _, s := range a.Scopes {
		r.Each(a, s)
	}
}

// Report records an issue of the rule in hand.
func (a *Analysis) Report(issue Issue) {
	// A node that the parser made up has no text to edit.
	if len(issue.Edits) == 0 || slices.ContainsFunc(issue.Edits, func(edit sqlast.Edit) bool { return edit.Span.End == 0 }) {
		issue.Edits, issue.Repair = nil, ""
	}
	issue.Rule = a.rule
	a.Issues = append(a.Issues, issue)
}

// Warn reports a warning, with the edits that would fix it, if any.
func (a *Analysis) Warn(fix Edits, format string, args ...any) {
	a.Report(Issue{Severity: finding.Warning, Message: fmt.Sprintf(format, args...), Edits: fix})
}

// Note reports something that is only worth knowing.
func (a *Analysis) Note(fix Edits, format string, args ...any) {
	a.Report(Issue{Severity: finding.Note, Message: fmt.Sprintf(format, args...), Edits: fix})
}

// Mend reports a repair that is no guess.
func (a *Analysis) Mend(edits Edits, format string, args ...any) {
	a.Report(Issue{Edits: edits, Repair: fmt.Sprintf(format, args...)})
}

// Unchecked stands for the findings that a rule could not make.
var Unchecked = &Rule{
	Name: "unchecked", Class: ProvedByData, Code: "unchecked", Whole: func(*Analysis) {},
	About: "SQL that could not be followed, or a question to the data that failed. Nothing is known of that part.",
}

// GiveUp warns that something could not be checked.
func (a *Analysis) GiveUp(format string, args ...any) {
	a.Issues = append(a.Issues, Issue{Rule: Unchecked, Severity: finding.Warning, Message: fmt.Sprintf(format, args...)})
}

// Replace is the edit that puts text in place of an expression.
func Replace(e *sqlast.Expr, text string) Edits { return Edits{{Span: e.Span, Text: text}} }

// IsDuckDB reports whether the data is in local files.
func (a *Analysis) IsDuckDB() bool { return a.Dialect.Name == "DuckDB" }
