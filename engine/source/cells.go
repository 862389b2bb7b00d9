package source

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// Whole is the cell for a number's digits: an int64 if they fit one.
func Whole(digits string) any {
	if strings.Contains(digits, ".") {
		return json.Number(digits)
	}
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
	// An export reads millions of plain values, and a decoder costs more than each.
	switch kind := jsontext.Value(text[:min(1, len(text))]).Kind(); {
	case kind == '0' && !strings.ContainsAny(text, jsonSpace):
		return Whole(text)
	case kind == '"' && strings.HasSuffix(text, `"`) && !strings.Contains(text, `\`):
		return text[1 : len(text)-1]
	}
	cell, _ := ReadCell(jsontext.NewDecoder(strings.NewReader(text), LenientJSON))
	return cell
}

const jsonSpace = " \t\r\n"

// LenientJSON accepts what databases let into JSON: repeated names, and bytes that are not UTF-8.
var LenientJSON = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// ReadCell reads the next JSON value as a cell.
func ReadCell(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '[':
		return readUntil(decoder, ']')
	case '{':
		parts, err := readUntil(decoder, '}')
		object := make(Object, len(parts)/2)
		for i := range object {
			object[i] = Member{Name: Text(parts[2*i]), Value: parts[2*i+1]}
		}
		return object, err
	case '0':
		return Whole(token.String()), nil
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	}
	return nil, nil
}

// readUntil reads the items of an array, or the names and values of an object, and its closing bracket.
func readUntil(decoder *jsontext.Decoder, closing jsontext.Kind) ([]any, error) {
	items := []any{}
	for decoder.PeekKind() != closing {
		item, err := ReadCell(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err := decoder.ReadToken()
	return items, err
}
