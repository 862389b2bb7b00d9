package ask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// This file is the part of coverage that is about what is computed, rather than for which rows.

// undated finds a sum by period of what has no date, such as a product's stock, which comes again in every period.
func (c coverage) undated() []string {
	isByPeriod := slices.ContainsFunc(c.Columns, func(column short.Column) bool { return column.Kind == short.Period })
	overlaps := slices.ContainsFunc(c.Findings, func(f finding.Finding) bool { return f.Code == "overlapping_groups" })
	for _, column := range c.Columns {
		if isByPeriod && overlaps && !column.Additive && strings.HasPrefix(strings.ToUpper(column.Expression), "SUM(") {
			return []string{column.Expression + " has no date of its own, so every period counts the same rows again. Is a metric meant?"}
		}
	}
	return nil
}

var forEach = regexp.MustCompile(`(?i)\b(?:each|every|per)\b`)

// totals finds a measure that is listed row by row, where the question wants a figure for each of something.
func (c coverage) totals() (gaps []string) {
	for _, found := range c.Findings {
		if found.Code == "not_totalled" && forEach.MatchString(c.question.Text) {
			gaps = append(gaps, "The question wants a figure for each group. "+found.Message)
		}
	}
	return gaps
}

// count finds a list of things where the question asks how many there are.
func (c coverage) count() []string {
	if len(c.question.Named) == 0 || c.hasMetric() {
		return nil
	}
	first := c.question.Named[0]
	if first.Column != nil || !strings.HasPrefix(strings.ToLower(c.question.Text), "how many "+first.Phrase) {
		return nil
	}
	return []string{fmt.Sprintf("The question asks how many, but the query lists them: select COUNT(%s).", first.Table.Name)}
}

var countOfColumn = regexp.MustCompile(`(?i)^COUNT\((?:\w+\.)?(\w+)\)$`)

// countedMeasure finds the count of a quantity that every row has, which is only the number of rows.
func (c coverage) countedMeasure() []string {
	for _, column := range c.Columns {
		match := countOfColumn.FindStringSubmatch(column.Expression)
		isQuantity := func(table *kg.Table) bool {
			counted := table.Column(match[1])
			return counted != nil && counted.Role == kg.Measure && counted.Nulls == 0 && words.IsQuantity(counted.Name)
		}
		if match != nil && slices.ContainsFunc(c.Tables, isQuantity) {
			return []string{fmt.Sprintf("%s counts rows, not units: write SUM%s.", column.Expression, column.Expression[len("COUNT"):])}
		}
	}
	return nil
}

// metrics finds a metric that the question names, where the query lacks a column of its formula.
func (c coverage) metrics() []string {
	var lacking []string
	for _, term := range c.question.Metrics() {
		isMissing := func(token sqlast.Token) bool {
			table := c.graph.Table(term.Table)
			return table != nil && table.Column(token.Text) != nil && !c.uses(table.Column(token.Text))
		}
		if slices.ContainsFunc(sqlast.Tokenize(term.SQL), isMissing) {
			lacking = append(lacking, fmt.Sprintf("The question asks for %s, but the query does not use that metric.", term.Name))
		}
	}
	return lacking
}

// functionWords pair the words that ask for a kind of figure with the ways of computing it.
var functionWords = []struct {
	function    string
	asks, gives *regexp.Regexp
}{
	{"running", regexp.MustCompile(`(?i)cumulat|running|to.date|so far|\bytd\b`), regexp.MustCompile(`(?i)running\(`)},
	{"moving_average", regexp.MustCompile(`(?i)moving|trailing|rolling|smooth`), regexp.MustCompile(`(?i)moving_average\(`)},
	{"share", regexp.MustCompile(`(?i)%|percent|share|proportion|fraction|part|\bmix\b|\brat(?:e|io)`), regexp.MustCompile(`(?i)share\(`)},
}

var (
	percentAsked = regexp.MustCompile(`(?i)\b(?:what|which|by what|as a|in) (?:percent|share|proportion|fraction)`)
	ratioGiven   = regexp.MustCompile(`(?i)/|share|growth|avg\(|percent|pct`)
)

func (c coverage) functions() (gaps []string) {
	for _, kind := range functionWords {
		if c.question.English && kind.gives.MatchString(c.Query) && !kind.asks.MatchString(c.question.Text+c.question.Given) {
			gaps = append(gaps, fmt.Sprintf("The query uses %s(), which the question does not ask for.", kind.function))
		}
	}
	if said := percentAsked.FindString(c.question.Text); said != "" && !ratioGiven.MatchString(c.Query) {
		gaps = append(gaps, fmt.Sprintf("The question says %q, but the query computes no share or growth.", said))
	}
	return gaps
}
