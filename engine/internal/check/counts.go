package check

import (
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/kg/words"
)

// RepeatedRows measures the joins that no key vouches for.
func RepeatedRows(a *analysis, s *scope) {
	counts := a.RowCounts(s)
	if len(counts) == 0 && (s != a.Root || s.IsGrouped() || s.Distinct) {
		return
	}
	for _, join := range a.ManyToMany(s) {
		fact, lookup := join.Left, join.Right
		if fact.HasVersions() || !lookup.HasVersions() && fact.Source.Size() < lookup.Source.Size() {
			fact, lookup = lookup, fact
		}
		t := query.NewTrace(a.Writer, false)
		row, match := t.Row(fact.Source), t.Row(lookup.Source)
		if a.Any(t.With(s), t.Rows(s)+" GROUP BY "+row.ID+" HAVING count(DISTINCT "+match.ID+") > 1") != 1 {
			continue
		}
		report := a.Note
		if len(counts) > 0 {
			report = a.Warn
		}
		report(nil, "The join to %s repeats rows of %s, since several of its rows have the same %s.",
			lookup.Source.Title(), fact.Source.Title(), lookup.Name)
	}
}

// CountedCombinations finds a count of rows where no table is the finest.
func CountedCombinations(a *analysis, s *scope) {
	counts := a.RowCounts(s)
	for len(s.Sources) == 1 && s.Sources[0].Inner != nil && s.Where == nil && passesRowsOn(s.Sources[0].Inner) {
		s = s.Sources[0].Inner
	}
	mayBeFinest := func(source *query.Source) bool {
		return source.Table == nil && source.Inner == nil || len(a.Repeaters(s, []*query.Source{source}, a.GroupKeys(s))) == 0
	}
	if len(counts) == 0 || len(s.Sources) < 2 || len(a.Unjoined(s)) > 0 || slices.ContainsFunc(s.Sources, mayBeFinest) {
		return
	}
	var factors []float64
	for _, source := range s.Sources {
		factors = append(factors, a.RowRepeats(&expr{Kind: sqlast.CallExpr, Span: counts[0].Span}, source).InGroup)
		if slices.Min(factors) <= 1 {
			return
		}
	}
	a.Warn(nil, "%s counts combinations of rows: the joins repeat the rows of every table, at least %s times on average.",
		a.Written(counts[0]), rule.Times(slices.Min(factors)))
}

func passesRowsOn(s *scope) bool {
	return !s.IsGrouped() && !s.Distinct && s.Qualify == nil && s.Limit == nil && s.From != nil
}

// CountedChildren is only a note by itself, since this is also how orders are counted by their customers' country.
func CountedChildren(a *analysis, s *scope) {
	counts := a.RowCounts(s)
	for _, child := range s.Sources {
		parent := a.IdleChild(child)
		if len(counts) == 0 || parent == nil || child == s.Sources[0] || a.LacksCondition() || a.GroupsBy(parent) {
			continue
		}
		isNamed := func(source *query.Source) bool {
			noun := words.Stems(source.Table.Noun())
			return len(noun) > 0 && slices.Contains(words.Stems(counts[0].Alias), noun[len(noun)-1])
		}
		report := a.Note
		if isNamed(parent) {
			report = a.Warn
		}
		if isNamed(child) || !isNamed(parent) && !a.IsSmall() {
			continue
		}
		if factor := a.RowRepeats(counts[0], parent).InGroup; factor > 1 {
			report(a.OnceEach(counts[0], parent), "%s counts rows of %s, so each row of %s counts %s times on average.",
				a.Written(counts[0]), child.Title(), parent.Title(), rule.Times(factor))
		}
	}
}
