package render

import (
	"io"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"joinery/engine"
)

// Rows writes a result as a table, csv or markdown.
func Rows(w io.Writer, rows engine.Rows, format string) error {
	grid := table.NewWriter()
	grid.SetStyle(table.StyleLight)
	grid.Style().Format.Header = text.FormatDefault
	var header table.Row
	for _, column := range rows.Columns {
		header = append(header, Safe(column.Name))
	}
	grid.AppendHeader(header)
	for _, cells := range rows.Rows {
		var row table.Row
		for _, cell := range cells {
			row = append(row, Safe(engine.CellText(cell)))
		}
		grid.AppendRow(row)
	}
	rendered := map[string]func() string{"table": grid.Render, "csv": grid.RenderCSV, "markdown": grid.RenderMarkdown}[format]()
	_, err := io.WriteString(w, rendered+"\n")
	return err
}
