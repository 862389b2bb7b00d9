package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/kg"
)

const unrelated = "Nothing in the graph relates %s to %s."

// UnsupportedJoins offers the graph's own route, but does not take it: only the author knows what was meant.
func UnsupportedJoins(a *analysis, s *scope) {
	for _, bad := range a.BadJoins(s) {
		left, right := bad.Left.Source, bad.Right.Source
		var fix rule.Edits
		direct := a.Graph.Between(bad.Left.Table.Name, bad.Right.Table.Name)
		if left.Scope == right.Scope {
			fix = a.Rebuild(s, rule.Change{}).Edits
		} else if len(direct) == 1 && left.Table != nil && right.Table != nil {
			fix = rule.Replace(bad.Expr, a.JoinOn(direct[0], left, right))
		}
		a.Warn(fix, unrelated, bad.Left.Stored(), bad.Right.Stored())
	}
}

// UnsupportedLookups finds a key sought among values that identify something else.
func UnsupportedLookups(a *analysis, s *scope) {
	for _, lookup := range a.Lookups(s) {
		outer, inner := lookup.Left, lookup.Right
		fix := sameKey(a, inner, outer)
		keyed := a.Graph.IsKey(outer.Table, outer.Column.Name) || a.Graph.IsKey(inner.Table, inner.Column.Name)
		if inner.Source.Scope != inner.Scope {
			a.Warn(fix, "The subquery's tables have no column %s, so it selects the outer row's own.", inner.Name)
		} else if keyed && a.Judge(lookup) == rule.Unsupported {
			a.Warn(fix, unrelated, outer.Stored(), inner.Stored())
		}
	}
}

// sameKey puts in place of a column the one of its scope that identifies the same things as another.
func sameKey(a *analysis, ref, other *query.Ref) rule.Edits {
	for _, source := range ref.Scope.Sources {
		for _, name := range source.ColumnNames() {
			if source.Table != nil && a.Graph.SameDomain(kg.ColumnRef{Table: source.Table.Name, Column: name}, other.Stored()) {
				return rule.Replace(ref.Expr, a.Column(source, name))
			}
		}
	}
	return nil
}

// UnconfirmedJoins is only a note, since the rows that such a join loses or repeats are measured like any other's.
func UnconfirmedJoins(a *analysis, s *scope) {
	for _, e := range s.Equalities {
		besideKey := slices.ContainsFunc(s.Equalities, func(other query.Equality) bool {
			return other.Connects(e.Left.Source, e.Right.Source) && a.Judge(other) == rule.Supported
		})
		if !besideKey && a.Judge(e) == rule.Plausible {
			a.Note(nil, "%s = %s is not a known relationship, though their values overlap.", e.Left.Stored(), e.Right.Stored())
		}
	}
}

// CrossJoins never edits: all pairs are sometimes just what is wanted.
func CrossJoins(a *analysis, s *scope) {
	// Pairing every row with every other does not change a count of distinct values, or an extreme.
	harmless := s.IsGrouped() && len(a.GroupKeys(s)) == 0 && s.Where == nil &&
		!slices.ContainsFunc(s.Aggregates(), func(e *expr) bool { return !e.Distinct && !e.Calls("min", "max") })
	for _, source := range unjoined(a, s) {
		issue := rule.Issue{Severity: finding.Warning, Edits: a.Rebuild(s, rule.Change{}).Edits}
		if rule.IsCrossJoined(source) {
			issue = rule.Issue{Severity: finding.Note}
		} else if harmless && source.Join.Comma {
			continue
		}
		issue.Message = fmt.Sprintf("Nothing joins %s to %s, so every row is paired with every other.", source.Name, s.Sources[0].Name)
		a.Report(issue)
		return
	}
}

// lacksCondition reports whether the SQL pairs all rows of two tables without saying CROSS JOIN.
func lacksCondition(a *analysis) bool {
	return slices.ContainsFunc(a.Scopes, func(s *scope) bool {
		return slices.ContainsFunc(unjoined(a, s), func(source *query.Source) bool { return !rule.IsCrossJoined(source) })
	})
}

// unjoined lists the sources of several rows that no condition ties to the first such source.
func unjoined(a *analysis, s *scope) []*query.Source {
	joined := query.Partition{}
	for _, equality := range s.Equalities {
		joined.Merge(equality.Left.Source, equality.Right.Source)
	}
	for _, condition := range s.Conditions {
		if condition.Contains(func(e *expr) bool { return e.Query != nil && a.Inner(e).Correlated }) {
			return nil
		}
		// "a.x = 1 OR b.y = 2" filters two tables, but does not join them.
		for part := range condition.All() {
			if !part.Is("and", "or", "not") {
				joined.Merge(a.Sources(part)...)
			}
		}
	}
	many := slices.DeleteFunc(slices.Clone(s.Sources), func(source *query.Source) bool {
		if source.Table != nil {
			return source.Table.Rows <= 1 || source.Join != nil && source.Join.JoinForm == "POSITIONAL"
		}
		return source.Inner == nil || source.Inner.Correlated || a.SingleRow(source.Inner)
	})
	return slices.DeleteFunc(slices.Clone(many), func(source *query.Source) bool { return joined.Together(source, many[0]) })
}

// PartialKeys finds a join on only some columns of a composite foreign key.
func PartialKeys(a *analysis, s *scope) {
	for _, e := range s.Equalities {
		key, child, parent := a.ForeignKey(e)
		if key == nil || len(key.Columns) < 2 || child.Source.Table == nil || parent.Source.Table == nil || a.Determines(child.Source, parent.Source) {
			continue
		}
		var fix rule.Edits
		if e.Expr != nil {
			fix = rule.Replace(e.Expr, a.JoinOn(key, child.Source, parent.Source))
		}
		a.Warn(fix, "The join uses only part of the key %s.", key)
	}
}
