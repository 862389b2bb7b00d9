package display

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
)

const (
	// An amount has two decimal places, and a small one more, to keep this many digits that count.
	amountDecimals, keptDigits = 2, 3
	mostDecimals               = 8
	// A column of small numbers with no more places than this, such as rates or latitudes, is shown whole.
	storedDecimals, smallNumber = 6, 1000
	// A number beyond this is left in the engine's own spelling, which has an exponent.
	hugeNumber = 1e21
)

// IsNumber reports whether a cell holds a finite number.
func IsNumber(cell any) bool {
	_, whole := cell.(int64)
	_, other := cell.(json.Number)
	return whole || other
}

// Float is the nearest float to a cell, and NaN for any cell that is not a finite number.
func Float(cell any) float64 {
	number, err := strconv.ParseFloat(source.Text(cell), 64)
	if err != nil || !IsNumber(cell) {
		return math.NaN()
	}
	return number
}

// Amounts is the format that suits some figures that were worked out.
func Amounts(percent bool, figures ...float64) Format {
	cells := make([]any, len(figures))
	for i, figure := range figures {
		cells[i] = source.Float(figure, 64)
	}
	return origin{isTotal: true, isPercent: percent, isMetric: true}.measure(cells)
}

// Number spells a figure as 36,362.80, or as 1,204 if it is whole.
func Number(figure float64) string { return Amounts(false, figure).Number(figure) }

// Percent spells a figure in hundredths as 12.4%.
func Percent(figure float64) string { return Amounts(true, figure).Number(figure) }

// Number spells a figure as a cell of the column would be.
func (f Format) Number(figure float64) string { return f.Text(source.Float(figure, 64)) }

// Text spells a cell.
func (f Format) Text(cell any) string {
	text := source.Text(cell)
	switch {
	case cell == nil:
		return "NULL"
	case f.Role == Measure && IsNumber(cell):
		return f.round(text)
	case f.Role == Period && !f.Numeric:
		return f.period(text)
	}
	return text
}

// round works on the digits, since a float would change a long number.
func (f Format) round(digits string) string {
	size, _ := strconv.ParseFloat(digits, 64)
	size = math.Abs(size)
	places := f.Decimals
	if f.isMixed && !strings.ContainsAny(digits, ".eE") {
		places = 0
	}
	// What is not zero is never shown as zero.
	if size > 0 && size < 0.5*math.Pow10(-places) {
		places = placesFor(size, 1)
	}
	isExtreme := places > mostDecimals || size >= hugeNumber
	if !isExtreme || !strings.ContainsAny(digits, "eE") {
		digits = withPlaces(digits, places)
	}
	if f.Separated {
		digits = separated(digits)
	}
	if f.Percent {
		return digits + "%"
	}
	return digits
}

func withPlaces(digits string, places int) string {
	if _, fraction, _ := strings.Cut(digits, "."); len(fraction) == places && !strings.ContainsAny(digits, "eE") {
		return digits
	}
	exact, ok := new(big.Rat).SetString(digits)
	if !ok {
		return digits
	}
	return exact.FloatString(places)
}

// placesFor is the decimal places that show some of a number's leading digits.
func placesFor(size float64, digits int) int { return digits - 1 - int(math.Floor(math.Log10(size))) }

func separated(digits string) string {
	end := strings.IndexAny(digits+".", ".eE")
	for at := end - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// measure chooses one number of places for a whole column, so that its points line up.
func (o origin) measure(values []any) Format {
	f := Format{Role: Measure, Numeric: true, Percent: o.isPercent, Total: o.isTotal, Additive: o.isAdditive}
	largest, needed, hasPoint := 0.0, 0, false
	for _, value := range values {
		if !IsNumber(value) {
			continue
		}
		_, fraction, found := strings.Cut(source.Text(value), ".")
		largest, hasPoint = max(largest, math.Abs(Float(value))), hasPoint || found
		needed = max(needed, len(strings.TrimRight(fraction, "0")))
	}
	// A whole number that is only listed may well be a code, whatever its name.
	f.Separated = hasPoint || o.isTotal || o.isQuantity
	switch {
	case o.isPercent:
		f.Decimals = 1
	case !hasPoint:
	case !o.isMetric && needed <= storedDecimals && largest < smallNumber:
		f.Decimals = max(needed, amountDecimals)
	case largest > 0:
		f.Decimals = max(amountDecimals, min(needed, placesFor(largest, keptDigits), mostDecimals))
	default:
		f.Decimals = amountDecimals
	}
	return f
}

// The spellings of a moment that engines give, and that people ask strftime for.
var momentLayouts = []string{time.DateOnly, "2006-01-02T15:04:05", time.DateTime, time.RFC3339, "2006-01"}

// Moment reads a cell that holds a date or a time. A zoned one is read as its clock shows, so that days have one length.
func Moment(cell any) (time.Time, bool) {
	text, _ := cell.(string)
	if len(text) < len("2006-01") || text[4] != '-' {
		return time.Time{}, false
	}
	for _, layout := range momentLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			_, offset := moment.Zone()
			return moment.UTC().Add(time.Duration(offset) * time.Second), true
		}
	}
	return time.Time{}, false
}

func (f Format) period(text string) string {
	if start, ok := Moment(text); ok && f.Grain != "" {
		return PeriodName(start, f.Grain)
	}
	if f.isTimestamp {
		return strings.Replace(text, "T", " ", 1)
	}
	return text
}

// PeriodName names the period of a grain that starts at a moment.
func PeriodName(start time.Time, grain string) string {
	const month = "Jan 2006"
	switch {
	case grain == "month":
		return start.Format(month)
	case grain == "quarter" && start.Month()%3 == 1:
		return fmt.Sprintf("Q%d %d", start.Month()/3+1, start.Year())
	case grain == "quarter":
		return start.Format(month) + " to " + start.AddDate(0, 2, 0).Format(month)
	case GrainMonths[grain] == 12 && start.Month() == time.January:
		return start.Format("2006")
	case GrainMonths[grain] == 12:
		return start.Format(month) + " to " + start.AddDate(0, 11, 0).Format(month)
	}
	return start.Format(time.DateOnly)
}

// GrainMonths is the length of each grain that is made of months.
var GrainMonths = map[string]int{"month": 1, "quarter": 3, "year": 12, "fiscal_year": 12}
