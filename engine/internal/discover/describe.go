package discover

import (
	"cmp"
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
			sentences := append([]string{grain(table, references[table.Name], nouns) + dateSpan(table)}, cautions(table)...)
			table.Description, table.DescribedBy = strings.Join(sentences, ". ")+".", kg.Inferred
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
	text := "One row per " + rowNoun(table, parts)
	if len(others) > 0 {
		text += ", linked to " + strings.Join(others, ", ")
	}
	return text
}

// rowNoun is what a row stands for, given the parts of the table's key.
func rowNoun(table *kg.Table, key []string) string {
	named := slices.IndexFunc(table.Things, func(thing kg.Thing) bool {
		return slices.Contains(strings.Fields(words.Phrase(table.Name)), thing.Name) || words.Noun(thing.Name) == table.Noun()
	})
	switch {
	case table.Calendar:
		return "day"
	case table.History != nil:
		return "version of each " + strings.Join(table.History.Key, " and ")
	case named >= 0:
		return words.Noun(table.Things[named].Name) + " line"
	case len(key) > 1:
		return strings.Join(key, " and ")
	}
	return table.Noun()
}

// dateSpan gives the range of the table's own date, or else of its first.
func dateSpan(table *kg.Table) string {
	columns := table.Columns
	if table.Date != "" {
		columns = []*kg.Column{table.Column(table.Date)}
	}
	for _, column := range columns {
		if first, last, ok := column.Days(); ok {
			return fmt.Sprintf("; %s runs from %s to %s", column.Name, first.Format(time.DateOnly), last.Format(time.DateOnly))
		}
	}
	if table.Date != "" {
		return "; dated by " + table.Date
	}
	return ""
}

// cautions say what makes a plain count or sum of the table's rows wrong.
func cautions(table *kg.Table) []string {
	var sentences []string
	for _, thing := range table.Things {
		if len(thing.Columns) > 0 {
			sentences = append(sentences, describeThing(table, thing))
		}
	}
	if len(table.Balances) > 0 {
		sentences = append(sentences, fmt.Sprintf("Snapshots: never add %s over dates", strings.Join(table.Balances, ", ")))
	}
	if history := table.History; history != nil {
		sentences = append(sentences, fmt.Sprintf("A version holds from %s to %s", history.From, cmp.Or(history.To, "the next")))
	}
	return sentences
}

func describeThing(table *kg.Table, thing kg.Thing) string {
	text := fmt.Sprintf("Rows with the same %s are one %s", strings.Join(thing.Key, " and "), words.Noun(thing.Name))
	repeated := slices.DeleteFunc(slices.Clone(thing.Columns), func(name string) bool {
		return table.Column(name).Role != kg.Measure || slices.Contains(thing.Sparse, name)
	})
	if len(repeated) > 0 {
		text += ", and repeat its " + strings.Join(repeated, ", ")
	}
	if len(thing.Sparse) > 0 {
		text += ", whose own fields are on only one of them"
	}
	return text
}
