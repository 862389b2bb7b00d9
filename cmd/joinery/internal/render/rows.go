package render

import (
	"bufio"
	"encoding/json"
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

// Rows writes a result as a table, csv or markdown. No value is rounded or cut.
func Rows(w io.Writer, rows engine.Rows, format string) error {
	out := bufio.NewWriter(w)
	switch format {
	case "csv":
		file, isFile := w.(*os.File)
		writeCSV(out, rows, isFile && term.IsTerminal(int(file.Fd())))
	case "markdown":
		writeMarkdown(out, rows)
	default:
		writeTable(out, rows)
	}
	return out.Flush()
}

// Written says what went into a file, and how much of it is shown.
func Written(path string, rows, shown int64) string {
	message := fmt.Sprintf("Wrote %s to %s", count(rows, "row"), path)
	if shown < rows {
		return fmt.Sprintf("%s; the first %d are shown.", message, shown)
	}
	return message + "."
}

// eachLine spells the header and then every row.
func eachLine(rows engine.Rows, spell func(cell any) string, write func(cells []string)) {
	cells := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		cells[i] = spell(column.Name)
	}
	write(cells)
	for _, row := range rows.Rows {
		for i, cell := range row {
			cells[i] = spell(cell)
		}
		write(cells)
	}
}

func shownCell(cell any) string {
	if cell == nil {
		return "NULL"
	}
	return Safe(engine.CellText(cell))
}

func isNumber(cell any) bool {
	_, whole := cell.(int64)
	_, other := cell.(json.Number)
	return whole || other
}

func holdsNumbers(rows engine.Rows, column int) bool {
	return slices.ContainsFunc(rows.Rows, func(row []any) bool { return isNumber(row[column]) })
}

func writeTable(out *bufio.Writer, rows engine.Rows) {
	grid := table.NewWriter()
	grid.SetStyle(table.StyleLight)
	grid.Style().Format.Header = text.FormatDefault
	var numeric []table.ColumnConfig
	for i := range rows.Columns {
		if holdsNumbers(rows, i) {
			numeric = append(numeric, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
		}
	}
	grid.SetColumnConfigs(numeric)
	rows.Columns = slices.Clone(rows.Columns)
	for i, column := range rows.Columns { // DuckDB's own name for it puzzles people
		rows.Columns[i].Name = strings.ReplaceAll(column.Name, "count_star()", "count(*)")
	}
	add := grid.AppendHeader
	eachLine(rows, shownCell, func(cells []string) {
		row := make(table.Row, len(cells))
		for i, cell := range cells {
			row[i] = cell
		}
		add(row)
		add = grid.AppendRow
	})
	_, _ = out.WriteString(grid.Render() + "\n")
}

// writeCSV quotes empty text, which encoding/csv cannot, so that it differs from NULL.
func writeCSV(out *bufio.Writer, rows engine.Rows, toTerminal bool) {
	eachLine(rows, func(cell any) string {
		spelt := engine.CellText(cell)
		if toTerminal {
			spelt = Safe(spelt)
		}
		if cell == "" || strings.ContainsAny(spelt, ",\"\r\n") {
			return `"` + strings.ReplaceAll(spelt, `"`, `""`) + `"`
		}
		return spelt
	}, func(cells []string) { _, _ = out.WriteString(strings.Join(cells, ",") + "\n") })
}

func markdownCell(cell any) string {
	if cell == nil || isNumber(cell) {
		return shownCell(cell)
	}
	return markdownText(engine.CellText(cell))
}

func writeMarkdown(out *bufio.Writer, rows engine.Rows) {
	rule := "|"
	for i := range rows.Columns {
		if holdsNumbers(rows, i) {
			rule += " ---: |"
		} else {
			rule += " --- |"
		}
	}
	rule += "\n"
	eachLine(rows, markdownCell, func(cells []string) {
		_, _ = out.WriteString("| " + strings.Join(cells, " | ") + " |\n" + rule)
		rule = ""
	})
}
