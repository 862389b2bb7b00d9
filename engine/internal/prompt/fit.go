package prompt

import (
	"cmp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
)

// A table with more columns than this is cut to those that matter when the schema does not fit.
const wideTable = 24

// schemaText is the tables shown, and their lines.
type schemaText struct {
	tables []*kg.Table
	text   string
}

// wholeSchema shows every table in as much detail as the budget allows. It has no tables if none does.
func (b *Builder) wholeSchema(budget int) schemaText {
	for _, level := range []detail{rich, brief, bare} {
		var lines []string
		left := budget
		for _, table := range b.graph.Tables {
			lines = append(lines, b.tableLine(table, level, nil))
			if left -= Tokens(lines[len(lines)-1]) + 1; left < 0 {
				break
			}
		}
		if left >= 0 {
			return schemaText{b.graph.Tables, strings.Join(lines, "\n")}
		}
	}
	return schemaText{}
}

// partialSchema shows the tables that a question needs, with the bridges between them, then the next likeliest.
func (b *Builder) partialSchema(q *link.Question, budget int) schemaText {
	ranked := q.Tables
	if len(ranked) == 0 {
		ranked = b.hubs(b.graph.Tables)
	}
	lines := map[*kg.Table]string{}
	var shown []string
	for _, table := range ranked {
		if lines[table] != "" {
			continue
		}
		group := []*kg.Table{table}
		if len(shown) > 0 && len(shown) < 12 {
			if plan, _ := b.graph.Connect(shown, []string{table.Name}, q.Prefers); len(plan.Steps) == 2 {
				group = append(group, b.graph.Table(plan.Steps[0].To))
			}
		}
		for _, member := range group {
			line := b.fittedLine(member, q, len(shown) < max(q.Core, 3), budget)
			if cost := Tokens(line) + 1; cost <= budget || len(shown) == 0 {
				budget, lines[member], shown = budget-cost, line, append(shown, member.Name)
			}
		}
		if budget < 10 {
			break
		}
	}
	// The graph's own order gives similar questions the same start, which the server need not read again.
	fitted := schemaText{tables: slices.DeleteFunc(slices.Clone(b.graph.Tables), func(table *kg.Table) bool { return lines[table] == "" })}
	for _, table := range fitted.tables {
		fitted.text += lines[table] + "\n"
	}
	fitted.text = strings.TrimSpace(fitted.text)
	return fitted
}

// fittedLine gives a central table as much detail as a fair share of the budget allows, and others the least.
func (b *Builder) fittedLine(table *kg.Table, q *link.Question, central bool, budget int) string {
	matters := func(column *kg.Column) bool {
		return b.graph.IsKey(table, column.Name) || column == b.graph.Label(table) || q.Says(column.Name, column.Synonyms...) > 0 ||
			q.HasValueIn(kg.ColumnRef{Table: table.Name, Column: column.Name})
	}
	if central {
		for _, level := range []detail{rich, brief, bare} {
			if line := b.tableLine(table, level, nil); Tokens(line) <= budget/3 {
				return line
			}
		}
	}
	// The columns that matter most come first, then the table's first ones, up to a width.
	ranked := slices.Clone(table.Columns)
	rank := map[*kg.Column]float64{}
	for _, column := range ranked {
		if matters(column) {
			rank[column] = 1 + q.Says(column.Name, column.Synonyms...)
		}
	}
	slices.SortStableFunc(ranked, func(a, c *kg.Column) int { return int(100 * (rank[c] - rank[a])) })
	line := ""
	for width := wideTable; width >= 3 && (line == "" || central && Tokens(line) > budget); width /= 2 {
		line = b.tableLine(table, bare, func(column *kg.Column) bool { return slices.Contains(ranked[:min(width, len(ranked))], column) })
	}
	return line
}

// hubs orders tables by how much they are related and how large they are.
func (b *Builder) hubs(tables []*kg.Table) []*kg.Table {
	ordered := slices.Clone(tables)
	slices.SortStableFunc(ordered, func(a, c *kg.Table) int {
		return cmp.Or(len(b.graph.Touching(c.Name))-len(b.graph.Touching(a.Name)), cmp.Compare(c.Rows, a.Rows))
	})
	return ordered
}
