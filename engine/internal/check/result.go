package check

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Looking for a tie runs the query again, which a note is not worth on larger tables.
const maxRowsForTies = 500_000

// explainEmpty says which condition left no rows. A lone row of zeros and NULLs is an aggregate of none.
func (a *analysis) explainEmpty(rows *source.Rows) {
	blank := func(cell any) bool { return cell == nil || source.Text(cell) == "0" }
	if len(rows.Rows) > 1 || len(rows.Rows) == 1 && (slices.ContainsFunc(rows.Rows[0], func(cell any) bool { return !blank(cell) }) || len(a.Root.Aggregates()) == 0) {
		return
	}
	reason := "No rows meet the query's conditions."
	if with, from, ok := a.rowsOf(a.Root); ok {
		some := func(from string) int64 {
			return a.count("%sSELECT count(*) FROM (SELECT 1 AS one %s LIMIT 1) AS q", with, from)
		}
		if len(rows.Rows) == 1 && some(from) != 0 {
			return
		}
		reason = a.whyEmpty(some)
	}
	// A person who wrote the SQL can judge an empty result. One who asked in words cannot tell it from a wrong query.
	severity := Note
	if a.Question != nil {
		severity = Warning
	}
	a.report(issue{code: "empty_result", severity: severity, message: reason})
}

func (a *analysis) whyEmpty(some func(from string) int64) string {
	from := a.Text(a.Root.Clauses[sqlast.FromClause])
	if some(from) == 0 {
		return "There are no rows even before filtering: a table is empty, or the joins match nothing."
	}
	conjuncts := a.Root.Where.Conjuncts()
	for _, conjunct := range conjuncts {
		if some(from+" WHERE "+a.expanded(conjunct)) == 0 {
			return fmt.Sprintf("No row meets %s.", a.text(conjunct))
		}
	}
	if len(conjuncts) > 1 && some(from+" WHERE "+a.expanded(a.Root.Where)) == 0 {
		return "Each condition is met by some rows, but no row meets them all."
	}
	if a.Root.Having != nil {
		return fmt.Sprintf("No group meets %s.", a.text(a.Root.Having))
	}
	return "No rows meet the query's conditions."
}

// tieAtLimit notes a LIMIT that keeps some rows and drops others that sort just the same.
func (a *analysis) tieAtLimit(rows *source.Rows) {
	s := a.Root
	if s.Limit == nil || s.Offset != nil || len(s.OrderBy) == 0 || s.Clauses == nil || s.Distinct || s.Limit.Name != strconv.Itoa(len(rows.Rows)) || len(rows.Rows) >= maxProbeRows {
		return
	}
	for _, name := range a.tablesUsed() {
		if a.Graph.Table(name).Rows > maxRowsForTies {
			return
		}
	}
	var keys []string
	for _, order := range s.OrderBy {
		keys = append(keys, a.expanded(a.Item(s, order.Expr)))
	}
	longer := a.probe("%s", sqlast.Apply(a.SQL, sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+strings.Join(keys, ", ")), sqlast.Edit{Span: s.Limit.Span, Text: strconv.Itoa(len(rows.Rows) + 1)}))
	if last := len(rows.Rows); last > 0 && len(longer) > last && reflect.DeepEqual(longer[last][len(rows.Columns):], longer[last-1][len(rows.Columns):]) {
		a.report(issue{code: "tie_at_limit", severity: Note, message: fmt.Sprintf("LIMIT %d cuts through a tie: the next row has the same %s.", last, strings.Join(keys, ", "))})
	}
}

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
		if r == nil || child.Source == source && !a.isSelfContained(s, source) || child.Source != source && r.Matched == 1 && child.Column.Nulls == 0 {
			continue
		}
		if dropped := a.rebuild(s, change{remove: []*query.Source{source}}); len(dropped.added) == 0 && child.Source == source {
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
