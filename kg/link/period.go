package link

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
)

// Period is the days that a phrase such as "last quarter" stands for. End is the first day after it.
type Period struct {
	Phrase     string
	Start, End string
	// Named says that the phrase has its own year, and does not count from today.
	Named bool
	// Ahead says that it starts today or later.
	Ahead bool
}

func (p Period) String() string {
	end, _ := time.Parse(time.DateOnly, p.End)
	return fmt.Sprintf("%q is %s to %s", p.Phrase, p.Start, end.AddDate(0, 0, -1).Format(time.DateOnly))
}

// Predicate picks the period in a short query, as plainly as it can be said.
func (p Period) Predicate(calendar kg.Calendar) string {
	start, _ := time.Parse(time.DateOnly, p.Start)
	end, _ := time.Parse(time.DateOnly, p.End)
	spans := func(months int) bool {
		return start.Day() == 1 && int(start.Month()-1)%months == 0 && start.AddDate(0, months, 0).Equal(end)
	}
	switch {
	case spans(12):
		return fmt.Sprint("year = ", start.Year())
	case spans(3) && calendar.FiscalYearStart <= time.January:
		return fmt.Sprintf("quarter = '%d-Q%d'", start.Year(), (start.Month()+2)/3)
	case spans(1):
		return "month = '" + start.Format("2006-01") + "'"
	}
	return fmt.Sprintf("date BETWEEN '%s' AND '%s'", p.Start, end.AddDate(0, 0, -1).Format(time.DateOnly))
}

const unitPattern = `(day|week|month|quarter|year|fiscal year|financial year|fiscal quarter)`

var periodPattern = regexp.MustCompile(`(?i)\b(?:(today|yesterday)|(ytd|qtd|mtd)|` + unitPattern + `[ -]to[ -]date|` +
	`(the )?(this|current|last|previous|past|next) (?:(\d{1,4}|` + strings.Join(NumberWords[2:], "|") + `) )?(?:calendar |full )?` +
	unitPattern + `s?\b( of| in which| that)?)\b`)

// Periods resolves the phrases of an English text that count from today.
//
// "Last month" is the calendar month before this one. "The last 3 months" and "the past month" end with today.
func Periods(text string, today time.Time, calendar kg.Calendar) []Period {
	today = time.Date(today.Year(), today.Month(), today.Day(), 0, 0, 0, 0, time.UTC)
	tomorrow := today.AddDate(0, 0, 1)
	var periods []Period
	for _, match := range periodPattern.FindAllStringSubmatch(nowadays.ReplaceAllString(text, ""), -1) {
		phrase := match[0]
		for i := range match {
			match[i] = strings.ToLower(match[i])
		}
		day, initials, toDate, article, which, howMany, unit, ofSomething := match[1], match[2], match[3], match[4], match[5], match[6],
			match[7], match[8]
		count, err := strconv.Atoi(howMany)
		if err != nil {
			count = max(1, slices.Index(NumberWords, howMany))
		}
		var start, end time.Time
		switch {
		case ofSomething != "" && article != "" && howMany == "": // "the last day of the sale" does not count from today
			continue
		case day == "today":
			start, end = today, tomorrow
		case day == "yesterday":
			start, end = today.AddDate(0, 0, -1), today
		case initials != "" || toDate != "":
			start, end = startOf(toDate+map[string]string{"ytd": "year", "qtd": "quarter", "mtd": "month"}[initials], today, calendar), tomorrow
		case which == "this" || which == "current":
			start = startOf(unit, today, calendar)
			end = shift(start, unit, 1)
		case which == "next" && howMany != "":
			start, end = tomorrow, shift(tomorrow, unit, count)
		case which == "next":
			start = shift(startOf(unit, today, calendar), unit, 1)
			end = shift(start, unit, 1)
		case which == "past" || which == "last" && howMany != "" && !strings.Contains(match[0], "calendar") &&
			!strings.Contains(match[0], "full"):
			start, end = shift(today, unit, -count).AddDate(0, 0, 1), tomorrow
		default:
			end = startOf(unit, today, calendar)
			start = shift(end, unit, -count)
		}
		periods = append(periods, Period{
			Phrase: strings.TrimSuffix(phrase, ofSomething), Start: start.Format(time.DateOnly), End: end.Format(time.DateOnly),
			Ahead: !start.Before(today),
		})
	}
	return periods
}

// nowadays asks how things stand, and not what happened on one day.
var nowadays = regexp.MustCompile(`(?i)\b(?:are there|is there|do we have|exist|as of) today\b`)

var monthsIn = map[string]int{"month": 1, "quarter": 3, "fiscal quarter": 3, "year": 12, "fiscal year": 12, "financial year": 12}

func startOf(unit string, day time.Time, calendar kg.Calendar) time.Time {
	switch unit {
	case "day":
		return day
	case "week":
		return day.AddDate(0, 0, -((int(day.Weekday()) + 13 - calendar.WeekStart) % 7))
	}
	first := time.January
	if unit != "year" && unit != "month" { // quarters follow the fiscal year
		first = max(first, calendar.FiscalYearStart)
	}
	return time.Date(day.Year(), day.Month()-time.Month((int(day.Month()-first)+12)%monthsIn[unit]), 1, 0, 0, 0, 0, time.UTC)
}

// shift moves a day by whole units. From the 31st it lands on a shorter month's last day.
func shift(day time.Time, unit string, count int) time.Time {
	if days, ok := map[string]int{"day": 1, "week": 7}[unit]; ok {
		return day.AddDate(0, 0, days*count)
	}
	month := time.Date(day.Year(), day.Month()+time.Month(count*monthsIn[unit]), 1, 0, 0, 0, 0, time.UTC)
	return month.AddDate(0, 0, min(day.Day(), month.AddDate(0, 1, -1).Day())-1)
}

// DateColumn is the column of the tables that a period most likely applies to, or nil if there is none or no telling.
// Tables with no date, such as order lines, go by that of their header.
func (q *Question) DateColumn(tables []string) (*kg.Column, *kg.Table) {
	if column, table := q.dateAmong(tables); column != nil {
		return column, table
	}
	var parents []string
	for _, name := range tables {
		for _, r := range q.graph.Touching(name) {
			if r.Table == name {
				parents = append(parents, r.RefTable)
			}
		}
	}
	return q.dateAmong(parents)
}

func (q *Question) dateAmong(tables []string) (*kg.Column, *kg.Table) {
	var best *kg.Column
	var owner *kg.Table
	bestFit := 0.0
	for _, name := range tables {
		table := q.graph.Table(name)
		for position, column := range table.Columns {
			// An event's date says more than that of the thing it happened to, and comes early in its table.
			fit := 1 + 2*q.Says(column.Name, column.Synonyms...) + q.SaysTable(table)/2 + math.Log10(float64(table.Rows+1))/4 - float64(position)/100
			if column.Kind.IsTime() && fit > bestFit {
				best, owner, bestFit = column, table, fit
			}
		}
	}
	return best, owner
}
