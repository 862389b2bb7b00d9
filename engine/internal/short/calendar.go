package short

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
)

// unit is a length of period, or a way of showing one.
type unit string

const (
	days        unit = "date"
	weeks       unit = "week"
	months      unit = "month"
	quarters    unit = "quarter"
	years       unit = "year_start"
	fiscalYears unit = "fiscal_year"
	// These are shown as numbers.
	yearNumber    unit = "year"
	quarterNumber unit = "quarter_number"
	monthNumber   unit = "month_number"
)

var timeWords = map[string]unit{
	"date": days, "day": days, "week": weeks, "month": months, "quarter": quarters, "year": yearNumber, "fiscal_year": fiscalYears,
}

// grain is the length of the periods within which a unit is constant.
func (u unit) grain() unit {
	switch u {
	case yearNumber:
		return years
	case quarterNumber:
		return quarters
	case monthNumber:
		return months
	}
	return u
}

func (u unit) word() string {
	if u.grain() == years {
		return "year"
	}
	return string(u.grain())
}

// recurs reports whether the unit comes round each year, as March does.
func (u unit) recurs() bool { return u == monthNumber || u == quarterNumber }

func (u unit) fineness() int {
	return slices.Index([]unit{years, fiscalYears, quarters, months, weeks, days}, u.grain())
}

// size is the unit's length, in either months or days.
func (u unit) size() offset {
	return map[unit]offset{days: {days: 1}, weeks: {days: 7}, months: {months: 1}, quarters: {months: 3},
		years: {months: 12}, fiscalYears: {months: 12}}[u.grain()]
}

// offset is a distance on the calendar.
type offset struct{ months, days int }

func (o offset) times(n int) offset { return offset{o.months * n, o.days * n} }

// after moves a date as SQL does: a month after 31 January is the end of February.
func (o offset) after(date time.Time) time.Time {
	first := date.AddDate(0, 0, 1-date.Day()).AddDate(0, o.months, 0)
	return first.AddDate(0, 0, min(date.Day(), first.AddDate(0, 1, -1).Day())-1+o.days)
}

// span runs from one day up to, but not including, another. A zero end is open.
type span struct{ from, to time.Time }

func (s span) isClosed() bool { return !s.from.IsZero() && !s.to.IsZero() }

func (s span) holds(date time.Time) bool {
	return !date.Before(s.from) && (s.to.IsZero() || date.Before(s.to))
}

func (s span) intersect(other span) span {
	if other.from.After(s.from) {
		s.from = other.from
	}
	if s.to.IsZero() || !other.to.IsZero() && other.to.Before(s.to) {
		s.to = other.to
	}
	return s
}

func (s span) moved(by offset) span { return span{by.after(s.from), by.after(s.to)} }

// size is a closed span's length: in months if it is made of whole ones.
func (s span) size() offset {
	if s.from.Day() == 1 && s.to.Day() == 1 {
		return offset{months: monthIndex(s.to) - monthIndex(s.from)}
	}
	return offset{days: daysBetween(s.from, s.to)}
}

func monthIndex(date time.Time) int      { return date.Year()*12 + int(date.Month()) }
func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / 86400) }
func dateOf(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// calendar cuts time into periods. A year is January's, while quarters follow the fiscal year.
type calendar kg.Calendar

// shift is how far a unit's periods start after those that date_trunc gives.
func (c calendar) shift(u unit) offset {
	fiscal := int(max(c.FiscalYearStart, time.January) - time.January)
	return map[unit]offset{weeks: {days: c.WeekStart}, quarters: {months: fiscal % 3}, quarterNumber: {months: fiscal},
		fiscalYears: {months: fiscal}}[u]
}

// periodOf is the period that holds a date.
func (c calendar) periodOf(u unit, date time.Time) span {
	u = u.grain()
	start := date
	if size := u.size().months; size > 0 {
		into := (monthIndex(date) - 1 - c.shift(u).months) % size
		start = dateOf(date.Year(), date.Month()-time.Month(into), 1)
	} else if u == weeks {
		start = date.AddDate(0, 0, -(int(date.Weekday())+13-c.WeekStart)%7)
	}
	return span{start, u.size().after(start)}
}

func (c calendar) isBoundary(u unit, date time.Time) bool {
	return date.IsZero() || c.periodOf(u, date).from.Equal(date)
}

// nests reports whether each period of one unit lies within a period of another.
func (c calendar) nests(inner, outer unit) bool {
	inner, outer = inner.grain(), outer.grain()
	if inner == days || inner == outer {
		return true
	}
	return inner != weeks && outer.size().months >= inner.size().months && c.isBoundary(inner, c.periodOf(outer, dateOf(2000, 6, 1)).from)
}

func (c calendar) number(u unit, date time.Time) int {
	switch u {
	case monthNumber:
		return int(date.Month())
	case quarterNumber:
		return (monthIndex(date)-1-c.shift(u).months)%12/3 + 1
	}
	return date.Year()
}

var (
	quarterPattern = regexp.MustCompile(`(?i)^(?:(\d{4})[- ]?Q([1-4])|Q([1-4])[- ]?(\d{4}))$`)
	periodLayouts  = []struct {
		layout string
		unit   unit
	}{
		{"2006-1-2", days}, {"2006/1/2", days}, {"20060102", days}, {"2006-01-02 00:00:00", days},
		{"2006-1", months}, {"2006/1", months}, {"200601", months}, {"January 2006", months}, {"Jan 2006", months}, {"2006", years},
	}
)

// parse reads a day, a month, a quarter or a year.
func (c calendar) parse(written string) (span, bool) {
	if match := quarterPattern.FindStringSubmatch(written); match != nil {
		if c.FiscalYearStart > time.January {
			fail(Unclear, "the fiscal year starts in %s, so %s could be of either of two years: "+
				"give the quarter's first month, as quarter = '%s-%02d'",
				c.FiscalYearStart, written, match[1]+match[4], c.FiscalYearStart)
		}
		year, _ := strconv.Atoi(match[1] + match[4])
		quarter, _ := strconv.Atoi(match[2] + match[3])
		return c.periodOf(quarters, dateOf(year, time.Month(3*quarter), 1)), true
	}
	for _, form := range periodLayouts {
		if date, err := time.Parse(form.layout, strings.TrimSpace(written)); err == nil {
			return c.periodOf(form.unit, date), true
		}
	}
	return span{}, false
}

// name is what people call a span that is one whole period, or else "".
func (c calendar) name(s span) string {
	switch {
	case s == c.periodOf(days, s.from):
		return s.from.Format(time.DateOnly)
	case s == c.periodOf(months, s.from):
		return s.from.Format("January 2006")
	case s == c.periodOf(years, s.from):
		return s.from.Format("2006")
	case s == c.periodOf(quarters, s.from) && c.FiscalYearStart <= time.January:
		return "Q" + strconv.Itoa(c.number(quarterNumber, s.from)) + s.from.Format(" 2006")
	}
	return ""
}

// describe is a span as a phrase: "in March 2024".
func (c calendar) describe(s span) string {
	from, last := s.from.Format(time.DateOnly), s.to.AddDate(0, 0, -1).Format(time.DateOnly)
	switch {
	case s.to.IsZero():
		return "from " + from
	case s.from.IsZero():
		return "up to " + last
	case from == last:
		return "on " + from
	case c.name(s) != "":
		return "in " + c.name(s)
	}
	return "from " + from + " to " + last
}
