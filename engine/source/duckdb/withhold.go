package duckdb

import (
	"slices"

	"joinery/engine/source/files"
	"joinery/kg"
)

// isDerived reports whether a listed table is made by SQL from others.
func (l *listed) isDerived(table *kg.Table) bool {
	return l.Mentions[table.BareName()] != nil && (table.View || table.Location.Format == files.SQLite)
}

// guardedTables names the tables of a database that have something hidden, whether or not they are selected.
func (c *cataloguer) guardedTables(l *listed) []string {
	var guarded []string
	for _, table := range l.Tables {
		added := c.added[table]
		hiding := c.hidingOf(added)
		byName := func(column *kg.Column) bool {
			return hiding.Hides(column.Name) || len(hiding.Within(column.Name).MatchingFields(column.Fields)) > 0
		}
		byValue := func(hidden kg.ColumnRef) bool { return hidden.Table == added.Name }
		if table.Location.Object != nil && (slices.ContainsFunc(table.Columns, byName) || slices.ContainsFunc(c.catalog.Hidden, byValue)) {
			guarded = append(guarded, table.BareName())
		}
	}
	return guarded
}

// withholdViews leaves out the views of a database that could show a hidden column under another name.
// It goes by the words of their SQL, which errs on the side of leaving out.
func (c *cataloguer) withholdViews(l *listed, withheld map[*kg.Table]bool) {
	guarded := c.guardedTables(l)
	if len(guarded) > 0 && l.Tables[0].Location.Format == files.DuckDB {
		delete(c.learnt.Listings, l.key) // it has the column's comment
	}
	revealing := l.readersOf(guarded)
	for _, table := range l.Tables {
		if !l.isDerived(table) || !revealing[table.BareName()] {
			continue
		}
		withheld[table] = true
		added := c.added[table]
		if c.request.Selection.Includes(added.Name) {
			const message = "this view is left out, because it reads a table that has a hidden column"
			c.catalog.Unreadable = append(c.catalog.Unreadable, kg.Note{Subject: added.Name, Message: message})
		}
		// A hidden entry that names the view's own column has done its job.
		hiding := c.hidingOf(added)
		for _, column := range table.Columns {
			if entries := slices.Concat(hiding.Matching(column.Name), hiding.Within(column.Name).MatchingFields(column.Fields)); len(entries) > 0 {
				c.catalog.Hide(added.Name, column.Name, entries...)
			}
		}
	}
}

// readersOf gives the views and macros that read any of the tables, also through each other.
func (l *listed) readersOf(tables []string) map[string]bool {
	readers := map[string]bool{}
	for i := 0; i < len(tables); i++ {
		for name, words := range l.Mentions {
			// query() and query_table() can put a table's name together from pieces.
			reads := files.Mentions(words, tables[i]) || files.Mentions(words, "query") || files.Mentions(words, "query_table")
			// A view's SQL always has its own name.
			if reads && !readers[name] && (name != tables[i] || l.isSharedName(name)) {
				readers[name], tables = true, append(tables, name)
			}
		}
	}
	return readers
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
