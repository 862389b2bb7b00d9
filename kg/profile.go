package kg

import (
	"fmt"
	"slices"
	"strings"
)

const listedValues = 8

// Credited is the description, marked if a model wrote it.
func (m Meaning) Credited() string {
	if m.DescribedBy == Model {
		return m.Description + " (model-written)"
	}
	return m.Description
}

// Profile sums up in words what is known of one of the table's columns.
func (t *Table) Profile(column *Column) string {
	var facts []string
	if slices.Contains(t.PrimaryKey, column.Name) {
		facts = append(facts, "key")
	}
	if column.Description != "" {
		facts = append(facts, column.Credited())
	}
	if column.Form != "" {
		facts = append(facts, string(column.Form))
	}
	switch {
	case column.Min != "":
		facts = append(facts, column.Min+" to "+column.Max)
	case len(column.Values) > listedValues:
		facts = append(facts, fmt.Sprintf("%s and %d more", strings.Join(column.Values[:listedValues], ", "), len(column.Values)-listedValues))
	case len(column.Values) > 0:
		facts = append(facts, strings.Join(column.Values, ", "))
	case len(column.Examples) > 0:
		facts = append(facts, "such as "+column.Examples[0])
	}
	if column.Nulls > 0 {
		facts = append(facts, fmt.Sprintf("%d NULL", column.Nulls))
	}
	return strings.Join(facts, "; ")
}
