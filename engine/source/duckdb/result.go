package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
)

// The largest result that is held in memory. An export to CSV or Parquet is streamed, and has no such limit.
const (
	maxResultRows  = 2_000_000
	maxResultBytes = 1 << 30
	maxCellBytes   = 16 << 20
	// cellOverhead is about what a cell takes besides its text.
	cellOverhead = 32
)

func tooLarge(what string) error {
	return &source.QueryError{Message: what + ": select less, or write it to a .csv or .parquet file with --output"}
}

func limitClause(rows int) string {
	if rows <= 0 {
		return ""
	}
	return fmt.Sprintf(" LIMIT %d", rows)
}

// queryRows runs a request's SQL as the parameter of query().
func queryRows(ctx context.Context, db session, request source.Request) (*source.Rows, error) {
	wanted := request.MaxRows
	capped := request.OwnTables == nil && (wanted <= 0 || wanted > maxResultRows)
	if capped {
		wanted = maxResultRows
	}
	// DuckDB materialises a whole result, so the cut must be part of the query.
	from := " FROM query(?)"
	if request.ColumnsOnly {
		from += " LIMIT 0"
	} else if wanted > 0 {
		from += limitClause(wanted + 1)
	}
	rows, columns, err := startQuery(ctx, db, "SELECT *"+from, request.SQL)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	if slices.ContainsFunc(columns, mayBeAwkward) {
		if columns, err = describe(ctx, db, "query(?)", request.SQL); err != nil {
			return nil, err
		}
		if selected, needed := spellAwkward(columns); needed {
			_ = rows.Close()
			respelt, _, err := startQuery(ctx, db, "SELECT "+selected+from, request.SQL)
			if err != nil {
				return nil, err
			}
			rows = respelt
		}
	}
	result, err := readRows(rows, columns, wanted)
	if err == nil && capped && result.Truncated {
		return nil, tooLarge(fmt.Sprintf("the result has more than %d rows", maxResultRows))
	}
	return result, err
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

func readRows(rows *sql.Rows, columns []source.Column, maxRows int) (*source.Rows, error) {
	defer func() { _ = rows.Close() }()
	result := &source.Rows{Columns: columns, Rows: [][]any{}}
	types, targets := make([]*valueType, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		types[i] = parseType(column.Type)
	}
	for total := 0; rows.Next(); {
		if maxRows > 0 && len(result.Rows) == maxRows {
			result.Truncated = true
			break
		}
		row := make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i := range row {
			row[i] = cell(row[i], types[i])
			size := cellSize(row[i])
			if total += size; size > maxCellBytes {
				return nil, tooLarge(fmt.Sprintf("a value of %s takes more than %d MiB", columns[i].Name, maxCellBytes>>20))
			} else if total > maxResultBytes {
				return nil, tooLarge(fmt.Sprintf("the result takes more than %d MiB", maxResultBytes>>20))
			}
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

func cellSize(cell any) int {
	size := cellOverhead
	switch cell := cell.(type) {
	case string:
		size += len(cell)
	case []any:
		for _, item := range cell {
			size += cellSize(item)
		}
	case source.Object:
		for _, member := range cell {
			size += len(member.Name) + cellSize(member.Value)
		}
	}
	return size
}

// allRows runs SQL that was written here.
func allRows(ctx context.Context, db session, query string, args ...any) ([][]any, error) {
	rows, columns, err := startQuery(ctx, db, query, args...)
	if err != nil {
		return nil, err
	}
	result, err := readRows(rows, columns, 0)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}
