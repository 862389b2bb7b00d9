package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg/words"
)

// idleChild gives the parent of a source that is joined only as its child, and from which no column is read.
func (a *analysis) idleChild(s *scope, source *query.Source) *query.Source {
	links := slices.DeleteFunc(slices.Clone(s.Equalities), func(e query.Equality) bool { return e.Left.Source != source && e.Right.Source != source })
	if source.Table == nil || len(links) != 1 || a.isRead(source) {
		return nil
	}
	if r, child, parent := a.relationship(links[0]); r != nil && child.Source == source {
		return parent.Source
	}
	return nil
}

// needlessJoins drops a table that gives no column and that the question does not mention, since it can only drop or repeat rows.
func needlessJoins(a *analysis, s *scope) {
	for _, source := range s.Sources {
		if a.Question == nil || a.idleChild(s, source) == nil || a.alludesTo(source.Table) || !a.isSelfContained(s, source) {
			continue
		}
		if dropped := a.rebuild(s, change{remove: []*query.Source{source}}); len(dropped.added) == 0 {
			a.mend("needless_join", dropped.edits, "Left out %s, which the question does not mention.", source.Table.Name)
		}
	}
}

// isSelfContained reports whether the question's subject matter lies wholly in the scope's other tables, and no count could be of this one's rows.
func (a *analysis) isSelfContained(s *scope, source *query.Source) bool {
	counts := len(s.Find(func(e *expr) bool { return e.Calls("count", "count_star") })) > 0
	countsOther := slices.ContainsFunc(s.Sources, func(other *query.Source) bool {
		return other != source && a.isCounted(other.Table) && !a.countsRowsOfGroup(s, other, a.GroupKeys(s))
	})
	// A word that nothing else accounts for may be this table by another name, as "bought" is.
	return (!counts || countsOther) && !source.Optional && s == a.Root && (len(a.unexplainedWords(source)) == 0 || countsOther && len(s.GroupBy) > 0 && len(a.unexplainedWords(source)) < 2)
}

// idleRowsCounted finds a count of rows that is really of a table from which nothing is read.
// That is how orders are counted by their customers' country, so it is a warning only if something says that the parent was meant.
func idleRowsCounted(a *analysis, s *scope) {
	counts, keys := s.Find(a.countsRows), a.GroupKeys(s)
	for _, source := range s.Sources {
		parent := a.idleChild(s, source)
		if len(counts) == 0 || parent == nil || parent.Table == nil || source == s.Sources[0] || a.countsRowsOfGroup(s, parent, keys) || a.hasIssue("fan_out") {
			continue
		}
		label := words.Stems(counts[0].Alias)
		labelled := func(of *query.Source) bool {
			own := words.Stems(of.Table.Noun())
			return len(own) > 0 && slices.Contains(label, own[len(own)-1])
		}
		if labelled(source) || a.Question != nil && (a.alludesTo(source.Table) || a.saysTable(source.Table) >= 0.5 && s.Having != nil) {
			continue
		}
		severity := Note
		if labelled(parent) || a.Question != nil && a.Question.English && !a.Question.FollowUp && (a.alludesTo(parent.Table) || len(a.unexplainedWords(source)) == 0) {
			severity = Warning
		}
		if severity == Note && !a.isSmall() {
			continue
		}
		if factor := a.repetition(s, []*query.Source{parent}, keys); factor > 1 {
			a.report(issue{code: "fan_out", severity: severity, edits: a.onceEach(s, counts[0], parent, []*query.Source{source}), message: fmt.Sprintf(
				"%s counts rows of %s, so each row of %s counts %s times on average.", a.text(counts[0]), source.Table.Name, parent.Table.Name, spellFactor(factor))})
		}
	}
}

// countsRows recognises an aggregate that adds up no column's values: COUNT(*), or a sum of ones.
func (a *analysis) countsRows(e *expr) bool {
	return e.Calls("count_star") || e.Calls("sum", "count") && !e.Distinct && e.Args[0].Kind == sqlast.CaseExpr && len(a.measured(e.Args[0])) == 0
}
