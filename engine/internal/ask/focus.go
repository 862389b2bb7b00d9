package ask

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// A longer list of names is not something that "they" can be spelt out as.
const maxEntities = 50

// focus gives the tables that an answer reads, and the conditions that pick out what it is
// about: the things that it lists if a ranking or grouping chose them, and else its filters.
func focus(ctx context.Context, data *rule.Data, sql string, rows source.Rows) ([]string, []link.Condition) {
	a, err := data.Analyse(ctx, sql)
	if err != nil {
		return nil, nil
	}
	return a.TableNames(), subject(a, rows)
}

func subject(a *rule.Analysis, rows source.Rows) []link.Condition {
	s := a.Root
	for len(s.Operands) > 0 {
		s = s.Operands[0]
	}
	var filters []link.Condition
	for _, conjunct := range s.Where.Conjuncts() {
		if sources := a.Sources(conjunct); len(sources) == 1 && sources[0].Table != nil && len(s.CTEs) == 0 {
			table, column := sources[0].Table.Name, a.Refs(conjunct)[0].Name
			filters = append(filters, link.Condition{Table: table, Column: column, SQL: a.ByTableNames(s, conjunct)})
		}
	}
	if extreme := extremeRows(a, s, rows); extreme != nil {
		return append(filters, extreme...)
	}
	if s == a.Root && s.Limit == nil && s.Having == nil {
		return filters
	}
	if listed := entities(a, s, rows); listed != nil {
		return listed
	}
	listsRows := s == a.Root && s.Clauses != nil && !s.IsGrouped()
	if first := s.Sources; listsRows && len(first) > 0 && first[0].Table != nil && len(first[0].Table.PrimaryKey) == 1 {
		// The answer shows no name, so the keys of its rows stand in.
		key := first[0].Table.PrimaryKey[0]
		keyed := a.Probe("%s", sqlast.Apply(a.SQL, sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+a.Column(first[0], key))))
		return among(a, first[0].Table, first[0].Table.Column(key), keyed, len(rows.Columns))
	}
	return filters
}

// extremeRows picks out the rows that have the one minimum or maximum that an answer gives.
func extremeRows(a *rule.Analysis, s *query.Scope, rows source.Rows) []link.Condition {
	if s != a.Root || len(s.Select) != 1 || len(s.GroupBy) > 0 || !s.Select[0].Calls("min", "max") {
		return nil
	}
	ref := a.Stored(s.Select[0].Args[0])
	if ref == nil {
		return nil
	}
	return among(a, ref.Table, ref.Column, rows.Rows, 0)
}

// entities names the rows by the first column shown that identifies or groups them.
func entities(a *rule.Analysis, s *query.Scope, rows source.Rows) []link.Condition {
	for _, identifies := range []func(*query.Ref) bool{
		func(ref *query.Ref) bool { return ref.Column == a.Graph.Label(ref.Table) },
		func(ref *query.Ref) bool { return slices.Equal(ref.Table.PrimaryKey, []string{ref.Column.Name}) },
		func(ref *query.Ref) bool {
			return s != a.Root || slices.ContainsFunc(a.GroupKeys(s), func(key *sqlast.Expr) bool { return a.Same(key, ref.Expr) })
		},
	} {
		for i, item := range s.Select {
			if ref := a.Stored(item); ref != nil && len(s.Select) == len(rows.Columns) && !rows.Truncated && identifies(ref) {
				return among(a, ref.Table, ref.Column, rows.Rows, i)
			}
		}
	}
	return nil
}

func among(a *rule.Analysis, table *kg.Table, column *kg.Column, rows [][]any, position int) []link.Condition {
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
	return []link.Condition{{Table: table.Name, Column: column.Name, SQL: a.Dialect.Ident(table.BareName(), column.Name) + " " + test}}
}
