package query

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Writer spells parts of a resolved statement, for queries that ask the data about it.
type Writer struct {
	*Resolved
	Dialect *source.Dialect
	// Edits are made in all the text that is copied from the statement.
	Edits []sqlast.Edit
}

// Column spells a column of a source.
func (w Writer) Column(source *Source, name string) string {
	if source.Name == "" {
		return w.Dialect.Ident(name)
	}
	return w.Dialect.Ident(source.Name, name)
}

// Expr spells an expression for use away from its place: aliases of the select list are spelt out, and bare columns qualified.
func (w Writer) Expr(e *sqlast.Expr) string {
	if e.Span.Empty() && e.Kind == sqlast.ColumnExpr {
		return w.Dialect.Ident(e.Path...)
	}
	edits := slices.Clone(w.Edits)
	for part := range e.All() {
		switch ref := w.refs[part]; {
		case ref == nil:
		case ref.Item != nil:
			edits = append(edits, sqlast.Edit{Span: part.Span, Text: "(" + w.Expr(ref.Item) + ")"})
		case ref.Source != nil && len(part.Path) == 1:
			edits = append(edits, sqlast.Edit{Span: part.Span, Text: w.Column(ref.Source, ref.Name)})
		}
	}
	text := sqlast.ApplyWithin(w.SQL, e.Span, edits...)
	if e.Is("or") {
		return "(" + text + ")"
	}
	return text
}

// Exprs spells several expressions.
func (w Writer) Exprs(expressions []*sqlast.Expr) []string {
	texts := make([]string, len(expressions))
	for i, e := range expressions {
		texts[i] = w.Expr(e)
	}
	return texts
}

// Source spells an item of FROM with its alias.
func (w Writer) Source(source *Source) string {
	if source.From == nil {
		return w.Dialect.Table(source.Table)
	}
	text := sqlast.ApplyWithin(w.SQL, source.Span, w.Edits...)
	if source.Alias == "" && source.Kind != sqlast.SubqueryFrom {
		return text
	}
	return text + " AS " + w.withColumns(source.Name, source.Columns)
}

func (w Writer) withColumns(name string, columns []string) string {
	if len(columns) == 0 {
		return w.Dialect.Ident(name)
	}
	spelt := make([]string, len(columns))
	for i, column := range columns {
		spelt[i] = w.Dialect.Ident(column)
	}
	return w.Dialect.Ident(name) + "(" + strings.Join(spelt, ", ") + ")"
}

// With is the WITH clause that a query over the scope's FROM needs.
func (w Writer) With(s *Scope) string {
	var definitions []string
	for _, c := range s.ctes {
		definitions = append(definitions, w.withColumns(c.Name, c.Columns)+" AS "+sqlast.ApplyWithin(w.SQL, c.Span, w.Edits...))
	}
	switch {
	case len(definitions) == 0:
		return ""
	case slices.ContainsFunc(w.Tokens, func(t sqlast.Token) bool { return t.Is("RECURSIVE") }):
		return "WITH RECURSIVE " + strings.Join(definitions, ", ") + " "
	}
	return "WITH " + strings.Join(definitions, ", ") + " "
}

// From is a scope's FROM clause.
func (w Writer) From(s *Scope) string {
	if s.Pivot && len(s.Sources) == 1 {
		return "FROM " + w.Source(s.Sources[0])
	}
	return sqlast.ApplyWithin(w.SQL, s.Places[sqlast.FromClause], w.Edits...)
}

// Rows is a scope's FROM and WHERE, with more conditions. Those that tie it to an outer row are left out, so that it runs alone.
func (w Writer) Rows(s *Scope, more ...string) string {
	own := slices.DeleteFunc(s.Where.Conjuncts(), func(conjunct *sqlast.Expr) bool { return w.tiesOutwards(s, conjunct) })
	return w.From(s) + Where(append(w.Exprs(own), more...))
}

// Where joins conditions into a WHERE clause with a space before it, or into nothing.
func Where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(conditions, " AND ")
}

// Groups spells what sets apart the rows that an aggregate takes together: the keys of GROUP BY, of a
// window's partition or of a PIVOT, and the columns by which a subquery is tied to its outer row.
func (w Writer) Groups(s *Scope, aggregate *sqlast.Expr) []string {
	groups := w.Exprs(w.KeysOf(s, aggregate))
	for _, conjunct := range s.Where.Conjuncts() {
		for _, ref := range w.Refs(conjunct) {
			if ref.Source != nil && ref.Source.Scope == s && w.tiesOutwards(s, conjunct) {
				groups = append(groups, w.Expr(ref.Expr))
			}
		}
	}
	if s.Pivot && s.GroupAll {
		for _, name := range s.Sources[0].ColumnNames() {
			if !slices.ContainsFunc(s.Refs, func(ref *Ref) bool { return ref.Name == name }) {
				groups = append(groups, w.Column(s.Sources[0], name))
			}
		}
	}
	return groups
}

// KeysOf are the expressions by which an aggregate, or a window, groups its rows.
func (r *Resolved) KeysOf(s *Scope, aggregate *sqlast.Expr) []*sqlast.Expr {
	keys := r.GroupKeys(s)
	if aggregate.Kind == sqlast.WindowExpr {
		keys = slices.Clone(aggregate.Partition)
	}
	return slices.DeleteFunc(keys, func(key *sqlast.Expr) bool { return key.Uncast().IsLiteral() })
}

func (r *Resolved) tiesOutwards(s *Scope, conjunct *sqlast.Expr) bool {
	return slices.ContainsFunc(r.Sources(conjunct), func(source *Source) bool { return source.Scope != s })
}
