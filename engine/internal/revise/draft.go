package revise

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// draft is a SELECT in parts, with every column qualified so that a new join cannot change what one means.
// Each of its edits reports whether the wish could be met without a guess.
type draft struct {
	*Reviser
	resolved *query.Resolved
	// before is the answer before this one, or nil.
	before *draft

	with, from     string
	distinct       bool
	items, where   []part
	groups, having []string
	order          []string
	// rankedBy is the first key of the order, if there is one.
	rankedBy []part
	limit    string

	// names are what the SQL calls the tables of its FROM clause.
	names map[*kg.Table]string
	// subject is the table whose things the answer lists or counts, and grain the one that has a row for each joined row.
	subject, grain *kg.Table
}

// part is an item of the select list, or a conjunct of WHERE.
type part struct {
	text, alias string
	// table and column are set for a plain column, and for a condition on one column.
	table  *kg.Table
	column *kg.Column
	// figure says that it has an aggregate.
	figure bool
	// expr is nil for a part that an edit made.
	expr *sqlast.Expr
}

func (d *draft) figures() []part {
	return slices.DeleteFunc(slices.Clone(d.items), func(item part) bool { return !item.figure })
}

// isTotal reports whether the answer is one row of figures.
func (d *draft) isTotal() bool { return len(d.groups) == 0 && len(d.figures()) > 0 }

func (d *draft) shows(column *kg.Column) bool {
	return slices.ContainsFunc(d.items, func(item part) bool { return item.column == column })
}

// identifies reports whether a column tells a table's things apart, to a person.
func (d *draft) identifies(table *kg.Table, column *kg.Column) bool {
	return column != nil && (column == d.Graph.Label(table) || slices.Equal(table.PrimaryKey, []string{column.Name}))
}

// listsSubject reports whether each row names one of the subject's things, rather than a value that many share.
func (d *draft) listsSubject() bool {
	return slices.ContainsFunc(d.items, func(item part) bool {
		return item.table == d.subject && d.identifies(item.table, item.column) || strings.HasSuffix(item.text, "*")
	})
}

func (d *draft) String() string {
	var items, where []string
	for _, item := range d.items {
		if item.alias != "" {
			item.text += " AS " + d.Dialect.Ident(item.alias)
		}
		items = append(items, item.text)
	}
	for _, condition := range d.where {
		where = append(where, condition.text)
	}
	var sql strings.Builder
	sql.WriteString(d.with + "SELECT ")
	if d.distinct {
		sql.WriteString("DISTINCT ")
	}
	sql.WriteString(strings.Join(items, ", ") + " " + d.from)
	for _, clause := range [][2]string{
		{"WHERE", strings.Join(where, " AND ")}, {"GROUP BY", strings.Join(d.groups, ", ")}, {"HAVING", strings.Join(d.having, " AND ")},
		{"ORDER BY", strings.Join(d.order, ", ")}, {"LIMIT", d.limit},
	} {
		if clause[1] != "" {
			sql.WriteString(" " + clause[0] + " " + clause[1])
		}
	}
	return sql.String()
}

func appendNew(list []string, more ...string) []string {
	for _, text := range more {
		if !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}
