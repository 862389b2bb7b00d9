// Package period reads the PERIOD of a command, such as 2024-06 or "last month", and finds the periods to compare it with.
package period

import (
	"fmt"
	"time"
)

// Period is a run of whole days.
type Period struct {
	// Name is what people call it, such as "June 2024".
	Name string `json:"name"`
	// Start is its first day, and End the first day after it, as 2024-07-01.
	Start string `json:"start"`
	End   string `json:"end"`
}

// Between is the period from one day up to, but not including, another.
func Between(from, to time.Time) Period {
	p := Period{Start: from.Format(time.DateOnly), End: to.Format(time.DateOnly)}
	switch months := p.Months(); {
	case p.Days() == 1:
		p.Name = p.Start
	case months == 1:
		p.Name = from.Format("January 2006")
	case months == 3 && from.Month()%3 == 1:
		p.Name = fmt.Sprintf("Q%d %d", from.Month()/3+1, from.Year())
	case months == 12 && from.Month() == time.January:
		p.Name = from.Format("2006")
	case months > 0:
		p.Name = from.Format("January 2006") + " to " + p.LastDay().Format("January 2006")
	default:
		p.Name = p.Start + " to " + p.LastDay().Format(time.DateOnly)
	}
	return p
}

// MonthOf is the month that holds a day.
func MonthOf(day time.Time) Period {
	first := day.AddDate(0, 0, 1-day.Day())
	return Between(first, first.AddDate(0, 1, 0))
}

// From is Start as a time.
func (p Period) From() time.Time {
	day, _ := time.Parse(time.DateOnly, p.Start)
	return day
}

// To is End as a time.
func (p Period) To() time.Time {
	day, _ := time.Parse(time.DateOnly, p.End)
	return day
}

// LastDay is the day before End.
func (p Period) LastDay() time.Time { return p.To().AddDate(0, 0, -1) }

// Days is the period's length.
func (p Period) Days() int { return int((p.To().Unix() - p.From().Unix()) / (24 * 60 * 60)) }

// Months is the length of a period that is made of whole months, and 0 for any other.
func (p Period) Months() int {
	from, to := p.From(), p.To()
	if from.Day() != 1 || to.Day() != 1 {
		return 0
	}
	return 12*(to.Year()-from.Year()) + int(to.Month()-from.Month())
}

// Back is the period of the same length that starts a number of its lengths earlier.
func (p Period) Back(periods int) Period {
	if months := p.Months(); months > 0 {
		return p.MonthsEarlier(periods * months)
	}
	days := periods * p.Days()
	return Between(p.From().AddDate(0, 0, -days), p.To().AddDate(0, 0, -days))
}

// MonthsEarlier is the same days of an earlier month. Those that it lacks, such as 30 February, are left out.
func (p Period) MonthsEarlier(months int) Period {
	move := func(day time.Time) time.Time {
		month := MonthOf(day.AddDate(0, 0, 1-day.Day()).AddDate(0, -months, 0))
		return month.From().AddDate(0, 0, min(day.Day()-1, month.Days()))
	}
	from, to := move(p.From()), move(p.To())
	if !from.Before(to) {
		from = to.AddDate(0, 0, -1)
	}
	return Between(from, to)
}

// Overlaps reports whether two periods share a day.
func (p Period) Overlaps(other Period) bool { return p.Start < other.End && other.Start < p.End }

// String spells the period so that Parse reads it back.
func (p Period) String() string {
	from, last := p.From(), p.LastDay()
	switch months := p.Months(); {
	case p.Days() == 1:
		return p.Start
	case months == 1:
		return from.Format("2006-01")
	case months == 12 && from.Month() == time.January:
		return from.Format("2006")
	case months > 0:
		return from.Format("2006-01") + ".." + last.Format("2006-01")
	}
	return p.Start + ".." + last.Format(time.DateOnly)
}

// Condition restricts a short query to the period.
func (p Period) Condition() string {
	switch months := p.Months(); {
	case p.Days() == 1:
		return "date = '" + p.Start + "'"
	case months == 1:
		return "month = '" + p.String() + "'"
	case months == 12 && p.From().Month() == time.January:
		return "year = " + p.String()
	}
	return "date >= '" + p.Start + "' AND date < '" + p.End + "'"
}
