package period_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joinery/engine/internal/period"
	"joinery/kg"
)

var parser = period.Parser{Today: time.Date(2024, time.March, 15, 0, 0, 0, 0, time.UTC)}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"2024":                   "2024 2024-01-01 2025-01-01, after 2023",
		"2024-Q2":                "Q2 2024 2024-04-01 2024-07-01, after Q1 2024",
		"q4":                     "Q4 2023 2023-10-01 2024-01-01, after Q3 2023",
		"2024-06":                "June 2024 2024-06-01 2024-07-01, after May 2024",
		"june":                   "June 2023 2023-06-01 2023-07-01, after May 2023",
		"2024-03-01":             "2024-03-01 2024-03-01 2024-03-02, after 2024-02-29",
		"2024-02 .. 2024-03":     "February 2024 to March 2024 2024-02-01 2024-04-01, after December 2023 to January 2024",
		"2024-06-03..2024-06-09": "2024-06-03 to 2024-06-09 2024-06-03 2024-06-10, after 2024-05-27 to 2024-06-02",
		"Last month":             "February 2024 2024-02-01 2024-03-01, after January 2024",
		"2024-13":                "is not a period",
		"2023-02-29":             "is not a period",
		"before last month":      "is not a period",
		"":                       "is not a period",
		"2024..2023":             "ends before it starts",
	} {
		p, err := parser.Parse(text)
		got := p.Name + " " + p.Start + " " + p.End + ", after " + p.Back(1).Name
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q is %s (%v), want %s", text, got, err, want)
		}
	}
	if p, err := (period.Parser{Calendar: kg.Calendar{FiscalYearStart: time.April}}).Parse("2024-Q1"); err == nil {
		t.Errorf("a fiscal quarter's year was guessed: %v", p)
	}
}

func TestAPeriodReadsBackAndMeetsTheOneBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := time.Date(2020, time.Month(rapid.IntRange(1, 60).Draw(t, "month")), rapid.IntRange(1, 31).Draw(t, "day"), 0, 0, 0, 0, time.UTC)
		p := period.Between(from, from.AddDate(0, rapid.IntRange(1, 13).Draw(t, "months"), -rapid.IntRange(0, 27).Draw(t, "days")))
		if read, err := parser.Parse(p.String()); err != nil || read != p || p.Back(1).End != p.Start || p.MonthsEarlier(12).Days() < 1 {
			t.Fatalf("%#v reads back as %#v (%v), and follows %#v", p, read, err, p.Back(1))
		}
	})
}
