package prompt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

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

// listedValues is how many of a column's values are shown, by detail.
var listedValues = [...]int{bare: 0, brief: 0, rich: 6}

// tableLine is a table as one CREATE TABLE, with the columns that keep accepts.
func (b *Builder) tableLine(table *kg.Table, level detail, keep func(*kg.Column) bool) string {
	var parts, notes []string
	for _, column := range table.Columns {
		if keep != nil && !keep(column) {
			continue
		}
		parts = append(parts, b.columnText(table, column, level))
		if column.Kind == kg.List {
			notes = append(notes, b.unnestHint(table, column))
		}
	}
	if left := len(table.Columns) - len(parts); left > 0 {
		notes = append(notes, fmt.Sprintf("%d more columns are not shown", left))
	}
	for _, r := range b.graph.Touching(table.Name) {
		if r.Table == table.Name && len(r.Columns) > 1 {
			parts = append(parts, fmt.Sprintf("FOREIGN KEY (%s) %s", b.idents(r.Columns), b.references(r)))
		}
	}
	if meaning := meaningText(table.Meaning); meaning != "" && level > bare {
		notes = slices.Insert(notes, 0, meaning)
	}
	line := fmt.Sprintf("CREATE TABLE %s (%s);", b.dialect.Table(table), strings.Join(parts, ", "))
	if len(notes) > 0 {
		line += " -- " + strings.Join(notes, "; ")
	}
	return line
}

func (b *Builder) columnText(table *kg.Table, column *kg.Column, level detail) string {
	text := b.dialect.Ident(column.Name)
	reference := b.graph.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name})
	if level > bare && reference == nil || !column.Kind.IsScalar() {
		text += " " + typeName(column)
	}
	if reference != nil {
		text += " " + b.references(reference)
	}
	var notes []string
	if meaning := meaningText(column.Meaning); meaning != "" && level > bare {
		notes = append(notes, meaning)
	}
	if form := b.formText(column); form != "" && reference == nil {
		notes = append(notes, form)
	} else if values := b.valuesText(column, listedValues[level]); values != "" && reference == nil {
		notes = append(notes, values)
	}
	if len(notes) > 0 {
		text += " /* " + strings.ReplaceAll(strings.Join(notes, "; "), "*/", "* /") + " */"
	}
	return text
}

// typeName spells a type in a word that costs one token, where the detail would not help.
func typeName(column *kg.Column) string {
	switch column.Kind {
	case kg.Integer:
		return "int"
	case kg.Decimal:
		return "real"
	case kg.Text, kg.Boolean, kg.Date, kg.Timestamp, kg.UUID:
		return string(column.Kind)
	}
	return column.Type
}

func (b *Builder) references(r *kg.Relationship) string {
	return fmt.Sprintf("REFERENCES %s(%s)", b.dialect.Table(b.graph.Table(r.RefTable)), b.idents(r.RefColumns))
}

func (b *Builder) idents(names []string) string {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = b.dialect.Ident(name)
	}
	return strings.Join(spelt, ", ")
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
	case kg.EpochSeconds, kg.EpochMillis, kg.EpochMicros, kg.NumberAsText:
		return string(column.Form)
	case kg.DateAsText:
		return strings.TrimSpace(fmt.Sprintf("%s %s like %s", column.Form, column.Layout, b.valuesText(column, 1)))
	case kg.Flag:
		return "flag " + b.valuesText(column, 2)
	}
	return ""
}

// valuesText lists a text column's values if there are few. A list that is not whole ends in an ellipsis.
func (b *Builder) valuesText(column *kg.Column, limit int) string {
	values := column.Samples()
	if limit == 0 || len(values) == 0 || column.Kind != kg.Text && column.Form != kg.Flag || column.Form == kg.Prose {
		return ""
	}
	whole := len(column.Values) > 0 && len(values) <= limit && (!column.Unique || len(values) <= 3)
	if !whole {
		values = values[:min(len(values), limit, 2)]
		if column.Distinct > 30 || column.Unique {
			values = values[:1]
		}
	}
	var listed []string
	for _, value := range values {
		isPlain := len([]rune(value)) <= maxValueRunes && strings.TrimSpace(value) == oneLine(value, maxValueRunes)
		if !isPlain {
			return ""
		}
		listed = append(listed, b.dialect.Value(column, value))
	}
	if !whole {
		listed = append(listed, "...")
	}
	return strings.Join(listed, ", ")
}

func (b *Builder) unnestHint(table *kg.Table, column *kg.Column) string {
	use := "item"
	if len(column.Fields) > 0 {
		use += "." + b.dialect.Ident(column.Fields[0].Name)
	}
	return fmt.Sprintf("for a row per element of %s: SELECT %s FROM %s", b.dialect.Ident(column.Name), use, b.unnested(table, column))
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
