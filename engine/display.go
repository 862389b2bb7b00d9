package engine

import (
	"joinery/engine/internal/chart"
	"joinery/engine/internal/display"
)

type (
	// Table is a result's rows, with how each column is shown to people.
	Table = display.Table
	// Format is what a column is to a reader, and how its cells are spelt.
	Format = display.Format
	// Chart is a picture of a result, as data. Its Draw gives SVG or PNG.
	Chart = chart.Chart
)

// TableOf decides how a result is shown to people: 36,362.80, 12.4% and Mar 2024. Only its Rows are needed.
func TableOf(result Result) Table { return display.Of(result.Rows, result.SQL, result.Compiled) }

// TableOfSummary is TableOf, for the summary of an explanation or an overview.
func TableOfSummary(summary Summary) Table {
	return display.OfSummary(summary.Rows, summary.PercentRows...)
}

// ChartsOf gives the charts that suit a table, best first. There may be none.
func ChartsOf(table Table) []Chart { return chart.Choose(table) }

// SafeText spells out control characters, so that data cannot drive a terminal.
func SafeText(text string) string { return display.Safe(text) }

// SafeLines is SafeText, but keeps line breaks.
func SafeLines(text string) string { return display.SafeLines(text) }

// MarkdownText spells text so that Markdown reads none of it as markup.
func MarkdownText(text string) string { return display.MarkdownText(text) }
