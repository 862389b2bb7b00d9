package link

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Verified SQL keeps a period, and not its dates. A placeholder such as {start}, {end2} or {start-1m:month} names a
// bound of the question's first or second period, moved by some months or days, and perhaps cut to its month, quarter or year.
var placeholder = regexp.MustCompile(`\{(start|end|last_day)(\d?)(?:([+-]\d+)([md]))?(?::(month|quarter|year|month_number))?\}`)

// datePart is a day, a month or a quarter at the start of a string, or a number that a year or a month is set equal to.
var datePart = regexp.MustCompile(`(?i)(')(\d{4}-(?:\d\d-\d\d|\d\d|Q[1-4]))|(\b(?:year|month)\b(?:\s*\(?[^()=,]*\))?\s*(?:=|<=?|` +
	`>=?)\s*)(\d+)\b`)

// A date further than this from the period is one of the query's own, and stays.
const reachInMonths, reachInDays = 25, 62

// Undate puts placeholders for the dates of SQL that depend on its question's periods. A date in a year that the question spells out stays.
func Undate(sql, question string, periods []Period) string {
	pairsMonths := regexp.MustCompile(`(?i)\bmonth\b[^=']*=\s*\d`).MatchString(sql)
	return datePart.ReplaceAllStringFunc(sql, func(match string) string {
		parts := datePart.FindStringSubmatch(match)
		lead, written := parts[1]+parts[3], parts[2]+parts[4]
		var marks []string
		for i, period := range periods {
			marks = append(marks, candidates(i, period, pairsMonths)...)
		}
		// An unmoved bound is the likeliest meaning.
		slices.SortStableFunc(marks, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
		for _, mark := range marks {
			isOwn := distance(mark) > 0 && len(written) >= 4 && strings.Contains(question, written[:4]) && !periods[0].Named
			if !isOwn && strings.EqualFold(Redate(mark, periods), written) {
				return lead + mark
			}
		}
		return match
	})
}

// candidates lists the placeholders that a period gives. A year beside a month's number cannot be moved, since January would break it.
func candidates(index int, period Period, pairsMonths bool) (marks []string) {
	number := ""
	if index > 0 {
		number = strconv.Itoa(index + 1)
	}
	add := func(bound, shift string, cuts ...string) {
		for _, cut := range cuts {
			marks = append(marks, "{"+bound+number+shift+cut+"}")
		}
	}
	add("start", "", "", ":month", ":quarter", ":year", ":month_number")
	add("end", "", "", ":month")
	add("last_day", "", "", ":month")
	inMonths := strings.HasSuffix(period.Start, "-01") && strings.HasSuffix(period.End, "-01")
	for by := 1; inMonths && by <= reachInMonths; by++ {
		for _, shift := range []string{fmt.Sprintf("-%dm", by), fmt.Sprintf("+%dm", by)} {
			add("start", shift, "", ":month")
			add("last_day", shift, "")
			if by%3 == 0 {
				add("start", shift, ":quarter")
			}
			if by%12 == 0 && !pairsMonths {
				add("start", shift, ":year")
			}
		}
	}
	for by := 1; !inMonths && by <= reachInDays; by++ {
		add("start", fmt.Sprintf("-%dd", by), "")
	}
	if !inMonths {
		add("start", "-12m", "")
		add("end", "-12m", "")
		add("last_day", "-12m", "")
	}
	return marks
}

func distance(mark string) int {
	by, _ := strconv.Atoi(placeholder.FindStringSubmatch(mark)[3])
	return max(by, -by)
}

// Redate undoes Undate, for the periods as they are now.
func Redate(sql string, periods []Period) string {
	return placeholder.ReplaceAllStringFunc(sql, func(mark string) string {
		parts := placeholder.FindStringSubmatch(mark)
		bound, unit, cut := parts[1], map[string]string{"m": "month", "d": "day"}[parts[4]], parts[5]
		number, _ := strconv.Atoi(cmp.Or(parts[2], "1"))
		if number < 1 || number > len(periods) {
			return mark
		}
		day, _ := time.Parse(time.DateOnly, periods[number-1].End)
		if bound == "start" {
			day, _ = time.Parse(time.DateOnly, periods[number-1].Start)
		}
		if by, err := strconv.Atoi(parts[3]); err == nil {
			day = shift(day, unit, by)
		}
		if bound == "last_day" {
			day = day.AddDate(0, 0, -1)
		}
		if cut == "quarter" {
			return fmt.Sprintf("%d-Q%d", day.Year(), (day.Month()+2)/3)
		}
		return day.Format(map[string]string{"": time.DateOnly, "month": "2006-01", "year": "2006", "month_number": "1"}[cut])
	})
}
