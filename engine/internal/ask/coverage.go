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
	"joinery/kg/link"
	"joinery/kg/words"
)

// coverage compares what a question says with what the model's short query computes. The checker does that for values,
// numbers and periods; here it is for groups, metrics and functions, which only a short query shows plainly.
type coverage struct {
	graph    *kg.Graph
	question *link.Question
	*short.Result
}

// gaps are warnings, and advice for the next draft. They never change the query.
func (c coverage) gaps() (found []finding.Finding) {
	for _, message := range slices.Concat(c.grains(), c.groups(), c.values(), c.undated(), c.flags(), c.metrics(), c.count(), c.totals(), c.functions()) {
		found = append(found, finding.Finding{Code: "mismatch", Rule: "mismatch", Severity: finding.Warning, Message: message})
	}
	return found
}

var grainAsked = regexp.MustCompile(`(?i)\b(?:(?:each|every|per|by) (day|week|month|quarter|year)\b|(dai|week|month|quarter|year)ly)`)

func (c coverage) grains() []string {
	match := grainAsked.FindStringSubmatch(c.question.Text)
	// A column may hold a figure for the period, as monthly_rent does.
	if match == nil || !c.hasMetric() || strings.Contains(words.Fold(strings.ReplaceAll(c.Query, "_", " ")), words.Fold(match[0])) {
		return nil
	}
	grain := timeWord(match)
	isShown := func(column short.Column) bool {
		isGroupOrRatio := column.Kind != short.Metric || strings.Contains(column.Expression, "/")
		return column.Grain == grain || isGroupOrRatio && grain != "date" && strings.Contains(strings.ToLower(column.Expression), grain)
	}
	if slices.ContainsFunc(c.Columns, isShown) {
		return nil
	}
	return []string{fmt.Sprintf("The question says %q, but the query does not select %s.", match[0], grain)}
}

// timeWord is the short query's word for a match of grainAsked.
func timeWord(match []string) string {
	return strings.NewReplacer("day", "date", "dai", "date").Replace(strings.ToLower(match[1] + match[2]))
}

// unwritten are the values that the question plainly names, and that the query does not have.
func (c coverage) unwritten() []link.Mention {
	return slices.DeleteFunc(slices.Clone(c.question.Values), func(mention link.Mention) bool {
		isWritten := func(text string) bool { return strings.Contains(words.Fold(c.Query), words.Fold(text)) }
		return !mention.Sure || mention.Included || mention.ByChance || isWritten(mention.Phrase) || isWritten(mention.Values[0].Value)
	})
}

// values finds every group shown, where the question names several of them.
func (c coverage) values() []string {
	named := c.unwritten()
	if len(named) < 2 || named[0].Values[0].ColumnRef != named[1].Values[0].ColumnRef || !c.uses(c.graph.Column(named[0].Values[0].ColumnRef)) {
		return nil
	}
	return []string{fmt.Sprintf("The question names %s and %s, but the query has no condition on them.", named[0].Phrase, named[1].Phrase)}
}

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

func (c coverage) hasMetric() bool {
	return slices.ContainsFunc(c.Columns, func(column short.Column) bool { return column.Kind == short.Metric })
}

func (c coverage) uses(column *kg.Column) bool {
	return strings.Contains(strings.ToLower(c.SQL), strings.ToLower(column.Name))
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

// groups finds a thing that the question wants a figure for each of, and that the query has nothing of.
func (c coverage) groups() (gaps []string) {
	for _, name := range c.question.Named {
		each := regexp.MustCompile(`(?i)\b(?:each|every|per|by|(?:which|top)(?: \w+)?) ` + regexp.QuoteMeta(name.Phrase))
		spelt, isUsed := name.Table.Name, slices.Contains(c.Tables, name.Table) || c.refersTo(name.Table)
		if name.Column != nil {
			spelt += "." + name.Column.Name
			isUsed = slices.Contains(words.Stems(c.SQL), words.Stem(name.Phrase)) || c.uses(name.Column)
		}
		if said := each.FindString(c.question.Text); said != "" && !isUsed && c.question.Names(name.Spelling()) {
			gaps = append(gaps, fmt.Sprintf("The question says %q, but the query has nothing of %s.", said, spelt))
		}
	}
	return gaps
}

// refersTo reports whether the query shows a key of a table that it does not join.
func (c coverage) refersTo(table *kg.Table) bool {
	return slices.ContainsFunc(c.graph.Touching(table.Name), func(r *kg.Relationship) bool {
		return r.RefTable == table.Name && strings.Contains(c.Query, r.Columns[0])
	})
}

// flags finds a yes-or-no column that the question names and the query ignores, or that it only includes and the query tests.
func (c coverage) flags() (gaps []string) {
	for _, name := range c.question.Named {
		if name.Column == nil || name.Column.Form != kg.Flag && name.Column.Kind != kg.Boolean || !slices.Contains(c.Tables, name.Table) {
			continue
		}
		isIncluded := c.question.Includes(name.Phrase)
		switch isUsed := c.uses(name.Column); {
		case isIncluded && isUsed:
			gaps = append(gaps, fmt.Sprintf("The question includes %q among the rest, so it wants no test of %s.", name.Phrase, name.Column.Name))
		case !isIncluded && !isUsed:
			gaps = append(gaps, fmt.Sprintf("The question says %q, but the query does not test %s.%s.",
				strings.Fields(name.Phrase)[0], name.Table.Name, name.Column.Name))
		}
	}
	return gaps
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
