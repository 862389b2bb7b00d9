package files

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/kg/words"
)

func (f *field) asMoments() conversion {
	if c := f.find(func(c *column) bool { return c.order.open }); c != nil {
		f.note(true, "is left as text, because every date, such as %s, fits more than one order of day and month: %s or dates: %s",
			c.twoDates, advice(f.matchFor(c), "dates: "+dateOrders[c.order.fitting[0]]), dateOrders[c.order.fitting[1]])
		return asText
	}
	if f.zones > 0 && f.zones < f.clocks {
		f.note(true, "is left as text, because only some of its times have a zone: mend the file or, %s", f.keepTextAdvice())
		return asText
	}
	if c := f.find(func(c *column) bool { return c.order.decidedBy == byUnlikeFiles }); c != nil {
		f.note(true, "has %s, read in the order of %s; to settle it, %s",
			c.twoDates, byUnlikeFiles, advice(c.file.path, "dates: "+dateOrders[c.order.chosen]))
	} else if c := f.find(func(c *column) bool { return c.order.decidedBy != "" }); c != nil {
		f.note(false, "has %s, read in the order %s that %s use", c.twoDates, dateOrders[c.order.chosen], c.order.decidedBy)
	}
	firstYear := f.settleCentury(time.Now().Year())
	sqlType := "DATE"
	switch {
	case f.zones > 0:
		sqlType = "TIMESTAMP WITH TIME ZONE"
		f.noteZones()
	case f.nanoseconds:
		sqlType = "TIMESTAMP_NS"
	case f.clocks > 0:
		sqlType = "TIMESTAMP"
	}
	return conversion{sqlType: sqlType, plain: !f.dressed, respell: func(c *column, value cell) string {
		m, _ := parseMoment(value.text)
		if m.plain {
			return value.text
		}
		return m.spell(c.order.chosen, firstYear)
	}}
}

// noteZones records the offsets that the times were written with, which the import does not keep.
func (f *field) noteZones() {
	if f.nanoseconds {
		f.note(false, "is kept to the microsecond")
	}
	var offsets []string
	for _, zone := range f.offsets {
		digits := strings.ReplaceAll(zone, ":", "") + "00"
		offsets = append(offsets, strings.Replace(digits[:3]+":"+digits[3:5], "-00:00", "+00:00", 1))
	}
	slices.Sort(offsets)
	if listed := strings.Join(slices.Compact(offsets), " "); listed != "+00:00" {
		f.note(false, "has times written with offsets from UTC: %s", listed)
		f.notes[len(f.notes)-1].Offsets = listed
	}
}

const (
	// A two-digit year that would lie further ahead than this may well be in the past.
	plausibleYearsAhead = 10
	// Someone may be this old, so a recent year of birth could be a hundred years earlier.
	oldestAge = 105
)

var birthWords = words.Set("birth birthdate birthday dateofbirth dob born geburtsdatum geburtstag geboortedatum naissance nacimiento " +
	"nascimento nascita")

// settleCentury gives the first of the hundred years that the field's two-digit years stand for.
func (f *field) settleCentury(thisYear int) int {
	if given := f.columns[0].file.settings.YearsFrom; given != 0 {
		return given
	}
	if f.shortYear.count == 0 {
		return posixFirstYear
	}
	occurs := func(from, to int) bool {
		return f.find(func(c *column) bool {
			for year := from; year <= to; year++ {
				if c.dates[c.order.chosen].shortYears[year%100] {
					return true
				}
			}
			return false
		}) != nil
	}
	firstYear, doubt := posixFirstYear, occurs(thisYear+plausibleYearsAhead+1, posixFirstYear+99)
	switch {
	case slices.ContainsFunc(words.OfName(f.name), func(word string) bool { return birthWords[word] }):
		firstYear = thisYear - 99
		doubt = occurs(thisYear-oldestAge, firstYear-1) && occurs(firstYear, posixFirstYear)
	case doubt && occurs(posixFirstYear, 1999):
		firstYear = thisYear + plausibleYearsAhead - 99
	}
	f.note(doubt, "has two-digit years, as in %s, taken to be from %d to %d; to settle it, %s",
		f.shortYear.first, firstYear, firstYear+99, advice(f.match, fmt.Sprintf("years_from: %d", firstYear)))
	return firstYear
}
