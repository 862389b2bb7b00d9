// Package revise answers a follow-up that only adjusts the last answer, by editing that answer's SQL.
//
// A small model rewrites the whole query for "sort them by name", and drops a filter on the way. An edit cannot.
// It is made only if every word of the follow-up is accounted for and has one reading; else the model is asked.
package revise

import (
	"context"
	"slices"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// Reviser edits SQL for one follow-up.
type Reviser struct {
	Graph    *kg.Graph
	Dialect  *source.Dialect
	Question *link.Question
}

// Revise gives the SQL that the follow-up makes of the earlier answers' SQL, which is oldest first, or "".
func (r *Reviser) Revise(ctx context.Context, earlier []string) string {
	w, understood := readWish(r.Question)
	if !understood || len(earlier) == 0 {
		return ""
	}
	// "How many are there per region?" names a table, and yet cannot stand alone.
	if leansBack := w.group != nil && w.counted == nil && w.measured == nil; !r.Question.FollowUp && !leansBack {
		return ""
	}
	d := r.parse(ctx, earlier[len(earlier)-1])
	if d == nil {
		return ""
	}
	if len(earlier) > 1 {
		d.before = r.parse(ctx, earlier[len(earlier)-2])
	}
	unchanged := d.String()
	// Rows are chosen first, and then what is shown of them.
	for _, edit := range []func(*wish) bool{d.combine, d.speaksOf, d.narrow, d.bound, d.measure, d.tally, d.show, d.rank, d.count} {
		if !edit(w) {
			return ""
		}
	}
	if d.String() == unchanged && len(w.columns) == 0 && !w.tallies() {
		return ""
	}
	return d.String()
}

// speaksOf reports whether the tables that the follow-up mentions in passing are the one that the rows stand for.
func (d *draft) speaksOf(w *wish) bool {
	return (w.refers || w.top > 0 || w.tables == nil) && !slices.ContainsFunc(w.tables, func(table *kg.Table) bool { return table != d.subject })
}
