package kg

import (
	"cmp"
	"slices"
	"strings"
)

// Noted is what people wrote about one table or column.
type Noted struct {
	Table  string `json:"table"`
	Column string `json:"column,omitempty"`
	Notes
	Date string `json:"date,omitempty"`
}

// Subject is the table, or the column if there is one.
func (n Noted) Subject() ColumnRef { return ColumnRef{Table: n.Table, Column: n.Column} }

// Noted lists people's own notes on the tables and columns that exist, by name.
func (g *Graph) Noted() []Noted {
	all := []Noted{}
	for name, notes := range g.Knowledge.Tables {
		table := g.Table(name)
		if table == nil {
			continue
		}
		all = append(all, Noted{Table: table.Name, Notes: notes.Notes, Date: notes.Date})
		for name, notes := range notes.Columns {
			if column := table.Column(name); column != nil {
				all = append(all, Noted{Table: table.Name, Column: column.Name, Notes: notes})
			}
		}
	}
	slices.SortFunc(all, func(a, b Noted) int { return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Column, b.Column)) })
	return slices.DeleteFunc(all, func(n Noted) bool { return n.Description+n.Date == "" && len(n.Synonyms) == 0 })
}

// NotesOn gives people's own notes on a table, or on a column if one is named.
func (g *Graph) NotesOn(subject ColumnRef) Notes {
	for _, noted := range g.Noted() {
		if strings.EqualFold(noted.Table, subject.Table) && strings.EqualFold(noted.Column, subject.Column) {
			return noted.Notes
		}
	}
	return Notes{}
}
