package check

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// A note is not worth running the query again for, on larger tables than this.
const maxRowsForNotes = 500_000

func (a *analysis) isSmall() bool {
	return !slices.ContainsFunc(a.tablesUsed(), func(name string) bool { return a.Graph.Table(name).Rows > maxRowsForNotes })
}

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
	if s.Limit == nil || s.Offset != nil || len(s.OrderBy) == 0 || s.Clauses == nil || s.Distinct || s.Limit.Name != strconv.Itoa(len(rows.Rows)) || len(rows.Rows) >= maxProbeRows || !a.isSmall() {
		return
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

// tooManyRows finds a list where the question asks for one figure, or for the one thing that is most or least.
func (a *analysis) tooManyRows(rows *source.Rows) {
	q := a.Question
	if q == nil || len(rows.Rows) < 2 || q.Each || q.Top > 0 || q.FollowUp {
		return
	}
	// Comparing with an extreme rightly lists all that tie for it.
	if q.AsksForOne && len(a.Scopes) == 1 && a.Root.Limit == nil && a.Root.Qualify == nil {
		a.warn("not_computed", "The question asks for the most or least, but the SQL lists them all.")
	}
}

// wholeShare finds a share that comes out as everything, as it must when the part's condition stands in WHERE.
func (a *analysis) wholeShare(rows *source.Rows) {
	if a.Question == nil || !a.Question.Share || len(rows.Rows) != 1 || len(rows.Columns) != 1 || a.Root.Where == nil || !a.hasToken("/") {
		return
	}
	if share, err := strconv.ParseFloat(source.Text(rows.Rows[0][0]), 64); err == nil && (share == 1 || share == 100) {
		a.warn("not_computed", "The share comes out as the whole: WHERE may have left only the part.")
	}
}
