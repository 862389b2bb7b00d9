package rule

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Repeats is how often, on average, an aggregate takes each row that it takes at all.
type Repeats struct {
	// InGroup counts within one group, and Overall across them all.
	InGroup, Overall float64
}

// Measure counts the repeats of a traced term's rows. It warns if it cannot, and then gives none.
func (a *Analysis) Measure(t *query.Trace, s *query.Scope, aggregate *sqlast.Expr, term query.Term, groups []string) Repeats {
	counted := []string{term.ID + " IS NOT NULL"}
	if aggregate.Filter != nil {
		counted = append(counted, t.Expr(aggregate.Filter))
	}
	// A repeat that adds nothing does no harm. Zeros are told by their text, since a sum may be of intervals.
	if aggregate.Folds("sum") {
		counted = append(counted, "replace(replace("+a.Dialect.Text(t.Expr(aggregate.Args[0]))+", '0', ''), '.', '') <> ''")
	} else if len(aggregate.Args) > 0 {
		counted = append(counted, "("+t.Expr(aggregate.Args[0])+") IS NOT NULL")
	}
	takes := "count(*)"
	if keys := a.GroupKeys(s); aggregate.Kind == sqlast.WindowExpr && len(keys) > 0 {
		takes = "count(DISTINCT " + t.Identity(t.Exprs(keys)) + ")" // a window sees each group once
	}
	grouped := fmt.Sprintf("SELECT %s AS joinery_row, %s AS takes %s GROUP BY %s",
		term.ID, takes, t.Rows(s, counted...), strings.Join(append([]string{term.ID}, groups...), ", "))
	rows := a.Probe("%sSELECT sum(takes), count(*), count(DISTINCT joinery_row) FROM (%s) AS probed", t.With(s), grouped)
	if rows == nil {
		a.GiveUp("%s may count a %s more than once. This could not be measured.", a.Written(aggregate), term.Home)
		return Repeats{}
	}
	taken := float64(source.Count(rows[0][0]))
	return Repeats{taken / float64(max(1, source.Count(rows[0][1]))), taken / float64(max(1, source.Count(rows[0][2])))}
}

// RowRepeats is Measure for the rows of one source.
func (a *Analysis) RowRepeats(aggregate *sqlast.Expr, of *query.Source) Repeats {
	t := query.NewTrace(a.Writer, false)
	row := t.Row(of)
	if len(row.Causes) == 0 {
		return Repeats{}
	}
	return a.Measure(t, of.Scope, aggregate, row, t.Groups(of.Scope, aggregate))
}

// Times spells a factor above 1.
func Times(factor float64) string {
	if factor < 1.005 {
		return "just over 1"
	}
	return fmt.Sprintf("%.2f", factor)
}

// OnceEach rewrites an aggregate to take each row of a table once: a count by its key, a sum by looking up what it was joined to.
func (a *Analysis) OnceEach(aggregate *sqlast.Expr, home *query.Source) Edits {
	s := home.Scope
	if home.Table == nil || len(home.Table.PrimaryKey) != 1 || aggregate.Kind == sqlast.WindowExpr || aggregate.Filter != nil {
		return nil
	}
	key := a.Column(home, home.Table.PrimaryKey[0])
	if aggregate.Calls("count_star") || aggregate.Calls("count") && a.isNeverNull(aggregate.Args[0]) {
		return Replace(aggregate, "COUNT(DISTINCT "+key+")")
	}
	repeaters := a.Repeaters(s, []*query.Source{home}, nil)
	shown := slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
		return slices.Contains(repeaters, ref.Source) && ref.Clause != sqlast.OnClause && ref.Clause != sqlast.WhereClause
	})
	if shown || len(repeaters) == 0 || s.Correlated || len(a.RowCounts(s)) > 0 {
		return nil
	}
	rebuilt := a.Rebuild(s, Change{Remove: repeaters, Filters: []string{fmt.Sprintf("%s IN (SELECT %[1]s %s)", key, a.Rows(s))}})
	if len(rebuilt.Added) > 0 {
		return nil
	}
	return rebuilt.Edits
}

func (a *Analysis) isNeverNull(e *sqlast.Expr) bool {
	return a.Stored(e) != nil && a.Stored(e).Column.Nulls == 0
}
