package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// halfYear is 26 weeks of rows that end on a Sunday. Weekends are quiet.
func halfYear(rowsOf func(age int, scale float64) census) (days []dayCensus) {
	for age := 181; age >= 0; age-- {
		date, scale := time.Date(2024, 6, 30-age, 0, 0, 0, 0, time.UTC), 1.0
		if date.Weekday() == time.Saturday || date.Weekday() == time.Sunday {
			scale = 0.3
		}
		days = append(days, dayCensus{date, rowsOf(age, scale)})
	}
	return days
}

func TestPassingValuesReplaceTheUsualOnesAtTheEnd(t *testing.T) {
	usual := census{"a": 90, "b": 8, "c": 2}
	for name, c := range map[string]struct {
		days   int
		latest census
		want   string
	}{
		"orders on their way":         {4, census{"new": 50, "packed": 42, "b": 8}, "new packed"},
		"invoices that are not due":   {30, census{"a": 20, "b": 8, "c": 72}, "c"},
		"a value that comes later":    {3, census{nil: 100}, "empty"},
		"nothing changes":             {10, usual, ""},
		"a launch":                    {20, census{"a": 90, "b": 8, "c": 2, "new": 150}, ""},
		"a launch on a quiet weekend": {2, census{"a": 90, "b": 8, "c": 2, "new": 80}, ""},
		"an outage":                   {10, census{"b": 8, "c": 2}, ""},
		"a small shift":               {20, census{"a": 75, "b": 8, "c": 17}, ""},
	} {
		values, since := passingValues(halfYear(func(age int, scale float64) census {
			rows := census{}
			for value, count := range map[bool]census{true: c.latest, false: usual}[age < c.days] {
				rows[value] = count * scale
			}
			return rows
		}))
		if got := strings.Join(values, " "); got != c.want {
			t.Errorf("%s: got %q since %s, want %q", name, got, since, c.want)
		}
	}
}

func TestAStatusOfTheNewestRowsIsNoCause(t *testing.T) {
	byStatus := func(b Breakdown) bool { return b.Group == "orders.status" }
	latest := why(t, shop(t), WhyRequest{Metric: "revenue"})
	if strings.Contains(latest.Text, "orders.status") || slices.ContainsFunc(latest.Breakdowns, byStatus) {
		t.Errorf("the status is given as a reason: %s", latest.Text)
	}
	wantIn(t, latest.Findings, "passing_states", "orders.status was not searched", "pending or shipped")
	if earlier := why(t, shop(t), WhyRequest{Metric: "revenue", Period: "2025-11"}); !slices.ContainsFunc(earlier.Breakdowns, byStatus) {
		t.Errorf("the status is not searched in a month whose orders are settled: %v", earlier.Findings)
	}
	wantIn(t, labels(why(t, shop(t), WhyRequest{Metric: "revenue", By: []string{"orders.status"}}).Causes), "pending")
}

func TestANewValueThatAddsRowsIsACause(t *testing.T) {
	rows := "sale_id,sold_on,outlet,amount\n"
	for i := range 182 * 12 {
		day := time.Date(2024, 1, 1+i/12, 0, 0, 0, 0, time.UTC)
		if outlet := []string{"north", "south", "airport"}[i%3]; outlet != "airport" || day.Month() == time.June && day.Day() > 10 {
			rows += fmt.Sprintf("%d,%s,%s,%d\n", i, day.Format(time.DateOnly), outlet, 10+i%7)
		}
	}
	wantIn(t, labels(why(t, folder(t, "sales.csv", rows), WhyRequest{Metric: "sum(amount)"}).Causes), "outlet = airport")
}
