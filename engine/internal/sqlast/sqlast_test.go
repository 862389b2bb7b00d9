package sqlast_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/sqlast"
)

// expression draws SQL whose operands are bracketed, so that the outermost operator is the last one applied.
func expression(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"a", `t."b c"`, "'é (x'", "1.5", "count(*)", "DATE '2024-01-01'", "(SELECT 1 FROM u)", "NULL",
			"true"}).Draw(t, "leaf")
	}
	format := rapid.SampledFrom([]string{
		"(%s) + (%s)", "(%s) = (%s)", "(%s) OR (%s)", "(%s) NOT IN (%s)", "(%s) LIKE (%s)", "f(%s, %s)", "(%s) BETWEEN 0 AND (%s)",
		"CASE WHEN %s THEN %s END", "coalesce(%s, %s)::INT", "NOT g(%s, %s)", "g(%s, %s) IS NULL", "sum(%s) FILTER (WHERE %s)", "[%s, %s]",
	}).Draw(t, "operator")
	return fmt.Sprintf(format, expression(t, rapid.IntRange(0, depth-1).Draw(t, "left")),
		expression(t, rapid.IntRange(0, depth-1).Draw(t, "right")))
}

// Repairs edit text by these spans, so one that is short or unbalanced would corrupt SQL.
func TestAnExpressionsSpanIsItsWholeText(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := expression(r, rapid.IntRange(1, 3).Draw(r, "depth"))
		statement, err := sqlast.Parse(t.Context(), "SELECT 0, "+want+" AS x /* FROM */ FROM t WHERE a IS DISTINCT FROM b ORDER BY 1;")
		if err != nil {
			r.Fatal(err)
		}
		q := statement.Query
		if got := statement.Text(q.Select[1].Span); got != want {
			r.Fatalf("got %s, want %s", got, want)
		}
		if got := statement.Text(q.Clauses[sqlast.FromClause]) + "|" +
			statement.Text(q.Clauses[sqlast.WhereClause]); got != "FROM t|WHERE a IS DISTINCT FROM b" {
			r.Fatalf("the clauses are %s", got)
		}
	})
}

func TestACTEHidesATableOnlyWithinItsScope(t *testing.T) {
	statement, err := sqlast.Parse(t.Context(), "WITH a AS (FROM a), b AS (FROM a) SELECT (WITH c AS (FROM b) FROM c) FROM c")
	if err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(slices.Values(slices.Concat(statement.Uses.Tables...))); !slices.Equal(got, []string{"a", "c"}) {
		t.Errorf("the tables read are %q", got)
	}
}
