package duckdb

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
)

func readRows(rows *sql.Rows, maxRows int) (*source.Rows, error) {
	defer func() { _ = rows.Close() }()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	result := &source.Rows{Rows: [][]any{}}
	for _, column := range types {
		result.Columns = append(result.Columns, source.Column{Name: column.Name(), Type: column.DatabaseTypeName()})
	}
	targets := make([]any, len(types))
	for rows.Next() {
		if maxRows > 0 && len(result.Rows) == maxRows {
			result.Truncated = true
			break
		}
		row := make([]any, len(types))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		for i := range row {
			row[i] = cell(row[i], result.Columns[i].Type)
		}
		result.Rows = append(result.Rows, row)
	}
	return result, rows.Err()
}

// cell converts a value from the driver to one of the types that source.Rows holds.
func cell(value any, sqlType string) any {
	switch typed := value.(type) {
	case nil, bool, int64, string:
		return value
	case float64:
		if math.IsNaN(typed) || math.IsInf(typed, 0) {
			return fmt.Sprint(typed)
		}
		return json.Number(strconv.FormatFloat(typed, 'f', -1, 64))
	case time.Time:
		if strings.HasPrefix(sqlType, "DATE") {
			return typed.Format(time.DateOnly)
		}
		return typed.UTC().Format("2006-01-02T15:04:05.999999999")
	case []any:
		for i := range typed {
			typed[i] = cell(typed[i], sqlType)
		}
		return typed
	case map[string]any:
		var object source.Object
		for _, name := range slices.Sorted(maps.Keys(typed)) {
			object = append(object, source.Member{Name: name, Value: cell(typed[name], "")})
		}
		return object
	}
	text := fmt.Sprint(value)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return json.Number(text)
	}
	return text
}
