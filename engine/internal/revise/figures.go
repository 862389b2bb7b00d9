package revise

import (
	"strings"

	"joinery/kg"
)

func isCount(item part) bool {
	return item.figure && (item.expr == nil && strings.HasPrefix(item.text, "COUNT(") || item.expr.Calls("count", "count_star"))
}

// counts reports whether a figure is the number of a table's things, or with no table, of anything.
func (d *draft) counts(figure part, table *kg.Table) bool {
	if !isCount(figure) || table == nil {
		return isCount(figure)
	}
	if refs := d.resolved.Refs(figure.expr); len(refs) == 1 && figure.expr.Distinct {
		return refs[0].Column != nil && refs[0].Column == key(table)
	}
	return table == d.grain && figure.expr != nil && figure.expr.Modifiers == nil
}

// isCount reports whether the answer is one count and nothing else.
func (d *draft) isCount() bool { return d.isTotal() && len(d.items) == 1 && isCount(d.items[0]) }

// uncount lists what the answer counts.
func (d *draft) uncount() bool {
	if !d.isCount() || d.subject == nil || len(d.having) > 0 {
		return false
	}
	counted, column := d.items[0].expr, d.Graph.Label(d.subject)
	if counted != nil && len(counted.Args) == 1 && counted.Distinct {
		ref := d.resolved.Ref(counted.Args[0])
		if ref == nil || ref.Column == nil {
			return false
		}
		column, d.distinct = ref.Column, true
	} else if counted != nil && len(counted.Args)+len(counted.Modifiers) > 0 {
		return false // it skips some of the rows
	}
	if d.items, d.order, d.limit = nil, nil, ""; column != nil {
		d.items = []part{d.column(d.subject, column)}
	}
	return true
}

// count gives the number of the answer's rows.
func (d *draft) count(w *wish) bool {
	if !w.count || w.tallies() {
		return true
	}
	// "How many in total?" of figures may mean their sum.
	if w.counted != nil && (w.counted != d.subject || !w.refers) || len(w.columns) > 0 || len(d.groups) > 0 && w.total || w.distinct {
		return false
	}
	if d.isTotal() {
		return d.isCount()
	}
	if d.limit == "" {
		d.order = nil
	}
	// After a list of countries, "how many are there?" is not the number of those who live in them.
	if only := d.items[0].column; len(d.items) == 1 && only != nil && only.Kind == kg.Text && !d.listsSubject() && d.limit == "" && len(d.groups) == 0 && w.counted == nil {
		d.items, d.distinct = []part{{text: "COUNT(DISTINCT " + d.items[0].text + ")", figure: true}}, false
		return true
	}
	switch {
	case w.counted != nil && !d.listsSubject():
		return false
	case d.distinct || d.limit != "" || len(d.groups) > 0:
		listed := *d
		listed.with = ""
		*d = draft{Reviser: d.Reviser, with: d.with, from: "FROM (" + listed.String() + ") AS listed"}
	case d.grain != d.subject && w.counted != nil:
		return false // the list repeats its things
	}
	d.items = []part{{text: "COUNT(*)", figure: true}}
	return true
}

// measure gives the figures that are asked for, of the answer's rows.
func (d *draft) measure(w *wish) bool {
	if w.functions == nil {
		return true
	}
	measured, ok := d.measured(w.measured)
	// Over groups, or over a list that repeats or merges rows, it is not plain what to average.
	grouped := len(d.groups) > 0 && (w.group == nil || len(d.having) > 0)
	if !ok || w.count || w.each || d.limit != "" || grouped || d.distinct || measured.table != d.grain || !measured.column.Kind.IsNumber() {
		return false
	}
	if !w.also || !d.isTotal() {
		d.items = nil
	}
	for _, function := range w.functions {
		d.items = append(d.items, part{text: function + "(" + measured.text + ")", figure: true})
	}
	d.order = nil
	return true
}

// measured is the column that is named, or else the one number that the answer shows or computes with.
func (d *draft) measured(named *thing) (item part, ok bool) {
	if named != nil {
		return d.resolve(*named)
	}
	for _, shown := range d.items {
		if shown.expr.Calls("avg", "min", "max", "sum") && len(shown.expr.Args) == 1 && !shown.expr.Distinct && shown.expr.Modifiers == nil {
			shown.expr = shown.expr.Args[0]
		} else if shown.figure {
			return item, false
		}
		ref := d.resolved.Ref(shown.expr)
		if ref == nil || ref.Column == nil || !ref.Column.Kind.IsNumber() || d.Graph.IsKey(ref.Table, ref.Column.Name) {
			continue
		}
		if ok && item.column != ref.Column {
			return item, false
		}
		item, ok = d.column(ref.Table, ref.Column), true
	}
	return item, ok
}
