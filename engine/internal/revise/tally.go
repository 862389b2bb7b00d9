package revise

import (
	"slices"
	"strings"

	"joinery/kg"
)

// tally gives a figure for each of something: the count that is asked for, or else the answer's own figures.
func (d *draft) tally(w *wish) bool {
	if !w.tallies() {
		return true
	}
	figures := d.figures()
	if w.group == nil && len(d.groups) > 0 { // it may have that count already
		return len(figures) == 1 && d.counts(figures[0], w.counted)
	}
	if d.limit != "" || len(d.having) > 0 || w.distinct || w.group != nil && w.also && len(d.groups) > 0 {
		return false
	}
	if w.count {
		figure, ok := d.countOf(w.counted)
		if figures = []part{figure}; !ok {
			return false
		}
	}
	if len(figures) == 0 || !d.groupBy(w.group, w.counted) {
		return false
	}
	d.items, d.distinct, d.order, d.rankedBy = append(d.items, figures...), false, nil, nil
	return true
}

// countOf counts a table's things among the rows, joining it if need be. With no table, it counts the rows.
func (d *draft) countOf(table *kg.Table) (figure part, ok bool) {
	if table != nil && d.names[table] == "" {
		// What has none of them keeps its row, with a count of 0.
		steps := d.stepsTo(table)
		if !slices.ContainsFunc(steps, descends) || !d.join("LEFT JOIN", steps) {
			return figure, false
		}
		if _, joined := steps[len(steps)-1].Columns(); table == d.grain {
			return part{text: "COUNT(" + d.column(table, table.Column(joined[0])).text + ")", figure: true}, true
		}
	}
	if figures := d.figures(); table == nil && len(figures) == 1 && isCount(figures[0]) {
		return figures[0], true
	}
	if table == nil || table == d.grain {
		return part{text: "COUNT(*)", figure: true}, true
	}
	if key(table) == nil {
		return figure, false
	}
	return part{text: "COUNT(DISTINCT " + d.column(table, key(table)).text + ")", figure: true}, true
}

// groupBy leaves in the select list only the groups: the thing named, or else what the answer lists.
func (d *draft) groupBy(group *thing, counted *kg.Table) bool {
	if group != nil {
		column := group.Column
		if column == nil {
			column = d.Graph.Label(group.Table)
		}
		if column == nil || !d.lookUp(group.Table) {
			return false
		}
		d.items = []part{d.column(group.Table, column)}
	}
	d.groups = nil
	for _, item := range d.items {
		ofCounted := item.table == counted || counted == nil && item.table == d.grain
		if item.figure || strings.HasSuffix(item.text, "*") || ofCounted && item.column != nil && (item.column.Unique || item.column == key(item.table)) {
			return false // each group would have one row
		}
		if d.groups = appendNew(d.groups, item.text); !ofCounted && key(item.table) != nil && d.identifies(item.table, item.column) {
			d.groups = appendNew(d.groups, d.column(item.table, key(item.table)).text)
		}
	}
	return true
}
