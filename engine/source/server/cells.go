package server

import (
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
)

// InZone respells an ISO 8601 time that has an offset, as every source spells it. Any other text stays as it is.
func InZone(text string, zone *time.Location) string {
	moment, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return text
	}
	return source.Instant(moment, zone)
}

// Float is the cell for a floating-point number as any engine prints it.
func Float(text string) any {
	number, err := strconv.ParseFloat(strings.Replace(text, "-nan", "nan", 1), 64)
	if err != nil {
		return text
	}
	return source.Float(number, 64)
}
