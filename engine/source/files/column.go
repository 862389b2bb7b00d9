package files

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// place is a value and where it was seen.
type place struct {
	file string
	line int
	text string
}

func (p place) String() string {
	text := []rune(p.text)
	return fmt.Sprintf("%q (%s, row %d)", string(text[:min(len(text), 40)]), filepath.Base(p.file), p.line)
}

// A reading is given up after this many misfits, if they outnumber the values that fit.
const maxMisfits = 20

// reading counts how well one way to read a column fits its values.
type reading struct {
	fits, misfits int64
	firstMisfit   place
}

func (r *reading) hopeless() bool { return r.misfits >= maxMisfits && r.misfits > r.fits }
func (r *reading) perfect() bool  { return r.misfits == 0 && r.fits > 0 }

func (r *reading) count(fits bool, at *place) bool {
	if fits {
		r.fits++
	} else if r.misfits++; r.misfits == 1 {
		r.firstMisfit = *at
	}
	return fits
}

var decimalMarks = [2]byte{'.', ','}

type numberReading struct {
	reading
	numberRange
	// sum is that of the current file.
	sum      float64
	unit     string
	withUnit int64
}

// column is what the values of one column, in every file of a table, allow it to be.
type column struct {
	name string
	// declared is the type if there are no values to go by.
	declared string
	keepText bool
	nulls    nullSpellings

	filled, nested, blobs int64
	// missing counts the words for a missing value, and sqlNulls those of them that are missing even among text.
	missing, sqlNulls int64
	firstMissing      place
	// dressed says that DuckDB could not read every value, as it is written, as a number or date.
	dressed, padded bool

	// onlyText says that every other reading is hopeless.
	onlyText bool
	booleans reading
	numbers  [len(decimalMarks)]numberReading
	// twoNumbers is a value such as 1.234, whose size depends on the decimal mark.
	twoNumbers    place
	twoByComma    bool
	codes         bool
	dates         [3]reading
	twoDates      place
	customary     [3]int64
	clocks, zones int64
	nanoseconds   bool
	shortYear     place
}

func (c *column) add(value cell, at *place) {
	if value.kind == emptyText || value.kind == written && value.text == "" {
		return
	}
	// Most cells of a large file are words in a column that is already known to be text.
	if c.onlyText && value.kind == written && len(value.text) > len(`NULL`) && c.nulls.given == nil {
		c.filled++
		return
	}
	if at.text = value.text; value.kind == written {
		at.text = strings.TrimSpace(value.text)
		if c.padded = c.padded || len(at.text) != len(value.text); at.text == "" {
			return
		}
		if missing, evenInText := c.nulls.match(at.text); missing {
			if c.missing++; c.missing == 1 {
				c.firstMissing = *at
			}
			if evenInText {
				c.sqlNulls++
			}
			return
		}
	}
	c.filled++
	switch value.kind {
	case nestedJSON:
		c.nested++
	case blob:
		c.blobs++
	}
	if !c.booleans.hopeless() {
		c.booleans.count(value.kind == flag || value.kind == written && isBoolean(at.text), at)
	}
	numbers := !c.numbers[0].hopeless() || !c.numbers[1].hopeless()
	dates := !c.dates[dayFirst].hopeless() || !c.dates[monthFirst].hopeless() || !c.dates[yearFirst].hopeless()
	if numbers {
		c.addNumber(value.kind, at)
	}
	if dates {
		c.addMoment(value.kind, at)
	}
	c.onlyText = !numbers && !dates && c.booleans.hopeless()
}

func isBoolean(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
}

// readNumber reads a cell's text with the decimal mark at an index of decimalMarks.
func readNumber(kind cellKind, text string, mark int) (number, bool) {
	if kind == exactNumber || kind == flag {
		mark = 0
	} else if kind != written {
		return number{}, false
	}
	return parseNumber(text, decimalMarks[mark])
}

func (c *column) addNumber(kind cellKind, at *place) {
	// Plain whole numbers, which are the same with either mark, take the short way.
	if digits, rest := cutDigits(at.text); kind == written && rest == "" && digits[0] != '0' && len(digits) <= doubleDigits {
		for mark := range c.numbers {
			r := &c.numbers[mark]
			r.fits, r.sum, r.whole = r.fits+1, r.sum+float64(atoi(digits)), max(r.whole, len(digits))
			r.significant = max(r.significant, len(digits))
		}
		return
	}
	var byPoint number
	var fitsPoint bool
	for mark := range c.numbers {
		r := &c.numbers[mark]
		if r.hopeless() {
			continue
		}
		n, ok := readNumber(kind, at.text, mark)
		if ok && n.unit != "" && r.unit == "" {
			r.unit = n.unit
		}
		if !r.count(ok && (n.unit == "" || n.unit == r.unit), at) {
			digits, rest := cutDigits(strings.TrimPrefix(at.text, "+"))
			c.codes = c.codes || kind == written && digits != "" && rest == ""
			continue
		}
		if n.unit != "" {
			r.withUnit++
		}
		r.add(n)
		r.sum += n.approximate()
		if mark == 0 {
			byPoint, fitsPoint = n, true
			c.dressed = c.dressed || !n.plain
		} else if fitsPoint && n.whole != byPoint.whole {
			if c.twoByComma = c.twoByComma || strings.Contains(at.text, ","); c.twoNumbers.text == "" {
				c.twoNumbers = *at
			}
		}
	}
}

// unitIsSound reports whether dropping the unit loses nothing: every value has it, or it is a currency sign.
func (r *numberReading) unitIsSound() bool {
	sign, _ := utf8.DecodeRuneInString(r.unit)
	return r.withUnit == 0 || r.withUnit == r.fits || unicode.Is(unicode.Sc, sign)
}

func (c *column) addMoment(kind cellKind, at *place) {
	m, ok := parseMoment(at.text)
	ok = ok && (kind == written || kind == dateOrText)
	var first, day [3]int
	var exists bool
	for order := range c.dates {
		if order == 0 || !m.settled {
			day, exists = m.day(order)
		}
		if !c.dates[order].count(ok && exists, at) || !m.isCustomary(order) {
			continue
		}
		if c.customary[order]++; first[0] == 0 {
			first = day
		} else if day != first && c.twoDates.text == "" {
			c.twoDates = *at
		}
	}
	if !ok {
		return
	}
	c.dressed, c.nanoseconds = c.dressed || !m.plain, c.nanoseconds || m.hasNanoseconds()
	c.clocks, c.zones = c.clocks+int64(min(1, len(m.clock))), c.zones+int64(min(1, len(m.zone)))
	if m.shortYear && c.shortYear.text == "" {
		c.shortYear = *at
	}
}
