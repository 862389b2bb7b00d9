package explain

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"joinery/engine/internal/period"
)

func TestOverviewIsOfTheLastWholeMonth(t *testing.T) {
	o, err := Survey(t.Context(), shop(t), OverviewRequest{})
	must(t, err)
	wantIn(t, o.Text, "December 2025, against November 2025 and December 2024.", "Revenue was 70,565.13, up 26.5%", "No unmatched rows")
	for _, m := range o.Metrics {
		checkFigures(t, m.Movement)
		checkFigures(t, m.OnYear)
		ends := []float64{approximate(m.Trend[0].Value), approximate(m.Trend[len(m.Trend)-1].Value)}
		if len(m.Trend) != trendPeriods || !isClose(ends[0], approximate(m.OnYear.Before)) || !isClose(ends[1], approximate(m.After)) {
			t.Errorf("%s has a trend of %d from and to %v", m.Metric, len(m.Trend), ends)
		}
	}
	o, err = Survey(t.Context(), shop(t), OverviewRequest{Period: "2023", Metrics: []string{"orders"}, Where: "channel = 'web'"})
	must(t, err)
	if m := o.Metrics[0]; m.Before != nil || m.OnYear.Before != nil || len(m.Trend) != 1 || *m.Trend[0].Value != *m.After {
		t.Errorf("the time before the data is not unknown: %+v", m)
	}
}

func TestOverviewFindsOrphansGapsAndDuplicates(t *testing.T) {
	customers, orders := "customer_id,name\n", "order_id,customer_id,order_date,amount\n1000,999,2024-01-01,5\n1001,1,,5\n"
	for id := range 20 {
		customers += fmt.Sprintf("%d,Customer %d\n", id+1, id)
	}
	var lines []string
	for i := range 5 * 152 {
		if day := time.Date(2024, 1, 1+i/5, 0, 0, 0, 0, time.UTC); day.Month() != time.February || day.Day() > 10 {
			lines = append(lines, fmt.Sprintf("%d,%d,%s,%d\n", 2000+i, 1+i%20, day.Format(time.DateOnly), 10+i%9))
		}
	}
	// One order comes long after the rest, and must not decide the period.
	orders += strings.Join(lines, "") + lines[3] + "9000,1,2024-08-15,5\n"
	o, err := Survey(t.Context(), folder(t, "customers.csv", customers, "orders.csv", orders), OverviewRequest{})
	must(t, err)
	wantIn(t, o.Text, "May 2024, against", "refer to no row of customers", "no rows from 2024-02-01 to 2024-02-10", "is empty in 1 row",
		"orders has 1 row with the same values as another")

	_, err = Survey(t.Context(), folder(t, "customers.csv", customers), OverviewRequest{})
	wantIn(t, err, "no table has a date")
}

func TestAFewMetricsLeaveTheCountAndAverages(t *testing.T) {
	sales := daily(func(time.Time) bool { return true }, "North")
	const takings = "{name: revenue, sql: sum(amount)}"
	for terms, want := range map[string]string{
		takings: "revenue|the number of sales|average amount",
		takings + ", {name: visits, sql: count(sales)}, {name: basket, sql: avg(amount)}":                      "revenue|visits|basket",
		takings + ", {name: a, sql: min(amount)}, {name: b, sql: max(amount)}, {name: c, sql: median(amount)}": "revenue|a|b|c",
	} {
		o, err := Survey(t.Context(), configured(t, "terms: ["+terms+"]", "sales.csv", sales), OverviewRequest{FiguresOnly: true})
		must(t, err)
		var got []string
		for _, m := range o.Metrics {
			got = append(got, m.Metric)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gives %q", terms, got)
		}
	}
}

func TestATrendNamesItsPeriods(t *testing.T) {
	var trend []Point
	for _, value := range []json.Number{"5", "6", "5", "6", "7", "1"} {
		trend = append(trend, Point{Value: &value})
	}
	wantIn(t, describeTrend(trend, period.Period{Start: "2024-06-01", End: "2024-07-01"}), "the lowest in 6 months.")
	wantIn(t, describeTrend(trend, period.Period{Start: "2024-06-01", End: "2024-06-02"}), "the lowest in 6 days.")
}
