package files

import (
	"math"
	"strings"

	"joinery/kg/words"
)

// The ways to read a number, as indexes of decimalMarks.
const (
	byPoint = iota
	byComma
)

var decimalMarks = [2]byte{byPoint: '.', byComma: ','}

// numberReading is a reading of numbers with one decimal mark.
type numberReading struct {
	reading
	numberRange
	// unit is the first that occurs, and withUnit counts the values that have any.
	unit     string
	withUnit int64
	isMoney  bool
	// currencies says that the units are several currencies, and otherUnits that they differ in some other way.
	currencies, otherUnits bool
	// sum and largest serve to notice a total far down a large file, which sets mayHaveTotal.
	sum, largest float64
	mayHaveTotal bool
}

func (r *numberReading) addUnit(unit string, isMoney bool) {
	switch {
	case unit == "" || unit == r.unit:
	case r.unit == "":
		r.unit, r.isMoney = unit, isMoney
	case isMoney && r.isMoney:
		r.currencies = true
	default:
		r.otherUnits = true
	}
}

// unitIsSound reports whether dropping the unit loses nothing: every value has the same, or they are currencies.
func (r *numberReading) unitIsSound() bool {
	return !r.otherUnits && (r.withUnit == 0 || r.withUnit == r.fits || r.isMoney)
}

func (r *numberReading) addToSum(value float64) {
	if size := math.Abs(value); size > r.largest {
		above := math.Abs(r.sum)
		r.mayHaveTotal = r.mayHaveTotal || r.fits > sampleRows/2 && size > above/4 && size < above*2
		r.largest = size
	}
	r.sum += value
}

func (r *numberReading) merge(other *numberReading) {
	r.reading.merge(other.reading)
	r.numberRange.merge(other.numberRange)
	r.addUnit(other.unit, other.isMoney)
	r.withUnit += other.withUnit
	r.largest = max(r.largest, other.largest)
	r.currencies = r.currencies || other.currencies
	r.otherUnits = r.otherUnits || other.otherUnits
}

// twoSizes describes the values such as 1.234, whose size depends on the decimal mark.
type twoSizes struct {
	first place
	// with says which of the marks they are written with.
	with [len(decimalMarks)]bool
	// zeroEnded says that one ends in 0, and unround that one does not end in 00.
	zeroEnded, unround bool
	// besideWhole says that the column also has plain whole numbers.
	besideWhole bool
}

// add takes a value and its larger reading.
func (t *twoSizes) add(larger number, mark int, at *place) {
	if t.first.text == "" {
		t.first = *at
	}
	t.with[mark] = true
	t.zeroEnded = t.zeroEnded || strings.HasSuffix(larger.whole, "0")
	t.unround = t.unround || !strings.HasSuffix(larger.whole, "00")
}

// readNumber reads a cell's text with the decimal mark at an index of decimalMarks.
func readNumber(kind cellKind, text string, mark int) (number, bool) {
	switch kind {
	case written:
		return parseNumber(text, decimalMarks[mark])
	case exactNumber, flag:
		return parseNumber(text, '.')
	case money:
		amount, unit, _ := strings.Cut(text, " ")
		n, ok := parseNumber(amount, '.')
		n.unit, n.plain = unit, false
		return n, ok
	}
	return number{}, false
}

func (c *column) addNumber(kind cellKind, at *place) {
	// Plain whole numbers, which are the same with either mark, take the short way.
	if digits, rest := cutDigits(at.text); kind == written && rest == "" && digits[0] != '0' && len(digits) <= doubleDigits {
		value := float64(atoi(digits))
		for mark := range c.numbers {
			r := &c.numbers[mark]
			r.fits++
			r.whole, r.significant = max(r.whole, len(digits)), max(r.significant, len(digits))
			r.addToSum(value)
		}
		c.twoSizes.besideWhole = true
		return
	}
	withPoint, fitsPoint := c.addNumberWith(byPoint, kind, at)
	withComma, fitsComma := c.addNumberWith(byComma, kind, at)
	if fitsPoint {
		c.dressed = c.dressed || !withPoint.plain
		if withPoint.padded && kind == written {
			c.paddedFraction.add(at)
		}
	}
	switch {
	case !fitsPoint || !fitsComma || withPoint.whole == withComma.whole:
	case strings.Contains(at.text, ","):
		c.twoSizes.add(withPoint, byComma, at)
	default:
		c.twoSizes.add(withComma, byPoint, at)
	}
}

func (c *column) addNumberWith(mark int, kind cellKind, at *place) (n number, ok bool) {
	r := &c.numbers[mark]
	if r.hopeless() {
		return n, false
	}
	n, ok = readNumber(kind, at.text, mark)
	if !r.count(ok, at) {
		digits, rest := cutDigits(strings.TrimPrefix(at.text, "+"))
		c.codes = c.codes || kind == written && digits != "" && rest == ""
		return n, false
	}
	if n.unit != "" {
		r.withUnit++
	}
	if n.unit != "" && n.unit != r.unit {
		r.addUnit(n.unit, kind == money || words.IsCurrency(n.unit))
	}
	r.add(n)
	r.addToSum(n.approximate())
	return n, true
}
