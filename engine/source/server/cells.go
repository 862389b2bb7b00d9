package server

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
)

// DecodeCell reads the next JSON value as a cell, keeping every digit and the order of members. The decoder must use numbers.
func DecodeCell(decoder *json.Decoder) (any, error) {
	first, err := decoder.Token()
	if number, ok := first.(json.Number); ok {
		return Whole(string(number)), nil
	}
	if _, nested := first.(json.Delim); !nested {
		return first, err
	}
	list, object := []any{}, source.Object{}
	for decoder.More() {
		var name json.Token
		if first == json.Delim('{') {
			if name, err = decoder.Token(); err != nil {
				return nil, err
			}
		}
		value, err := DecodeCell(decoder)
		if err != nil {
			return nil, err
		}
		if name == nil {
			list = append(list, value)
		} else {
			object = append(object, source.Member{Name: source.Text(name), Value: value})
		}
	}
	if _, err = decoder.Token(); first == json.Delim('{') {
		return object, err
	}
	return list, err
}

// Whole is the cell for a number: an int64 if it is one.
func Whole(number string) any {
	if whole, err := strconv.ParseInt(number, 10, 64); err == nil && number != "-0" {
		return whole
	}
	return json.Number(number)
}

// InUTC respells an ISO 8601 time that has a zone, as every source spells it. Any other text stays as it is.
func InUTC(text string) string {
	moment, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return text
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

// Float is the cell for a floating-point number as any engine prints it.
func Float(text string) any {
	number, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
	if err != nil {
		return text
	}
	return source.Float(number, 64)
}
