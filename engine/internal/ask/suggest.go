package ask

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// suggestion is the short query that would meet the doubts, or "". The model is shown it, and decides.
// The checker's own fixes are in full SQL, which would draw a small model away from the short form.
func (c coverage) suggestion(doubts []finding.Finding) string {
	if c.parsed == nil {
		return ""
	}
	query, written := c.parsed.Clone(), c.parsed.String()
	if where := bracketed(query.Where); where != nil {
		query.Where = where
	}
	for _, doubt := range doubts {
		switch doubt.Rule {
		case "unasked_predicate":
			query.Where = slices.DeleteFunc(query.Where, func(condition string) bool { return isQuotedIn(doubt.Message, condition) })
		case "unused_number", "unused_period":
			c.addPeriod(query)
		case "empty_result":
			countEach(query)
		}
	}
	if c.pointless() != nil {
		countEach(query)
	}
	if c.values() != nil || slices.ContainsFunc(doubts, func(f finding.Finding) bool { return f.Rule == "unused_value" }) {
		c.addValues(query)
	}
	query.Where = append(query.Where, c.dropped()...)
	if c.lostFigures() {
		query.Select = slices.Clone(c.last.Select)
	}
	if c.grains() != nil {
		query.Select = slices.DeleteFunc(query.Select, c.isMoment)
		query.Select = slices.Insert(query.Select, 0, short.Item{Expression: timeWord(grainAsked.FindStringSubmatch(c.question.Text))})
	}
	if c.count() != nil {
		query.Select = []short.Item{{Expression: "COUNT(" + short.Name(c.question.Named[0].Table.Path()...) + ")"}}
	}
	if query.String() == written {
		return ""
	}
	return query.String()
}

// isMoment reports whether an item is a column of times, which would split every period.
func (c coverage) isMoment(item short.Item) bool {
	_, name, _ := strings.CutLast("."+item.Expression, ".")
	return slices.ContainsFunc(c.Tables, func(table *kg.Table) bool { return table.Column(name) != nil && table.Column(name).Kind.IsTime() })
}

// isQuotedIn reports whether a message has a value or a year of a condition.
func isQuotedIn(message, condition string) bool {
	return slices.ContainsFunc(sqlast.Tokenize(condition), func(token sqlast.Token) bool {
		return isValueOrYear(token) && strings.Contains(message, "'"+strings.Trim(token.Text, "'"))
	})
}

func isValueOrYear(token sqlast.Token) bool {
	return token.Text[0] == '\'' || len(link.Numbers(token.Text)) > 0 && len(token.Text) == len("2006")
}

// addPeriod gives the question's one period or year to a query that has no time in its conditions.
func (c coverage) addPeriod(query *short.Query) {
	if slices.ContainsFunc(link.Numbers(strings.Join(query.Where, " ")), link.IsYear) {
		return
	}
	years := slices.DeleteFunc(slices.Clone(c.question.Numbers), func(number float64) bool { return !link.IsYear(number) })
	if periods := c.question.Periods; len(periods) == 1 {
		query.Where = append(query.Where, periods[0].Predicate(c.graph.Knowledge.Calendar))
	} else if len(periods) == 0 && len(years) == 1 {
		query.Where = append(query.Where, fmt.Sprintf("year = %.0f", years[0]))
	}
}

// addValues adds a condition on the first column whose values the question names and the query lacks.
func (c coverage) addValues(query *short.Query) {
	named := c.unwritten()
	if len(named) == 0 {
		return
	}
	first, operator := named[0].Values[0], " IN ("
	var values []string
	for _, mention := range named {
		if mention.Values[0].ColumnRef == first.ColumnRef {
			values = append(values, source.SingleQuote(mention.Values[0].Value))
		}
	}
	if named[0].Negated {
		operator = " NOT IN ("
	}
	column := short.Name(append(c.graph.Table(first.Table).Path(), first.Column)...)
	query.Where = append(query.Where, column+operator+strings.Join(values, ", ")+")")
}
