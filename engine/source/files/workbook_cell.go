package files

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"joinery/kg/words"
)

// cellDetails are what may mark a cell as part of a total.
type cellDetails struct {
	formula string
	bold    bool
	indent  int
}

func (w *workbook) cell(sheet string, at position, raw string) (cell, cellDetails, error) {
	address, _ := excelize.CoordinatesToCellName(at.column+1, at.row+1)
	var details cellDetails
	value, notNumber := strconv.ParseFloat(raw, 64)
	if raw == "" || notNumber == nil {
		details.formula, _ = w.GetCellFormula(sheet, address)
	}
	if raw == "" {
		return cell{}, details, nil
	}
	kind, err := w.GetCellType(sheet, address)
	id, styleErr := w.GetCellStyle(sheet, address)
	style := w.style(id)
	details.bold, details.indent = style.bold, style.indent
	found := cell{text: raw}
	switch {
	case kind == excelize.CellTypeBool:
		found.text = strconv.FormatBool(raw == "1" || strings.EqualFold(raw, "true"))
	case notNumber == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber):
		found = w.number(raw, value, style)
	}
	return found, details, cmp.Or(err, styleErr)
}

const (
	// Serial dates end with the year 9999.
	maxSerialDate = 3e6
	// A time.Duration holds this many days.
	maxDurationDays = 40_000
)

func (w *workbook) number(raw string, value float64, style cellStyle) cell {
	digits, rest := cutDigits(strings.TrimPrefix(raw, "-"))
	switch {
	case style.date && !style.elapsed && value >= 1 && value < maxSerialDate:
		return w.moment(value, style.clock)
	case style.clock && math.Abs(value) < maxDurationDays:
		length := time.Duration(math.Round(value*86400e3)) * time.Millisecond
		if style.elapsed || value < 0 || value > 1 {
			return cell{spellDuration(length), elapsedTime}
		}
		return cell{text: spellDuration(length.Round(time.Second))}
	case raw == digits && len(digits) < style.zeros:
		return cell{text: strings.Repeat("0", style.zeros-len(digits)) + digits}
	case rest != "":
		// The file spells 19.99 as 19.989999999999998.
		raw = numberCell(strconv.FormatFloat(value, 'g', -1, 64)).text
	}
	if style.currency != "" {
		return cell{raw + " " + style.currency, money}
	}
	return cell{raw, exactNumber}
}

func (w *workbook) moment(serial float64, showsClock bool) cell {
	if serial < 61 && w.epoch.Year() == 1899 {
		serial++ // spreadsheets believe in 29 February 1900
	}
	days, fraction := math.Modf(serial)
	moment := w.epoch.AddDate(0, 0, int(days)).Add(time.Duration(math.Round(fraction*86400e3)) * time.Millisecond)
	if !showsClock && fraction == 0 {
		return cell{text: moment.Format(time.DateOnly)}
	}
	return cell{text: moment.Format(isoTimestamp)}
}

// cellStyle is what a style says of a cell, and its number format of a number.
type cellStyle struct {
	// elapsed is a length of time, as in [h]:mm or mm:ss.
	date, clock, elapsed bool
	// zeros is the width of a code such as 00123.
	zeros    int
	currency string
	bold     bool
	indent   int
}

func (w *workbook) style(id int) cellStyle {
	shows, known := w.styles[id]
	if known {
		return shows
	}
	if style, err := w.GetStyle(id); err == nil {
		shows = builtInFormat(style.NumFmt)
		if style.CustomNumFmt != nil {
			shows = customFormat(*style.CustomNumFmt)
		}
		shows.bold = style.Font != nil && style.Font.Bold
		if style.Alignment != nil {
			shows.indent = style.Alignment.Indent
		}
	}
	w.styles[id] = shows
	return shows
}

func builtInFormat(id int) (shows cellStyle) {
	between := func(low, high int) bool { return low <= id && id <= high }
	shows.elapsed = between(45, 47)
	shows.clock = between(18, 22) || between(32, 33) || shows.elapsed
	shows.date = between(14, 17) || id == 22 || between(27, 31) || between(34, 36) || between(50, 58)
	return shows
}

var (
	// formatLiterals are the parts of a number format that are shown as they are, or that pick a colour or language.
	formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)
	elapsedFormat  = regexp.MustCompile(`\[[hms]+\]|^m+:s`)
	// taggedCurrency is the likes of [$€-407], whose digits are a Windows locale.
	taggedCurrency = regexp.MustCompile(`\[\$([^\]-]+)(?:-0*([0-9A-Fa-f]+))?[^\]]*\]`)
	notShown       = regexp.MustCompile(`\[[^\]]*\]|[_*].|["\\]`)
	signOrWord     = regexp.MustCompile(`[A-Z]{0,3}\p{Sc}|\pL+`)
)

func customFormat(written string) (shows cellStyle) {
	format := formatLiterals.ReplaceAllString(strings.ToLower(written), "")
	shows.elapsed = elapsedFormat.MatchString(format)
	shows.clock = shows.elapsed || strings.ContainsAny(format, "hs")
	shows.date = strings.ContainsAny(format, "dy") || !shows.clock && strings.Contains(format, "m")
	if strings.Trim(format, "0") == "" {
		shows.zeros = len(format)
	}
	shows.currency = currencyIn(written)
	return shows
}

// sharedSigns tell apart, by their Windows locales, the currencies that are written with the same sign.
var sharedSigns = map[string]string{
	"$ C09": "AUD", "$ 1009": "CAD", "$ C0C": "CAD", "$ 1409": "NZD", "$ 80A": "MXN", "$ 4809": "SGD", "$ 1004": "SGD",
	"$ 2C0A": "ARS", "$ 340A": "CLP", "$ 240A": "COP", "¥ 804": "CNY", "kr 406": "DKK", "kr 414": "NOK", "kr 41D": "SEK", "kr 40F": "ISK",
}

// currencyIn gives the currency that a number format shows, if any.
func currencyIn(format string) string {
	if found := taggedCurrency.FindStringSubmatch(format); found != nil {
		sign := strings.Trim(found[1], ". ")
		return cmp.Or(sharedSigns[sign+" "+strings.ToUpper(found[2])], sign)
	}
	for _, shown := range signOrWord.FindAllString(notShown.ReplaceAllString(format, ""), -1) {
		if words.IsCurrency(shown) {
			return shown
		}
	}
	return ""
}
