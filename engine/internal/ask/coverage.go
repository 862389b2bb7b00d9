package ask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// coverage compares what a question says with what the model's short query computes. The checker does that for values,
// numbers and periods; here it is for groups, metrics and functions, which only a short query shows plainly.
type coverage struct {
	graph    *kg.Graph
	question *link.Question
	// last is the query that the question follows on from, if it must keep that one's conditions.
	last *short.Query
	// parsed is nil if the query is not in the short form, as when it has a FROM.
	parsed *short.Query
	*short.Result
}

// gaps are warnings, and advice for the next draft. They never change the query.
func (c coverage) gaps() (found []finding.Finding) {
	ofRows := slices.Concat(c.grains(), c.groups(), c.values(), c.flags(), c.extreme(), c.pointless(), c.unbracketed(), c.carried())
	ofFigures := slices.Concat(c.metrics(), c.count(), c.countedMeasure(), c.totals(), c.undated(), c.functions())
	for _, message := range slices.Concat(ofRows, ofFigures) {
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
	areAlike := len(named) > 1 && named[0].Values[0].ColumnRef == named[1].Values[0].ColumnRef
	if !areAlike || !c.uses(c.graph.Column(named[0].Values[0].ColumnRef)) {
		return nil
	}
	return []string{fmt.Sprintf("The question names %s and %s, but the query has no condition on them.", named[0].Phrase, named[1].Phrase)}
}

func (c coverage) hasMetric() bool {
	return slices.ContainsFunc(c.Columns, func(column short.Column) bool { return column.Kind == short.Metric })
}

func (c coverage) uses(column *kg.Column) bool {
	return strings.Contains(strings.ToLower(c.SQL), strings.ToLower(column.Name))
}

var (
	extremeAsked = regexp.MustCompile(`(?i)\b(?:which|who)\b.* (the (?:most|fewest|least|highest|lowest|best|worst|largest|biggest))\b`)
	extremeGiven = regexp.MustCompile(`(?i)\b(?:limit|qualify|order by|max|min|rank_in)\b`)
)

// extreme finds every group listed, where the question asks which comes first.
func (c coverage) extreme() []string {
	match := extremeAsked.FindStringSubmatch(c.question.Text)
	if match == nil || extremeGiven.MatchString(c.Query) {
		return nil
	}
	return []string{fmt.Sprintf("The question says %q, but the query ranks nothing: use ORDER BY and LIMIT, or rank_in.", match[1])}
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
		if said := each.FindString(c.question.Text); said != "" && !isUsed && c.isSaidInFull(name) {
			gaps = append(gaps, fmt.Sprintf("The question says %q, but the query has nothing of %s.", said, spelt))
		}
	}
	return gaps
}

// isSaidInFull is false for half a name, such as the "unit" of unit_measure, which more often has another meaning.
func (c coverage) isSaidInFull(name link.Name) bool {
	spelling := strings.TrimSuffix(words.Phrase(name.Spelling()), " name")
	return c.question.Names(spelling) || name.Column == nil && c.question.SaysTable(name.Table) == 1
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
