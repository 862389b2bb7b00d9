package source

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Whole is the cell for a number's digits: an int64 if they fit one.
func Whole(digits string) any {
	if whole, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return whole
	}
	return json.Number(digits)
}

// Decimal is the cell for a number with a fixed count of digits after the point.
func Decimal(unscaled *big.Int, scale int) any {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return json.Number(new(big.Rat).SetFrac(unscaled, unit).FloatString(scale))
}

// Float is the cell for a floating-point number of 32 or 64 bits: the shortest digits that read back as the same value.
func Float(number float64, bits int) any {
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return "NaN"
	case math.IsInf(number, 1):
		return "Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	case size != 0 && (size < 1e-7 || size >= 1e21):
		return json.Number(strconv.FormatFloat(number, 'e', -1, bits))
	}
	return json.Number(strconv.FormatFloat(number, 'f', -1, bits))
}

// Instant is the cell for a zoned time: the clock of the zone, with its offset at that moment.
func Instant(moment time.Time, zone *time.Location) string {
	moment = moment.In(zone)
	if _, offset := moment.Zone(); offset%60 != 0 {
		// Before standard time, offsets had seconds, which ISO 8601 cannot spell.
		moment = moment.UTC()
	}
	return moment.Format(time.RFC3339Nano)
}

// FromJSON is the cell for valid JSON. It keeps the order of members and every digit.
func FromJSON(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decodeCell(decoder)
}

func decodeCell(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			items = append(items, decodeCell(decoder))
		}
		_, _ = decoder.Token()
		return items
	case json.Delim('{'):
		object := Object{}
		for decoder.More() {
			name, _ := decoder.Token()
			object = append(object, Member{Name: Text(name), Value: decodeCell(decoder)})
		}
		_, _ = decoder.Token()
		return object
	}
	if number, ok := token.(json.Number); ok {
		return Whole(string(number))
	}
	return token
}
