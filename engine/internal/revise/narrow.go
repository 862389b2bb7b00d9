package revise

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/kg"
)

// narrow adds the wish's conditions, in place of or beside those on the same column.
func (d *draft) narrow(w *wish) bool {
	for _, c := range w.conditions {
		table, column, literals := d.place(c)
		joined := d.names[table] != ""
		// "What about Ada?" is hardly asked within the last answer's other conditions.
		if column == nil || d.limit != "" || !d.lookUp(table) || d.isComputedOn(column) || w.instead && table == d.subject && d.identifies(table, column) {
			return false
		}
		added := d.column(table, column)
		switch list := strings.Join(literals, ", "); {
		case len(literals) == 1:
			added.text += " " + c.operator + " " + list
		case c.operator == "=":
			added.text += " IN (" + list + ")"
		default:
			added.text += " NOT IN (" + list + ")"
		}
		if c.operator == "<>" && (column.Nulls > 0 || !joined) { // to leave out one value is not to leave out the missing ones
			added.text = "(" + added.text + " OR " + d.column(table, column).text + " IS NULL)"
		}
		onSame := func(old part) bool { return old.column == column && old.expr != nil }
		switch others := slices.DeleteFunc(slices.Clone(d.where), onSame); {
		case w.instead && (w.also || len(d.where)-len(others) > 1): // in place of which?
			return false
		case w.also:
			if !d.widen(added, onSame) {
				return false
			}
			continue
		case w.instead || w.only && c.operator == "=":
			d.where = others
		}
		d.where = append(d.where, added)
	}
	return true
}

// widen admits the rows that meet a condition too: as an alternative to those on its column, or else to the only one.
func (d *draft) widen(added part, onSame func(part) bool) bool {
	at := slices.IndexFunc(d.where, onSame)
	if at < 0 && len(d.where) == 1 {
		at = 0
	}
	if at < 0 || slices.ContainsFunc(d.where[at+1:], onSame) {
		return false
	}
	d.where[at] = part{text: "(" + d.where[at].text + " OR " + added.text + ")"}
	return true
}

// place picks the column of a condition. Of those that hold its values, one in the answer's own tables comes first.
func (d *draft) place(c condition) (table *kg.Table, column *kg.Column, literals []string) {
	if c.column != nil {
		return c.column.Table, c.column.Column, []string{c.number}
	}
	var places, joined []kg.ColumnRef
	for _, value := range c.values[0].Values {
		if places = append(places, value.ColumnRef); d.names[d.Graph.Table(value.Table)] != "" {
			joined = append(joined, value.ColumnRef)
		}
	}
	if joined != nil {
		places = joined
	}
	if len(places) != 1 {
		return nil, nil, nil
	}
	for _, mention := range c.values {
		stored := slices.DeleteFunc(slices.Clone(mention.Values), func(value kg.Value) bool { return value.ColumnRef != places[0] })
		if len(stored) != 1 {
			return nil, nil, nil
		}
		literals = append(literals, d.Dialect.Value(d.Graph.Column(places[0]), stored[0].Value))
	}
	return d.Graph.Table(places[0].Table), d.Graph.Column(places[0]), literals
}

// isComputedOn reports whether a column is in a figure, a subquery or a mixed condition, where a new condition on it could mean several things.
func (d *draft) isComputedOn(column *kg.Column) bool {
	return slices.ContainsFunc(d.resolved.Scopes, func(s *query.Scope) bool {
		return slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
			within := func(p part) bool { return p.expr != nil && p.column == nil && p.expr.Span.Covers(ref.Expr.Span) }
			return ref.Column == column && (s != d.resolved.Root || len(d.groups) > 0 && slices.ContainsFunc(d.figures(), within) || slices.ContainsFunc(d.where, within))
		})
	})
}
