package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"pgregory.net/rapid"

	"joinery/engine"
)

// warehouse adds to the shop what the shop is too tidy to have.
const warehouse = `
CREATE TABLE depots AS FROM (VALUES (11, 'Northgate', 'Austria'), (12, 'Quayside', 'France'), (13, 'Old Mill', 'Germany'), (14, 'Old Mill', 'France')) t(depot_id, name, country);
CREATE TABLE halls (ref INTEGER PRIMARY KEY, name VARCHAR, seats INTEGER);
INSERT INTO halls VALUES (901, 'Corn Exchange', 450), (902, 'Guildhall', 120), (903, 'Boathouse', 120);
CREATE TABLE shipments AS SELECT 70000 + n AS shipment_id, CASE WHEN n % 40 = 0 THEN 9999 ELSE 5001 + n * 7 % 200 END AS order_id,
	11 + n % 4 AS origin_depot_id, CASE WHEN n % 9 > 0 THEN 11 + n % 3 END AS destination_depot_id,
	(n * 37 % 140)::VARCHAR AS weight, strftime(DATE '2024-01-13' + n::INT, '%d/%m/%Y') AS sent, 1704067200 + n * 86400 AS scanned_at,
	'SKU-' || (1041 + n % 60 * 2) AS sku, n % 7 + 1.5 AS "handling cost", n % 5 AS "order", n % 11 AS "Tax (EUR)", ['Road', 'road ', 'Air'][n % 3 + 1] AS mode
FROM range(400) r(n);`

// TestCheckAndRepair runs the cases in testdata/check; -rewrite renews their expected output.
// An input is SQL, which a first line that starts with "Q:" precedes if there is a question.
func TestCheckAndRepair(t *testing.T) {
	f := shopAnd(t, warehouse)
	datadriven.Walk(t, "testdata/check", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			request := engine.QueryRequest{SQL: d.Input, Repair: d.Cmd == "repair"}
			if rest, ok := strings.CutPrefix(d.Input, "Q: "); ok {
				request.Question, request.SQL, _ = strings.Cut(rest, "\n")
			}
			result, _ := f.Query(t.Context(), request)
			var lines []string
			if result.SQL != request.SQL {
				lines = append(lines, result.SQL)
			}
			for _, finding := range result.Findings {
				if finding.Code == "invalid_sql" || strings.HasPrefix(finding.Code, "unknown_") && finding.Severity == engine.Error {
					finding.Message = "(the engine's own words)"
				}
				lines = append(lines, fmt.Sprintf("%s %s: %s", finding.Severity, finding.Code, finding.Message))
				if finding.Fix != "" {
					if _, err := f.Query(t.Context(), engine.QueryRequest{SQL: finding.Fix, Unchecked: true}); err != nil {
						t.Errorf("the fix %s fails: %v", finding.Fix, err)
					}
					lines = append(lines, "  fix: "+finding.Fix)
				}
			}
			if lines == nil {
				return "ok"
			}
			return strings.Join(lines, "\n")
		})
	})
}

func TestTheFixForAMultipliedTotalGivesTheTrueTotal(t *testing.T) {
	f := shopAnd(t, "")
	findings, err := f.Check(t.Context(), "SELECT status, sum(shipping_fee) FROM orders o JOIN order_items i ON i.order_id = o.order_id GROUP BY 1 ORDER BY 1", "")
	must(t, err)
	if got, want := f.rows(findings[0].Fix), f.rows("SELECT status, sum(shipping_fee) FROM orders GROUP BY 1 ORDER BY 1"); got != want {
		t.Errorf("the fix gives %s, want %s", got, want)
	}
}

// chain is the shop's tables from finest to coarsest, each with its join to the one before, a label and a filter.
var chain = []struct{ table, on, label, filter string }{
	{"order_items", "", "quantity", "unit_price > 9"},
	{"orders", "order_id", "status", "status = 'shipped'"},
	{"customers", "customer_id", "country", "country IN ('France', 'Austria')"},
}

func TestARepairLeavesCorrectSQLAloneAndRestoresASkippedBridge(t *testing.T) {
	f := shopAnd(t, "")
	rapid.Check(t, func(r *rapid.T) {
		depth := rapid.IntRange(1, len(chain)).Draw(r, "depth")
		style := rapid.SampledFrom([]string{"on", "using", "where"}).Draw(r, "style")
		from, where := "order_items t0", []string{"true"}
		for i, step := range chain[1:depth] {
			equal := fmt.Sprintf("t%d.%s = t%d.%[2]s", i, step.on, i+1)
			from += fmt.Sprintf(map[string]string{"on": " JOIN %s t%d ON " + equal, "using": " JOIN %s t%d USING (" + step.on + ")", "where": ", %s t%d"}[style], step.table, i+1)
			if style == "where" {
				where = append(where, equal)
			}
		}
		filter, label := chain[rapid.IntRange(0, depth-1).Draw(r, "filter")].filter, chain[depth-1].label
		figure := rapid.SampledFrom([]string{"count(*)", "sum(quantity * unit_price)", "max(unit_price)", "count(DISTINCT product_id)"}).Draw(r, "figure")
		shape := "SELECT " + label + ", " + figure + " FROM %s WHERE %s GROUP BY 1 ORDER BY 1"
		correct := fmt.Sprintf(shape, from, strings.Join(append(where, filter), " AND "))
		for _, sql := range []string{correct, fmt.Sprintf(shape, "order_items", filter)} {
			result, err := f.Query(t.Context(), engine.QueryRequest{SQL: sql, Repair: true})
			if err != nil || fmt.Sprint(result.Rows.Rows) != f.rows(correct) || slices.ContainsFunc(result.Findings, func(f engine.Finding) bool { return f.Severity != engine.Note }) {
				r.Fatalf("%s became %s: %v %v", sql, result.SQL, err, result.Findings)
			}
			if sql == correct && result.SQL != correct {
				r.Fatalf("%s was changed to %s", correct, result.SQL)
			}
		}
	})
}

// FuzzNameResolution feeds any text to the resolver and the rules, none of which may trip over SQL that runs.
func FuzzNameResolution(f *testing.F) {
	for _, sql := range []string{
		"SELECT o.* FROM orders o, LATERAL (SELECT 1) x", "FROM orders SELECT status", "SELECT * FROM (VALUES (1)) v(a) NATURAL JOIN orders",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT sum(n) FROM r, orders", "SELECT list_transform(items, x -> x.quantity) FROM carts",
		"SELECT status FROM orders UNION SELECT name FROM products ORDER BY 1 LIMIT 2", "SUMMARIZE orders", "SELECT count() FROM (orders JOIN (customers JOIN carts USING (customer_id)) USING (customer_id))",
		"SELECT max(COLUMNS(*)) FROM orders ORDER BY ALL", "SELECT 1 WHERE 1 NOT IN (SELECT NULL UNION SELECT 2)", "SELECT", "SELECT `a FROM [b JOIN",
	} {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		result, err := shopAnd(t, "").Query(t.Context(), engine.QueryRequest{SQL: sql, Repair: true, Question: "How many orders for each country?"})
		if err == nil && slices.ContainsFunc(result.Findings, func(f engine.Finding) bool { return f.Code == "unchecked" }) {
			t.Errorf("%q: %v", sql, result.Findings)
		}
	})
}
