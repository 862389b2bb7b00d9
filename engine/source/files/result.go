package files

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"joinery/engine/source"
)

// StageResult streams a result from any engine to a file, giving each column the type that holds all its cells exactly.
func StageResult(ctx context.Context, from source.Streamer, request source.Request, path string) (*Staged, error) {
	sink := &stagingSink{}
	staged, err := stage(&Staged{Path: path}, func(w *stagedWriter) error {
		sink.out = w
		return source.Drain(ctx, from, request, sink)
	})
	for i, column := range sink.columns {
		staged.Columns[i].Type = column.sqlType()
	}
	return staged, err
}

type stagingSink struct {
	out     *stagedWriter
	columns []*resultColumn
}

func (s *stagingSink) Begin(columns []source.Column) error {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
		s.columns = append(s.columns, &resultColumn{holdsMoments: holdsMoments(column.Type), types: map[string]bool{}})
	}
	for _, name := range distinctNames(names) {
		s.out.staged.Columns = append(s.out.staged.Columns, source.Column{Name: name})
	}
	return nil
}

func (s *stagingSink) Add(row []any) error {
	for i, cell := range row {
		s.columns[i].add(cell)
		s.out.write(source.Text(cell), cell == nil)
	}
	return nil
}

// resultColumn gathers the types of the cells in one column of a result.
type resultColumn struct {
	holdsMoments bool
	types        map[string]bool
	numbers      numberRange
}

// anyNumber stands for the type that the range of the numbers will choose.
const anyNumber = "number"

func (c *resultColumn) add(cell any) {
	switch cell := cell.(type) {
	case nil:
	case bool:
		c.types["BOOLEAN"] = true
	case int64, json.Number:
		parsed, ok := parseNumber(source.Text(cell), '.')
		c.numbers.add(parsed)
		if ok {
			c.types[anyNumber] = true
		} else {
			c.types["DOUBLE"] = true
		}
	default:
		sqlType := "VARCHAR"
		if c.holdsMoments {
			_, sqlType = resultMoment(cell)
		}
		c.types[sqlType] = true
	}
}

func (c *resultColumn) sqlType() string {
	if c.types["DOUBLE"] {
		delete(c.types, anyNumber)
	}
	if len(c.types) == 1 && c.types[anyNumber] {
		return c.numbers.sqlType()
	}
	for only := range c.types {
		if len(c.types) == 1 {
			return only
		}
	}
	return "VARCHAR"
}

const isoTimestamp = "2006-01-02T15:04:05.999999999"

// holdsMoments reports whether an engine's name for a type is that of dates or timestamps.
func holdsMoments(declared string) bool {
	declared = strings.ToUpper(declared)
	return strings.Contains(declared, "DATE") || strings.Contains(declared, "TIMESTAMP")
}

// resultMoment reads a cell of a column that holds moments. One that no type of DuckDB's holds exactly is VARCHAR.
func resultMoment(cell any) (time.Time, string) {
	text, _ := cell.(string)
	layout, sqlType := isoTimestamp, "TIMESTAMP"
	if len(text) <= len(time.DateOnly) {
		layout, sqlType = time.DateOnly, "DATE"
	} else if strings.ContainsAny(text[len(time.DateOnly):], "Z+-") {
		layout, sqlType = time.RFC3339Nano, "TIMESTAMPTZ"
	}
	moment, err := time.Parse(layout, text)
	if err != nil || moment.Nanosecond()%1000 != 0 {
		return time.Time{}, "VARCHAR"
	}
	return moment, sqlType
}
