package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
)

type (
	scope = query.Scope
	expr  = sqlast.Expr
	edits = []sqlast.Edit
)

// analysis is one look at one statement.
type analysis struct {
	*Checker
	*query.Resolved
	ctx context.Context
	// failure is why the engine rejects the statement, if it does.
	failure   error
	issues    []issue
	ambiguity *Ambiguity
}

// issue is something a rule saw. With a severity it is reported as a finding. With a repair, its edits are safe to make unasked.
type issue struct {
	code     string
	severity Severity
	message  string
	edits    edits
	repair   string
	// guess says that the question's words do not bear the repair out.
	guess bool
	// interim says that the repair only prepares for another, and is not worth telling.
	interim bool
}

func (c *Checker) analyse(ctx context.Context, sql string) (*analysis, error) {
	statement, err := sqlast.Parse(ctx, sql)
	if err != nil {
		return nil, err
	}
	return &analysis{Checker: c, Resolved: query.Resolve(statement, c.Graph), ctx: ctx}, nil
}

// apply runs rules over every SELECT, and may stop at the first rule that offers a repair.
func (a *analysis) apply(rules []rule, untilRepair bool) {
	for _, look := range rules {
		for _, s := range a.Scopes {
			look(a, s)
		}
		if untilRepair && slices.ContainsFunc(a.issues, func(found issue) bool { return found.repair != "" }) {
			return
		}
	}
}

func (a *analysis) report(found issue) {
	// A node that the parser made up has no text to edit.
	if len(found.edits) == 0 || slices.ContainsFunc(found.edits, func(edit sqlast.Edit) bool { return edit.Span.End == 0 }) {
		found.edits, found.repair = nil, ""
	}
	a.issues = append(a.issues, found)
}

func (a *analysis) hasIssue(code string) bool {
	return slices.ContainsFunc(a.issues, func(found issue) bool { return found.code == code })
}

func (a *analysis) warn(code, format string, args ...any) {
	a.report(issue{code: code, severity: Warning, message: fmt.Sprintf(format, args...)})
}

func (a *analysis) mend(code string, changes edits, format string, args ...any) {
	a.report(issue{code: code, edits: changes, repair: fmt.Sprintf(format, args...)})
}

func (a *analysis) text(e *expr) string { return a.Text(e.Span) }

func replace(e *expr, text string) edits { return edits{{Span: e.Span, Text: text}} }

// wrap puts an expression in place of the %s of a format.
func (a *analysis) wrap(e *expr, format string) edits {
	return replace(e, strings.Replace(format, "%s", a.text(e), 1))
}

func (a *analysis) qualified(source *query.Source, column string) string {
	return a.Dialect.Ident(source.Name, column)
}

// stored is the reference that e is, if it is a column whose values come unchanged from a table.
func (a *analysis) stored(e *expr) *query.Ref {
	if ref := a.Ref(e); ref != nil && ref.Column != nil {
		return ref
	}
	return nil
}

func (a *analysis) prefers(r *kg.Relationship) float64 {
	if a.Question == nil {
		return 0
	}
	return a.Question.Prefers(r)
}

func (a *analysis) saysTable(table *kg.Table) float64 {
	if a.Question == nil || table == nil {
		return 0
	}
	return a.Question.SaysTable(table)
}

func (a *analysis) saysColumn(column *kg.Column) float64 {
	if a.Question == nil {
		return 0
	}
	return a.Question.Says(column.Name, column.Synonyms...)
}

// isNamed reports whether linking gave some words of the question to the column.
func (a *analysis) isNamed(column *kg.Column) bool {
	return a.Question != nil && slices.ContainsFunc(a.Question.Named, func(name link.Name) bool { return name.Column == column })
}

func (a *analysis) tablesUsed() []string {
	var names []string
	for _, s := range a.Scopes {
		for _, source := range s.Sources {
			if source.Table != nil && !slices.Contains(names, source.Table.Name) {
				names = append(names, source.Table.Name)
			}
		}
	}
	return names
}

// conjunct is an expression's text, safe to join to others with AND.
func (a *analysis) conjunct(e *expr, changes ...sqlast.Edit) string {
	text := sqlast.ApplyWithin(a.SQL, e.Span, changes...)
	if e.Is("or") {
		return "(" + text + ")"
	}
	return text
}

// fromWhere is the FROM and WHERE of a scope, less the conjuncts that drop lists, for a subquery over the same rows.
func (a *analysis) fromWhere(s *scope, drop ...*expr) string {
	return a.Text(s.Clauses[sqlast.FromClause]) + a.rewriteWhere(s, drop, nil).Text
}

// rewriteWhere keeps the conjuncts of WHERE that drop does not list, with the changes made in them, and adds more.
func (a *analysis) rewriteWhere(s *scope, drop []*expr, changes edits, more ...string) sqlast.Edit {
	var conjuncts []string
	for _, conjunct := range s.Where.Conjuncts() {
		if !slices.Contains(drop, conjunct) {
			conjuncts = append(conjuncts, a.conjunct(conjunct, changes...))
		}
	}
	edit := sqlast.Edit{Span: sqlast.Span{Start: s.Through(sqlast.FromClause).End, End: s.Through(sqlast.WhereClause).End}}
	if conjuncts = append(conjuncts, more...); len(conjuncts) > 0 {
		edit.Text = " WHERE " + strings.Join(conjuncts, " AND ")
	}
	return edit
}
