package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
)

// answers reports whether a scope is the whole of a simple answer to a question, and so may be completed from its words.
func (a *analysis) answers(s *scope) bool {
	return a.Question != nil && s == a.Root && s.Clauses != nil && s.From != nil && !s.GroupAll
}

// reach spells a named thing within a scope, a table by its label, and says whether its table has yet to be joined.
func (a *analysis) reach(s *scope, name *link.Name) (column string, missing []*kg.Table) {
	shown := cmp.Or(name.Column, a.Graph.Label(name.Table))
	if shown == nil {
		return "", nil
	}
	if source := s.SourceOf(name.Table); source != nil {
		return a.qualified(source, shown.Name), nil
	}
	return a.Dialect.Ident(name.Table.BareName(), shown.Name), []*kg.Table{name.Table}
}

// complete makes edits that may need another table joined.
func (a *analysis) complete(s *scope, missing []*kg.Table, changes edits, found issue) {
	if found.edits = changes; missing != nil {
		found.edits = nil
		a.rebuild(s, change{add: missing, edits: changes}).offer(&found)
	}
	a.report(found)
}

// isLookup reports whether joining a table to a scope can neither repeat nor drop a row.
func (a *analysis) isLookup(s *scope, table *kg.Table) bool {
	return slices.ContainsFunc(s.Sources, func(source *query.Source) bool {
		if source.Table == nil || source.Optional {
			return false
		}
		between := a.Graph.Between(source.Table.Name, table.Name)
		return len(between) == 1 && between[0].Table == source.Table.Name && between[0].Cardinality != kg.ManyToMany && between[0].Matched == 1 &&
			(source.Table.Column(between[0].Columns[0]).Nulls == 0 || a.hasNoNulls(s, a.qualified(source, between[0].Columns[0])))
	})
}

func (a *analysis) hasNoNulls(s *scope, column string) bool {
	with, from, ok := a.rowsOf(s)
	return ok && a.count("%sSELECT count(*) - count(%s) %s", with, column, from) == 0
}

// missingGroups finds one figure where the question asks for one for each of something.
func missingGroups(a *analysis, s *scope) {
	if !a.answers(s) || len(s.GroupBy) > 0 || len(a.Scopes) > 1 && len(s.Sources) > 1 || s.Limit != nil || !slices.ContainsFunc(s.Select, (*expr).IsAggregate) {
		return
	}
	each := a.Question.After("each")
	if each == nil || each.Column == nil && s.SourceOf(each.Table) != nil && len(s.Sources) == 1 {
		return
	}
	if column, missing := a.reach(s, each); column != "" {
		a.complete(s, missing, groupBy(s, column), issue{
			code: "not_computed", severity: Warning, message: fmt.Sprintf("The question asks for a figure for each %s, but the SQL gives one in all.", column),
			repair: fmt.Sprintf("Grouped by %s, as the question asks.", column),
		})
	}
}

// wrongBounds holds a comparison against the question's words for it: "at least 3" is not "> 3".
func wrongBounds(a *analysis, s *scope) {
	if a.Question == nil || len(a.Scopes) > 1 || a.Question.Excludes {
		return
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Is("<", "<=", ">", ">=") && e.Args[1].Kind == sqlast.NumberExpr }) {
		number, err := strconv.Atoi(e.Args[1].Name)
		if asked := a.Question.Bound(number); err == nil && asked != "" && asked != e.Name && asked[0] == e.Name[0] {
			a.report(issue{
				code: "wrong_bound", severity: Warning, message: fmt.Sprintf("The question asks for %s %d, but the SQL has %s.", asked, number, a.text(e)),
				edits: replace(e, fmt.Sprintf("%s %s %d", a.text(e.Args[0]), asked, number)), repair: fmt.Sprintf("Compared with %s %d, as the question asks.", asked, number),
			})
		}
	}
}

// missingStatistics completes "the minimum, maximum and average of" a column, where the SQL has only some of them.
func missingStatistics(a *analysis, s *scope) {
	if !a.answers(s) || len(a.Question.Statistics) < 2 || s.Limit != nil || len(a.Scopes) > 1 {
		return
	}
	figures := slices.DeleteFunc(slices.Clone(s.Select), func(item *expr) bool { return !item.Calls("min", "max", "avg") })
	if len(figures) == 0 || slices.ContainsFunc(figures, func(figure *expr) bool { return !a.Same(figure.Args[0], figures[0].Args[0]) }) {
		return
	}
	for _, function := range a.Question.Statistics {
		if !a.calls(function) {
			figure := fmt.Sprintf("%s(%s)", strings.ToUpper(function), a.text(figures[0].Args[0]))
			a.mend("not_computed", edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+figure)}, "Added %s, which the question asks for.", figure)
		}
	}
}
