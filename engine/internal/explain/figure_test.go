package explain

import (
	"strings"
	"testing"

	"joinery/engine/source"
)

func TestAFigureIsFoundByItsCellsWhenTheRowsHaveMoved(t *testing.T) {
	v := folder(t, "sales.csv", "shop,amount\nNorth,5\nNorth,7\nSouth,1\n")
	request := DrillRequest{Query: "SELECT shop, SUM(amount)", Row: 1, Cells: []any{"South", 1.0}}
	drilled, err := Drill(t.Context(), v, request)
	must(t, err)
	if source.Text(drilled.Figure) != "1" || len(drilled.Rows.Rows) != 1 {
		t.Errorf("got %s: %v", drilled.Of, drilled.Rows.Rows)
	}
	request.Cells[0] = "West"
	if _, err := Drill(t.Context(), v, request); err == nil || !strings.Contains(err.Error(), "no longer has that row") {
		t.Errorf("got %v", err)
	}
}

func TestTheChangeAtAFigureEndsAtThatFigure(t *testing.T) {
	v := shop(t)
	for _, query := range []string{
		"SELECT month, revenue WHERE year = 2024",
		"SELECT customers.name, revenue WHERE year = 2024 AND orders.status <> 'cancelled'",
		"SELECT quarter, customers.country, COUNT(orders) WHERE year = 2024",
	} {
		request, err := ChangeAt(t.Context(), v, DrillRequest{Query: query, Row: 3})
		must(t, err)
		why, err := Why(t.Context(), v, *request)
		must(t, err)
		row := rowsOf(t, v, query)[2]
		if want := source.Text(row[len(row)-1]); why.After.String() != want {
			t.Errorf("%s: %v ends at %s, and not %s", query, request, why.After, want)
		}
	}
}
