package conformance

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinery/engine"
)

// assertFindings checks SQL, which must draw exactly these errors and warnings. It returns their messages.
func assertFindings(t *testing.T, e *engine.Engine, sql string, codes ...string) string {
	t.Helper()
	findings, err := e.Check(t.Context(), sql, "")
	must(t, err)
	var got []string
	for _, finding := range findings {
		if finding.Severity != engine.Note {
			got = append(got, finding.Code)
		}
	}
	if !slices.Equal(got, codes) {
		t.Errorf("%s: want %v, got %v", sql, codes, findings)
	}
	return asJSON(findings)
}

func TestTheCheckerProbesEveryEngine(t *testing.T) {
	const fanOut = "SELECT sum(o.shipping_fee) FROM orders o JOIN order_items i ON i.order_id = o.order_id"
	want := assertFindings(t, openShop(t, shopDir()), fanOut, "fan_out")
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		if got := assertFindings(t, e, fanOut, "fan_out"); got != want || !strings.Contains(got, "times on average") {
			t.Errorf("the fan-out is measured as %s, not %s", got, want)
		}
		assertFindings(t, e, "SELECT count(*) FROM customers WHERE country = 'Australia'", "unknown_value")
		assertFindings(t, e, "SELECT count(*) FROM orders WHERE ordered_at <= '2024-03-01'", "timestamp_vs_day")
		assertFindings(t, e, "SELECT count(*) FROM orders WHERE EXTRACT(YEAR FROM ordered_at) = 1999", "date_out_of_range")
		assertFindings(t, e, joins[0])
		_, joined, _ := strings.Cut(fanOut, "FROM")
		assertFindings(t, e, "WITH j AS (SELECT o.shipping_fee * 2 AS fee FROM"+joined+") SELECT sum(fee) FROM j", "fan_out")
		assertFindings(t, e, "SELECT sum(t.units) FROM (SELECT product_id, sum(quantity) AS units FROM order_items GROUP BY product_id) t "+
			"JOIN order_items i ON i.product_id = t.product_id", "fan_out")
		assertFindings(t, e, "SELECT sum(o.shipping_fee) FROM orders o JOIN (SELECT DISTINCT customer_id FROM carts) c "+
			"ON c.customer_id = o.customer_id", "rows_lost")
		if b.unparsable != "" {
			assertFindings(t, e, b.unparsable, "unchecked")
		}
	})
}

func TestRepairsGiveTheSameRowsEverywhere(t *testing.T) {
	drafts := map[string]string{
		"SELECT count(*) FROM customers WHERE country = 'united kingdom'": "SELECT count(*) FROM customers WHERE country = 'United Kingdom'",
		`SELECT count(*) FROM customers WHERE country = "Germany"`:        "SELECT count(*) FROM customers WHERE country = 'Germany'",
		"SELECT count(*) FROM orders WHERE country = 'France'": "SELECT count(*) FROM orders JOIN customers USING (customer_id) " +
			"WHERE country = 'France'",
		"SELECT count(*) FROM customers WHERE customer_id NOT IN (SELECT nullif(customer_id, 1) FROM orders)": "SELECT 4",
	}
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		for draft, meant := range drafts {
			result, err := e.Query(t.Context(), engine.QueryRequest{SQL: draft, Repair: true})
			if got, want := asJSON(result.Rows.Rows), rowsOf(t, e, meant); err != nil || got != want {
				t.Errorf("%s became %s, which gives %s and not %s: %v", draft, result.SQL, got, want, err)
			}
		}
	})
}

func TestExportsAreTheSameEverywhere(t *testing.T) {
	exported := func(t *testing.T, address string) string {
		path := filepath.Join(t.TempDir(), "returns.csv")
		_, err := openShop(t, address).Export(t.Context(), joins[4], path)
		must(t, err)
		content, err := os.ReadFile(path)
		must(t, err)
		return string(content)
	}
	want := exported(t, shopDir())
	eachServer(t, func(t *testing.T, b *backend) {
		if got := exported(t, b.address); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	})
}
