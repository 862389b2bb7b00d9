package prompt

import (
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

const (
	maxNameHints = 6
	maxTerms     = 20
)

// values are the likeliest place of each value that the question mentions. A small model filters on every
// value that it is shown, so ordinary words that happen to be values are left out, and so are those that are only included.
func (b *Builder) values(q *link.Question, shown []*kg.Table) []kg.Value {
	var values []kg.Value
	for _, mention := range q.Values {
		at := slices.IndexFunc(mention.Values, func(v kg.Value) bool { return slices.Contains(shown, b.graph.Table(v.Table)) })
		if at >= 0 && !mention.Ordinary && !mention.Included && !mention.ByChance && !slices.Contains(values, mention.Values[at]) {
			values = append(values, mention.Values[at])
		}
	}
	return values
}

// Question is a question followed by what linking found for it.
func (b *Builder) Question(q *link.Question) string { return b.question(q, b.graph.Tables, true) }

// question keeps its hints short, since every token of them is read anew for each question.
func (b *Builder) question(q *link.Question, shown []*kg.Table, withNames bool) string {
	var hints []string
	values, alike := b.values(q, shown), ""
	for i, value := range values {
		alike += source.SingleQuote(value.Value)
		if i+1 < len(values) && values[i+1].ColumnRef == value.ColumnRef {
			alike += " or "
		} else {
			hints, alike = append(hints, alike+" is a "+columnName(b.graph.Table(value.Table), value.Column)), ""
		}
	}
	for _, period := range q.Periods {
		if !period.Named && !period.Ahead && !isStored(q, period) {
			hints = append(hints, period.Phrase+" is "+period.Predicate(b.graph.Knowledge.Calendar))
		}
	}
	for _, term := range q.Terms {
		if term.SQL == "" {
			hints = append(hints, term.Name+" means "+oneLine(term.Meaning, maxDescriptionRunes))
		}
	}
	for _, name := range q.Named {
		if metric := b.netOf(name); metric != nil {
			hints = append(hints, short.TermName(*metric)+" is already after "+words.Phrase(name.Column.Name))
		}
	}
	if names := b.names(q, shown); withNames && len(names) > 0 {
		hints = append(hints, "see "+strings.Join(names, ", "))
	}
	if len(hints) == 0 {
		return q.Text
	}
	return q.Text + "\n(" + strings.Join(hints, "; ") + ")"
}

// isStored reports whether a column holds a period's figure, as sales_last_year and sales_ytd do.
func isStored(q *link.Question, period link.Period) bool {
	return slices.ContainsFunc(q.Tables[:q.Core], func(table *kg.Table) bool {
		return slices.ContainsFunc(table.Columns, func(column *kg.Column) bool { return words.InName(column.Name, period.Phrase) })
	})
}

// names spells the metrics and columns that the question's words stand for. A small model uses just those, so the list
// has every metric that is named, and it is left out if it would only repeat the question.
func (b *Builder) names(q *link.Question, shown []*kg.Table) (names []string) {
	isNews := false
	for _, term := range q.Metrics() {
		names = append(names, short.TermName(term))
		isNews = isNews || !strings.Contains(words.Fold(q.Text), words.Fold(term.Name))
	}
	for _, name := range q.Named {
		if name.Column != nil && slices.Contains(shown, name.Table) && len(names) < maxNameHints && b.isWorthNaming(q, name) {
			names, isNews = append(names, columnName(name.Table, name.Column.Name)), true
		}
	}
	if !isNews {
		return nil
	}
	return names
}

// netOf is the first metric whose formula takes a column off, or nil. Asked for "revenue after discounts", a model that is
// pointed at the column takes it off a second time.
func (b *Builder) netOf(name link.Name) *kg.Term {
	for i, term := range b.graph.Terms {
		if name.Column != nil && term.Table == name.Table.Name && strings.Contains(term.Meaning, ", after "+name.Column.Name) {
			return &b.graph.Terms[i]
		}
	}
	return nil
}

func (b *Builder) isWorthNaming(q *link.Question, name link.Name) bool {
	isGuess := q.SaysTable(name.Table) == 0 && slices.ContainsFunc(q.Tables, func(other *kg.Table) bool {
		return other != name.Table && other.Column(name.Column.Name) != nil
	})
	// Half a name, such as the "year" of release_year, is more often a word with another meaning.
	return q.Names(name.Spelling()) && b.netOf(name) == nil && !isGuess && !q.Includes(name.Phrase)
}

// termLines defines the terms that have SQL, people's first.
func (b *Builder) termLines(said []kg.Term) string {
	var lines []string
	for _, term := range slices.Concat(b.graph.Terms[:min(len(b.graph.Terms), maxTerms)], said) {
		line := short.TermName(term)
		if len(term.Synonyms) > 0 {
			line += " (" + oneLine(strings.Join(term.Synonyms, ", "), maxDescriptionRunes) + ")"
		}
		if term.Origin != kg.Proposed && term.Meaning != "" {
			line += ": " + oneLine(term.Meaning, maxDescriptionRunes)
		}
		if line += " = " + oneLine(term.SQL, maxDescriptionRunes); term.SQL != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
