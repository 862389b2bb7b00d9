package check

import (
	"slices"

	"joinery/engine/internal/query"
)

// needlessJoins drops a table that gives no column and that the question does not mention, since it can only drop or repeat rows.
func needlessJoins(a *analysis, s *scope) {
	if a.Question == nil || len(s.Sources) < 2 {
		return
	}
	for _, source := range s.Sources {
		links := slices.DeleteFunc(slices.Clone(s.Equalities), func(e query.Equality) bool { return e.Left.Source != source && e.Right.Source != source })
		if source.Table == nil || len(links) != 1 || a.isRead(source) || a.alludesTo(source.Table) {
			continue
		}
		r, child, _ := a.relationship(links[0])
		if r == nil || child.Source != source || !a.isSelfContained(s, source) {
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
