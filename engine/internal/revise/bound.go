package revise

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// bound keeps the things that have so many of something.
func (d *draft) bound(w *wish) bool {
	b := w.bound
	if b == nil {
		return true
	}
	if d.limit != "" || w.also {
		return false
	}
	if figures := d.figures(); len(d.groups) > 0 && len(figures) == 1 && b.number != "0" && (b.of == nil || d.counts(figures[0], b.of)) {
		if w.instead {
			d.having = nil
		}
		d.having = append(d.having, figures[0].text+" "+b.operator+" "+b.number)
		return true
	}
	child := b.of
	if child == nil {
		child = d.onlyChild()
	}
	if child == nil || !d.listsSubject() && !d.isTotal() || d.reads(child) && !d.forget(b, w.instead) {
		return false
	}
	steps := d.route(child)
	if !slices.ContainsFunc(steps, descends) || len(d.groups) > 0 || slices.ContainsFunc(steps, func(step kg.Step) bool { return d.names[d.Graph.Table(step.To)] != "" }) {
		return false
	}
	return d.withChildren(steps, b)
}

// withChildren adds a condition on the rows at the end of a route.
func (d *draft) withChildren(steps []kg.Step, b *bound) bool {
	first, last := d.Graph.Table(steps[0].To), d.Graph.Table(steps[len(steps)-1].To)
	rows := fmt.Sprintf("FROM %s WHERE %s", d.Dialect.From(d.Graph, first.Name, kg.Route{Steps: steps[1:]}), d.Dialect.JoinCondition(d.Graph, steps[0], d.names[d.subject], d.Dialect.Table(first)))
	figure := "COUNT(*)"
	if len(steps) > 1 && key(last) == nil {
		return false
	} else if len(steps) > 1 {
		figure = "COUNT(DISTINCT " + d.Dialect.Table(last) + "." + d.Dialect.Ident(key(last).Name) + ")"
	}
	test := b.operator + " " + b.number
	text := "(SELECT " + figure + " " + rows + ") " + test
	switch test {
	case "= 0":
		text = "NOT EXISTS (SELECT 1 " + rows + ")"
	case ">= 1":
		text = "EXISTS (SELECT 1 " + rows + ")"
	}
	d.where = append(d.where, part{text: text})
	return true
}

func (d *draft) tablesRead() (tables []*kg.Table) {
	for _, s := range d.resolved.Scopes {
		for _, source := range s.Sources {
			if source.Table != nil && !slices.Contains(tables, source.Table) {
				tables = append(tables, source.Table)
			}
		}
	}
	return tables
}

func (d *draft) reads(table *kg.Table) bool { return slices.Contains(d.tablesRead(), table) }

// onlyChild is the one other table that the SQL reads, which "which have none?" must mean.
func (d *draft) onlyChild() *kg.Table {
	if others := slices.DeleteFunc(d.tablesRead(), func(table *kg.Table) bool { return table == d.subject }); len(others) == 1 {
		return others[0]
	}
	return nil
}

// forget drops what the SQL said of how many children its things have, since a new bound takes its place.
// It fails if that would also drop a filter on another table, or a bound that the new one does not imply.
func (d *draft) forget(b *bound, instead bool) bool {
	if !instead && strings.HasPrefix(b.operator, "<") {
		return false
	}
	var kept []part
	for _, s := range d.resolved.Scopes {
		for _, c := range s.Conditions {
			filters := c.Contains((*sqlast.Expr).IsLiteral) && len(d.resolved.Refs(c.Expr)) > 0
			at := slices.IndexFunc(d.where, func(p part) bool { return p.expr == c.Expr && p.table == d.subject })
			if filters && at < 0 {
				return false
			} else if filters {
				kept = append(kept, d.where[at])
			}
		}
	}
	kept = append(kept, slices.DeleteFunc(slices.Clone(d.where), func(p part) bool { return p.expr != nil })...)
	name, total, figures := d.names[d.subject], d.isTotal(), d.figures()
	if len(kept) > 0 && name != d.Dialect.Ident(d.subject.BareName()) || total && !d.isCount() {
		return false
	}
	if d.startFrom(d.subject, d.items...); total {
		d.items = []part{{text: "COUNT(*)", alias: figures[0].alias, figure: true}}
	}
	d.where = kept
	return len(d.items) > 0
}
