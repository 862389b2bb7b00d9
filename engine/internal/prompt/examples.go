package prompt

import (
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// subject is a table with the columns that examples are built from. Any of them may be nil.
type subject struct {
	*kg.Table
	label, measure, category *kg.Column
}

// pair is a child table and its parent.
type pair struct {
	child, parent subject
	over          *kg.Relationship
}

// examples are questions with right SQL, made from the tables shown. A small
// model learns the joins and the form of an answer from them far better than from rules.
func (b *Builder) examples(tables []*kg.Table) []kg.Verified {
	subjects := map[string]subject{}
	var ordered []subject
	for _, table := range b.hubs(tables) {
		subjects[table.Name] = b.subject(table)
		ordered = append(ordered, subjects[table.Name])
	}
	var pairs []pair
	for _, child := range ordered {
		for _, r := range b.graph.Touching(child.Name) {
			if parent := subjects[r.RefTable]; r.Table == child.Name && r.RefTable != r.Table && parent.label != nil && len(r.Columns) == 1 {
				pairs = append(pairs, pair{child, parent, r})
			}
		}
	}
	var made []kg.Verified
	made = appendFrom(made, ordered, b.countWhere, b.averagePer, b.highest, b.unnestCount)
	return appendFrom(made, pairs, b.childrenOf, b.mostChildren, b.withoutChildren)
}

// appendFrom applies each template to the first material that suits it, starting one further on each time for variety.
func appendFrom[T any](made []kg.Verified, materials []T, templates ...func(T) (question, sql string)) []kg.Verified {
	for offset, template := range templates {
		for i := range materials {
			if question, sql := template(materials[(i+offset)%len(materials)]); sql != "" {
				made = append(made, kg.Verified{Question: question, SQL: sql})
				break
			}
		}
	}
	return made
}

func (b *Builder) subject(table *kg.Table) subject {
	s := subject{Table: table, label: b.graph.Label(table)}
	for _, column := range table.Columns {
		parts := words.OfName(column.Name)
		if b.graph.IsKey(table, column.Name) || column.Form != "" || column.Nulls == table.Rows || len(parts) == 0 ||
			words.HasSuffix(parts[len(parts)-1], "id", "key", "code", "year", "zip", "phone", "no", "number") {
			continue
		}
		if column.Kind.IsNumber() && (s.measure == nil || s.measure.Kind == kg.Integer && column.Kind == kg.Decimal) {
			s.measure = column
		}
		if column.Kind == kg.Text && len(column.Values) > 1 && !column.Unique && column != s.label && s.category == nil && plainValue(column) != "" {
			s.category = column
		}
	}
	return s
}

// plainValue is a value of the column that reads well in a question, or "".
func plainValue(column *kg.Column) string {
	at := slices.IndexFunc(column.Samples(), func(value string) bool { return value != "" && value == oneLine(value, 30) })
	if at < 0 {
		return ""
	}
	return column.Samples()[at]
}

func (s subject) one() string {
	name := s.BareName()
	if _, rest, ok := strings.Cut(name, "__"); ok {
		name = rest
	}
	return words.Noun(name)
}

func (s subject) many() string { return words.Plural(s.one()) }

func (b *Builder) column(s subject, column *kg.Column) string {
	return b.dialect.Table(s.Table) + "." + b.dialect.Ident(column.Name)
}

func (b *Builder) join(p pair) string {
	return b.dialect.From(b.graph, p.child.Name, kg.Route{Steps: []kg.Step{{From: p.child.Name, To: p.parent.Name, Over: p.over}}})
}

func (b *Builder) countWhere(s subject) (question, sql string) {
	if s.category == nil {
		return "", ""
	}
	value := plainValue(s.category)
	return fmt.Sprintf("How many %s have the %s %s?", s.many(), words.Phrase(s.category.Name), value),
		fmt.Sprintf("SELECT COUNT(*) FROM %s WHERE %s = %s", b.dialect.Table(s.Table), b.dialect.Ident(s.category.Name), b.dialect.Literal(value))
}

func (b *Builder) averagePer(s subject) (question, sql string) {
	if s.category == nil || s.measure == nil {
		return "", ""
	}
	return fmt.Sprintf("What is the average %s of %s for each %s?", words.Phrase(s.measure.Name), s.many(), words.Phrase(s.category.Name)),
		fmt.Sprintf("SELECT %s, AVG(%s) FROM %s GROUP BY %[1]s", b.dialect.Ident(s.category.Name), b.dialect.Ident(s.measure.Name), b.dialect.Table(s.Table))
}

func (b *Builder) highest(s subject) (question, sql string) {
	if s.label == nil || s.measure == nil {
		return "", ""
	}
	return fmt.Sprintf("Which %s has the highest %s?", s.one(), words.Phrase(s.measure.Name)),
		fmt.Sprintf("SELECT %s FROM %s ORDER BY %s DESC LIMIT 1", b.dialect.Ident(s.label.Name), b.dialect.Table(s.Table), b.dialect.Ident(s.measure.Name))
}

func (b *Builder) unnestCount(s subject) (question, sql string) {
	for _, column := range s.Columns {
		at := slices.IndexFunc(column.Fields, func(field kg.Field) bool { return field.Kind == kg.Text })
		if column.Kind == kg.List && at >= 0 {
			field := column.Fields[at].Name
			return fmt.Sprintf("How often does each %s occur in %s?", words.Phrase(field), words.Phrase(column.Name)),
				fmt.Sprintf("SELECT item.%s, COUNT(*) FROM %s GROUP BY item.%[1]s", b.dialect.Ident(field), b.unnested(s.Table, column))
		}
	}
	return "", ""
}

func (b *Builder) childrenOf(p pair) (question, sql string) {
	value := plainValue(p.parent.label)
	if value == "" {
		return "", ""
	}
	where := fmt.Sprintf("FROM %s WHERE %s = %s", b.join(p), b.column(p.parent, p.parent.label), b.dialect.Literal(value))
	if p.child.label == nil {
		return fmt.Sprintf("How many %s does the %s %s have?", p.child.many(), p.parent.one(), value), "SELECT COUNT(*) " + where
	}
	return fmt.Sprintf("List the %s of the %s %s.", p.child.many(), p.parent.one(), value), "SELECT " + b.column(p.child, p.child.label) + " " + where
}

func (b *Builder) mostChildren(p pair) (question, sql string) {
	if p.over.Cardinality != kg.ManyToOne {
		return "", ""
	}
	return fmt.Sprintf("Which %s has the most %s?", p.parent.one(), p.child.many()),
		fmt.Sprintf("SELECT %s, COUNT(*) FROM %s GROUP BY %[1]s ORDER BY COUNT(*) DESC LIMIT 1", b.column(p.parent, p.parent.label), b.join(p))
}

func (b *Builder) withoutChildren(p pair) (question, sql string) {
	if key := p.child.Column(p.over.Columns[0]); key.Nulls > 0 || key.Kind != p.parent.Column(p.over.RefColumns[0]).Kind {
		return "", ""
	}
	return fmt.Sprintf("Which %s have no %s?", p.parent.many(), p.child.many()),
		fmt.Sprintf("SELECT %s FROM %s WHERE %s NOT IN (SELECT %s FROM %s)", b.dialect.Ident(p.parent.label.Name), b.dialect.Table(p.parent.Table),
			b.idents(p.over.RefColumns), b.idents(p.over.Columns), b.dialect.Table(p.child.Table))
}
