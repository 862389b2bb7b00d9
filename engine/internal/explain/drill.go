package explain

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

// DrillRequest points at one figure in the result of a short query.
type DrillRequest struct {
	Query string `json:"query" jsonschema:"a short query"`
	Row   int    `json:"row,omitempty" jsonschema:"the figure's row in that query's result, from 1; it may be left out if there is only one"`
	// Cells make sure of the row, since ties may come in another order when the query is run again.
	Cells []any `json:"cells,omitempty" jsonschema:"that row as it was given, by which it is found if the rows have moved"`
	// Column is a name or a position.
	Column string   `json:"column,omitempty" jsonschema:"the figure's column, by name or from 1; by default the first that is a metric"`
	By     []string `json:"by,omitempty" jsonschema:"groups to split the figure by; with none, the rows behind it are listed"`
	// Limit and Output are as for a query.
	Limit  int    `json:"limit,omitempty" jsonschema:"the most rows returned"`
	Output string `json:"-"`
}

// Drilled is the rows behind a figure, or its split. Their last column is the figure for each of them.
type Drilled struct {
	// Figure is the cell that was drilled into, and Of says which that is.
	Figure any    `json:"figure"`
	Of     string `json:"of"`
	// AddsUp says that the last column, over all the rows, adds up to Figure. That of a ratio does not.
	AddsUp bool `json:"adds_up"`
	execute.Result
}

// cell is one figure, in a query that selects its keys too.
type cell struct {
	query   *short.Query
	columns []short.Column
	column  int
	row     []any
}

func findCell(ctx context.Context, v *workspace.View, request DrillRequest) (*cell, error) {
	compiled, err := execute.Compiler(v).Compile(ctx, request.Query)
	if err != nil {
		return nil, rejected(err)
	}
	query, err := short.Parse(request.Query)
	if compiled == nil || compiled.Nested || err != nil {
		return nil, failure.Invalid("only a short query can be drilled into: a SELECT with no FROM, such as SELECT month, revenue")
	}
	column, err := findColumn(compiled.Columns, request.Column)
	if err != nil {
		return nil, err
	}
	// Selecting the keys keeps the rows of a namesake out.
	for _, key := range compiled.Keys {
		query.Select = append(query.Select, short.Item{Expression: key})
	}
	row, err := findRow(ctx, v, compiled, query, request)
	return &cell{query, compiled.Columns, column, row}, err
}

// Drill gives the rows behind a figure, or its split by further groups.
func Drill(ctx context.Context, v *workspace.View, request DrillRequest) (*Drilled, error) {
	found, err := findCell(ctx, v, request)
	if err != nil {
		return nil, err
	}
	compiler, query, column, row := execute.Compiler(v), found.query, found.column, found.row
	var inner *short.Query
	if len(request.By) == 0 {
		inner, err = compiler.Behind(ctx, query, column, row)
	}
	if inner == nil {
		inner, err = compiler.Split(ctx, query, column, row, request.By)
	}
	if err != nil {
		return nil, rejected(err)
	}
	result, err := execute.Query(ctx, v, execute.Request{SQL: inner.String(), Limit: request.Limit, Output: request.Output})
	if err != nil {
		return nil, err
	}
	last := result.Compiled.Columns[len(result.Compiled.Columns)-1]
	return &Drilled{
		Figure: row[column], Of: figureName(found.columns, column, row), Result: *result,
		AddsUp: last.Additive && last.Name == found.columns[column].Name,
	}, nil
}

func findColumn(columns []short.Column, wanted string) (int, error) {
	var metrics []string
	for i, column := range columns {
		if column.Kind != short.Metric {
			continue
		}
		isNamed := strings.EqualFold(column.Name, wanted) || strings.EqualFold(column.Expression, wanted)
		if wanted == "" || isNamed || wanted == strconv.Itoa(i+1) {
			return i, nil
		}
		metrics = append(metrics, column.Name)
	}
	if len(metrics) == 0 {
		return 0, failure.Invalid("the query has no total to drill into: it already lists rows")
	}
	return 0, failure.Invalid("%q is not a total of the query: choose %s", wanted, strings.Join(metrics, " or "))
}

// maxMove is how much further down than it was seen a row is looked for.
const maxMove = 10_000

// rowsUpTo gives the result's rows as far as the wanted one.
func rowsUpTo(ctx context.Context, v *workspace.View, shown *short.Result, request DrillRequest) ([][]any, error) {
	wanted := max(request.Row, 1)
	rows, err := v.Run(ctx, source.Request{SQL: shown.SQL, MaxRows: wanted})
	switch {
	case err != nil:
		return nil, err
	case request.Row == 0 && rows.Truncated:
		return nil, failure.Invalid("the result has several rows: say which, counting from 1")
	case request.Row < 0 || len(rows.Rows) < wanted:
		return nil, failure.Invalid("the result has no row %d", request.Row)
	}
	isSeen := func(row []any) bool { return hasGroupsOf(shown.Columns, row, request.Cells) }
	if request.Cells == nil || isSeen(rows.Rows[wanted-1]) {
		return rows.Rows, nil
	}
	if rows, err = v.Run(ctx, source.Request{SQL: shown.SQL, MaxRows: wanted + maxMove}); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(rows.Rows, isSeen)
	if at < 0 {
		return nil, failure.Invalid("the result no longer has that row: run the query again")
	}
	return rows.Rows[:at+1], nil
}

// hasGroupsOf compares a row with one that has been through JSON.
func hasGroupsOf(columns []short.Column, row, seen []any) bool {
	var cells []any
	text, _ := json.Marshal(row)
	if json.Unmarshal(text, &cells) != nil || len(seen) != len(columns) {
		return false
	}
	for i, column := range columns {
		if column.Kind != short.Metric && !reflect.DeepEqual(cells[i], seen[i]) && !reflect.DeepEqual(row[i], seen[i]) {
			return false
		}
	}
	return true
}

// findRow gives a row of the result as the person saw it, with the cells of its keys.
func findRow(ctx context.Context, v *workspace.View, shown *short.Result, withKeys *short.Query, request DrillRequest) ([]any, error) {
	rows, err := rowsUpTo(ctx, v, shown, request)
	if err != nil {
		return nil, err
	}
	row := rows[len(rows)-1]
	if len(shown.Keys) == 0 {
		return row, nil
	}
	keyed, err := fetch(ctx, v, withKeys.String())
	if err != nil {
		return nil, err
	}
	// Ties may come in another order, so the row is known by its groups, and among namesakes by its place.
	isNamesake := func(other []any) bool {
		for i, column := range shown.Columns {
			if column.Kind != short.Metric && source.Text(other[i]) != source.Text(row[i]) {
				return false
			}
		}
		return true
	}
	others := func(row []any) bool { return !isNamesake(row) }
	place, namesakes := len(slices.DeleteFunc(rows, others))-1, slices.DeleteFunc(keyed, others)
	if place >= len(namesakes) {
		return nil, errors.New("that row is tied with others at the query's LIMIT: add a group to ORDER BY, so that the order is sure")
	}
	return namesakes[place], nil
}

func figureName(columns []short.Column, figure int, row []any) string {
	var groups []string
	for i, column := range columns {
		if column.Kind != short.Metric && row[i] == nil {
			groups = append(groups, "no "+column.Name)
		} else if column.Kind != short.Metric {
			groups = append(groups, column.Name+" = "+source.Text(row[i]))
		}
	}
	return strings.TrimSuffix(columns[figure].Name+" for "+strings.Join(groups, " and "), " for ")
}
