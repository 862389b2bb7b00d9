package duckdb

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/engine/source/files"
)

var (
	readingNodes = []string{
		"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE",
		"EMPTY", "JOIN", "SUBQUERY", "EXPRESSION_LIST", "PIVOT", "SHOW_REF",
	}
	// harmlessTableFunctions only compute rows from their arguments.
	harmlessTableFunctions = []string{"unnest", "range", "generate_series", "json_each", "json_tree", "repeat", "repeat_row"}
	// revealingFunctions read settings or the catalog, bind other SQL, or change state.
	revealingFunctions = []string{
		"current_setting", "getenv", "getvariable", "json_serialize_plan", "pg_get_viewdef", "pg_get_constraintdef",
		"nextval", "setval", "currval", "write_log",
	}
)

// vet parses SQL that someone else wrote, and returns the tables it reads if all that it does is read them.
func (r *reader) vet(ctx context.Context, sql string) ([]readable, error) {
	statement, err := sqlast.Parse(ctx, sql)
	var syntax *sqlast.SyntaxError
	switch {
	case errors.As(err, &syntax):
		return nil, &source.QueryError{Message: syntax.Error()}
	case errors.Is(err, sqlast.ErrNotAQuery), errors.Is(err, sqlast.ErrTooLarge):
		return nil, source.Refuse("%v", err)
	case err != nil:
		return nil, err
	}
	if err := vetCalls(statement.Uses); err != nil {
		return nil, err
	}
	var tables []readable
	for _, path := range statement.Uses.Tables {
		table, err := r.find(path)
		if err != nil {
			return nil, err
		}
		tables = append(tables, table)
	}
	return tables, nil
}

func vetCalls(uses sqlast.Uses) error {
	for _, node := range uses.Nodes {
		if !slices.Contains(readingNodes, node) {
			return source.Refuse("only reading is allowed, and this SQL contains %s", strings.TrimSuffix(node, "_QUERY_NODE"))
		}
	}
	for _, path := range uses.TableFunctions {
		if name := strings.Join(path, "."); !slices.Contains(harmlessTableFunctions, strings.ToLower(name)) {
			return source.Refuse("the table function %s could read outside the sources", name)
		}
	}
	for _, path := range uses.Functions {
		// A macro stored in a database file could read its hidden columns.
		stored := len(path) > 1 && strings.HasPrefix(strings.ToLower(path[0]), attachedPrefix)
		if stored || slices.Contains(revealingFunctions, strings.ToLower(path[len(path)-1])) {
			return source.Refuse("the function %s is not allowed", strings.Join(path, "."))
		}
	}
	return nil
}

func (r *reader) find(path []string) (readable, error) {
	name := strings.Join(path, ".")
	if len(path) == 2 && strings.EqualFold(path[0], "main") {
		path = path[1:]
	}
	if table := r.tables[strings.ToLower(source.QuotePath(path...))]; table != nil {
		return readable{Table: table}, nil
	}
	if parts := r.filesNamed(path); len(parts) == 1 {
		return parts[0], nil
	}
	if len(path) == 1 && strings.ContainsAny(name, `./\:`) || len(path) > 2 {
		return readable{}, source.Refuse("%s is not one of the tables, and nothing outside them can be read", name)
	}
	message := "Catalog Error: Table with name " + name + " does not exist. The nearest are " + r.nearest(name)
	return readable{}, &source.QueryError{Message: message}
}

// filesNamed finds the dated files that have a name, so that SQL written for one month still runs once it is part of a series.
func (r *reader) filesNamed(path []string) []readable {
	var parts []readable
	for _, table := range r.tables {
		if file := files.FileNamed(table, path[0]); file != "" && len(path) == 1 {
			parts = append(parts, readable{table, file})
		}
	}
	return parts
}

// nearest lists the few tables whose names are most like the given one.
func (r *reader) nearest(name string) string {
	var names []string
	distances := map[string]int{}
	for _, table := range r.tables {
		spelt := Dialect.Table(table)
		names = append(names, spelt)
		distances[spelt] = edlib.LCSEditDistance(strings.ToLower(name[:min(len(name), 100)]), strings.ToLower(table.Name))
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b)) })
	return strings.Join(names[:min(len(names), 5)], ", ")
}
