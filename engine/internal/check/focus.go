package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// A longer list of names is not something that "they" can be spelt out as.
const maxEntities = 50

// Focus gives the tables that an answer reads, and the conditions that pick out what it is
// about: the things that it lists if a ranking or grouping chose them, and else its filters.
func (c *Checker) Focus(ctx context.Context, sql string, rows source.Rows) ([]string, []link.Condition) {
	a, err := c.analyse(ctx, sql)
	if err != nil {
		return nil, nil
	}
	return a.tablesUsed(), a.focus(rows)
}

func (a *analysis) focus(rows source.Rows) []link.Condition {
	s := a.Root
	for len(s.Operands) > 0 {
		s = s.Operands[0]
	}
	var filters []link.Condition
	for _, conjunct := range s.Where.Conjuncts() {
		if sources := a.Sources(conjunct); len(sources) == 1 && sources[0].Table != nil && len(s.CTEs) == 0 {
			filters = append(filters, link.Condition{Table: sources[0].Table.Name, Column: a.Refs(conjunct)[0].Name, SQL: a.byTableNames(s, conjunct)})
		}
	}
	if extreme := a.extremeRows(s, rows); extreme != nil {
		return append(filters, extreme...)
	}
	if s == a.Root && s.Limit == nil && s.Having == nil {
		return filters
	}
	if entities := a.entities(s, rows); entities != nil {
		return entities
	}
	if first := s.Sources; s == a.Root && len(first) > 0 && first[0].Table != nil && len(first[0].Table.PrimaryKey) == 1 && s.Clauses != nil && len(s.GroupBy) == 0 && len(s.Aggregates()) == 0 {
		// The answer shows no name, so the keys of its rows stand in.
		key := first[0].Table.PrimaryKey[0]
		keyed := a.probe("%s", sqlast.Apply(a.SQL, sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+a.qualified(first[0], key))))
		return a.among(first[0].Table, first[0].Table.Column(key), keyed, len(rows.Columns))
	}
	return filters
}

// extremeRows picks out the rows that have the one minimum or maximum that an answer gives.
func (a *analysis) extremeRows(s *scope, rows source.Rows) []link.Condition {
	if s != a.Root || len(s.Select) != 1 || len(s.GroupBy) > 0 || !s.Select[0].Calls("min", "max") {
		return nil
	}
	ref := a.stored(s.Select[0].Args[0])
	if ref == nil {
		return nil
	}
	return a.among(ref.Table, ref.Column, rows.Rows, 0)
}

// byTableNames spells an expression with its scope's aliases replaced by the tables' own names.
func (a *analysis) byTableNames(s *scope, e *expr) string {
	var changes edits
	for _, ref := range s.Refs {
		if ref.Source != nil && ref.Source.Scope == s && ref.Source.Table != nil && ref.Column != nil {
			changes = append(changes, replace(ref.Expr, a.Dialect.Ident(ref.Table.BareName(), ref.Name))...)
		}
	}
	return a.conjunct(e, changes...)
}

// entities names the rows by the first column shown that identifies or groups them.
func (a *analysis) entities(s *scope, rows source.Rows) []link.Condition {
	for _, identifies := range []func(*query.Ref) bool{
		func(ref *query.Ref) bool { return ref.Column == a.Graph.Label(ref.Table) },
		func(ref *query.Ref) bool { return slices.Equal(ref.Table.PrimaryKey, []string{ref.Column.Name}) },
		func(ref *query.Ref) bool {
			return s != a.Root || slices.ContainsFunc(a.GroupKeys(s), func(key *expr) bool { return a.Same(key, ref.Expr) })
		},
	} {
		for i, item := range s.Select {
			if ref := a.stored(item); ref != nil && len(s.Select) == len(rows.Columns) && !rows.Truncated && identifies(ref) {
				return a.among(ref.Table, ref.Column, rows.Rows, i)
			}
		}
	}
	return nil
}

func (a *analysis) among(table *kg.Table, column *kg.Column, rows [][]any, position int) []link.Condition {
	var literals []string
	for _, row := range rows {
		literal := source.Text(row[position])
		if !column.Kind.IsNumber() {
			literal = a.Dialect.Literal(literal)
		}
		if row[position] != nil && !slices.Contains(literals, literal) {
			literals = append(literals, literal)
		}
	}
	if len(literals) == 0 || len(literals) > maxEntities {
		return nil
	}
	test := "IN (" + strings.Join(literals, ", ") + ")"
	if len(literals) == 1 {
		test = "= " + literals[0]
	}
	return []link.Condition{{Table: table.Name, Column: column.Name, SQL: fmt.Sprintf("%s %s", a.Dialect.Ident(table.BareName(), column.Name), test)}}
}
