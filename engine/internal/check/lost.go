package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// LostRows measures every inner join, whether or not the graph knows it.
func LostRows(a *analysis, s *scope) {
	for _, subject := range s.Sources {
		for _, lookup := range s.Sources {
			if on := joinConditions(a, subject, lookup); len(on) > 0 && mayLoseRows(a, subject, lookup) {
				measureLoss(a, subject, lookup, on)
			}
		}
	}
}

// joinConditions spells the equalities between two sources, of columns or of expressions, and the dates that choose a version.
func joinConditions(a *analysis, subject, lookup *query.Source) (on []string) {
	for _, e := range subject.Scope.Equalities {
		if e.Expr == nil && e.Connects(subject, lookup) {
			on = append(on, a.Column(e.Left.Source, e.Left.Name)+" = "+a.Column(e.Right.Source, e.Right.Name))
		}
	}
	for _, c := range subject.Scope.Conditions {
		sources := a.Sources(c.Expr)
		connects := len(sources) == 2 && subject != lookup && slices.Contains(sources, subject) && slices.Contains(sources, lookup)
		if connects && (c.Is("=", "between") || lookup.Table != nil && lookup.Table.History != nil) {
			on = append(on, a.Expr(c.Expr))
		}
	}
	return on
}

// mayLoseRows reports whether rows of the subject that find no match would be missed. Parents that have no children are not.
func mayLoseRows(a *analysis, subject, lookup *query.Source) bool {
	s := subject.Scope
	filtered := slices.ContainsFunc(s.Conditions, func(c query.Condition) bool {
		return slices.Equal(a.Sources(c.Expr), []*query.Source{lookup})
	})
	isPlain := func(side *query.Source) bool {
		return !side.Optional && !side.Filtering() && (side.Table != nil || side.Inner != nil && !side.Inner.Correlated)
	}
	if filtered || !isPlain(subject) || !isPlain(lookup) || lookup.IsSelective() {
		return false
	}
	for _, e := range s.Equalities {
		key, child, _ := a.ForeignKey(e)
		if key != nil && e.Connects(subject, lookup) && child.Source == subject {
			complete := key.Matched == 1 && child.Column.Nulls == 0 && a.Graph.IsExact(child.Table)
			return !complete || subject.Table == nil
		}
	}
	if a.Determines(subject, lookup) != a.Determines(lookup, subject) {
		return a.Determines(subject, lookup)
	}
	return len(totalsOf(a, s, []*query.Source{subject})) > 0 || subject.Size() > lookup.Size()
}

// totalsOf are the sums and averages that read nothing but the given sources.
func totalsOf(a *analysis, s *scope, sources []*query.Source) []*expr {
	return s.Find(func(e *expr) bool {
		read := a.Sources(e)
		isOther := func(source *query.Source) bool { return !slices.Contains(sources, source) }
		return e.Calls("sum", "avg") && len(read) > 0 && !slices.ContainsFunc(read, isOther)
	})
}

// finerRows are the subject and the sources that lead to it, with the conditions among them: the rows that a lost match takes along.
func finerRows(a *analysis, subject, lookup *query.Source) (sources []*query.Source, conditions []string) {
	s := subject.Scope
	sources = slices.DeleteFunc(slices.Clone(s.Sources), func(other *query.Source) bool {
		leads := other != lookup && !other.Optional && a.Determines(other, subject) && !a.Determines(lookup, subject)
		return other != subject && !leads
	})
	isOutside := func(source *query.Source) bool { return !slices.Contains(sources, source) }
	for _, e := range s.Equalities {
		if e.Expr == nil && !isOutside(e.Left.Source) && !isOutside(e.Right.Source) {
			conditions = append(conditions, a.Column(e.Left.Source, e.Left.Name)+" = "+a.Column(e.Right.Source, e.Right.Name))
		}
	}
	for _, c := range s.Conditions {
		standsAlone := !c.Contains(func(e *expr) bool { return e.Query != nil && a.Inner(e).Correlated })
		if standsAlone && !slices.ContainsFunc(a.Sources(c.Expr), isOutside) && (c.Joined == nil || !c.Joined.Optional) {
			conditions = append(conditions, a.Expr(c.Expr))
		}
	}
	return sources, conditions
}

func measureLoss(a *analysis, subject, lookup *query.Source, on []string) {
	s := subject.Scope
	sources, conditions := finerRows(a, subject, lookup)
	spelt := make([]string, len(sources))
	for i, finer := range sources {
		spelt[i] = a.Source(finer)
	}
	figures, totals := "count(*)", totalsOf(a, s, sources)
	if len(totals) > 0 {
		figures += ", sum(" + a.Expr(totals[0].Args[0]) + ")"
	}
	from := a.With(s) + "SELECT " + figures + " FROM " + strings.Join(spelt, " CROSS JOIN ")
	unmatched := slices.Concat(conditions, []string{joinColumn(a, subject, lookup) + " IS NULL"})
	lost := a.Probe("%s LEFT JOIN %s ON %s%s", from, a.Source(lookup), strings.Join(on, " AND "), query.Where(unmatched))
	if lost != nil && source.Count(lost[0][0]) == 0 {
		return
	}
	all := a.Probe("%s%s", from, query.Where(conditions))
	if lost == nil || all == nil {
		a.GiveUp("The rows of %s that the join to %s leaves out could not be counted.", subject.Title(), lookup.Title())
		return
	}
	message := fmt.Sprintf("The join to %s leaves out %v of %v rows (%.1f%%), in which %s has no match.", lookup.Title(),
		lost[0][0], all[0][0], 100*float64(source.Count(lost[0][0]))/float64(source.Count(all[0][0])), subject.Title())
	if len(totals) > 0 && totals[0].Calls("sum") {
		message += fmt.Sprintf(" Their %s is %v of %v.", a.Written(totals[0]), cmp.Or(lost[0][1], any(0)), all[0][1])
	}
	report := a.Note
	// A ranking of parents is right without the rows that belong to none.
	countsFarTooFew := len(a.RowCounts(s)) > 0 && 10*source.Count(lost[0][0]) > source.Count(all[0][0])
	if s.Limit == nil && s.Having == nil && (countsFarTooFew || feedsTotal(a, s, sources)) {
		report = a.Warn
	}
	report(leftJoin(a, lookup), "%s", message)
}

// joinColumn is a column of the lookup that is NULL only where it has no match.
func joinColumn(a *analysis, subject, lookup *query.Source) string {
	for _, c := range lookup.Scope.Conditions {
		refs := a.Refs(c.Expr)
		at := slices.IndexFunc(refs, func(ref *query.Ref) bool { return ref.Source == lookup })
		if at >= 0 && c.Is("=", "between") && slices.Contains(a.Sources(c.Expr), subject) {
			return a.Column(lookup, refs[at].Name)
		}
	}
	for _, e := range lookup.Scope.Equalities {
		if e.Connects(subject, lookup) {
			return a.Column(lookup, e.Left.Name) // USING gives both sides one name
		}
	}
	return ""
}

// feedsTotal reports whether the rows are added up or counted, here or by a query around this one.
func feedsTotal(a *analysis, s *scope, sources []*query.Source) bool {
	adds := func(e *expr) bool {
		return e.Folds("sum", "avg") && slices.ContainsFunc(a.Sources(e), func(read *query.Source) bool { return slices.Contains(sources, read) })
	}
	countsAll := len(a.RowCounts(s)) > 0 && s.Where == nil && len(a.GroupKeys(s)) == 0
	return countsAll || len(s.Find(adds)) > 0 || slices.ContainsFunc(a.Scopes, func(outer *scope) bool {
		at := slices.IndexFunc(outer.Sources, func(source *query.Source) bool { return source.Inner == s })
		return at >= 0 && !s.IsGrouped() && feedsTotal(a, outer, outer.Sources[at:at+1])
	})
}

// leftJoin makes an outer join of the inner one that brings in a source.
func leftJoin(a *analysis, source *query.Source) rule.Edits {
	at := sqlast.TokenAt(a.Tokens, source.Span.Start) - 1
	if at < 1 || !a.Tokens[at].Is("JOIN") || source.Join.JoinForm != "REGULAR" {
		return nil
	}
	keyword := a.Tokens[at].Span
	if a.Tokens[at-1].Is("INNER") {
		keyword.Start = a.Tokens[at-1].Start
	}
	return rule.Edits{{Span: keyword, Text: "LEFT JOIN"}}
}
