package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/kg"
	"joinery/kg/words"
)

// candidate is something that may fit a query. If it has a table, its label and expression are formats that await the
// route to that table, and its member is what follows the route.
type candidate struct {
	kind                      short.Kind
	label, expression, detail string
	table                     *kg.Table
	column                    *kg.Column
	member                    []string
}

// by spells a candidate of a table by one route to it.
func (c candidate) by(route string) candidate {
	name := route + "." + short.Name(c.member...)
	c.label, c.expression = fmt.Sprintf(c.label, strings.ReplaceAll(name, `"`, "")), fmt.Sprintf(c.expression, name)
	return c
}

// wording is an expression around a name, and its words.
type wording struct{ label, expression string }

var (
	usualTotals = []wording{{"total %s", "SUM(%s)"}, {"average %s", "AVG(%s)"}}
	rarerTotals = []wording{{"lowest %s", "MIN(%s)"}, {"highest %s", "MAX(%s)"}, {"median %s", "median(%s)"}}
	different   = []wording{{"number of different %s", "COUNT(DISTINCT %s)"}}
	derived     = []wording{{"share of %s", "share(%s)"}, {"running %s", "running(%s)"}}
	timeWords   = []string{"month", "quarter", "year", "week", "date"}
)

// candidates are sent to yield in order, and stop when it says so.
type candidates = func(yield func(candidate) bool)

func chain(lists ...candidates) candidates {
	return func(yield func(candidate) bool) {
		for _, list := range lists {
			for c := range list {
				if !yield(c) {
					return
				}
			}
		}
	}
}

func (s *search) metrics(yield func(candidate) bool) {
	// A metric need not be near the others, since each is worked out by itself.
	tables := slices.Concat(s.around.Tables, slices.DeleteFunc(largestFirst(s.graph), func(t *kg.Table) bool {
		return slices.Contains(s.around.Tables, t)
	}))
	isMeasure := func(c *kg.Column) bool { return c.Role == kg.Measure }
	isOtherNumber := func(c *kg.Column) bool { return c.Kind.IsNumber() && c.Role != kg.Measure && c.Role != kg.Identifier }
	chain(s.terms(short.Metric), s.derivations, s.counts(tables),
		s.totals(tables, isMeasure, usualTotals), s.totals(tables, isMeasure, rarerTotals),
		s.totals(tables, isOtherNumber, slices.Concat(usualTotals, rarerTotals)),
		s.totals(tables, func(c *kg.Column) bool { return c.Kind.IsScalar() }, different))(yield)
}

func (s *search) groups(yield func(candidate) bool) {
	chain(s.periodGroups, s.terms(short.Group), s.columns(isUsualGroup), s.datePeriods, s.columns(isRarerGroup))(yield)
}

func (s *search) fields(yield func(candidate) bool) {
	chain(s.terms(short.Condition), s.terms(short.Group), s.columns(isUsualGroup), s.chosenTotals, s.columns(isRarerGroup))(yield)
}

func isUsualGroup(c *kg.Column) bool { return c.Role == kg.Group || c.Role == kg.Name }
func isRarerGroup(c *kg.Column) bool { return !isUsualGroup(c) && c.Kind.IsScalar() }

func largestFirst(g *kg.Graph) []*kg.Table {
	return slices.SortedStableFunc(slices.Values(g.Tables), func(a, b *kg.Table) int { return cmp.Compare(b.Rows, a.Rows) })
}

// reached are the tables that the query may be grouped by. Until it names one, that is any.
func (s *search) reached() []*kg.Table {
	if len(s.query.Select) == 0 {
		return largestFirst(s.graph)
	}
	return s.around.Tables
}

func (s *search) terms(kind short.Kind) candidates {
	return func(yield func(candidate) bool) {
		for _, term := range s.termsByNearness() {
			if term.SQL == "" || !s.matches(append([]string{term.Name}, term.Synonyms...)...) || s.kindOf(term) != kind {
				continue
			}
			if !yield(candidate{kind: kind, label: term.Name, expression: short.TermName(term), detail: cmp.Or(term.Meaning, term.Table)}) {
				return
			}
		}
	}
}

// termsByNearness puts last those of tables far from the query, so that they cannot use up the trials.
func (s *search) termsByNearness() []kg.Term {
	var near, far []kg.Term
	for _, term := range s.graph.Terms {
		if table := s.graph.Table(term.Table); table == nil || len(s.around.Tables) == 0 || slices.Contains(s.around.Tables, table) {
			near = append(near, term)
		} else {
			far = append(far, term)
		}
	}
	return append(near, far...)
}

// kindOf is empty for a term that does not compile.
func (s *search) kindOf(term kg.Term) short.Kind {
	if term.Origin == kg.Proposed {
		return short.Metric
	}
	info, _ := s.compiler.CheckTerm(s.ctx, term)
	return info.Kind
}

func (s *search) chosenTotals(yield func(candidate) bool) {
	for _, part := range s.parts {
		c := candidate{kind: short.Metric, label: part.Label, expression: part.Expression, detail: "of each row of the result"}
		if part.Kind == short.Metric && s.matches(part.Label) && !yield(c) {
			return
		}
	}
}

// derivations are the share and the running total of each chosen total, once there are groups for those to be over.
func (s *search) derivations(yield func(candidate) bool) {
	if !slices.ContainsFunc(s.parts, func(part short.Part) bool { return part.Kind != short.Metric }) {
		return
	}
	for _, part := range s.parts {
		for _, w := range derived {
			c := candidate{kind: short.Metric, label: fmt.Sprintf(w.label, part.Label), expression: fmt.Sprintf(w.expression, part.Expression)}
			if s.matches(c.label) && s.addsUp(part) && !yield(c) {
				return
			}
		}
	}
}

// addsUp is false for an average, of which a share would mean nothing.
func (s *search) addsUp(part short.Part) bool {
	compiled, _ := s.compiler.Compile(s.ctx, "SELECT "+part.Expression)
	return compiled != nil && len(compiled.Columns) == 1 && compiled.Columns[0].Additive
}

// counts are of each table's rows, and of the things in a flat one.
func (s *search) counts(tables []*kg.Table) candidates {
	count := func(name string, path ...string) candidate {
		return candidate{kind: short.Metric, label: "number of " + name, expression: "COUNT(" + short.Name(path...) + ")"}
	}
	return func(yield func(candidate) bool) {
		for _, table := range tables {
			all := []candidate{count(table.Name, table.Path()...)}
			for _, thing := range table.Things {
				if !strings.EqualFold(thing.Name, table.Name) {
					all = append(all, count(thing.Name, thing.Name))
				}
			}
			for _, c := range all {
				if s.matches(c.label, "count", words.Phrase(table.Name)) && !yield(c) {
					return
				}
			}
		}
	}
}

// eachColumn gives each form of each column that passes a test.
func (s *search) eachColumn(tables []*kg.Table, test func(*kg.Column) bool, forms []candidate) candidates {
	return func(yield func(candidate) bool) {
		for _, table := range tables {
			for _, column := range table.Columns {
				if !test(column) {
					continue
				}
				for _, c := range forms {
					names := []string{c.label, c.expression, table.Name, column.Name}
					if !s.matches(slices.Concat(names, c.member, column.Synonyms)...) {
						continue
					}
					c.table, c.column, c.member, c.detail = table, column, append([]string{column.Name}, c.member...), column.Description
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

func (s *search) totals(tables []*kg.Table, test func(*kg.Column) bool, wordings []wording) candidates {
	var forms []candidate
	for _, w := range wordings {
		forms = append(forms, candidate{kind: short.Metric, label: w.label, expression: w.expression})
	}
	return s.eachColumn(tables, test, forms)
}

func (s *search) columns(test func(*kg.Column) bool) candidates {
	return s.eachColumn(s.reached(), test, []candidate{{kind: short.Group, label: "%s", expression: "%s"}})
}

// datePeriods are the periods of the dates that the bare time words may not mean, such as that of shipping.
func (s *search) datePeriods(yield func(candidate) bool) {
	isDate := func(c *kg.Column) bool { return short.TypeOf(c) == short.DateField }
	period := func(word string) candidate {
		return candidate{kind: short.Period, label: "%s", expression: "%s", member: []string{word}}
	}
	s.eachColumn(s.reached(), isDate, []candidate{period("month"), period("year")})(yield)
}

func (s *search) periodGroups(yield func(candidate) bool) {
	all := timeWords
	if s.graph.Knowledge.Calendar.FiscalYearStart > 1 {
		all = append(slices.Clip(all), "fiscal_year")
	}
	for _, word := range all {
		if s.matches(word) && !yield(candidate{kind: short.Period, label: words.Phrase(word), expression: word}) {
			return
		}
	}
}
