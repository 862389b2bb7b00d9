package files

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var durationText = regexp.MustCompile(`^(-?)(\d{1,6}):([0-5]\d):([0-5]\d(?:\.\d{1,3})?)$`)

// parseDuration reads hours, minutes and seconds, such as 26:30:00.
func parseDuration(text string) (time.Duration, bool) {
	if strings.Count(text, ":") != 2 {
		return 0, false
	}
	found := durationText.FindStringSubmatch(text)
	if found == nil {
		return 0, false
	}
	length, err := time.ParseDuration(fmt.Sprintf("%s%sh%sm%ss", found[1], found[2], found[3], found[4]))
	return length, err == nil
}

// spellDuration is the reverse of parseDuration.
func spellDuration(length time.Duration) string {
	if length < 0 {
		return "-" + spellDuration(-length)
	}
	return fmt.Sprintf("%02d:%s", length/time.Hour, time.Time{}.Add(length).Format("04:05.999"))
}

// durationReading is a reading of values such as 07:30:00.
type durationReading struct {
	reading
	// elapsed says that some value cannot be a time of day.
	elapsed bool
}

func (r *durationReading) add(kind cellKind, at *place) {
	length, ok := parseDuration(at.text)
	if r.count(ok && (kind == written || kind == elapsedTime), at) {
		r.elapsed = r.elapsed || kind == elapsedTime || length < 0 || length > 24*time.Hour
	}
}

func (r *durationReading) merge(other durationReading) {
	r.reading.merge(other.reading)
	r.elapsed = r.elapsed || other.elapsed
}

// asDurations gives hours, since DuckDB cannot sum an interval and Parquet cannot hold a negative one.
func (f *field) asDurations() conversion {
	f.note(false, "has lengths of time, read as hours: 7:30 is 7.5")
	f.description = "A length of time, in hours."
	return conversion{sqlType: "DOUBLE", respell: func(_ *column, value cell) string {
		length, _ := parseDuration(value.text)
		return strconv.FormatFloat(length.Hours(), 'g', -1, 64)
	}}
}
