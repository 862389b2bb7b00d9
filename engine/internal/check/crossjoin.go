package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/query"
	"joinery/kg"
)

// emptyJoins writes out the condition of a join that has none, or has it in WHERE.
func emptyJoins(a *analysis, s *scope) {
	if slices.ContainsFunc(s.Conditions, func(c query.Condition) bool {
		return c.Joined != nil && c.Joined.Table != nil && a.text(c.Expr) == emptyCondition
	}) {
		found := issue{code: "missing_join_condition"}
		if rebuilt := a.rebuild(s, change{}); len(rebuilt.added) > 0 {
			rebuilt.offer(&found)
		} else {
			found.edits, found.repair = rebuilt.edits, "Wrote each join's condition after its ON."
		}
		a.report(found)
	}
}

func missingJoinConditions(a *analysis, s *scope) {
	joined := partition{}
	for _, equality := range s.Equalities {
		joined.merge(equality.Left.Source, equality.Right.Source)
	}
	for _, condition := range s.Conditions {
		// "a.x = 1 OR b.y = 2" filters two tables, but does not join them.
		for part := range condition.All() {
			if !part.Is("and", "or", "not") {
				joined.merge(a.Sources(part)...)
			}
		}
		if condition.Contains(func(e *expr) bool { return e.Query != nil && a.Inner(e).Correlated }) {
			return
		}
	}
	many := slices.DeleteFunc(slices.Clone(s.Sources), func(source *query.Source) bool {
		special := source.Join != nil && source.Join.JoinForm == "POSITIONAL"
		return special || source.Table == nil && (source.Inner == nil || source.Inner.Correlated || a.SingleRow(source.Inner)) || source.Table != nil && source.Table.Rows <= 1
	})
	// Pairing every row with every other does not change a count of distinct values, or an extreme.
	if all := s.Aggregates(); len(all) > 0 && len(s.GroupBy) == 0 && s.Where == nil && !s.GroupAll && len(s.Sources) == 2 && s.Sources[1].Join != nil && s.Sources[1].Join.Comma &&
		!slices.ContainsFunc(all, func(e *expr) bool { return !e.Distinct && !e.Calls("min", "max") }) {
		return
	}
	for _, source := range many {
		if joined.together(source, many[0]) {
			continue
		}
		found := issue{code: "missing_join_condition", severity: Warning, message: fmt.Sprintf("Nothing joins %s to %s, so every row is paired with every other.", source.Name, many[0].Name)}
		a.rebuild(s, change{}).offer(&found)
		if deliberate := source.Join != nil && source.Join.JoinForm == "CROSS" && !source.Join.Comma; deliberate {
			// Asked for by name: a grid of all pairs is sometimes wanted.
			if found.repair = ""; found.edits == nil {
				found.severity = Note
			}
		} else if found.edits != nil {
			found.severity = Error
		}
		a.report(found)
		return
	}
	a.partialKeys(s)
}

// partialKeys finds a join on only some columns of a composite relationship.
func (a *analysis) partialKeys(s *scope) {
	for _, equality := range s.Equalities {
		left, right := equality.Left.Source, equality.Right.Source
		if left.Table == nil || right.Table == nil || equality.Expr == nil || left.Table == right.Table {
			continue
		}
		direct := a.Graph.Between(left.Table.Name, right.Table.Name)
		if len(direct) != 1 || len(direct[0].Columns) < 2 || slices.Contains(a.Determined(s, []*query.Source{left}, nil), right) ||
			slices.Contains(a.Determined(s, []*query.Source{right}, nil), left) {
			continue
		}
		step := kg.Step{From: left.Table.Name, To: right.Table.Name, Over: direct[0]}
		a.report(issue{
			code: "missing_join_condition", severity: Warning, message: fmt.Sprintf("The join uses only part of the key %s.", direct[0]),
			edits: replace(equality.Expr, a.Dialect.JoinCondition(a.Graph, step, a.Dialect.Ident(left.Name), a.Dialect.Ident(right.Name))),
		})
	}
}
