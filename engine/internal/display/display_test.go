package display

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/short"
	"joinery/engine/source"
)

// column shows the cells of a result that has one column. They are written as JSON.
func column(sql, name, cells string, compiled *short.Result) string {
	rows := source.Rows{Columns: []source.Column{{Name: name, Type: "TIMESTAMP"}}}
	for _, cell := range source.FromJSON("[" + cells + "]").([]any) {
		rows.Rows = append(rows.Rows, []any{cell})
	}
	var shown []string
	for _, row := range Of(rows, sql, compiled).Cells() {
		shown = append(shown, row[0])
	}
	return strings.Join(shown, " | ")
}

func TestCellsOfPlainSQL(t *testing.T) {
	for _, c := range []struct{ item, name, cells, want string }{
		{"sum(amount)", "total", "36362.8025, 7.5, null", "36,362.80 | 7.50 | NULL"},
		{"count(*)", "n", "2024, -1234567", "2,024 | -1,234,567"},
		{"count(DISTINCT order_id)", "order_id", "2024", "2,024"},
		{"sum(hours)", "per_day", "2024", "2,024"},
		{"sum(x)", "n", "9007199254740993.005", "9,007,199,254,740,993.01"},
		{"avg(x)", "mean", "0.0034567, 0.001", "0.00346 | 0.00100"},
		{"avg(x)", "mean", "5000.5, -0.0004", "5,000.50 | -0.0004"},
		{"avg(x)", "mean", `1e300, 1e-30, "NaN"`, "1e300 | 1e-30 | NaN"},
		{"latitude", "latitude", "51.507351, -0.1", "51.507351 | -0.100000"},
		{"100.0 * sum(a) / sum(b)", "late_pct", "12.43, 1250", "12.4% | 1,250.0%"},
		{"100.0 * sum(a) / sum(b)", "cents", "12.43", "12.43"},
		{"discount_pct", "discount_pct", "0.15", "0.15"},
		{"year(d)", "y", "2024", "2024"},
		{"max(extract(year FROM d))", "latest", "2024", "2024"},
		{"max(order_id)", "latest", "10248", "10248"},
		{"customer_id", "who", "10248.0", "10248.0"},
		{"plz", "plz", "10115", "10115"},
		{"row_number() OVER (ORDER BY sum(x))", "place", "1000", "1000"},
		{"paid", "paid", "1500.25", "1,500.25"},
		{"date_trunc('month', d)", "m", `"2024-03-01T00:00:00"`, "Mar 2024"},
		{"date_trunc('quarter', d)::DATE", "q", `"2024-04-01"`, "Q2 2024"},
		{"d", "d", `"2024-03-01", "2024-04-01T09:30:00"`, "2024-03-01 | 2024-04-01 09:30:00"},
	} {
		for _, sql := range []string{"SELECT " + c.item + " AS x FROM t", "WITH w AS (SELECT " + c.item + " AS " + c.name + " FROM t) FROM w"} {
			if got := column(sql, c.name, c.cells, nil); got != c.want {
				t.Errorf("%s: got %s, want %s", sql, got, c.want)
			}
		}
	}
}

func TestCellsOfShortQueries(t *testing.T) {
	for _, c := range []struct {
		short.Column
		cells, want string
	}{
		{short.Column{Kind: short.Metric, Expression: "revenue"}, "362.8025", "362.80"},
		{short.Column{Kind: short.Metric, Expression: "growth(revenue)", Percent: true}, "-12.449, 0.01", "-12.4% | 0.01%"},
		{short.Column{Kind: short.Metric, Expression: "MAX(orders.order_id)"}, "10248", "10248"},
		{short.Column{Kind: short.Metric, Expression: "COUNT(orders.order_id)"}, "10248", "10,248"},
		{short.Column{Kind: short.Metric, Expression: "MIN(year(ordered_at))"}, "2024", "2024"},
		{short.Column{Kind: short.Period, Grain: "year"}, "2024", "2024"},
		{short.Column{Kind: short.Period, Grain: "month"}, `"2024-03-01"`, "Mar 2024"},
		{short.Column{Kind: short.Period, Grain: "quarter"}, `"2024-02-01"`, "Feb 2024 to Apr 2024"},
		{short.Column{Kind: short.Period, Grain: "fiscal_year"}, `"2024-04-01"`, "Apr 2024 to Mar 2025"},
	} {
		if got := column("", "x", c.cells, &short.Result{Columns: []short.Column{c.Column}}); got != c.want {
			t.Errorf("%v: got %s, want %s", c.Column, got, c.want)
		}
	}
}

func TestRoundingKeepsTheSignAndTheSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		exact := source.Decimal(big.NewInt(rapid.Int64().Draw(t, "digits")), rapid.IntRange(0, 20).Draw(t, "scale")).(json.Number)
		text := origin{isTotal: true}.measure([]any{exact}).Text(exact)
		want, _ := new(big.Rat).SetString(string(exact))
		got, ok := new(big.Rat).SetString(strings.ReplaceAll(text, ",", ""))
		if !ok || got.Sign() != want.Sign() || got.Abs(got.Sub(got, want)).Cmp(big.NewRat(1, 200)) > 0 {
			t.Fatalf("%s is shown as %s", exact, text)
		}
	})
}

func TestFiguresInSentences(t *testing.T) {
	if got := Number(36362.8) + " " + Number(1204) + " " + Percent(12.43); got != "36,362.80 1,204 12.4%" {
		t.Error(got)
	}
}

func TestASummaryHasPercentsAndWholeCounts(t *testing.T) {
	rows := source.Rows{
		Columns: []source.Column{{Name: "value"}, {Name: "growth"}},
		Rows:    [][]any{{json.Number("1200.5"), json.Number("5")}, {json.Number("1355"), nil}},
	}
	if got := OfSummary(rows).Markdown(); !strings.HasSuffix(got, "| 1,200.50 | 5.0% |\n| 1,355 | NULL |\n") {
		t.Error(got)
	}
}
