package conformance

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"joinery/engine"
)

var fractions = regexp.MustCompile(`\d+\.\d+`)

// explained spells what an engine says of the shop, so that engines which differ only in how many digits they keep agree.
func explained(t *testing.T, e *engine.Engine) []string {
	var texts []string
	add := func(text string, rows engine.Rows) {
		if len(rows.Rows) == 0 {
			t.Errorf("no rows come with: %s", text)
		}
		texts = append(texts, fractions.ReplaceAllStringFunc(fmt.Sprint(text, rows.Rows), func(digits string) string {
			number, _ := strconv.ParseFloat(digits, 64)
			return strconv.FormatFloat(number, 'g', 5, 64)
		}))
	}
	for _, request := range []engine.WhyRequest{
		{Metric: "revenue", Period: "2024-Q2"},
		{Metric: "revenue / COUNT(orders)", Period: "2024-06", Versus: "2024-02", Where: "customers.country <> 'France'"},
		{Metric: "avg(shipping_fee)", Period: "2024-06"},
		{Metric: "count(DISTINCT orders.customer_id)", Period: "2024-06"},
	} {
		explanation, err := e.Why(t.Context(), request)
		must(t, err)
		add(explanation.Text, explanation.Rows)
	}
	overview, err := e.Overview(t.Context(), engine.OverviewRequest{Metrics: []string{"revenue", "orders"}})
	must(t, err)
	add(overview.Text, overview.Rows)
	for _, by := range [][]string{nil, {"categories.name"}} {
		request := engine.DrillRequest{Query: "SELECT month, change(revenue) WHERE year = 2024", Row: 3, By: by, Limit: engine.AllRows}
		drilled, err := e.Drill(t.Context(), request)
		must(t, err)
		add(fmt.Sprint(drilled.Of, drilled.Figure, len(drilled.Rows.Rows)), engine.Rows{Rows: drilled.Rows.Rows[:1]})
	}
	difference, err := e.Diff(t.Context(), engine.DiffRequest{Old: "categories", New: "products", Key: []string{"name"}})
	must(t, err)
	wantSame, err := e.Diff(t.Context(), engine.DiffRequest{Old: "orders", New: "orders"})
	must(t, err)
	if table := wantSame.Tables[0]; table.Same != 600 || len(wantSame.Rows.Rows) > 0 {
		t.Errorf("a table differs from itself: %+v", table)
	}
	counts, _, _ := strings.Cut(difference.Text, "\n")
	return append(texts, counts)
}

func TestExplanationsAreTheSameEverywhere(t *testing.T) {
	var want []string
	eachBackend(t, func(t *testing.T, b *backend) {
		got := explained(t, openShop(t, b.address))
		if b == duckDB {
			want = got
		}
		for i := range want {
			if got[i] != want[i] {
				t.Errorf("got %s\nwant %s", got[i], want[i])
			}
		}
	})
}
