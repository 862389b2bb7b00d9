package conformance

import (
	"fmt"
	"strings"
	"testing"

	"joinery/engine"
)

// createLiteral makes a table from rows of literals, and drops it after the test.
func createLiteral(t *testing.T, b *backend, name string, rows int, row func(n int) string) {
	selects := make([]string, rows)
	for n := range selects {
		selects[n] = "SELECT " + row(n)
	}
	storage := map[*backend]string{clickHouse: " ENGINE = Log", sparkSQL: " USING parquet"}[b]
	must(t, b.admin(b.address, "CREATE TABLE "+name+storage+" AS "+strings.Join(selects, " UNION ALL ")))
	t.Cleanup(func() { must(t, b.admin(b.address, "DROP TABLE "+name)) })
}

func TestGrainAndMetricsAreFoundAlikeOnEveryEngine(t *testing.T) {
	day := func(n int) string { return fmt.Sprintf("CAST('2024-01-%02d' AS DATE)", n+1) }
	eachServer(t, func(t *testing.T, b *backend) {
		// Only the orders' totals show that the discount is an amount.
		createLiteral(t, b, "grain_sales", 24, func(n int) string {
			order := n / 2
			return fmt.Sprintf("%d AS order_no, %s AS sold_on, %t AS gift, %d AS qty, 20.5 AS price, %d AS discount, %.1f AS total",
				500+order, day(order), order%2 == 0, order+1+n%2, n%2*5, float64(2*order+3)*20.5-5)
		})
		createLiteral(t, b, "grain_tariffs", 6, func(n int) string {
			return fmt.Sprintf("'T%d' AS tariff_code, %s AS valid_from, %s AS valid_to", n/2, day(n%2*10), day(n%2*10+9))
		})
		createLiteral(t, b, "grain_tanks", 9, func(n int) string {
			return fmt.Sprintf("%s AS snapshot_date, 'K%d' AS tank, %d.5 AS balance", day(n/3), n%3, n)
		})
		g, err := open(t, b.address, "", engine.Options{Include: []string{"grain_*"}}).Graph(t.Context())
		must(t, err)
		got := asJSON([]any{g.Table("grain_sales").Things, g.Table("grain_tariffs").History, g.Table("grain_tanks").Balances, g.Terms})
		for _, want := range []string{
			`"key":["order_no"],"columns":["sold_on","gift","total"]`, `"to":"valid_to","to_inclusive":true`, `["balance"]`,
			`"sum(qty * price - discount)"`,
		} {
			if !strings.Contains(got, want) {
				t.Errorf("want %s in %s", want, got)
			}
		}
	})
}
