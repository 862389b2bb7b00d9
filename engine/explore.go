package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxRoutes      = 5
	maxFoundValues = 50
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
func (e *Engine) Routes(ctx context.Context, from, to string) ([]Route, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	return v.routes(from, to)
}

func (v *view) routes(from, to string) ([]Route, error) {
	start, err := findTable(v.graph, from)
	if err != nil {
		return nil, err
	}
	end, err := findTable(v.graph, to)
	if err != nil {
		return nil, err
	}
	routes := []Route{}
	found := v.graph.Routes(start.Name, end.Name, maxRoutes, nil)
	for _, route := range found {
		if route.Cost > found[0].Cost+detourCost {
			break
		}
		described := Route{Tables: []string{start.Name}, SQL: "FROM " + v.source.Dialect().From(v.graph, start.Name, route)}
		for _, step := range route.Steps {
			described.Tables, described.Joins = append(described.Tables, step.To), append(described.Joins, step.Over)
		}
		routes = append(routes, described)
	}
	return routes, nil
}

// Table finds a table regardless of case. The error for a missing one offers the nearest name.
func (e *Engine) Table(ctx context.Context, name string) (*kg.Table, error) {
	g, err := e.Graph(ctx)
	if err != nil {
		return nil, err
	}
	return findTable(g, name)
}

func findTable(g *kg.Graph, name string) (*kg.Table, error) {
	if table := g.Table(name); table != nil {
		return table, nil
	}
	return nil, invalid("there is no table %q%s", name, didYouMean(name, g.TableNames()))
}

func findColumn(g *kg.Graph, ref kg.ColumnRef) (*kg.Table, *kg.Column, error) {
	table, err := findTable(g, ref.Table)
	if err != nil {
		return nil, nil, err
	}
	if column := table.Column(ref.Column); column != nil {
		return table, column, nil
	}
	return nil, nil, invalid("%s has no column %q%s", table.Name, ref.Column, didYouMean(ref.Column, table.ColumnNames()))
}

func didYouMean(name string, names []string) string {
	if nearest := words.Nearest(name, names, 1); len(nearest) > 0 {
		return "; did you mean " + nearest[0] + "?"
	}
	return ""
}

// TopValues counts the rows of a column's commonest values. The result's columns are "value" and "rows".
func (e *Engine) TopValues(ctx context.Context, column kg.ColumnRef, limit int) (*Rows, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	return e.topValues(ctx, v, column, limit)
}

func (e *Engine) topValues(ctx context.Context, v *view, ref kg.ColumnRef, limit int) (*Rows, error) {
	table, column, err := findColumn(v.graph, ref)
	if err != nil {
		return nil, err
	}
	d := v.source.Dialect()
	sql := fmt.Sprintf("SELECT t.%s AS %s, count(*) AS %s FROM %s AS t GROUP BY t.%[1]s ORDER BY count(*) DESC, t.%[1]s LIMIT %[5]d",
		d.Quote(column.Name), d.Quote("value"), d.Quote("rows"), d.Table(table), max(limit, 1)+1)
	return e.run(ctx, v, source.Request{SQL: sql, MaxRows: max(limit, 1), OwnTables: []*kg.Table{table}})
}

// FindValue lists where a text is stored, regardless of case and accents; failing that, values that begin with it or are a typo away.
func (e *Engine) FindValue(ctx context.Context, text string) ([]kg.Value, error) {
	if err := checkQuestion(text); err != nil {
		return nil, err
	}
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	index, key := v.snapshot.Values, words.Fold(text)
	found := index.Find(key)
	if len(found) == 0 && key != "" && len(key) < 100 {
		found = slices.Concat(index.Near(key, min(2, len(strings.TrimSpace(key))/4)), index.WithPrefix(key, maxFoundValues))
	}
	distinct := []kg.Value{}
	for _, value := range found {
		if value.Kind = kg.WholeValue; len(distinct) < maxFoundValues && !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	return distinct, nil
}
