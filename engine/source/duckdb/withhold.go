package duckdb

import (
	"slices"

	"joinery/engine/source/files"
	"joinery/kg"
)

// withholdViews leaves out the views of a database that could show a hidden column under another name.
// It goes by the words of their SQL, which errs on the side of leaving out.
func (c *cataloguer) withholdViews(l *listed, withheld map[*kg.Table]bool) {
	var guarded []string
	for _, table := range l.Tables {
		hidden := func(column *kg.Column) bool {
			return c.request.Selection.Hides(kg.ColumnRef{Table: c.added[table].Name, Column: column.Name})
		}
		if table.Location.Object != nil && slices.ContainsFunc(table.Columns, hidden) {
			guarded = append(guarded, table.BareName())
			if table.Location.Format == files.DuckDB {
				delete(c.learnt.Listings, l.key) // it has the column's comment
			}
		}
	}
	revealing := map[string]string{}
	for i := 0; i < len(guarded); i++ {
		for name, words := range l.Mentions {
			// query() and query_table() can put a table's name together from pieces.
			reads := files.Mentions(words, guarded[i]) || files.Mentions(words, "query") || files.Mentions(words, "query_table")
			// A view's SQL always has its own name.
			if reads && revealing[name] == "" && (name != guarded[i] || l.isSharedName(name)) {
				revealing[name], guarded = guarded[i], append(guarded, name)
			}
		}
	}
	for _, table := range l.Tables {
		isDerived := table.View || table.Location.Format == files.SQLite
		if name := c.added[table].Name; isDerived && revealing[table.BareName()] != "" {
			if withheld[table] = true; c.request.Selection.Includes(name) {
				c.catalog.Unreadable = append(c.catalog.Unreadable, kg.Note{Subject: name, Message: "this view is left out, because it reads a table that has a hidden column"})
			}
			// A hidden entry that names the view's own column has done its job.
			for _, column := range table.Columns {
				if ref := (kg.ColumnRef{Table: name, Column: column.Name}); c.request.Selection.Hides(ref) {
					c.catalog.Hidden = append(c.catalog.Hidden, ref)
				}
			}
		}
	}
}

// isSharedName reports whether tables or views of several schemas have the name.
func (l *listed) isSharedName(name string) bool {
	sharers := 0
	for _, table := range l.Tables {
		if table.BareName() == name {
			sharers++
		}
	}
	return sharers > 1
}
