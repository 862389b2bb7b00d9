package prompt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"joinery/engine/internal/short"
	"joinery/kg"
)

// detail is how much of the profile a table's line shows.
type detail int

const (
	bare detail = iota
	brief
	rich
)

const (
	maxValueRunes       = 40
	maxDescriptionRunes = 200
)

// A column's values are listed if it has no more than this.
const maxListedValues = 6

// tableLine is a table with the columns that keep accepts. It has no types: a small model copies them as if they were names.
func (b *Builder) tableLine(table *kg.Table, level detail, keep func(*kg.Column) bool) string {
	var parts []string
	for _, column := range table.Columns {
		if (keep == nil || keep(column)) && !isOpaque(b.graph, table, column) {
			parts = append(parts, b.columnText(table, column, level))
		}
	}
	if left := len(table.Columns) - len(parts); left > 0 && keep != nil {
		parts = append(parts, fmt.Sprintf("and %d more", left))
	}
	name := b.dialect.Table(table)
	if meaning := meaningText(table.Meaning); meaning != "" && level > bare {
		name += " (" + meaning + ")"
	}
	line := name + ": " + strings.Join(parts, ", ")
	for _, thing := range table.Things {
		line += fmt.Sprintf(". COUNT(%s) counts each %s once", short.Name(thing.Name), strings.Join(thing.Key, " and "))
	}
	return line
}

// isOpaque reports whether no question would be about a column: a picture, or an identifier that nothing refers to.
func isOpaque(g *kg.Graph, table *kg.Table, column *kg.Column) bool {
	return column.Type == "BLOB" || column.Kind == kg.UUID && !g.IsKey(table, column.Name)
}

func (b *Builder) columnText(table *kg.Table, column *kg.Column, level detail) string {
	var notes []string
	if meaning := meaningText(column.Meaning); meaning != "" && level > bare {
		notes = append(notes, meaning)
	}
	switch reference := b.graph.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name}); {
	case reference != nil:
		// A key that is named as in its own table needs no pointing out.
		if !strings.EqualFold(column.Name, reference.RefColumns[0]) {
			notes = append(notes, "see "+b.dialect.Table(b.graph.Table(reference.RefTable)))
		}
	case !column.Kind.IsScalar():
		notes = append(notes, column.Type)
	case b.formText(column) != "":
		notes = append(notes, b.formText(column))
	case level == rich && column.Kind == kg.Text && 2*column.Distinct <= table.Rows && b.valuesText(column) != "":
		notes = append(notes, b.valuesText(column))
	}
	if len(notes) == 0 {
		return b.dialect.Ident(column.Name)
	}
	return b.dialect.Ident(column.Name) + " (" + strings.Join(notes, "; ") + ")"
}

// valuesText lists all of a column's values, if they are few and plain.
func (b *Builder) valuesText(column *kg.Column) string {
	isOdd := func(value string) bool { return strings.TrimSpace(value) != oneLine(value, maxValueRunes) }
	if len(column.Values) > maxListedValues || slices.ContainsFunc(column.Values, isOdd) {
		return ""
	}
	listed := make([]string, len(column.Values))
	for i, value := range column.Values {
		listed[i] = b.dialect.Value(column, value)
	}
	return strings.Join(listed, ", ")
}

// meaningText leaves out a description made from the profile, which only repeats the table's line.
func meaningText(meaning kg.Meaning) string {
	var parts []string
	if meaning.DescribedBy != kg.Inferred && meaning.Description != "" {
		parts = append(parts, oneLine(meaning.Description, maxDescriptionRunes))
	}
	if len(meaning.Synonyms) > 0 {
		parts = append(parts, "also called "+oneLine(strings.Join(meaning.Synonyms, ", "), maxDescriptionRunes))
	}
	return strings.Join(parts, "; ")
}

func (b *Builder) formText(column *kg.Column) string {
	switch column.Form {
	case kg.EpochSeconds, kg.EpochMillis, kg.EpochMicros, kg.NumberAsText, kg.DateAsNumber:
		return string(column.Form)
	case kg.DateAsText:
		return strings.TrimSpace(fmt.Sprintf("%s %s", column.Form, column.Layout))
	case kg.Flag:
		return b.valuesText(column)
	}
	return ""
}

func (b *Builder) unnested(table *kg.Table, column *kg.Column) string {
	return b.dialect.Table(table) + " " + fmt.Sprintf(b.dialect.Unnest, b.dialect.Ident(column.Name), "item")
}

// oneLine keeps text from the data from starting a line of its own in the prompt.
func oneLine(text string, limit int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return string(runes)
}
