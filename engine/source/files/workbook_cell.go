package files

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

func (w *workbook) cell(sheet, address, raw string) (cell, error) {
	kind, err := w.GetCellType(sheet, address)
	if err != nil {
		return cell{}, err
	}
	if kind == excelize.CellTypeBool {
		return cell{text: strconv.FormatBool(raw == "1" || strings.EqualFold(raw, "true"))}, nil
	}
	value, notNumber := strconv.ParseFloat(raw, 64)
	if notNumber == nil && (kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber) {
		style, err := w.GetCellStyle(sheet, address)
		return w.number(raw, value, w.numberStyle(style)), err
	}
	return cell{text: raw}, nil
}

func (w *workbook) number(raw string, value float64, style numberStyle) cell {
	digits, rest := cutDigits(strings.TrimPrefix(raw, "-"))
	switch {
	case style.date && value >= 1 && value < 3e6:
		if value < 61 && w.epoch.Year() == 1899 {
			value++ // spreadsheets believe in 29 February 1900
		}
		moment := w.epoch.AddDate(0, 0, int(value)).Add(time.Duration(math.Round(math.Mod(value, 1)*86400e3)) * time.Millisecond)
		if !style.clock && value == math.Trunc(value) {
			return cell{text: moment.Format(time.DateOnly)}
		}
		return cell{text: moment.Format(isoTimestamp)}
	case style.clock && value >= 0:
		seconds := int64(math.Round(value * 86400))
		return cell{fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), verbatim}
	case raw == digits && len(digits) < style.zeros:
		return cell{text: strings.Repeat("0", style.zeros-len(digits)) + digits}
	case rest == "":
		return cell{raw, exactNumber}
	}
	// The file spells 19.99 as 19.989999999999998.
	return numberCell(strconv.FormatFloat(value, 'g', -1, 64))
}

// numberStyle is what a number format says that a number is.
type numberStyle struct {
	date, clock bool
	// zeros is the width of a code such as 00123.
	zeros int
}

// formatLiterals are the parts of a number format that are shown as they are, or that pick a colour or language.
var formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]|general|am/pm`)

func (w *workbook) numberStyle(id int) numberStyle {
	shows, known := w.shows[id]
	if known {
		return shows
	}
	if style, err := w.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		format := formatLiterals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
		shows.clock = strings.ContainsAny(format, "hs")
		shows.date = strings.ContainsAny(format, "dy") || !shows.clock && strings.Contains(format, "m")
		if strings.Trim(format, "0") == "" {
			shows.zeros = len(format)
		}
	} else if err == nil {
		between := func(low, high int) bool { return low <= style.NumFmt && style.NumFmt <= high }
		shows.clock = between(18, 22) || between(32, 33) || between(45, 47)
		shows.date = between(14, 17) || between(22, 22) || between(27, 31) || between(34, 36) || between(50, 58)
	}
	w.shows[id] = shows
	return shows
}
