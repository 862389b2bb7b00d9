package files

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The orders in which the parts of a date such as 03/04/24 can be meant.
const (
	dayFirst = iota
	monthFirst
	yearFirst
)

var dateOrders = [...]string{dayFirst: "dmy", monthFirst: "mdy", yearFirst: "ymd"}

// Unless there is reason to think otherwise, two-digit years stand for the hundred from this one, as in POSIX.
const posixFirstYear = 1969

// moment is a date as someone wrote it, perhaps with a time.
type moment struct {
	parts [3]int
	// settled says that the parts are year, month and day, whatever order the file uses.
	settled   bool
	separator byte
	shortYear bool
	// clock is empty or HH:MM:SS with any fraction, and zone is empty or an offset.
	clock, zone string
	// plain says that DuckDB reads the original spelling as this moment.
	plain bool
}

var (
	numericDate = regexp.MustCompile(`^(\d{4}|\d{1,2})([-/.])(\d{1,2})([-/.])(\d{4}|\d{1,2})(?:(?:T|,? +)(.+))?$`)
	dayAndName  = regexp.MustCompile(`^(\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?([A-Za-z]{3,9})[.,]?[-/ ]?(\d{4}|\d{2})(?:[,:]? *\b(\d.+))?$`)
	nameAndDay  = regexp.MustCompile(`^([A-Za-z]{3,9})\.?[-/ ](\d{1,2})(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d{2})(?:,? +(.+))?$`)
	clockTime   = regexp.MustCompile(`^(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d{1,9}))?)?` +
		`[ \x{202f}]?([AaPp][Mm])? ?(Z|UTC|GMT|[+-]\d{2}(?::?\d{2})?)?$`)
)

func parseMoment(text string) (moment, bool) {
	if m, ok := parseISO(text); ok {
		return m, true
	}
	if len(text) < len("1/1/24") || len(text) > 50 || !strings.ContainsAny(text, "0123456789") {
		return moment{}, false
	}
	if found := numericDate.FindStringSubmatch(text); found != nil {
		m := moment{parts: [3]int{atoi(found[1]), atoi(found[3]), atoi(found[5])}, settled: len(found[1]) == 4, separator: found[2][0]}
		m.shortYear = !m.settled && len(found[5]) < 4
		// 1.2.10 is a version.
		version := m.shortYear && (len(found[5]) == 1 || m.separator == '.' && len(found[1])+len(found[3]) < 4)
		return m, found[2] == found[4] && !version && m.readClock(found[6])
	}
	found := dayAndName.FindStringSubmatch(text)
	if found == nil {
		if found = nameAndDay.FindStringSubmatch(text); found == nil {
			return moment{}, false
		}
		found[1], found[2] = found[2], found[1]
	}
	m := moment{parts: [3]int{atoi(found[3]), monthNumber(found[2]), atoi(found[1])}, settled: true, shortYear: len(found[3]) == 2}
	return m, m.readClock(found[4])
}

// parseISO reads the commonest spellings without a regular expression, as they can number millions.
func parseISO(text string) (m moment, ok bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return m, false
	}
	m = moment{parts: [3]int{atoi(text[:4]), atoi(text[5:7]), atoi(text[8:10])}, settled: true, plain: true}
	if len(text) == len(time.DateOnly) {
		return m, true
	}
	if len(text) < len(time.DateTime) || text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' {
		return m, false
	}
	rest := text[19:]
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		_, rest = cutDigits(rest[1:])
	}
	m.clock = text[11 : len(text)-len(rest)]
	if rest == "Z" || rest == "+00" || rest == "+00:00" {
		m.zone, rest = "+00", ""
	}
	fits := rest == "" && len(m.clock) <= len("15:04:05.999999999")
	return m, fits && validClock(atoi(text[11:13]), atoi(text[14:16]), atoi(text[17:19]))
}

// atoi reads a few digits, and gives -1 for anything else.
func atoi(digits string) int {
	value := 0
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return -1
		}
		value = value*10 + int(digits[i]-'0')
	}
	return value
}

func validClock(hour, minute, second int) bool {
	return min(hour, minute, second) >= 0 && hour < 24 && minute < 60 && second < 60
}

func monthNumber(name string) int {
	for month := time.January; month <= time.December; month++ {
		full := month.String()
		isSept := month == time.September && strings.EqualFold(name, "sept")
		if strings.EqualFold(name, full) || strings.EqualFold(name, full[:3]) || isSept {
			return int(month)
		}
	}
	return 0
}

func (m *moment) readClock(text string) bool {
	if text == "" {
		return true
	}
	found := clockTime.FindStringSubmatch(text)
	if found == nil {
		return false
	}
	hour, minute, second := atoi(found[1]), atoi(found[2]), atoi(found[3])
	if half := strings.ToLower(found[5]); half != "" {
		if hour > 12 {
			return false
		}
		hour %= 12
		if half == "pm" {
			hour += 12
		}
	}
	m.clock = strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d.%s", hour, minute, second, found[4]), ".")
	m.zone = found[6]
	if slices.Contains([]string{"Z", "UTC", "GMT"}, m.zone) {
		m.zone = "+00"
	}
	return validClock(hour, minute, second)
}

// day gives the year, month and day that the moment means in a file with the given order, if there is such a day.
func (m *moment) day(order, firstYear int) (day [3]int, ok bool) {
	day = m.parts
	switch {
	case m.settled:
	case order == dayFirst:
		day = [3]int{day[2], day[1], day[0]}
	case order == monthFirst:
		day = [3]int{day[2], day[0], day[1]}
	case !m.shortYear:
		return day, false
	}
	if m.shortYear {
		day[0] = firstYear + (day[0]+100-firstYear%100)%100
	}
	return day, exists(day)
}

// exists reports whether there is such a year, month and day.
func exists(day [3]int) bool {
	if day[0] < 1 || day[1] < 1 || day[1] > 12 || day[2] < 1 {
		return false
	}
	return day[2] <= 28 || time.Date(day[0], time.Month(day[1]), day[2], 0, 0, 0, 0, time.UTC).Day() == day[2]
}

// isCustomary reports whether anyone writes this spelling in the order: not 12.31.2024, nor 24/12/31.
func (m *moment) isCustomary(order int) bool {
	return m.settled || order == dayFirst || order == monthFirst && m.separator != '.' || order == yearFirst && m.separator == '-'
}

func (m *moment) spell(order, firstYear int) string {
	day, _ := m.day(order, firstYear)
	text := fmt.Sprintf("%04d-%02d-%02d", day[0], day[1], day[2])
	if m.clock == "" {
		return text
	}
	return text + " " + m.clock + m.zone
}

// hasNanoseconds reports whether the time is finer than a TIMESTAMP keeps.
func (m *moment) hasNanoseconds() bool {
	const micro = len("15:04:05.999999")
	if len(m.clock) <= micro {
		return false
	}
	rest, _ := strconv.Atoi(m.clock[micro:])
	return rest != 0
}
