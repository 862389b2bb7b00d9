package explain

import "testing"

func TestWhatIsBehindAFigureAddsUpToIt(t *testing.T) {
	const monthly = "SELECT month, customers.country, revenue, COUNT(orders), change(revenue), running(revenue) WHERE year = 2025"
	for _, request := range []DrillRequest{
		{Query: "SELECT revenue WHERE date = '2025-05-06'"},
		{Query: monthly, Row: 22}, {Query: monthly, Row: 22, Column: "4"}, {Query: monthly, Row: 22, Column: "change(revenue)"},
		{Query: monthly, Row: 22, Column: "6"},
		{Query: "SELECT categories.name, share(revenue) WHERE month = '2025-05'", Row: 2},
		{Query: "SELECT customers.name, SUM(shipping_fee) AS fees HAVING revenue > 9000 ORDER BY fees LIMIT 3", Row: 3, Column: "fees"},
	} {
		for _, request.By = range [][]string{nil, {"orders.channel"}} {
			request.Limit = -1
			drilled, err := Drill(t.Context(), shop(t), request)
			if err != nil {
				t.Errorf("%+v: %v", request, err)
				continue
			}
			total := 0.0
			for _, row := range drilled.Rows.Rows {
				total += approximate(row[len(row)-1])
			}
			if total == 0 || !isClose(total, approximate(drilled.Figure)) || len(drilled.Rows.Rows) < 2 {
				t.Errorf("%s adds up to %v, and not %v", drilled.Query, total, drilled.Figure)
			}
		}
	}
}

func TestDrillingKeepsNamesakesApart(t *testing.T) {
	v := folder(t, "customers.csv", "customer_id,name\n1,Ann O'Neil\n2,Ann O'Neil\n3,Bo\n4,Cy\n5,Di\n",
		"orders.csv", "order_id,customer_id,amount\n11,1,5\n12,1,6\n13,2,70\n14,3,8\n15,4,1\n16,5,2\n")
	drilled, err := Drill(t.Context(), v, DrillRequest{Query: "SELECT customers.name, SUM(amount)", Row: 2})
	must(t, err)
	if len(drilled.Rows.Rows) != 2 || approximate(drilled.Figure) != 11 || !drilled.AddsUp {
		t.Errorf("got %+v", drilled)
	}
}

func TestDrillingSaysWhatItCannotDo(t *testing.T) {
	for want, request := range map[string]DrillRequest{
		"only a short query":     {Query: "SELECT count(*) FROM orders"},
		"several rows":           {Query: "SELECT year, revenue"},
		"no row 4":               {Query: "SELECT year, revenue", Row: 4},
		"choose revenue":         {Query: "SELECT year, revenue", Row: 1, Column: "year"},
		"it already lists rows":  {Query: "SELECT customers.name", Row: 1},
		"from other totals":      {Query: "SELECT month, moving_average(revenue, 3)", Row: 5},
		"there is no column or ": {Query: "SELECT revenue", By: []string{"colour"}},
	} {
		_, err := Drill(t.Context(), shop(t), request)
		wantIn(t, err, want)
	}
	drilled, err := Drill(t.Context(), shop(t), DrillRequest{Query: "SELECT average_order_value", By: []string{"channel"}})
	if err != nil || drilled.AddsUp {
		t.Errorf("averages add up: %v", err)
	}
}
