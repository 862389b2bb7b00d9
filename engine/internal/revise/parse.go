package revise

import (
	"context"
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// parse gives nil for SQL whose clauses cannot be changed one at a time.
func (r *Reviser) parse(ctx context.Context, sql string) *draft {
	statement, err := sqlast.Parse(ctx, sql)
	if err != nil {
		return nil
	}
	d := &draft{Reviser: r, resolved: query.Resolve(statement, r.Graph), names: map[*kg.Table]string{}}
	s := d.resolved.Root
	if len(s.Operands) > 0 || s.Clauses == nil || s.Clauses[sqlast.FromClause].Start < s.Clauses[sqlast.SelectClause].End || s.Qualify != nil || s.Offset != nil ||
		len(s.Find(func(e *sqlast.Expr) bool { return e.Kind == sqlast.WindowExpr })) > 0 || hasFancyClause(statement) {
		return nil
	}
	for _, source := range s.Sources {
		if _, twice := d.names[source.Table]; source.Table == nil || twice {
			return nil
		}
		if d.names[source.Table] = r.Dialect.Ident(source.Name); d.grain == nil && len(d.resolved.Determined(s, []*query.Source{source}, nil)) == len(s.Sources) {
			d.grain = source.Table
		}
	}
	d.with, d.distinct = sql[:s.Clauses[sqlast.SelectClause].Start], s.Distinct
	d.from = d.spell(s.Clauses[sqlast.FromClause])
	d.readClauses(s)
	d.subject = d.findSubject()
	return d
}

// hasFancyClause finds what the tree does not keep, and so would be lost.
func hasFancyClause(statement *sqlast.Statement) bool {
	for i, token := range statement.Tokens {
		if token.Is("ROLLUP", "CUBE", "GROUPING", "SAMPLE", "TABLESAMPLE", "PERCENT", "%", "FETCH") || token.Is("ON") && statement.Tokens[i-1].Is("DISTINCT") {
			return true
		}
	}
	return false
}

func (d *draft) readClauses(s *query.Scope) {
	for _, e := range s.Select {
		d.items = append(d.items, d.item(e))
	}
	for _, e := range s.Where.Conjuncts() {
		condition := part{text: d.conjunct(e), expr: e}
		if refs := d.resolved.Refs(e); len(refs) > 0 && !slices.ContainsFunc(refs, func(ref *query.Ref) bool { return ref.Column != refs[0].Column }) {
			condition.table, condition.column = refs[0].Table, refs[0].Column
		}
		d.where = append(d.where, condition)
	}
	for _, key := range d.resolved.GroupKeys(s) {
		d.groups = appendNew(d.groups, d.spell(key.Span))
	}
	for _, e := range s.Having.Conjuncts() {
		d.having = append(d.having, d.conjunct(e))
	}
	for i, key := range s.OrderBy {
		by := d.item(d.resolved.Item(s, key.Expr))
		if i == 0 {
			d.rankedBy = []part{by}
		}
		d.order = append(d.order, by.text+d.direction(key.Expr))
	}
	if s.Limit != nil {
		d.limit = d.spell(s.Limit.Span)
	}
}

func (d *draft) item(e *sqlast.Expr) part {
	item := part{text: d.spell(e.Span), alias: e.Alias, figure: e.Contains((*sqlast.Expr).IsAggregate), expr: e}
	if ref := d.resolved.Ref(e); ref != nil {
		item.table, item.column = ref.Table, ref.Column
	}
	return item
}

// direction is the words that follow a key of ORDER BY.
func (d *draft) direction(key *sqlast.Expr) (text string) {
	for _, token := range d.resolved.Tokens[sqlast.TokenAt(d.resolved.Tokens, key.Span.End):] {
		if !token.Is("ASC", "DESC", "NULLS", "FIRST", "LAST") {
			break
		}
		text += " " + token.Text
	}
	return text
}

// spell gives a part of the SQL with its columns qualified, and the select list's aliases written out.
func (d *draft) spell(span sqlast.Span) string {
	var edits []sqlast.Edit
	for _, ref := range d.resolved.Root.Refs {
		switch {
		case !span.Covers(ref.Expr.Span) || len(ref.Expr.Path) > 1:
		case ref.Item != nil && !ref.Item.Span.Covers(ref.Expr.Span):
			text := d.spell(ref.Item.Span)
			if ref.Item.Kind == sqlast.OperatorExpr {
				text = "(" + text + ")"
			}
			edits = append(edits, sqlast.Edit{Span: ref.Expr.Span, Text: text})
		case ref.Column != nil && ref.Source.Scope == d.resolved.Root:
			edits = append(edits, sqlast.Edit{Span: ref.Expr.Span, Text: d.Dialect.Ident(ref.Source.Name, ref.Name)})
		}
	}
	return sqlast.ApplyWithin(d.resolved.SQL, span, edits...)
}

func (d *draft) conjunct(e *sqlast.Expr) string {
	if e.Is("or") {
		return "(" + d.spell(e.Span) + ")"
	}
	return d.spell(e.Span)
}

func (d *draft) findSubject() *kg.Table {
	for _, item := range d.items {
		if refs := d.resolved.Refs(item.expr); len(refs) > 0 {
			return refs[0].Table
		}
	}
	return d.grain
}
