package check

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// earlierFor is the SQL that a follow-up points at, if the scope is the one that gives the answer.
func (a *analysis) earlierFor(s *scope) *analysis {
	if !a.answers(s) || a.Question.Earlier == "" {
		return nil
	}
	if a.earlier == nil {
		a.earlier, _ = a.analyse(a.ctx, a.Question.Earlier)
	}
	return a.earlier
}

// lostFigure keeps to the last answer's figure where a follow-up only asks for it of other rows: "how about those with no orders?"
func lostFigure(a *analysis, s *scope) {
	earlier := a.earlierFor(s)
	if earlier == nil || !a.Question.Instead || a.Question.Extreme || len(s.Aggregates())+len(s.OrderBy) > 0 || s.Distinct || s.Limit != nil || len(earlier.Root.GroupBy) > 0 {
		return
	}
	var figures []string
	for _, item := range earlier.Root.Select {
		for _, source := range earlier.Root.Sources {
			if own := s.SourceOf(source.Table); !item.IsAggregate() || own == nil || own.Name != source.Table.BareName() {
				return
			}
		}
		figures = append(figures, earlier.byTableNames(earlier.Root, item))
	}
	if len(figures) > 0 {
		list := strings.Join(figures, ", ")
		a.mend("context_lost", edits{selectOnly(s, list)}, "Gave %s, as the last answer did.", list)
	}
}

// unwidened finds the last answer's rows narrowed or replaced, where a follow-up asks for more beside them.
func unwidened(a *analysis, s *scope) {
	earlier := a.earlierFor(s)
	if earlier == nil || !a.Question.Widens || earlier.Root.Where == nil || s.Where == nil || a.hasToken("OR", "UNION", "IN") {
		return
	}
	found := issue{code: "context_lost", severity: Warning, message: "The question adds to the last answer's rows, but the SQL does not keep them all."}
	old := earlier.byTableNames(earlier.Root, earlier.Root.Where)
	added := slices.DeleteFunc(s.Where.Conjuncts(), func(conjunct *expr) bool { return a.byTableNames(s, conjunct) == old })
	if len(added) == 1 && len(earlier.Root.Where.Conjuncts()) == 1 {
		found.edits, found.repair = edits{a.rewriteWhere(s, s.Where.Conjuncts(), nil, old+" OR "+a.text(added[0]))}, "Kept the last answer's rows beside the new ones."
	}
	a.report(found)
}

var eachOfThem = regexp.MustCompile(`\b(?:they each|each of th|each one)`)

// eachOfEarlier finds one figure in all, where a follow-up asks for one for each of the things that the last answer listed.
func eachOfEarlier(a *analysis, s *scope) {
	earlier := a.earlierFor(s)
	if earlier == nil || !a.Question.ForEach || len(s.GroupBy) > 0 || len(s.Aggregates()) == 0 || s.Limit != nil || s.Distinct || len(earlier.Root.Select) == 0 {
		return
	}
	listed := earlier.stored(earlier.Root.Select[0])
	if listed == nil || len(earlier.Root.Select) > 1 && listed.Column != a.Graph.Label(listed.Table) || a.Question.After("each", "per") != nil && !eachOfThem.MatchString(words.Fold(a.Question.Text)) {
		return
	}
	column, missing := a.reach(s, &link.Name{Table: listed.Table, Column: listed.Column})
	// Of several keys to the things listed, the one that the SQL filters by is meant.
	for _, ref := range s.Refs {
		if own, _ := a.ends(ref); missing != nil && own != nil && own.RefTable == listed.Table.Name {
			column, missing = a.qualified(ref.Source, ref.Column.Name), nil
		}
	}
	a.complete(s, missing, groupBy(s, column), issue{
		code: "context_lost", severity: Warning, message: fmt.Sprintf("The question asks for a figure for each %s, but the SQL gives one in all.", column),
		repair: fmt.Sprintf("Grouped by %s, which the last answer listed.", column),
	})
}

// unshownEarlier keeps what the last answer showed beside what a follow-up asks about it: years without the names that they belong to say nothing.
func unshownEarlier(a *analysis, s *scope) {
	earlier := a.earlierFor(s)
	if earlier == nil || s.Distinct || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	keys, totals := a.GroupKeys(s), len(s.Aggregates()) > 0
	for _, item := range earlier.Root.Select {
		argument := item
		if item.Calls("min", "max", "avg", "sum") && len(item.Args) == 1 && !item.Distinct {
			argument = item.Args[0]
		}
		ref := earlier.stored(argument)
		if ref == nil {
			continue
		}
		if s.SourceOf(ref.Table) == nil {
			if column, missing := a.reach(s, &link.Name{Table: ref.Table, Column: ref.Column}); argument == item && !totals && len(keys) == 0 && a.isLookup(s, ref.Table) {
				a.complete(s, missing, a.show(s, column), issue{code: "context_lost", repair: fmt.Sprintf("Showed %s, as the last answer did.", column)})
			}
			continue
		}
		source := s.SourceOf(ref.Table)
		column := a.qualified(source, ref.Column.Name)
		switch {
		case argument != item:
			sameRows := len(s.Sources) == len(earlier.Root.Sources) && len(keys)+len(earlier.Root.GroupBy) == 0 && (s.Where == nil) == (earlier.Root.Where == nil)
			if figure := item.Name + "(" + column + ")"; totals && sameRows && a.Question.Adds && !a.calls(item.Name) {
				a.mend("context_lost", a.show(s, figure), "Showed %s, as the last answer did.", figure)
			}
		case a.shows(s, ref.Column) || len(keys) == 0 && totals:
		case len(keys) == 0 || slices.Contains(a.Determined(s, nil, keys), source):
			a.mend("context_lost", a.show(s, column), "Showed %s, as the last answer did.", column)
		}
	}
}

func (a *analysis) shows(s *scope, column *kg.Column) bool {
	return slices.ContainsFunc(s.Select, func(item *expr) bool { return a.stored(item) != nil && a.stored(item).Column == column })
}

// carriedConditions makes a follow-up keep to the things that it refers back to.
func carriedConditions(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root {
		return
	}
	for _, carried := range a.Question.Carried {
		table := a.Graph.Table(carried.Table)
		// A thing that was looked up by its name may be reached by any of its keys.
		byName := strings.Contains(carried.SQL, "SELECT") && strings.Contains(carried.SQL, "'") && a.usesSameKey(kg.ColumnRef{Table: carried.Table, Column: carried.Column})
		if table == nil || (byName || a.usesColumn(table.Column(carried.Column))) && a.hasLiteralsOf(carried.SQL) && a.hasToken("WHERE") {
			continue
		}
		// A filter of its own on that column, with a value from the question, replaces the earlier one.
		own := a.filtersOn(s, func(ref *query.Ref) bool { return ref.Column == table.Column(carried.Column) })
		if len(own) > 0 && len(a.Question.Numbers) > 0 {
			continue
		}
		found := issue{code: "context_lost", severity: Warning, message: fmt.Sprintf("The SQL does not keep to %s.", carried.SQL), repair: fmt.Sprintf("Kept to %s, from the last answer.", carried.SQL)}
		a.addFilter(s, table, carried.SQL, own, &found)
		a.report(found)
	}
}
