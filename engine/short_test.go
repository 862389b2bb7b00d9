package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
)

func TestAShortQueryIsTakenWhereverSQLIs(t *testing.T) {
	f := shopAnd(t, "")
	const short = "SELECT revenue, SUM(shipping_fee) WHERE country = 'France'"
	const plain = `SELECT sum((SELECT sum(quantity * unit_price) FROM order_items i WHERE i.order_id = o.order_id)), sum(shipping_fee)
		FROM orders o JOIN customers USING (customer_id) WHERE country = 'France'`
	result, err := f.Query(t.Context(), engine.QueryRequest{SQL: short})
	must(t, err)
	if got := fmt.Sprint(result.Rows.Rows); got != f.rows(plain) || got != f.rows(result.SQL) || engine.InDoubt(result.Findings) {
		t.Errorf("got %s and %v, want %s", got, result.Findings, f.rows(plain))
	}
	wantIn(t, result.Query+result.Reading+fmt.Sprint(result.Joins), short, "a proposed definition", "orders.customer_id -> customers")

	path := filepath.Join(t.TempDir(), "out.csv")
	_, err = f.Export(t.Context(), short, path)
	must(t, err)
	written, err := os.ReadFile(path)
	must(t, err)
	wantIn(t, string(written), engine.CellText(result.Rows.Rows[0][0]))

	f.wantRows(f.askText("What were revenue and shipping fees in France?", short), plain)

	repaired, err := f.Query(t.Context(), engine.QueryRequest{SQL: strings.Replace(short, "France", "france", 1), Repair: true})
	if err != nil || repaired.Query != short || fmt.Sprint(repaired.Rows.Rows) != f.rows(plain) {
		t.Errorf("repaired to %s: %v", repaired.Query, err)
	}
	for query, code := range map[string]string{
		"SELECT revenue WHERE country = 'Australia'":                   "unknown_value",
		"SELECT month, revenu":                                         "unknown_name",
		"SELECT sum(n) FROM (SELECT COUNT(orders) AS n), categories c": "fan_out",
	} {
		findings, err := f.Check(t.Context(), query, "")
		if err != nil || len(findings) == 0 || findings[0].Code != code {
			t.Errorf("%s: want %s, got %v, %v", query, code, findings, err)
		}
	}
}
