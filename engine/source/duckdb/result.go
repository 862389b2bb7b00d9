package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/source"
)

// Stream runs a request's SQL as the parameter of query().
func (r *reader) Stream(ctx context.Context, request source.Request, sink source.Sink) error {
	return r.withTables(ctx, request, func(conn *sql.Conn) error {
		rows, columns, err := startRequest(ctx, conn, request)
		if err != nil {
			return err
		}
		return readRows(rows, columns, r.options.zone(), sink)
	})
}

func startRequest(ctx context.Context, db session, request source.Request) (*sql.Rows, []source.Column, error) {
	// DuckDB materialises a whole result, so the cut must be part of the query.
	from := " FROM query(?)" + request.Limit()
	rows, columns, err := startQuery(ctx, db, "SELECT *"+from, request.SQL)
	if err != nil || !slices.ContainsFunc(columns, mayBeAwkward) {
		return rows, columns, err
	}
	columns, err = describe(ctx, db, "query(?)", request.SQL)
	selected, needed := spellAwkward(columns)
	if err == nil && !needed {
		return rows, columns, nil
	}
	_ = rows.Close()
	if err == nil {
		rows, _, err = startQuery(ctx, db, "SELECT "+selected+from, request.SQL)
	}
	return rows, columns, err
}

// mayBeAwkward reports whether the driver's name for a type could hide one that it rounds or cannot read.
func mayBeAwkward(column source.Column) bool {
	t := parseType(column.Type)
	return t.base == "" || len(t.children) > 0 || t.base == "STRUCT" || isAwkward(t)
}

// spellAwkward casts to text the values that the driver would round or cannot read.
func spellAwkward(columns []source.Column) (selected string, needed bool) {
	expressions := make([]string, len(columns))
	for i, column := range columns {
		expressions[i] = source.DoubleQuote(column.Name)
		if column.Type == "VARIANT" {
			expressions[i] += "::JSON"
		}
		if respelt := respellType(parseType(column.Type), isAwkward, "VARCHAR"); respelt != column.Type {
			expressions[i], needed = fmt.Sprintf("CAST(%s AS %s)", expressions[i], respelt), true
		}
	}
	return strings.Join(expressions, ", "), needed
}

// describe gives the names and full types of a FROM item's columns.
func describe(ctx context.Context, db session, from string, args ...any) ([]source.Column, error) {
	rows, err := allRows(ctx, db, "DESCRIBE FROM "+from, args...)
	columns := make([]source.Column, len(rows))
	for i, row := range rows {
		columns[i] = source.Column{Name: source.Text(row[0]), Type: source.Text(row[1])}
	}
	return columns, err
}

func startQuery(ctx context.Context, db session, query string, args ...any) (*sql.Rows, []source.Column, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, nil, err
	}
	types, err := rows.ColumnTypes()
	if err != nil {
		_ = rows.Close()
		return nil, nil, err
	}
	columns := make([]source.Column, len(types))
	for i, column := range types {
		columns[i] = source.Column{Name: column.Name(), Type: column.DatabaseTypeName()}
	}
	return rows, columns, nil
}

func readRows(rows *sql.Rows, columns []source.Column, zone *time.Location, sink source.Sink) error {
	defer func() { _ = rows.Close() }()
	if err := sink.Begin(columns); err != nil {
		return err
	}
	types, targets := make([]*valueType, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		types[i] = parseType(column.Type)
	}
	for rows.Next() {
		row := make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i := range row {
			row[i] = cell(row[i], types[i], zone)
		}
		if err := sink.Add(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// allRows runs SQL that was written here.
func allRows(ctx context.Context, db session, query string, args ...any) ([][]any, error) {
	rows, columns, err := startQuery(ctx, db, query, args...)
	if err != nil {
		return nil, err
	}
	var all source.Collector
	err = readRows(rows, columns, time.UTC, &all)
	return all.Result.Rows, err
}
