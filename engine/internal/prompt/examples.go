package prompt

import (
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// example is a question with right SQL, and the hints that linking would give with it.
type example struct {
	kg.Verified
	hints hints
}

// subject is a table with the columns that examples are built from. Any of them may be nil.
type subject struct {
	*kg.Table
	label, measure, category, date *kg.Column
	// parent is set for the templates that need two tables.
	parent *subject
	over   *kg.Relationship
}

// pattern is the shape of an example. A placeholder in the question is a name in words, and in the SQL an identifier.
type pattern struct{ question, sql string }

// patterns come in order of worth, since a tight budget takes only the first.
// A small model learns joins and the form of an answer from them far better than from rules.
var patterns = []pattern{
	{"Which 5 {field}s in {list} have the highest total {figure}?", "SELECT item.{field}, SUM(item.{figure}) FROM {unnested} GROUP BY item.{field} ORDER BY 2 DESC LIMIT 5"},
	{"How often does each {field} occur in {list}?", "SELECT item.{field}, COUNT(*) FROM {unnested} GROUP BY item.{field}"},
	{"How many {table}s have the {category} {value}?", "SELECT COUNT(*) FROM {table} WHERE {category} = {value}"},
	{"Which {parent} has the most {table}s?", "SELECT {parent}.{name}, COUNT(*) FROM {join} GROUP BY {parent}.{name} ORDER BY COUNT(*) DESC LIMIT 1"},
	{"How much was spent in all on {table}s, by {parent}?", "SELECT {parent}.{name}, SUM({table}.{quantity} * {table}.{price}) FROM {join} GROUP BY {parent}.{name}"},
	{"What is the average {measure} of {table}s for each {category}?", "SELECT {category}, AVG({measure}) FROM {table} GROUP BY {category}"},
	{"What is the {label} of the {table} with the lowest {measure}?", "SELECT {label} FROM {table} ORDER BY {measure} LIMIT 1"},
	{"Which {parent}s have no {table}s?", "SELECT {name} FROM {parent} WHERE {key} NOT IN (SELECT {reference} FROM {table})"},
	{"List the {label} of each {table} of the {parent} {named}.", "SELECT {table}.{label} FROM {join} WHERE {parent}.{name} = {named}"},
	{"Which {category}s have at least 2 {table}s?", "SELECT {category} FROM {table} GROUP BY {category} HAVING COUNT(*) >= 2"},
	{"How many different {category}s are there?", "SELECT COUNT(DISTINCT {category}) FROM {table}"},
	{"Which {table}s have a {measure} above the average?", "SELECT {label} FROM {table} WHERE {measure} > (SELECT AVG({measure}) FROM {table})"},
	{"What percentage of {table}s have the {category} {value}?", "SELECT 100.0 * SUM(CASE WHEN {category} = {value} THEN 1 ELSE 0 END) / COUNT(*) FROM {table}"},
	{"Show the number of {table}s in each month of {date}.", "SELECT date_trunc('month', {date}) AS month, COUNT(*) FROM {table} GROUP BY 1 ORDER BY 1"},
	{"What is the most common {category} of {table}s?", "SELECT {category} FROM {table} GROUP BY {category} ORDER BY COUNT(*) DESC LIMIT 1"},
	{"What is the ratio of {table}s with a {measure} over {number} to the others?", "SELECT 1.0 * SUM(CASE WHEN {measure} > {number} THEN 1 ELSE 0 END) / SUM(CASE WHEN {measure} <= {number} THEN 1 ELSE 0 END) FROM {table}"},
	{"List the {label}s in reverse alphabetical order.", "SELECT {label} FROM {table} ORDER BY {label} DESC"},
	{"How many {table}s are there for each {parent}?", "SELECT {parent}.{name}, COUNT(*) FROM {join} GROUP BY {parent}.{name}"},
	{"Show the {label} and {category} of {table}s with a {measure} over {number}.", "SELECT {label}, {category} FROM {table} WHERE {measure} > {number}"},
}

// Examples are made from the most central tables only.
const maxSubjects = 12

// examples fills each pattern from the first table that suits it, starting one further on each time for variety.
func (b *Builder) examples(tables []*kg.Table) []example {
	var subjects []map[string]filler
	for _, table := range b.hubs(tables)[:min(len(tables), maxSubjects)] {
		s := b.subject(table)
		for _, r := range b.graph.Touching(table.Name) {
			parent := b.graph.Table(r.RefTable)
			if s.parent == nil && r.Table == table.Name && parent != table && len(r.Columns) == 1 && slices.Contains(tables, parent) && b.graph.Label(parent) != nil {
				s.parent, s.over = new(b.subject(parent)), r
			}
		}
		subjects = append(subjects, b.fillers(s))
	}
	var made []example
	for offset, p := range patterns {
		for i := range subjects {
			if filled, ok := p.fill(subjects[(i+offset)%len(subjects)]); ok {
				made = append(made, filled)
				break
			}
		}
	}
	return made
}

func (b *Builder) subject(table *kg.Table) subject {
	s := subject{Table: table, label: b.graph.Label(table)}
	for _, column := range table.Columns {
		if b.graph.IsKey(table, column.Name) || column.Form != "" || column.Nulls == table.Rows || words.HasSuffix(words.Glued(column.Name), "id", "key", "code", "year", "zip", "phone", "no", "number") {
			continue
		}
		switch {
		case column.Kind.IsNumber() && (s.measure == nil || s.measure.Kind == kg.Integer && column.Kind == kg.Decimal):
			s.measure = column
		case column.Kind.IsTime() && s.date == nil:
			s.date = column
		case column.Kind == kg.Text && column.Distinct > 1 && !column.Unique && column != s.label && plainValue(column) != "" && (s.category == nil || s.category.Values == nil):
			s.category = column
		}
	}
	return s
}

// plainValue is a value of the column that reads well in a question, or "".
func plainValue(column *kg.Column) string {
	at := slices.IndexFunc(column.Samples(), func(value string) bool {
		return len(words.Fold(value)) > 0 && value == oneLine(value, 30) && !strings.ContainsAny(value, "{}")
	})
	if at < 0 {
		return ""
	}
	return column.Samples()[at]
}

var placeholder = regexp.MustCompile(`\{\w+\}s?`)

// fill makes an example of a pattern. It fails if the table lacks something that the pattern needs.
func (p pattern) fill(fillers map[string]filler) (made example, ok bool) {
	ok = true
	lookUp := func(name string) filler {
		f, known := fillers[name]
		ok = ok && known
		return f
	}
	made.Question = placeholder.ReplaceAllStringFunc(p.question, func(name string) string {
		made.hints.add(lookUp(name).name, lookUp(name).value)
		return lookUp(name).words
	})
	made.SQL = placeholder.ReplaceAllStringFunc(p.sql, func(name string) string { return lookUp(name).sql })
	return made, ok
}
