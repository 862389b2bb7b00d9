package review_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/ruletest"
	"joinery/engine/internal/workspace"
)

type tester interface {
	Context() context.Context
	Fatalf(format string, args ...any)
}

func rowsOf(t tester, v *workspace.View, request execute.Request) (string, *execute.Result) {
	result, err := execute.Query(t.Context(), v, request)
	if err != nil {
		t.Fatalf("%s: %v", request.SQL, err)
	}
	return fmt.Sprint(result.Rows.Rows), result
}

func pick(r *rapid.T, what string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(r, what)
}

// Words that look as if they asked for another filter, period, ranking or figure.
var phrases = []string{
	"including cancelled ones", "active or not", "in France", "not just in Germany", "in March last year", "since last month", "Q2 2024",
	"the most efficient", "the lowest", "top 3", "at least 5", "how many", "the average", "units sold", "for each customer", "different",
	"or returned", "all combinations", "loyal customers", "by destination depot", "what percentage", "without", "of orders", "of products",
}

func TestNoQuestionChangesTheRowsOfSQLThatRuns(t *testing.T) {
	v := ruletest.Open(t)
	rapid.Check(t, func(r *rapid.T) {
		sql := fmt.Sprintf("SELECT %s FROM %s WHERE %s %s",
			pick(r, "figure", "count(*)", "sum(shipping_fee)", "o.customer_id, count(*)", "DISTINCT status", "status, max(shipping_fee)"),
			pick(r, "tables", "orders o", "orders o JOIN order_items USING (order_id)", "orders o, categories", "orders o CROSS JOIN depots",
				"orders o JOIN customers c ON c.customer_id = o.customer_id", "orders o JOIN products p ON p.category_id = o.customer_id"),
			pick(r, "predicate", "true", "status = 'shipped'", "status = 'lost'", "shipping_fee > 5", "o.customer_id = 7",
				"ordered_at BETWEEN '2024-02-01' AND '2024-03-01'", "ordered_at <= '2024-03-08'", "status = 'shipped' AND status = 'returned'"),
			pick(r, "ending", "GROUP BY ALL ORDER BY ALL", "GROUP BY ALL ORDER BY ALL DESC LIMIT 1", "GROUP BY ALL ORDER BY ALL LIMIT 2"))
		question := strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 5).Draw(r, "question"), " ")
		want, _ := rowsOf(r, v, execute.Request{SQL: sql, Unchecked: true})
		got, result := rowsOf(r, v, execute.Request{SQL: sql, Question: "What is " + question, Repair: true, Unchecked: true})
		if got != want || result.SQL != sql {
			r.Fatalf("%q made %s of %s", question, result.SQL, sql)
		}
	})
}

// layers wrap a query that has order_id, product_id and fee. Some take each order once, and the others leave the repeats.
var layers = []string{
	"SELECT * FROM (%s)",
	"SELECT order_id, product_id, coalesce(fee, 0) * 1 AS fee FROM (%s) t",
	"WITH inner_rows AS (%s) SELECT order_id, product_id, fee FROM inner_rows WHERE order_id > 0",
	"SELECT DISTINCT order_id, product_id, fee FROM (%s)",
	"SELECT order_id, product_id, max(fee) AS fee FROM (%s) GROUP BY 1, 2",
	"SELECT order_id, product_id, fee FROM (SELECT *, rank() OVER (ORDER BY fee) AS place FROM (%s))",
	"SELECT * FROM (%[1]s) WHERE order_id %% 2 = 0 UNION ALL SELECT * FROM (%[1]s) WHERE order_id %% 2 = 1",
	"SELECT order_id, unnest([product_id, -product_id]) AS product_id, fee FROM (%s)",
	"SELECT order_id, min(product_id) AS product_id, fee FROM (%s) GROUP BY order_id, fee",
	"SELECT * FROM (%s) QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY product_id) = 1",
}

func TestATotalIsFlaggedJustWhenItIsMultiplied(t *testing.T) {
	v := ruletest.Open(t)
	truth, _ := rowsOf(t, v, execute.Request{SQL: "SELECT sum(shipping_fee) FROM orders"})
	rapid.Check(t, func(r *rapid.T) {
		rows := pick(r, "rows", "SELECT order_id, product_id, shipping_fee AS fee FROM orders JOIN order_items USING (order_id)",
			"SELECT order_id, 1 AS product_id, shipping_fee AS fee FROM orders")
		for _, layer := range rapid.SliceOfN(rapid.SampledFrom(layers), 0, 3).Draw(r, "layers") {
			rows = fmt.Sprintf(layer, rows)
		}
		got, result := rowsOf(r, v, execute.Request{SQL: "SELECT sum(fee) FROM (" + rows + ")"})
		flagged := slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Code == "fan_out" })
		if flagged != (got != truth) || finding.InDoubt(result.Findings) != flagged {
			r.Fatalf("%s gives %s, the truth is %s, and the findings are %v", result.SQL, got, truth, result.Findings)
		}
	})
}

// FuzzReview feeds any text to the resolver and the rules, none of which may trip over SQL that runs.
func FuzzReview(f *testing.F) {
	for _, sql := range []string{
		"SELECT o.* FROM orders o, LATERAL (SELECT 1) x", "FROM orders SELECT status", "SELECT * FROM (VALUES (1)) v(a) NATURAL JOIN orders",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT sum(n) FROM r, orders",
		"SELECT list_transform(items, x -> x.quantity) FROM carts", "SUMMARIZE orders", "SELECT", "SELECT `a FROM [b JOIN",
		"SELECT status FROM orders UNION SELECT name FROM products ORDER BY 1 LIMIT 2", "SELECT max(COLUMNS(*)) FROM orders ORDER BY ALL",
		"SELECT count() FROM (orders JOIN (customers JOIN carts USING (customer_id)) USING (customer_id))",
		"SELECT 1 WHERE 1 NOT IN (SELECT NULL UNION SELECT 2)", "SELECT count(1), sum(2), avg(i) FROM range(3) r(i), orders",
	} {
		f.Add(sql)
	}
	v := ruletest.Open(f)
	f.Fuzz(func(t *testing.T, sql string) {
		result, err := execute.Query(t.Context(), v, execute.Request{SQL: sql, Repair: true, Question: "How many orders for each country?"})
		tripped := func(found finding.Finding) bool { return strings.Contains(found.Message, "could not be applied") }
		if err == nil && slices.ContainsFunc(result.Findings, tripped) {
			t.Errorf("%q: %v", sql, result.Findings)
		}
	})
}
