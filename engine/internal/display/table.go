// Package display decides how a result is shown to people: what each column is, and how its cells are spelt.
// The terminal, the page, charts and reports all take their text from here. docs/reports.md gives the rules.
package display

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/source"
)

// Role is what a column is to a reader.
type Role string

// The roles. An Identifier is a number that names a thing, and a Period a date or a number such as a year.
const (
	Label      Role = "label"
	Identifier Role = "identifier"
	Period     Role = "period"
	Measure    Role = "measure"
	// Other is a list or a struct, which no chart can show.
	Other Role = "other"
)

// Format is what a column is, and how its cells are spelt.
type Format struct {
	Role Role `json:"role"`
	// Grain is the length of a Period, where the query says it: date, week, month, quarter, year or fiscal_year.
	Grain string `json:"grain,omitempty"`
	// Numeric says that the cells are numbers, which line up on the right.
	Numeric bool `json:"numeric,omitempty"`
	// Percent says that a Measure is in hundredths, and Decimals is how many places it is rounded to.
	Percent  bool `json:"percent,omitempty"`
	Decimals int  `json:"decimals,omitempty"`
	// Separated says that a Measure is known to be a quantity, and so has separators between its thousands.
	Separated bool `json:"separated,omitempty"`
	// Total says that a Measure sums up many rows, and Additive that its own rows add up.
	Total    bool `json:"total,omitempty"`
	Additive bool `json:"additive,omitempty"`
	// Ranks says that the query ranks its rows by this column.
	Ranks bool `json:"ranks,omitempty"`

	isTimestamp bool
	// isMixed says that the rows are of different metrics, so that a count among amounts stays whole.
	isMixed bool
	// subject is what a column that is only called "name" names, if the query says.
	subject string
}

// Table is rows, with a format for each column.
type Table struct {
	source.Rows
	Formats []Format
	// percentRows are those whose metric is in hundredths, where the rows are of different metrics.
	percentRows []int
	// isInWords says that a missing value is not spelt as in SQL.
	isInWords bool
}

// Of decides how to show rows. It knows more if it has the SQL that gave them, and most if that was compiled from a short query.
func Of(rows source.Rows, sql string, compiled *short.Result) Table {
	var origins []origin
	if compiled != nil && len(compiled.Columns) == len(rows.Columns) {
		origins = originsInShort(compiled)
	} else {
		origins = originsInSQL(sql, rows.Columns)
	}
	return tableOf(rows, origins)
}

// OfSummary is Of, for the table of an explanation or an overview. All its numbers were worked out, and a growth is in percent.
// So are the values in some rows.
func OfSummary(rows source.Rows, percentRows ...int) Table {
	origins := make([]origin, len(rows.Columns))
	for i, column := range rows.Columns {
		origins[i] = origin{isQuantity: true, isMetric: true, isTotal: true, isPercent: strings.HasPrefix(column.Name, "growth")}
	}
	t := tableOf(rows, origins)
	t.percentRows = percentRows
	for i := range t.Formats {
		t.Formats[i].isMixed = !t.Formats[i].Percent
	}
	return t
}

func tableOf(rows source.Rows, origins []origin) Table {
	t := Table{Rows: rows, Formats: make([]Format, len(rows.Columns))}
	for i, column := range rows.Columns {
		t.Formats[i] = origins[i].format(column, t.values(i))
		t.Formats[i].subject = origins[i].subject
	}
	return t
}

// values are a column's cells, less the NULLs.
func (t Table) values(column int) []any {
	values := make([]any, 0, len(t.Rows.Rows))
	for _, row := range t.Rows.Rows {
		if row[column] != nil {
			values = append(values, row[column])
		}
	}
	return values
}

// Name is a column's name. DuckDB's own for a count puzzles people.
func (t Table) Name(column int) string {
	return strings.ReplaceAll(t.Columns[column].Name, "count_star()", "count(*)")
}

// Heading is a column's name in words, for a title or a legend.
func (t Table) Heading(column int) string {
	return cmp.Or(t.Formats[column].subject, Words(t.Name(column)))
}

// Names lists the names of the columns.
func (t Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i := range names {
		names[i] = t.Name(i)
	}
	return names
}

// FormatAt is the format of one cell. A change in a percentage is in points, and has no sign of its own.
func (t Table) FormatAt(row, column int) Format {
	format := t.Formats[column]
	if format.Role == Measure && slices.Contains(t.percentRows, row) && t.Columns[column].Name != "change" {
		format.Percent, format.Decimals, format.isMixed = true, 1, false
	}
	return format
}

// InWords is the table for readers who know no SQL, to whom NULL means nothing.
func (t Table) InWords() Table {
	t.isInWords = true
	return t
}

// Text spells one cell.
func (t Table) Text(row, column int) string {
	if t.isInWords && t.Rows.Rows[row][column] == nil {
		return "(no value)"
	}
	return t.FormatAt(row, column).Text(t.Rows.Rows[row][column])
}

// Cells spells every cell, row by row.
func (t Table) Cells() [][]string {
	cells := make([][]string, len(t.Rows.Rows))
	for row := range cells {
		cells[row] = make([]string, len(t.Columns))
		for column := range t.Columns {
			cells[row][column] = t.Text(row, column)
		}
	}
	return cells
}

// Markdown writes the table so that no text in it is markup.
func (t Table) Markdown() string {
	var out strings.Builder
	line := func(cells []string) { out.WriteString("| " + strings.Join(cells, " | ") + " |\n") }
	names, rule := t.Names(), slices.Repeat([]string{"---"}, len(t.Columns))
	for i, format := range t.Formats {
		names[i] = MarkdownText(names[i])
		if format.Numeric {
			rule[i] = "---:"
		}
	}
	line(names)
	line(rule)
	for row, cells := range t.Cells() {
		for i, cell := range t.Rows.Rows[row] {
			if !IsNumber(cell) {
				cells[i] = MarkdownText(cells[i])
			}
		}
		line(cells)
	}
	return out.String()
}
