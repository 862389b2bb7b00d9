package render

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"

	"joinery/engine"
)

// Rows writes rows that no query gave, as ResultRows does.
func Rows(w io.Writer, rows engine.Rows, format string) error {
	return ResultRows(w, engine.Result{Rows: rows}, format)
}

// ResultRows writes a result as csv, which is exact, or as a table or markdown, which are for people.
func ResultRows(w io.Writer, result engine.Result, format string) error {
	if format == "csv" {
		return writeTable(w, engine.Table{Rows: result.Rows}, format) // a long result is not read through for formats that it will not use
	}
	return writeTable(w, engine.TableOf(result), format)
}

func writeTable(w io.Writer, shown engine.Table, format string) error {
	out := bufio.NewWriter(w)
	switch format {
	case "csv":
		file, isFile := w.(*os.File)
		writeCSV(out, shown.Rows, isFile && term.IsTerminal(int(file.Fd())))
	case "markdown":
		_, _ = out.WriteString(shown.Markdown())
	default:
		_, _ = out.WriteString(grid(shown) + "\n")
	}
	return out.Flush()
}

// Written says what went into a file, and how much of it is shown.
func Written(path string, rows, shown int64) string {
	if engine.IsPicture(path) {
		return fmt.Sprintf("Drew a chart of %s in %s.", count(rows, "row"), path)
	}
	message := fmt.Sprintf("Wrote %s to %s", count(rows, "row"), path)
	if shown < rows {
		return fmt.Sprintf("%s; the first %d are shown.", message, shown)
	}
	return message + "."
}

// QueryFor is what to run again to save a result in a file. A chart gains from what a short query says of its columns.
func QueryFor(path string, result engine.Result) string {
	if engine.IsPicture(path) && result.Query != "" {
		return result.Query
	}
	return result.SQL
}

func grid(shown engine.Table) string {
	grid := table.NewWriter()
	grid.SetStyle(table.StyleLight)
	grid.Style().Format.Header = text.FormatDefault
	var numeric []table.ColumnConfig
	for i, format := range shown.Formats {
		if format.Numeric {
			numeric = append(numeric, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	grid.SetColumnConfigs(numeric)
	grid.AppendHeader(safeRow(shown.Names()))
	for _, cells := range shown.Cells() {
		grid.AppendRow(safeRow(cells))
	}
	return grid.Render()
}

func safeRow(cells []string) table.Row {
	row := make(table.Row, len(cells))
	for i, cell := range cells {
		row[i] = Safe(cell)
	}
	return row
}

// writeCSV quotes empty text, which encoding/csv cannot, so that it differs from NULL.
func writeCSV(out *bufio.Writer, rows engine.Rows, toTerminal bool) {
	names, fields := make([]any, len(rows.Columns)), make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		names[i] = column.Name
	}
	for _, row := range slices.Concat([][]any{names}, rows.Rows) {
		for i, cell := range row {
			if fields[i] = engine.CellText(cell); toTerminal {
				fields[i] = Safe(fields[i])
			}
			if cell == "" || strings.ContainsAny(fields[i], ",\"\r\n") {
				fields[i] = `"` + strings.ReplaceAll(fields[i], `"`, `""`) + `"`
			}
		}
		_, _ = out.WriteString(strings.Join(fields, ",") + "\n")
	}
}
