package files

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/kg"
)

// Staged is a table as CSV that needs no guessing: its values are spelt as DuckDB spells their types.
type Staged struct {
	Path    string
	Columns []source.Column
	Rows    int64
	// Separator is set if Path is the user's own file, which was already so, below one header line.
	// If DuckDB reads that differently after all, Rewrite stages a copy.
	Separator string
	Rewrite   func() (*Staged, error)
	// Notes say how the rows were read. Their subject is left to whoever names the table.
	Notes []kg.Note
}

// stagedWriter writes rows in which every value is quoted, so that NULL differs from empty text.
type stagedWriter struct {
	staged *Staged
	out    *bufio.Writer
	column int
}

// stage creates the staged table's file, and lets fill write its rows.
func stage(staged *Staged, fill func(w *stagedWriter) error) (*Staged, error) {
	file, err := os.OpenFile(staged.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	staged.Rows = 0
	w := &stagedWriter{staged: staged, out: bufio.NewWriterSize(file, 1<<20)}
	return staged, errors.Join(fill(w), w.out.Flush(), file.Close())
}

// write adds the next cell. A failure to write shows when the file is flushed.
func (w *stagedWriter) write(text string, null bool) {
	if !null {
		_ = w.out.WriteByte('"')
		_, _ = w.out.WriteString(strings.ReplaceAll(text, `"`, `""`))
		_ = w.out.WriteByte('"')
	}
	end := byte(',')
	if w.column++; w.column == len(w.staged.Columns) {
		w.column, end = 0, '\n'
		w.staged.Rows++
	}
	_ = w.out.WriteByte(end)
}

// BlobText spells bytes as DuckDB does: printable ASCII as it is, and the rest as \xNN.
func BlobText(blob []byte) string {
	var text strings.Builder
	for _, b := range blob {
		if b < ' ' || b > '~' || b == '\\' || b == '\'' || b == '"' {
			fmt.Fprintf(&text, `\x%02X`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}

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

// distinctNames names the unnamed, and numbers those that DuckDB would take for an earlier one.
func distinctNames(names []string) []string {
	taken := map[string]bool{}
	distinct := make([]string, len(names))
	for i, name := range names {
		if name == "" {
			name = fmt.Sprintf("column%d", i+1)
		}
		distinct[i] = name
		for n := 2; taken[strings.ToLower(distinct[i])]; n++ {
			distinct[i] = fmt.Sprintf("%s_%d", name, n)
		}
		taken[strings.ToLower(distinct[i])] = true
	}
	return distinct
}
