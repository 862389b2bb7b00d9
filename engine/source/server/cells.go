package server

import (
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
)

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
