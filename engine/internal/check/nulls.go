package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
)

// EqualsNull finds a comparison with NULL, which no row passes.
func EqualsNull(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("=", "<>") && strings.EqualFold(a.Written(e.Args[1]), "null") }) {
		test := map[string]string{"=": " IS NULL", "<>": " IS NOT NULL"}[e.Name]
		a.Report(rule.Issue{
			Severity: finding.Error, Message: a.Written(e) + " is true for no row.",
			Edits: rule.Replace(e, a.Written(e.Args[0])+test), Repair: fmt.Sprintf("Wrote %s as%s.", a.Written(e), test),
		})
	}
}

// NullsInNotIn does not apply to ClickHouse, which passes over such NULLs.
func NullsInNotIn(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("not") && e.Args[0].Query != nil && e.Args[0].Name == "any" }) {
		inner := a.Inner(e.Args[0])
		if len(inner.Select) != 1 || inner.Clauses == nil || inner.Correlated || inner.Limit != nil || inner.Select[0].IsAggregate() {
			continue
		}
		item := a.Written(inner.Select[0])
		if !a.Dialect.NotInSkipsNulls && !isNeverNull(a, inner.Select[0]) && a.Any(a.With(inner), a.Rows(inner, item+" IS NULL")) == 1 {
			a.Report(rule.Issue{
				Severity: finding.Error, Message: item + " has NULLs, so NOT IN is true for no row.",
				Edits: rule.Edits{a.RewriteWhere(inner, nil, nil, item+" IS NOT NULL")}, Repair: "Left the NULLs of " + item + " out of NOT IN.",
			})
		}
	}
}

func isNeverNull(a *analysis, e *expr) bool {
	ref := a.Stored(e)
	return ref != nil && ref.Column.Nulls == 0 && ref.Source.Table != nil && !ref.Source.Optional && a.Graph.IsExact(ref.Table)
}

// UnmatchedCounted finds COUNT(*) by parent over a LEFT JOIN.
func UnmatchedCounted(a *analysis, s *scope) {
	counts := s.Find(func(e *expr) bool { return e.Calls("count_star") && e.Filter == nil })
	for _, e := range s.Equalities {
		key, child, parent := a.ForeignKey(e)
		if len(counts) == 0 || key == nil || !child.Source.Optional || !a.GroupsBy(parent.Source) || a.HasToken("NULL") {
			continue
		}
		column := a.Column(child.Source, child.Name)
		var fix rule.Edits
		for _, count := range counts {
			fix = append(fix, rule.Replace(count, "COUNT("+column+")")...)
		}
		if a.Any(a.With(s), a.Rows(s, column+" IS NULL")) == 1 {
			a.Warn(fix, "COUNT(*) gives 1, not 0, for a row of %s that has no %s.", key.RefTable, key.Table)
		}
	}
}

// SharedNames finds groups made by a name that two different things have.
func SharedNames(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	for _, key := range keys {
		ref := a.Stored(key)
		if ref == nil || len(s.Sources) < 2 || len(s.Aggregates()) == 0 || !namesOneThing(a, ref) {
			continue
		}
		id := a.Column(ref.Source, ref.Table.PrimaryKey[0])
		if slices.Contains(a.Determined(s, nil, keys), ref.Source) {
			continue
		}
		var fix rule.Edits
		if !s.GroupAll && s.Clauses != nil {
			fix = rule.Edits{sqlast.Insert(s.Clauses[sqlast.GroupClause].End, ", "+id)}
		}
		if merged := a.Groupings(s, append(a.Exprs(keys), id)) - a.Groupings(s, a.Exprs(keys)); merged > 0 {
			a.Warn(fix, "Rows of %s that share a %s are counted as one: %d are merged into others.", ref.Table.Name, ref.Column.Name, merged)
		}
	}
}

// namesOneThing leaves out a name that most rows share: that is a category, and merging by it is meant.
func namesOneThing(a *analysis, ref *query.Ref) bool {
	table := ref.Source.Table
	return table != nil && len(table.PrimaryKey) == 1 && ref.Column == a.Graph.Label(table) && ref.Column.Distinct*2 >= table.Rows
}
