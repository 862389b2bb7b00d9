package workspace

import (
	"context"
	"fmt"

	"joinery/engine/internal/failure"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxRoutes = 5
	// Routes this much dearer than the best are detours.
	detourCost = 2.5
)

// Route is one way to join two tables.
type Route struct {
	Tables []string           `json:"tables"`
	Joins  []*kg.Relationship `json:"joins"`
	// SQL is the FROM clause.
	SQL string `json:"sql"`
}

// Routes lists the ways to join two tables, best first.
func (v *View) Routes(from, to string) ([]Route, error) {
	start, err := FindTable(v.Graph, from)
	if err != nil {
		return nil, err
	}
	end, err := FindTable(v.Graph, to)
	if err != nil {
		return nil, err
	}
	routes := []Route{}
	found := v.Graph.Routes(start.Name, end.Name, maxRoutes, nil)
	for _, route := range found {
		if route.Cost > found[0].Cost+detourCost {
			break
		}
		described := Route{Tables: []string{start.Name}, SQL: "FROM " + v.Dialect.From(v.Graph, start.Name, route)}
		for _, step := range route.Steps {
			described.Tables, described.Joins = append(described.Tables, step.To), append(described.Joins, step.Over)
		}
		routes = append(routes, described)
	}
	return routes, nil
}

// FindTable finds a table regardless of case. The error for a missing one offers the nearest name.
func FindTable(g *kg.Graph, name string) (*kg.Table, error) {
	if table := g.Table(name); table != nil {
		return table, nil
	}
	return nil, failure.Invalid("there is no table %q%s", name, didYouMean(name, g.TableNames()))
}

// FindColumn is FindTable for a column.
func FindColumn(g *kg.Graph, ref kg.ColumnRef) (*kg.Table, *kg.Column, error) {
	table, err := FindTable(g, ref.Table)
	if err != nil {
		return nil, nil, err
	}
	if column := table.Column(ref.Column); column != nil {
		return table, column, nil
	}
	return nil, nil, failure.Invalid("%s has no column %q%s", table.Name, ref.Column, didYouMean(ref.Column, table.ColumnNames()))
}

func didYouMean(name string, names []string) string {
	if nearest := words.Nearest(name, names, 1); len(nearest) > 0 {
		return "; did you mean " + nearest[0] + "?"
	}
	return ""
}

// TopValues counts the rows of a column's commonest values.
func (v *View) TopValues(ctx context.Context, ref kg.ColumnRef, limit int) (*source.Rows, error) {
	table, column, err := FindColumn(v.Graph, ref)
	if err != nil {
		return nil, err
	}
	d := v.Dialect
	sql := fmt.Sprintf("SELECT t.%s AS %s, count(*) AS %s FROM %s AS t GROUP BY t.%[1]s ORDER BY count(*) DESC, t.%[1]s LIMIT %[5]d",
		d.Quote(column.Name), d.Quote("value"), d.Quote("rows"), d.Table(table), max(limit, 1)+1)
	return v.Run(ctx, source.Request{SQL: sql, MaxRows: max(limit, 1), OwnTables: []*kg.Table{table}})
}
