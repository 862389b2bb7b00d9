package prompt

import (
	"fmt"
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
	for _, value := range b.values(q, shown) {
		hints = append(hints, fmt.Sprintf("%s is a %s", source.SingleQuote(value.Value), columnName(b.graph.Table(value.Table), value.Column)))
	}
	for _, period := range q.Periods {
		if !period.Named && !period.Ahead {
			hints = append(hints, period.Phrase+" is "+period.Predicate(b.graph.Knowledge.Calendar))
		}
	}
	for _, term := range q.Terms {
		if term.SQL == "" {
			hints = append(hints, term.Name+" means "+oneLine(term.Meaning, maxDescriptionRunes))
		}
	}
	if names := slices.Concat(metricNames(q), b.names(q, shown)); withNames && len(names) > 0 {
		hints = append(hints, "see "+strings.Join(names, ", "))
	}
	if len(hints) == 0 {
		return q.Text
	}
	return q.Text + "\n(" + strings.Join(hints, "; ") + ")"
}

// metricNames are those of the metrics that the question calls by another name.
func metricNames(q *link.Question) (names []string) {
	for _, term := range q.Metrics() {
		if !strings.Contains(words.Fold(q.Text), words.Fold(term.Name)) {
			names = append(names, short.TermName(term))
		}
	}
	return names
}

// names spells the columns that the question's words stand for.
func (b *Builder) names(q *link.Question, shown []*kg.Table) (names []string) {
	for _, name := range q.Named {
		// Half a name, such as the "year" of release_year, is more often a word with another meaning.
		if name.Column != nil && q.Names(name.Spelling()) && slices.Contains(shown, name.Table) && len(names) < maxNameHints {
			names = append(names, columnName(name.Table, name.Column.Name))
		}
	}
	return names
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
