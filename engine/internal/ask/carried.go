package ask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/kg/link"
	"joinery/kg/words"
)

// This file is the part of coverage that holds a follow-up to the query before it.

// widening words ask for a condition to go.
var widening = regexp.MustCompile(`(?i)\b(?:all|any|ever|every\w*|overall|altogether|regardless|whole|include|including|remove|other)\b`)

var isPronoun = regexp.MustCompile(`(?i)^(?:their|it|them)\b`)

// followed is the short query that a question leans on, or nil.
func (a *asking) followed(q *link.Question) *short.Query {
	last, err := short.Parse(a.lastTurn().Query)
	if err != nil || a.question.AppendHistory || !leans(q) || widening.MatchString(q.Text) {
		return nil
	}
	lean := leaning.FindStringIndex(q.Text)
	// In "customers and their countries", the pronoun is for the question's own noun.
	isAntecedent := func(name link.Name) bool {
		return name.Column == nil && strings.Contains(words.Lower(q.Text[:lean[0]]), name.Phrase)
	}
	if lean != nil && isPronoun.MatchString(q.Text[lean[0]:]) && slices.ContainsFunc(q.Named, isAntecedent) {
		return nil
	}
	return last
}

// dropped are the conditions of the last query about which this one has none.
func (c coverage) dropped() []string {
	if c.last == nil || c.parsed == nil {
		return nil
	}
	tested := subjects(strings.Join(slices.Concat(c.parsed.Where, c.parsed.Having), " AND "))
	return slices.DeleteFunc(slices.Clone(c.last.Where), func(condition string) bool {
		return slices.ContainsFunc(subjects(condition), func(subject string) bool { return slices.Contains(tested, subject) })
	})
}

// subjects are the names that conditions compare. All that are about time count as one.
func subjects(conditions string) (names []string) {
	tokens := sqlast.Tokenize(conditions)
	for i, token := range tokens {
		isCompared := i+1 == len(tokens) || tokens[i+1].Is(comparisons...)
		switch {
		case token.Is("date", "week", "month", "quarter", "year", "fiscal_year"), startsWithYear.MatchString(token.Text):
			names = append(names, "")
		case isName.MatchString(token.Text) && !token.Is("NOT", "NULL", "TRUE", "FALSE") && isCompared:
			names = append(names, strings.ToLower(token.Text))
		}
	}
	return names
}

var (
	startsWithYear = regexp.MustCompile(`^'(?:19|20)\d\d-`)
	isName         = regexp.MustCompile(`^[\pL_"]`)
	comparisons    = strings.Fields("= <> != < > <= >= IN NOT LIKE ILIKE BETWEEN IS AND OR")
)

var (
	narrowing = regexp.MustCompile(`(?i)^(?:(?:and|but|now) )?(?:only|just)\b|\bonly\W*$`)
	listing   = regexp.MustCompile(`(?i)\b(?:show|list|give|tell|names?)\b`)
)

// lostFigures reports whether a follow-up that only narrows the last query has none of what that one selected.
func (c coverage) lostFigures() bool {
	if c.last == nil || c.hasMetric() || !narrowing.MatchString(c.question.Text) || listing.MatchString(c.question.Text) {
		return false
	}
	return !slices.ContainsFunc(c.last.Select, func(item short.Item) bool {
		return slices.ContainsFunc(c.Columns, func(column short.Column) bool { return strings.EqualFold(column.Expression, item.Expression) })
	})
}

func (c coverage) carried() (gaps []string) {
	if c.lostFigures() {
		gaps = append(gaps, "The question only narrows the last one, but the query selects something else.")
	}
	for _, condition := range c.dropped() {
		gaps = append(gaps, fmt.Sprintf("The question follows on from one with %s, but the query has lost that.", condition))
	}
	return gaps
}
