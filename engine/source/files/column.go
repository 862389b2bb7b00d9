package files

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// place is a value and where it was seen.
type place struct {
	file string
	line int
	text string
}

func (p place) String() string {
	return fmt.Sprintf("%q (%s, row %d)", p.excerpt(), filepath.Base(p.file), p.line)
}

func (p place) excerpt() string { return fmt.Sprintf("%.40s", p.text) }

// sightings counts values of one kind, and remembers the first.
type sightings struct {
	count int64
	first place
}

func (s *sightings) add(at *place) {
	s.count++
	if s.count == 1 {
		s.first = *at
	}
}

func (s *sightings) merge(other sightings) {
	if s.count == 0 {
		s.first = other.first
	}
	s.count += other.count
}

// A reading is given up after this many misfits, if they outnumber the values that fit.
const maxMisfits = 20

// reading counts how well one way to read a column fits its values.
type reading struct {
	fits    int64
	misfits sightings
}

func (r *reading) hopeless() bool { return r.misfits.count >= maxMisfits && r.misfits.count > r.fits }
func (r *reading) perfect() bool  { return r.misfits.count == 0 && r.fits > 0 }

func (r *reading) count(fits bool, at *place) bool {
	if fits {
		r.fits++
	} else {
		r.misfits.add(at)
	}
	return fits
}

func (r *reading) merge(other reading) {
	r.fits += other.fits
	r.misfits.merge(other.misfits)
}

// tally is what holds of a column's values however they are read, so that it can be added up over files.
type tally struct {
	filled, nested, blobs int64
	// missing are the words for a missing value, and sqlNulls those of them that are missing even among text.
	missing  sightings
	sqlNulls int64
	// untidy are the values that tidy changes.
	untidy sightings
	// dressed says that DuckDB could not read every value, as it is written, as a number or date.
	dressed   bool
	booleans  reading
	durations durationReading
	// codes says that some digits are no number, as in 01234.
	codes bool
	// paddedFraction is a value such as 4000.10, which as a number loses its last zero.
	paddedFraction sightings
	shortYear      sightings
	clocks, zones  int64
	nanoseconds    bool
	// offsets are the zones as they are written.
	offsets []string
}

func (t *tally) merge(other *tally) {
	t.filled += other.filled
	t.nested += other.nested
	t.blobs += other.blobs
	t.sqlNulls += other.sqlNulls
	t.clocks += other.clocks
	t.zones += other.zones
	t.missing.merge(other.missing)
	t.untidy.merge(other.untidy)
	t.paddedFraction.merge(other.paddedFraction)
	t.shortYear.merge(other.shortYear)
	t.booleans.merge(other.booleans)
	t.durations.merge(other.durations)
	t.dressed = t.dressed || other.dressed
	t.codes = t.codes || other.codes
	t.nanoseconds = t.nanoseconds || other.nanoseconds
	t.offsets = append(t.offsets, other.offsets...)
}

// column is what the values of one column of one file allow it to be.
type column struct {
	tally
	file     *part
	keepText bool
	nulls    nullSpellings
	// shape is that of nested values, and is shared with the same column of the table's other files.
	shape *shape

	// onlyText says that every other reading is hopeless.
	onlyText bool
	numbers  [len(decimalMarks)]numberReading
	twoSizes twoSizes
	dates    [len(dateOrders)]dateReading
	// twoDates is a value such as 03/04/2024, whose day depends on the order.
	twoDates place
	// spellings is what the first rows show of values that are written in several ways.
	spellings spellings

	// mark and order are the readings that were chosen, as indexes of decimalMarks and dateOrders.
	mark, order choice
}

func (c *column) add(value cell, at *place) {
	if value.kind == emptyText || value.kind == written && value.text == "" {
		return
	}
	at.text = value.text
	if value.kind == written && !c.addWritten(at) {
		return
	}
	c.filled++
	switch value.kind {
	case nestedJSON:
		c.nested++
		c.shape.add(value.text)
	case blob:
		c.blobs++
	}
	if c.onlyText {
		return
	}
	booleans, durations := !c.booleans.hopeless(), !c.durations.hopeless()
	numbers := !c.numbers[byPoint].hopeless() || !c.numbers[byComma].hopeless()
	dates := !c.dates[dayFirst].hopeless() || !c.dates[monthFirst].hopeless() || !c.dates[yearFirst].hopeless()
	if booleans {
		c.booleans.count(value.kind == flag || value.kind == written && isBoolean(at.text), at)
	}
	if durations {
		c.durations.add(value.kind, at)
	}
	if numbers {
		c.addNumber(value.kind, at)
	}
	if dates {
		c.addMoment(value.kind, at)
	}
	c.onlyText = !booleans && !durations && !numbers && !dates
}

// addWritten tidies someone's spelling in place, and reports whether it is a value at all.
func (c *column) addWritten(at *place) bool {
	if text := tidy(at.text); text != at.text {
		c.untidy.add(at)
		at.text = text
	}
	if at.text == "" {
		return false
	}
	missing, evenInText := c.nulls.match(at.text)
	if missing {
		c.missing.add(at)
	}
	if evenInText {
		c.sqlNulls++
	}
	return !missing
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// holdsValues reports whether every value so far is a number, or every one a date.
func (c *column) holdsValues() bool {
	return c.numbers[byPoint].perfect() || c.numbers[byComma].perfect() || c.dates[dayFirst].perfect() || c.dates[monthFirst].perfect()
}

// dateReading is a reading of dates in one order.
type dateReading struct {
	reading
	// customary counts the values that anyone would write so in this order.
	customary int64
	// shortYears are the two-digit years that occur.
	shortYears [100]bool
}

func (c *column) addMoment(kind cellKind, at *place) {
	m, ok := parseMoment(at.text)
	ok = ok && (kind == written || kind == dateOrText)
	if ok {
		c.tally.addMoment(&m, at)
	}
	// Dates that are the same in every order take the short way.
	if !ok || m.settled && !m.shortYear {
		ok = ok && exists(m.parts)
		for order := range c.dates {
			if c.dates[order].count(ok, at) {
				c.dates[order].customary++
			}
		}
		return
	}
	var first [3]int
	for order := range c.dates {
		r := &c.dates[order]
		day, fits := m.day(order, posixFirstYear)
		if !r.count(fits, at) {
			continue
		}
		if m.shortYear {
			r.shortYears[day[0]%100] = true
		}
		if !m.isCustomary(order) {
			continue
		}
		r.customary++
		if first[0] == 0 {
			first = day
		} else if day != first && c.twoDates.text == "" {
			c.twoDates = *at
		}
	}
}

func (t *tally) addMoment(m *moment, at *place) {
	t.dressed = t.dressed || !m.plain
	if m.shortYear {
		t.shortYear.add(at)
	}
	if m.clock != "" {
		t.clocks++
		t.nanoseconds = t.nanoseconds || m.hasNanoseconds()
	}
	if m.zone != "" {
		t.zones++
		if !slices.Contains(t.offsets, m.zone) {
			t.offsets = append(t.offsets, strings.Clone(m.zone))
		}
	}
}

// spell gives a value as it is staged.
func (c *column) spell(value cell, how conversion) (text string, null bool) {
	isText := how.respell == nil
	if value.kind == written {
		if !c.keepText {
			value.text = tidy(value.text)
		}
		if value.text == "" {
			return "", true
		}
		if missing, evenInText := c.nulls.match(value.text); !c.keepText && (evenInText || missing && !isText) {
			return "", true
		}
	}
	switch {
	case isText:
		return value.text, false
	case value.kind == emptyText:
		return "", true
	}
	return how.respell(c, value), false
}
