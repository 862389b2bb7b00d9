// Package check has the rules that are proved by the data. None of them sees the question.
package check

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
)

type (
	analysis = rule.Analysis
	scope    = query.Scope
	expr     = sqlast.Expr
)

// The aggregates that a repeated row changes.
var sensitive = strings.Fields("sum fsum avg mean favg median count stddev stddev_samp stddev_pop variance quantile_cont quantile_disc")

// FanOut follows each value to the rows that it belongs to, and counts how often the aggregate takes them.
func FanOut(a *analysis, s *scope) {
	for _, aggregate := range s.Find(func(e *expr) bool { return e.Folds(sensitive...) && !e.Distinct && len(e.Args) > 0 }) {
		// A window over the scope's own groups repeats nothing. A forgotten condition has its own finding, and is slow to measure.
		if aggregate.Args[0].Contains((*expr).IsAggregate) || a.LacksCondition() {
			continue
		}
		t := query.NewTrace(a.Writer, aggregate.Folds("sum", "fsum"))
		terms := t.Terms(s, aggregate.Args[0])
		if t.Lost {
			a.GiveUp("The values of %s could not be followed to their rows, so it may count some more than once.", a.Written(aggregate))
			continue
		}
		for _, term := range terms {
			countsItsGroup := aggregate.Folds("count") && a.GroupsBy(term.Sources[0]) // a common way to write COUNT(*)
			if len(term.Causes) > 0 && !countsItsGroup {
				reportRepeats(a, t, s, aggregate, term, len(terms) == 1)
			}
			if term.Sum != nil && aggregate.Calls("sum") && s.Where == nil && aggregate.Filter == nil {
				regrouped(a, s, aggregate, term)
			}
		}
	}
}

func reportRepeats(a *analysis, t *query.Trace, s *scope, aggregate *expr, term query.Term, isWhole bool) {
	repeats := a.Measure(t, s, aggregate, term, t.Groups(s, aggregate))
	causes := strings.Join(slices.Compact(term.Causes), " and ")
	const multiplied = "%s counts each %s %s times on average, because %s repeats it."
	switch {
	case repeats.InGroup > 1 && len(term.Sources) == 1 && isWhole:
		a.Warn(a.OnceEach(aggregate, term.Sources[0]), multiplied, a.Written(aggregate), term.Home, rule.Times(repeats.InGroup), causes)
	case repeats.InGroup > 1:
		a.Warn(nil, multiplied, a.Written(aggregate), term.Home, rule.Times(repeats.InGroup), causes)
	case repeats.Overall > 1 && slices.ContainsFunc(a.Scopes, func(s *scope) bool { return len(a.ManyToMany(s)) > 0 }):
		a.Warn(nil, multiplied, a.Written(aggregate), term.Home, rule.Times(repeats.Overall), causes)
	case repeats.Overall > 1 && aggregate.Folds("sum") && strings.Contains(causes, "join"):
		a.Note(nil, "The groups overlap: %s counts each %s in %s of them on average, so they add up to more than the total.",
			a.Written(aggregate), term.Home, rule.Times(repeats.Overall))
	}
}

// regrouped finds a sum of a subquery's sums, where the groups that it adds together overlap.
func regrouped(a *analysis, s *scope, aggregate *expr, outer query.Term) {
	if outer.Within.Subtotals {
		a.Warn(nil, "%s adds up subtotals together with the rows that they total.", a.Written(aggregate))
		return
	}
	t := query.NewTrace(a.Writer, true)
	var kept []string
	for _, key := range a.GroupKeys(s) {
		for _, ref := range a.Refs(key) {
			if ref.Source != nil && ref.Source.Inner == outer.Within && ref.Source.Computed(ref.Name) != nil {
				kept = append(kept, t.Expr(ref.Source.Computed(ref.Name)))
			} else {
				return // what the outer groups keep apart is not known
			}
		}
	}
	for _, term := range t.Terms(outer.Within, outer.Sum.Args[0]) {
		if len(term.Causes) == 0 || outer.Within.Having != nil || outer.Within.Limit != nil {
			continue
		}
		if repeats := a.Measure(t, outer.Within, outer.Sum, term, kept); repeats.InGroup > 1 {
			a.Warn(nil, "%s adds up groups that overlap, and so counts each %s %s times on average.",
				a.Written(aggregate), term.Home, rule.Times(repeats.InGroup))
		}
	}
}

// MergedValues finds DISTINCT used against a fan-out, where it also drops different rows that happen to have the same value.
func MergedValues(a *analysis, s *scope) {
	for _, aggregate := range s.Find(func(e *expr) bool { return e.Folds("sum", "avg") && len(e.Args) == 1 }) {
		t := query.NewTrace(a.Writer, false)
		for _, term := range t.Terms(s, aggregate.Args[0]) {
			merges := false
			if groups := append(t.Groups(s, aggregate), t.Expr(aggregate.Args[0])); aggregate.Distinct {
				shared := " GROUP BY " + strings.Join(groups, ", ") + " HAVING count(DISTINCT " + term.ID + ") > 1"
				merges = a.Any(t.With(s), t.Rows(s, t.Expr(aggregate.Args[0])+" <> 0")+shared) == 1
			} else if term.Deduplicated {
				merges = a.Count("%sSELECT count(*) %s", t.With(s), t.Rows(s)) > a.Count("%sSELECT count(*) %s", a.With(s), a.Rows(s))
			}
			if merges {
				a.Warn(nil, "DISTINCT merges equal values, so %s does not count each %s.", a.Written(aggregate), term.Home)
			}
		}
	}
}
