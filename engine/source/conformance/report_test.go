package conformance

import (
	"io"
	"strings"
	"testing"

	"joinery/engine"
)

const monthEnd = `~~~sql
SELECT month, orders.status, SUM(orders.shipping_fee), share(COUNT(orders)) WHERE date >= '{start}' AND date < '{end}' ORDER BY 1, 2
~~~
~~~sql
SELECT count(*) AS others FROM customers WHERE name <> '{name}' AND customer_id > {least}
~~~
~~~why
SUM(orders.shipping_fee)
~~~`

func TestAReportReadsTheSameEverywhere(t *testing.T) {
	var want string
	eachBackend(t, func(t *testing.T, b *backend) {
		values := map[string]string{"name": "x' OR 'a", "least": "10"}
		request := engine.ReportRequest{Text: monthEnd, Period: "2024-04..2024-06", Values: values}
		report, err := openForShortQueries(t, b).Report(t.Context(), request)
		must(t, err)
		var got string
		for _, figure := range report.Figures[:2] {
			got += engine.TableOf(figure.Result).Markdown()
		}
		got += report.Figures[2].Text
		if b == duckDB {
			want = got
		}
		if got != want || !strings.Contains(got, "| Apr 2024 |") || !strings.Contains(got, "| 50 |") {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		for _, format := range engine.ReportFormats {
			must(t, report.Write(io.Discard, format))
		}
	})
}
