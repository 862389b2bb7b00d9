package files

import (
	"encoding/json"
	"strings"
	"time"

	"joinery/engine/source"
)

// StageRows stages a result from any engine, giving each column the type that holds all its cells exactly.
func StageRows(path string, rows *source.Rows) (*Staged, error) {
	staged := &Staged{Path: path}
	names := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		names[i] = column.Name
	}
	for i, name := range distinctNames(names) {
		staged.Columns = append(staged.Columns, source.Column{Name: name, Type: resultType(rows, i)})
	}
	return stage(staged, func(w *stagedWriter) error {
		for _, row := range rows.Rows {
			for _, cell := range row {
				w.write(source.Text(cell), cell == nil)
			}
		}
		return nil
	})
}

func resultType(rows *source.Rows, column int) string {
	var numbers numberRange
	types := map[string]bool{}
	for _, row := range rows.Rows {
		switch cell := row[column].(type) {
		case nil:
		case bool:
			types["BOOLEAN"] = true
		case int64, json.Number:
			parsed, ok := parseNumber(source.Text(cell), '.')
			if numbers.add(parsed); ok {
				types["number"] = true
			} else {
				types["DOUBLE"] = true
			}
		default:
			_, sqlType := resultMoment(cell, rows.Columns[column].Type)
			types[sqlType] = true
		}
	}
	if types["DOUBLE"] {
		delete(types, "number")
	}
	for only := range types {
		if len(types) == 1 && only == "number" {
			return numbers.sqlType()
		} else if len(types) == 1 {
			return only
		}
	}
	return "VARCHAR"
}

// resultMoment reads a cell of a result as a date or timestamp if its column is declared so. Any other is VARCHAR.
func resultMoment(cell any, declared string) (time.Time, string) {
	text, _ := cell.(string)
	if declared = strings.ToUpper(declared); strings.Contains(declared, "DATE") || strings.Contains(declared, "TIMESTAMP") {
		for _, form := range [][2]string{{time.DateOnly, "DATE"}, {isoTimestamp, "TIMESTAMP"}, {time.RFC3339Nano, "TIMESTAMPTZ"}} {
			if moment, err := time.Parse(form[0], text); err == nil && moment.Nanosecond()%1000 == 0 {
				return moment, form[1]
			}
		}
	}
	return time.Time{}, "VARCHAR"
}

const isoTimestamp = "2006-01-02T15:04:05.999999999"
