// Package diagram draws tables and their relationships as Mermaid, DOT or SVG.
// The same graph always gives the same text, and names stay text in all three.
package diagram

import (
	"slices"
	"strings"

	"joinery/kg"
)

// Detail says which columns a table's box lists.
type Detail string

// The levels of detail. Keys are the primary key and the columns of the relationships drawn.
const (
	Names   Detail = "names"
	Keys    Detail = "keys"
	Columns Detail = "columns"
)

// Diagram is what to draw. Every link must join two of the tables.
type Diagram struct {
	kg.Schema
	Detail Detail
}

// Of is a whole graph, without the candidates.
func Of(g *kg.Graph) Diagram {
	return Diagram{Tables: g.Tables, Relationships: g.Relationships, Detail: Columns}
}

// Only keeps the named tables, and the links among them.
func (d Diagram) Only(names []string) Diagram {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	leaves := func(r *kg.Relationship) bool { return !wanted[r.Table] || !wanted[r.RefTable] }
	d.Tables = slices.DeleteFunc(slices.Clone(d.Tables), func(table *kg.Table) bool { return !wanted[table.Name] })
	d.Relationships = slices.DeleteFunc(slices.Clone(d.Relationships), leaves)
	d.Candidates = slices.DeleteFunc(slices.Clone(d.Candidates), leaves)
	return d
}

// box is a table as it is drawn.
type box struct {
	table *kg.Table
	rows  []row
}

// row is a column as it is drawn. Its marks are PK, FK, both or neither.
type row struct {
	*kg.Column
	marks []string
}

// edge is a link between two boxes, by their numbers.
type edge struct {
	*kg.Relationship
	child, parent int
	candidate     bool
}

func (d Diagram) parts() ([]box, []edge) {
	number := map[string]int{}
	for i, table := range d.Tables {
		number[table.Name] = i
	}
	var edges []edge
	foreign, linked := map[kg.ColumnRef]bool{}, map[kg.ColumnRef]bool{}
	for i, r := range slices.Concat(d.Relationships, d.Candidates) {
		e := edge{r, number[r.Table], number[r.RefTable], i >= len(d.Relationships)}
		edges = append(edges, e)
		for at, name := range r.Columns {
			from := kg.ColumnRef{Table: r.Table, Column: name}
			foreign[from] = foreign[from] || !e.candidate
			linked[from], linked[kg.ColumnRef{Table: r.RefTable, Column: r.RefColumns[at]}] = true, true
		}
	}
	boxes := make([]box, len(d.Tables))
	for i, table := range d.Tables {
		boxes[i].table = table
		for _, column := range table.Columns {
			r, ref := row{Column: column}, kg.ColumnRef{Table: table.Name, Column: column.Name}
			if slices.Contains(table.PrimaryKey, column.Name) {
				r.marks = append(r.marks, "PK")
			}
			if foreign[ref] {
				r.marks = append(r.marks, "FK")
			}
			if d.Detail == Columns || d.Detail == Keys && (len(r.marks) > 0 || linked[ref]) {
				boxes[i].rows = append(boxes[i].rows, r)
			}
		}
	}
	return boxes, edges
}

// rowOf is the place of a column in the box, or -1.
func (b box) rowOf(column string) int {
	return slices.IndexFunc(b.rows, func(r row) bool { return r.Name == column })
}

func (e edge) label() string { return strings.Join(e.Columns, ", ") }
