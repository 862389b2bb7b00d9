package period

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"joinery/engine/internal/failure"
	"joinery/kg"
	"joinery/kg/link"
)

// Parser reads periods.
type Parser struct {
	// Today is the day that "last month" counts from.
	Today    time.Time
	Calendar kg.Calendar
	// Latest is the last day that a month or quarter with no year may start on. If it is zero, Today is.
	Latest time.Time
}

var (
	quarter = regexp.MustCompile(`(?i)^(?:(\d{4})[- ]?)?Q([1-4])(?:[- ]?(\d{4}))?$`)
	layouts = []struct {
		layout       string
		months, days int
	}{
		{"2006", 12, 0}, {"2006-1", 1, 0}, {"January 2006", 1, 0}, {"Jan 2006", 1, 0}, {"January", 1, 0}, {"Jan", 1, 0},
		{"2006-1-2", 0, 1}, {"2 January 2006", 0, 1}, {"January 2, 2006", 0, 1},
	}
)

// Parse reads 2024, 2024-Q2, 2024-06, 2024-06-03, "June 2024", "June", a phrase such as "last month", or two of those joined by "..".
func (p Parser) Parse(text string) (Period, error) {
	firstText, lastText, isRange := strings.Cut(text, "..")
	first, err := p.single(firstText)
	if err != nil || !isRange {
		return first, err
	}
	last, err := p.single(lastText)
	if err != nil {
		return Period{}, err
	}
	if last.End <= first.Start {
		return Period{}, failure.Invalid("the period %q ends before it starts", text)
	}
	return Between(first.From(), last.To()), nil
}

func (p Parser) single(text string) (Period, error) {
	text = strings.Join(strings.Fields(text), " ")
	for _, form := range layouts {
		if day, err := time.Parse(form.layout, text); err == nil && day.Year() < 9999 {
			day = p.withYear(day)
			return Between(day, day.AddDate(0, form.months, form.days)), nil
		}
	}
	if match := quarter.FindStringSubmatch(text); match != nil && (match[1] == "" || match[3] == "") {
		return p.quarter(text, match[1]+match[3], match[2])
	}
	phrases := link.Periods(text, p.Today, p.Calendar)
	if len(phrases) != 1 || !strings.EqualFold(phrases[0].Phrase, text) {
		return Period{}, failure.Invalid(
			`%q is not a period: write 2024, 2024-Q2, 2024-06, 2024-06-03, two of those joined by "..", or a phrase such as "last month"`, text)
	}
	days := Period{Start: phrases[0].Start, End: phrases[0].End}
	return Between(days.From(), days.To()), nil
}

func (p Parser) quarter(text, yearDigits, digit string) (Period, error) {
	if p.Calendar.FiscalYearStart > time.January {
		return Period{}, failure.Invalid(
			"the fiscal year starts in %s, so %s could be of either of two years: give its months, as in 2024-04..2024-06",
			p.Calendar.FiscalYearStart, text)
	}
	year, _ := strconv.Atoi(yearDigits)
	number, _ := strconv.Atoi(digit)
	first := p.withYear(time.Date(year, time.Month(3*number-2), 1, 0, 0, 0, 0, time.UTC))
	return Between(first, first.AddDate(0, 3, 0)), nil
}

// withYear puts a day that was given no year in the latest year that has had it.
func (p Parser) withYear(day time.Time) time.Time {
	if day.Year() != 0 {
		return day
	}
	latest := p.Latest
	if latest.IsZero() {
		latest = p.Today
	}
	if day.Month() > latest.Month() {
		return day.AddDate(latest.Year()-1, 0, 0)
	}
	return day.AddDate(latest.Year(), 0, 0)
}
