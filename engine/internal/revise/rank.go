package revise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
)

// rank sorts the rows, and may keep only the first.
func (d *draft) rank(w *wish) bool {
	if !w.sorts && w.top == 0 {
		return true
	}
	if d.isTotal() {
		return false
	}
	if w.by == nil && !w.count && w.direction == "" && len(d.order) > 0 && !w.sorts {
		d.limit = strconv.Itoa(w.top)
		return true
	}
	by, ok := d.rankingKey(w)
	// Ordering a top five afresh would choose another five. Who has the most of a value that several share is a matter of sums.
	if !ok || d.limit != "" || w.top > 0 && (w.direction == "" || by.column != nil && !d.listsSubject()) {
		return false
	}
	order := by.text + " " + cmp.Or(w.direction, ascending)
	if by.column != nil && by.column.Nulls > 0 {
		order += " NULLS LAST"
	}
	if d.order = []string{order}; w.top > 0 {
		d.limit = strconv.Itoa(w.top)
	}
	if !slices.ContainsFunc(d.items, func(item part) bool { return item.text == by.text || strings.HasSuffix(item.text, "*") }) {
		d.items = append(d.items, by)
	}
	return true
}

// rankingKey is the column that is named, or else the only one that fits: what the rows are ranked by already, a figure, or a column shown.
func (d *draft) rankingKey(w *wish) (by part, ok bool) {
	if w.by != nil {
		by, ok = d.resolve(*w.by)
		return by, ok && (len(d.groups) == 0 || d.alsoGroupBy(by))
	}
	for _, choices := range [][]part{d.rankedBy, d.figures(), d.items} {
		choices = slices.DeleteFunc(slices.Clone(choices), func(item part) bool {
			isAmount := item.figure || item.column != nil && item.column.Kind.IsNumber() && !d.Graph.IsKey(item.table, item.column.Name)
			isText := item.column != nil && item.column.Kind == kg.Text
			return w.count && !isCount(item) || w.byAmount && !isAmount || w.alphabetical && !isText || strings.HasSuffix(item.text, "*")
		})
		if len(choices) > 0 {
			return choices[0], len(choices) == 1
		}
	}
	return by, false
}
