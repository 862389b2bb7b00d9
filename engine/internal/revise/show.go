package revise

import (
	"cmp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// resolve finds the column that a thing stands for, and joins its table.
func (d *draft) resolve(t thing) (item part, ok bool) {
	table := cmp.Or(t.Table, d.subject)
	if table == nil {
		return item, false
	}
	column := t.Column
	switch t.generic {
	case "name":
		// Where a name is in parts, the model can put them together.
		if column = cmp.Or(table.Column("name"), d.Graph.Label(table)); column != nil && words.HasSuffix(words.Glued(column.Name), "firstname", "lastname", "surname") {
			return item, false
		}
	case "id":
		column = key(table)
	}
	if column == nil || !d.lookUp(table) {
		return item, false
	}
	return d.column(table, column), true
}

// show adds the columns that are asked for, beside or in place of the answer's.
func (d *draft) show(w *wish) bool {
	if len(w.columns) == 0 && !w.lists {
		return !w.distinct || w.count || d.deduplicate()
	}
	if len(w.columns) == 0 && !d.isTotal() {
		return true
	}
	if d.isTotal() && !d.uncount() {
		return false
	}
	if d.limit != "" && (w.distinct || d.distinct && len(d.groups) == 0) {
		return false // other rows would be within the limit
	}
	var asked []part
	for _, t := range w.columns {
		item, ok := d.resolve(t)
		if !ok || item.column.Kind == kg.Boolean || item.column.Form == kg.Flag || len(d.groups) > 0 && !d.alsoGroupBy(item) {
			return false
		}
		asked = append(asked, item)
	}
	if d.distinct = d.distinct || w.distinct; len(asked) > 0 && (w.only || w.distinct) {
		d.items = nil
	}
	d.items = slices.DeleteFunc(d.items, func(item part) bool { return strings.HasSuffix(item.text, "*") })
	if len(d.items) == 0 && d.subject != nil && d.Graph.Label(d.subject) != nil && !w.only && !w.distinct {
		d.items = []part{d.column(d.subject, d.Graph.Label(d.subject))}
	}
	for _, item := range asked {
		if slices.ContainsFunc(d.items, func(other part) bool { return other.column != nil && other.column.Name == item.column.Name }) {
			item.alias = strings.Join(words.OfName(item.table.Noun()+" "+item.column.Name), "_")
		}
		if !d.shows(item.column) {
			d.items = append(d.items, item)
		}
	}
	if len(d.items) == 0 && d.subject != nil {
		d.items = []part{{text: d.names[d.subject] + ".*"}}
	}
	return len(d.items) > 0
}

func (d *draft) deduplicate() bool {
	d.distinct = true
	return d.limit == "" && !d.isTotal()
}

// alsoGroupBy adds a column to the groups if it belongs to the thing that each of them stands for.
func (d *draft) alsoGroupBy(item part) bool {
	named := d.subject != nil && slices.ContainsFunc(d.subject.Columns, func(column *kg.Column) bool {
		return (column.Unique || d.identifies(d.subject, column)) && slices.Contains(d.groups, d.column(d.subject, column).text)
	})
	owned := item.table == d.subject || d.route(item.table) != nil && !slices.ContainsFunc(d.route(item.table), fansOut)
	fits := slices.Contains(d.groups, item.text) || named && owned
	d.groups = appendNew(d.groups, item.text)
	return fits
}
