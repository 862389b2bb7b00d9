package revise

import (
	"slices"
	"strings"

	"joinery/kg"
)

// members are the things that an answer lists or counts.
type members struct {
	table  *kg.Table
	column *kg.Column
	// sql selects their values of the column.
	sql string
}

func (d *draft) members() (m members, ok bool) {
	listed := *d
	if listed.isTotal() && !listed.uncount() || len(listed.items) == 0 || listed.items[0].column == nil || d.with != "" {
		return m, false
	}
	picked := listed.items[0]
	// Namesakes are told apart by their key, unless the answer itself merged them.
	if id := key(picked.table); id != nil && d.identifies(picked.table, picked.column) && len(d.groups) == 0 && (d.limit == "" || !listed.distinct) {
		picked = listed.column(picked.table, id)
	}
	if listed.items = []part{{text: picked.text}}; d.limit == "" {
		listed.distinct, listed.order = false, nil
	}
	m = members{picked.table, picked.column, listed.String()}
	if r := d.Graph.Reference(kg.ColumnRef{Table: m.table.Name, Column: m.column.Name}); r != nil && len(r.Columns) == 1 && m.column != key(m.table) {
		m.table = d.Graph.Table(r.RefTable)
		m.column = m.table.Column(r.RefColumns[0])
	}
	return m, true
}

// combine lists what the last answer left out, or what is in either or both of the last two.
func (d *draft) combine(w *wish) bool {
	if !w.others && w.connective == "" {
		return true
	}
	last, ok := d.members()
	var earlier members
	if d.before != nil {
		earlier, _ = d.before.members()
	}
	alike := earlier.column == last.column && earlier.sql != last.sql
	if !ok || !w.others && !alike {
		return false
	}
	// After "which of those…", the others are the rest of those.
	narrowed := alike && len(d.before.where) > 0 && !slices.ContainsFunc(d.before.where, func(old part) bool {
		return !slices.ContainsFunc(d.where, func(kept part) bool { return kept.text == old.text })
	})
	shown := append(slices.Clone(d.items), part{table: last.table, column: last.column})
	d.startFrom(last.table, shown...)
	if label := d.Graph.Label(last.table); len(d.items) > 1 && label != nil && d.items[0].column == label && !slices.ContainsFunc(shown[:len(shown)-1], func(p part) bool { return p.column == last.column }) {
		d.items = d.items[:len(d.items)-1] // the key was not shown
	}
	if d.distinct = !d.identifies(last.table, last.column); d.distinct {
		d.items = []part{d.column(last.table, last.column)}
	}
	among := func(operator string, m members) string {
		return d.column(m.table, m.column).text + " " + operator + " (" + m.sql + ")"
	}
	switch {
	case w.others && narrowed:
		d.where = []part{{text: among("IN", earlier)}, {text: among("NOT IN", last)}}
	case w.others:
		d.where = []part{{text: among("NOT IN", last)}}
	default:
		d.where = []part{{text: "(" + strings.Join([]string{among("IN", earlier), among("IN", last)}, " "+w.connective+" ") + ")"}}
	}
	return true
}
