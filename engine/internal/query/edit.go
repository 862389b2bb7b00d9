package query

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Written is an expression as the SQL has it.
func (w Writer) Written(e *sqlast.Expr) string { return w.Text(e.Span) }

// Wrap is the edit that puts an expression in place of the first %s of a format.
func (w Writer) Wrap(e *sqlast.Expr, format string) []sqlast.Edit {
	return []sqlast.Edit{{Span: e.Span, Text: strings.Replace(format, "%s", w.Written(e), 1)}}
}

// Conjunct is a predicate's text, with the edits made in it, that is safe to join to others with AND.
func (w Writer) Conjunct(e *sqlast.Expr, edits ...sqlast.Edit) string {
	text := sqlast.ApplyWithin(w.SQL, e.Span, edits...)
	if e.Is("or") {
		return "(" + text + ")"
	}
	return text
}

// RewriteWhere keeps the conjuncts of WHERE that drop does not list, with the edits made in them, and adds more.
func (w Writer) RewriteWhere(s *Scope, drop []*sqlast.Expr, edits []sqlast.Edit, more ...string) sqlast.Edit {
	var kept []string
	for _, conjunct := range s.Where.Conjuncts() {
		if !slices.Contains(drop, conjunct) {
			kept = append(kept, w.Conjunct(conjunct, edits...))
		}
	}
	span := sqlast.Span{Start: s.Through(sqlast.FromClause).End, End: s.Through(sqlast.WhereClause).End}
	return sqlast.Edit{Span: span, Text: Where(append(kept, more...))}
}

// HasToken reports whether the SQL has any of the keywords or signs.
func (w Writer) HasToken(texts ...string) bool {
	return slices.ContainsFunc(w.Tokens, func(token sqlast.Token) bool { return token.Is(texts...) })
}

// JoinOn spells the condition of a relationship between two sources.
func (w Writer) JoinOn(over *kg.Relationship, from, to *Source) string {
	step := kg.Step{From: from.Table.Name, To: to.Table.Name, Over: over}
	return w.Dialect.JoinCondition(w.graph, step, w.Dialect.Ident(from.Name), w.Dialect.Ident(to.Name))
}

// ByTableNames spells a predicate with its scope's aliases replaced by the tables' own names.
func (w Writer) ByTableNames(s *Scope, e *sqlast.Expr) string {
	w.Edits = nil
	for _, ref := range s.Refs {
		if ref.Source != nil && ref.Source.Scope == s && ref.Source.Table != nil && ref.Column != nil {
			w.Edits = append(w.Edits, sqlast.Edit{Span: ref.Expr.Span, Text: w.Dialect.Ident(ref.Table.BareName(), ref.Name)})
		}
	}
	return w.Expr(e)
}
