package suggest

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/sample/testshop"
)

// Trips reach ports in two ways, and neither has anything to do with the shop.
const trips = `
CREATE TABLE ports AS SELECT i AS port_id, ['Bergen', 'O''Porto', '50% <b>', 'Kiel'][i] AS "Town Name" FROM range(1, 5) r(i);
CREATE TABLE trips AS SELECT i + 100 AS trip_id, 1 + i % 4 AS origin_port_id, 1 + i % 3 AS destination_port_id FROM range(90) r(i);
ALTER TABLE customers ADD COLUMN secret VARCHAR DEFAULT 'Zanzibar';`

const knowledge = `
hidden: [customers.secret]
terms:
  - {name: dear order, table: orders, sql: shipping_fee > 6}
  - {name: postage band, table: orders, sql: round(shipping_fee / 5)}
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openShop(t *testing.T) *workspace.View {
	dir := t.TempDir()
	data, config := filepath.Join(dir, "shop.duckdb"), filepath.Join(dir, "joinery.yaml")
	db, err := sql.Open("duckdb", data)
	must(t, err)
	_, err = db.Exec(testshop.ShopSQL + trips)
	must(t, err)
	must(t, db.Close())
	must(t, os.WriteFile(config, []byte(knowledge), 0o600))
	today := time.Date(2025, time.February, 14, 0, 0, 0, 0, time.UTC)
	w, _, err := workspace.Open(workspace.Options{Sources: []string{data}, Store: filepath.Join(dir, "store"), Config: config, Today: today})
	must(t, err)
	v, err := w.Acquire(t.Context(), nil)
	must(t, err)
	t.Cleanup(func() {
		v.Release()
		w.Close()
	})
	return v
}

func controlsOf(t *testing.T, v *workspace.View, query string) *short.Controls {
	if query == "" {
		return &short.Controls{}
	}
	compiled, err := execute.Compiler(v).Compile(t.Context(), query)
	must(t, err)
	return compiled.Controls(t.Context())
}

// expect looks in a list, whose items are each between bars, for what is wanted. A text that starts with - must not be there.
func expect(t *testing.T, about string, items []string, wanted ...string) {
	t.Helper()
	list := "|" + strings.Join(items, "|") + "|"
	for _, want := range wanted {
		if text, isUnwanted := strings.CutPrefix(want, "-"); strings.Contains(list, text) == isUnwanted {
			t.Errorf("%s: want %s in %s", about, want, list)
		}
	}
}

func TestSuggestions(t *testing.T) {
	v := openShop(t)
	t.Run("offers", func(t *testing.T) { testOffers(t, v) })
	t.Run("every offer runs", func(t *testing.T) { testEveryOfferRuns(t, v) })
	t.Run("completions", func(t *testing.T) { testCompletions(t, v) })
}

func testOffers(t *testing.T, v *workspace.View) {
	for _, c := range []struct {
		query   string
		request Request
		want    []string
	}{
		{"", Request{For: "metric"}, []string{"|revenue|", "|number of trips|", "-postage band", "-dear order"}},
		{"", Request{For: "metric", Text: "avg fee"}, []string{"|average orders.shipping_fee|", "-total"}},
		{"SELECT revenue", Request{For: "metric"}, []string{"-|revenue|", "-share of"}},
		{"SELECT customers.country, revenue", Request{For: "metric"}, []string{"|share of revenue|", "-running", "-trips"}},
		{"SELECT month, AVG(quantity)", Request{For: "metric", Text: "share"}, []string{"||"}},
		{"SELECT revenue", Request{For: "group"}, []string{"|month|", "|postage band|", "|categories.name|", "-ports", "-carts", "-secret"}},
		{"SELECT COUNT(trips)", Request{For: "group"}, []string{"origin_port.Town Name|", "destination_port.Town Name|", "-month", "-orders"}},
		{"SELECT revenue", Request{For: "filter"}, []string{"|dear order|", "|customers.country|", "|revenue|", "-trips"}},
		{"SELECT revenue", Request{For: "filter", Text: "secret"}, []string{"||"}},
		{"SELECT revenue", Request{For: "period"}, []string{"|January 2025|", "|2025|2024|Q1 2025|", "-2023"}},
		{"SELECT revenue", Request{For: "period", Text: "2024-02..2024-05"}, []string{"|February 2024 to May 2024|"}},
		{"SELECT COUNT(trips)", Request{For: "period", Text: "2024"}, []string{"||"}},
		{"", Request{For: "value", Field: "customers.country", Text: "UNITED"}, []string{"|United Kingdom|United States|", "-France"}},
		{"", Request{For: "value", Field: `origin_port."Town Name"`, Text: "'"}, []string{"|O'Porto|", "-Kiel"}},
		{"", Request{For: "value", Field: `ports."Town Name"`, Text: "%"}, []string{"|50% <b>|", "-Kiel"}},
		{"", Request{For: "value", Field: "postage_band"}, []string{"|1|2|"}},
	} {
		c.request.Controls = controlsOf(t, v, c.query)
		found, err := Find(t.Context(), v, c.request)
		must(t, err)
		var labels []string
		for _, offer := range found.Offers {
			labels = append(labels, offer.Label)
		}
		expect(t, c.query+" "+c.request.For+" "+c.request.Text, labels, c.want...)
	}
	for _, refused := range []Request{{For: "value", Field: "customers.secret"}, {For: "value"}, {For: "colour"}} {
		if _, err := Find(t.Context(), v, refused); err == nil {
			t.Errorf("%v was answered", refused)
		}
	}
}

func testEveryOfferRuns(t *testing.T, v *workspace.View) {
	for _, query := range []string{"SELECT month, revenue, COUNT(orders)", "SELECT COUNT(trips)", "SELECT customers.name"} {
		for _, kind := range []string{"metric", "group", "filter", "period"} {
			found, err := Find(t.Context(), v, Request{For: kind, Controls: controlsOf(t, v, query)})
			must(t, err)
			for _, offer := range found.Offers {
				controls := controlsOf(t, v, query)
				if controls.Period = offer.Period; offer.Part != nil {
					controls.Parts = append(controls.Parts, *offer.Part)
				}
				if offer.Filter != nil {
					offer.Filter.Operator = "is present"
					controls.Filters = []short.Filter{*offer.Filter}
				}
				changed, err := controls.Query()
				must(t, err)
				if _, err := execute.Query(t.Context(), v, execute.Request{SQL: changed.String(), Unchecked: true}); err != nil {
					t.Errorf("%s: %v", changed, err)
				}
			}
		}
	}
}

func testCompletions(t *testing.T, v *workspace.View) {
	for _, c := range []struct {
		typing Typing
		want   []string
	}{
		{Typing{Before: "Show rev"}, []string{"|rev>revenue|"}},
		{Typing{Before: "Average shipping f"}, []string{"|shipping f>shipping fee|"}},
		{Typing{Before: "Sales in united ki"}, []string{"|united ki>United Kingdom|", "-States"}},
		{Typing{Before: "Who bought creme"}, []string{"|creme>Crème Brûlée Wafers|"}},
		{Typing{Before: "Sales in"}, []string{"||"}},
		{Typing{Before: "Show rev "}, []string{"||"}},
		{Typing{Before: "What is the secr"}, []string{"||"}},
		{Typing{Before: "Who is in Zanz"}, []string{"||"}},
		{Typing{Before: "SELECT dear", SQL: true}, []string{"|dear>dear_order|"}},
		{Typing{Before: "SELECT ship", SQL: true}, []string{"|ship>orders.shipping_fee|"}},
		{Typing{Before: "SELECT ship", After: " FROM orders", SQL: true}, []string{"|ship>shipping_fee|"}},
		{Typing{Before: "SELECT p.", After: " FROM trips t JOIN ports AS p", SQL: true}, []string{`|>port_id|>"Town Name"|`, "-trip_id"}},
		{Typing{Before: "SELECT customers.", SQL: true}, []string{">country|", "-secret"}},
		{Typing{Before: "SELECT * FROM cust", SQL: true}, []string{"|cust>customers|"}},
		{Typing{Before: "SELECT 'a' WHERE name = 'por", SQL: true}, []string{"|'por>'O''Porto'|"}},
		{Typing{Before: "SELECT 1 WHERE country = 'Fra", After: "'", SQL: true}, []string{"|'Fra>'France|"}},
		{Typing{Before: "SELECT 1 -- rev", SQL: true}, []string{"||"}},
	} {
		var got []string
		for _, completion := range Complete(v, c.typing) {
			got = append(got, completion.Replaces+">"+completion.Text)
		}
		expect(t, c.typing.Before, got, c.want...)
	}
}
