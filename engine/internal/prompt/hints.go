package prompt

import (
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
)

const maxNameHints = 8

// hints are what linking found for a question, as they follow it in the prompt.
type hints struct {
	names, values []string
}

func (h *hints) add(name, value string) {
	if name != "" && !slices.Contains(h.names, name) && len(h.names) < maxNameHints {
		h.names = append(h.names, name)
	}
	if value != "" && !slices.Contains(h.values, value) {
		h.values = append(h.values, value)
	}
}

// String leaves out a name that another hint already has: every token here is read anew for each question.
func (h hints) String() string {
	names := slices.DeleteFunc(slices.Clone(h.names), func(name string) bool {
		return slices.ContainsFunc(slices.Concat(h.names, h.values), func(other string) bool {
			return strings.HasPrefix(other, name+".") || strings.HasPrefix(other, name+" ")
		})
	})
	if all := slices.Concat(names, h.values); len(all) > 0 {
		return "\nUse: " + strings.Join(all, ", ")
	}
	return ""
}

func (b *Builder) qualified(table *kg.Table, column string) string {
	return b.dialect.Table(table) + "." + b.dialect.Ident(column)
}

// values are the likeliest place of each value that the question mentions. A small
// model filters on every value that it is shown, so ordinary words that happen to be values are left out.
func (b *Builder) values(q *link.Question, shown []*kg.Table) []kg.Value {
	var values []kg.Value
	for _, mention := range q.Values {
		at := slices.IndexFunc(mention.Values, func(v kg.Value) bool { return slices.Contains(shown, b.graph.Table(v.Table)) })
		if at >= 0 && !mention.Ordinary && !mention.Included && !slices.Contains(values, mention.Values[at]) {
			values = append(values, mention.Values[at])
		}
	}
	return values
}

// Question is a question followed by what linking found for it.
func (b *Builder) Question(q *link.Question) string { return b.question(q, b.graph.Tables, true) }

func (b *Builder) question(q *link.Question, shown []*kg.Table, withNames bool) string {
	var found hints
	for _, name := range q.Named {
		if !withNames || !slices.Contains(shown, name.Table) {
			continue
		}
		if name.Column == nil {
			found.add(b.dialect.Table(name.Table), "")
		} else {
			found.add(b.qualified(name.Table, name.Column.Name), "")
		}
	}
	for _, value := range b.values(q, shown) {
		operator := " = "
		if q.MentionOf(value.Value).Negated {
			operator = " <> "
		}
		found.add("", b.qualified(b.graph.Table(value.Table), value.Column)+operator+b.dialect.Literal(value.Value))
	}
	for _, table := range q.Tables[:q.Core] {
		for _, column := range table.Columns {
			if yes := q.Flagged(table, column); yes != "" && !q.Negated {
				found.add("", b.qualified(table, column.Name)+" = "+b.dialect.Value(column, yes))
			}
		}
	}
	for _, condition := range q.Carried {
		found.add("", condition.SQL)
	}
	var text strings.Builder
	text.WriteString(q.Text + found.String())
	for _, period := range q.Periods {
		subject := "the date"
		if column, table := q.DateColumn(coreNames(q)); column != nil {
			subject = b.qualified(table, column.Name)
		}
		text.WriteString(fmt.Sprintf("\n%q means %s >= '%s' AND %[2]s < '%[4]s'", period.Phrase, subject, period.Start, period.End))
	}
	for _, term := range q.Terms {
		text.WriteString(fmt.Sprintf("\n%q means %s", term.Name, strings.TrimSpace(term.Meaning+" "+term.SQL)))
		if term.Table != "" {
			text.WriteString(" in " + term.Table)
		}
	}
	return text.String()
}
