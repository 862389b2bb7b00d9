package link_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"joinery/kg"
	"joinery/kg/link"
)

func TestPeriods(t *testing.T) {
	today := time.Date(2024, time.March, 31, 23, 0, 0, 0, time.FixedZone("west", -9*3600)) // a Sunday
	for phrase, want := range map[string]string{
		"yesterday":                    "2024-03-30 2024-03-31",
		"this week":                    "2024-03-25 2024-04-01",
		"last month":                   "2024-02-01 2024-03-01",
		"in the past month":            "2024-03-01 2024-04-01",
		"the last 7 days":              "2024-03-25 2024-04-01",
		"the previous two months":      "2024-01-01 2024-03-01",
		"last quarter":                 "2023-11-01 2024-02-01",
		"last year":                    "2023-01-01 2024-01-01",
		"this fiscal year":             "2024-02-01 2025-02-01",
		"year to date":                 "2024-01-01 2024-04-01",
		"the last day of the festival": "",
		"are there today":              "",
		"last name":                    "",
	} {
		got := ""
		for _, period := range link.Periods("Sales "+phrase+"?", today, kg.Calendar{FiscalYearStart: time.February}) {
			got += period.Start + " " + period.End
		}
		if got != want {
			t.Errorf("%q is %q, want %q", phrase, got, want)
		}
	}
}

func TestLastThisAndNextMeetAndHoldToday(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		today := time.Date(2020, 1, rapid.IntRange(1, 3000).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		unit := rapid.SampledFrom([]string{"week", "month", "quarter", "year", "fiscal year"}).Draw(t, "unit")
		calendar := kg.Calendar{WeekStart: rapid.IntRange(0, 6).Draw(t, "week"),
			FiscalYearStart: time.Month(rapid.IntRange(0, 12).Draw(t, "year"))}
		p := link.Periods("last "+unit+", this "+unit+", next "+unit, today, calendar)
		if day := today.Format(time.DateOnly); p[0].End != p[1].Start || p[1].End != p[2].Start || day < p[1].Start || day >= p[1].End {
			t.Fatalf("on %s: %v", day, p)
		}
	})
}
