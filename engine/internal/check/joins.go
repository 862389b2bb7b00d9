package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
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
		keyed := a.Graph.IsKey(outer.Table, outer.Column.Name) || a.Graph.IsKey(inner.Table, inner.Column.Name)
		if inner.Source.Scope != inner.Scope {
			a.Warn(nil, "The subquery's tables have no column %s, so it selects the outer row's own.", inner.Name)
		} else if keyed && a.Judge(lookup) == rule.Unsupported {
			a.Warn(nil, unrelated, outer.Stored(), inner.Stored())
		}
	}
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
	for _, source := range a.Unjoined(s) {
		issue := rule.Issue{Severity: finding.Warning, Edits: a.Rebuild(s, rule.Change{}).Edits}
		if source.IsCrossJoined() {
			issue = rule.Issue{Severity: finding.Note}
		} else if harmless && source.Join.Comma {
			continue
		}
		issue.Message = fmt.Sprintf("Nothing joins %s to %s, so every row is paired with every other.", source.Name, s.Sources[0].Name)
		a.Report(issue)
		return
	}
}
