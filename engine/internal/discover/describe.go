package discover

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

// describe gives each table without a comment a description from its profile.
func describe(schema kg.Schema) {
	references, nouns := map[string][]*kg.Relationship{}, map[string]string{}
	for _, table := range schema.Tables {
		nouns[table.Name] = table.Noun()
	}
	for _, r := range schema.Relationships {
		references[r.Table] = append(references[r.Table], r)
	}
	for _, table := range schema.Tables {
		if table.DescribedBy != kg.Declared {
			table.Description, table.DescribedBy = grain(table, references[table.Name], nouns)+dateSpan(table)+".", kg.Inferred
		}
	}
}

// grain says what one row is.
func grain(table *kg.Table, references []*kg.Relationship, nouns map[string]string) string {
	if table.Rows == 0 {
		return "An empty table"
	}
	var parts, others []string
	for _, column := range table.PrimaryKey {
		at := slices.IndexFunc(references, func(r *kg.Relationship) bool { return slices.Equal(r.Columns, []string{column}) })
		if at >= 0 {
			column = nouns[references[at].RefTable]
		}
		parts = append(parts, words.Phrase(column))
	}
	for _, r := range references {
		if parent := nouns[r.RefTable]; !slices.Contains(parts, parent) && !slices.Contains(others, parent) && r.RefTable != r.Table {
			others = append(others, parent)
		}
	}
	text := "One row per " + table.Noun()
	if len(parts) > 1 {
		text = "One row per " + strings.Join(parts, " and ")
	}
	if len(others) > 0 {
		text += ", linked to " + strings.Join(others, ", ")
	}
	return text
}

func dateSpan(table *kg.Table) string {
	for _, column := range table.Columns {
		if day := len(time.DateOnly); column.Kind.IsTime() && len(column.Min) >= day && len(column.Max) >= day {
			return fmt.Sprintf("; %s runs from %s to %s", column.Name, column.Min[:day], column.Max[:day])
		}
	}
	return ""
}
