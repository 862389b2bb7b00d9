package discover

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

// Text that is on average longer than this is read, not looked up.
const proseBytes = 110

var (
	// A leading zero marks a code, not a number.
	numberPattern = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	missingMarks  = words.Set("null na n/a nan none - ?")
	timeWords     = words.Set(`time timestamp ts date dt day datetime at on epoch created updated modified deleted start end when
		expires since until`)
	flagPairs = [][2]string{{"0", "1"}, {"n", "y"}, {"no", "yes"}, {"f", "t"}, {"false", "true"}}
)

// dateLayouts pair Go's layouts with strptime's.
var dateLayouts = [][2]string{
	{"2006-01-02", "%Y-%m-%d"}, {"2006-01-02 15:04:05", "%Y-%m-%d %H:%M:%S"}, {"2006-01-02T15:04:05", "%Y-%m-%dT%H:%M:%S"},
	{"2006-01-02T15:04:05Z", "%Y-%m-%dT%H:%M:%SZ"}, {"2006-01-02 15:04", "%Y-%m-%d %H:%M"}, {"2006/1/2", "%Y/%m/%d"},
	{"2/1/2006", "%d/%m/%Y"}, {"1/2/2006", "%m/%d/%Y"}, {"2.1.2006", "%d.%m.%Y"}, {"2-1-2006", "%d-%m-%Y"}, {"1-2-2006", "%m-%d-%Y"},
	{"2/1/2006 15:04", "%d/%m/%Y %H:%M"}, {"1/2/2006 15:04", "%m/%d/%Y %H:%M"},
	{"2/1/2006 15:04:05", "%d/%m/%Y %H:%M:%S"}, {"1/2/2006 15:04:05", "%m/%d/%Y %H:%M:%S"},
	{"2 Jan 2006", "%d %b %Y"}, {"2-Jan-2006", "%d-%b-%Y"}, {"Jan 2, 2006", "%b %d, %Y"},
	{"2 January 2006", "%d %B %Y"}, {"January 2, 2006", "%B %d, %Y"},
}

// recogniseForm tells what a text column really holds, from its sampled values.
func recogniseForm(column *kg.Column, values []string) (form kg.Form, layout string) {
	if column.Kind != kg.Text {
		return "", ""
	}
	bytes := 0
	values = slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		bytes += len(value)
		return len(value) <= 4 && (strings.TrimSpace(value) == "" || missingMarks[strings.ToLower(value)])
	})
	all := func(test func(string) bool) bool {
		return !slices.ContainsFunc(values, func(value string) bool { return !test(value) })
	}
	switch {
	case len(values) == 0:
		return "", ""
	case bytes/len(values) > proseBytes:
		return kg.Prose, ""
	case all(numberPattern.MatchString):
		return kg.NumberAsText, ""
	}
	for _, pair := range dateLayouts {
		if !all(func(value string) bool { _, err := time.Parse(pair[0], value); return err == nil }) {
			continue
		}
		if form != "" {
			return form, "" // both day-first and month-first fit
		}
		form, layout = kg.DateAsText, pair[1]
	}
	return form, layout
}

func isFlag(column *kg.Column) bool {
	if len(column.Values) != 2 || column.Kind == kg.Boolean {
		return false
	}
	a, b := strings.ToLower(column.Values[0]), strings.ToLower(column.Values[1])
	return slices.Contains(flagPairs, [2]string{min(a, b), max(a, b)})
}

// epochForm recognises a column named like a time whose numbers all fall between 1990 and 2100 in some unit.
func epochForm(column *kg.Column) kg.Form {
	if !column.Kind.IsNumber() || !isNamedLikeTime(column) {
		return ""
	}
	low, _ := strconv.ParseFloat(column.Min, 64)
	high, _ := strconv.ParseFloat(column.Max, 64)
	for form, perSecond := range map[kg.Form]float64{kg.EpochSeconds: 1, kg.EpochMillis: 1e3, kg.EpochMicros: 1e6} {
		if low/perSecond > 6.3e8 && high/perSecond < 4.1e9 {
			return form
		}
	}
	return ""
}

// isDateAsNumber recognises integers such as 20240131. Any number of eight digits might be one, so all the sampled
// values must be, and either the name must say so or they must be too many to be dates by chance.
func isDateAsNumber(column *kg.Column, values []string) bool {
	if column.Kind != kg.Integer || len(values) == 0 {
		return false
	}
	for _, value := range slices.Concat(values, []string{column.Min, column.Max}) {
		day, err := time.Parse("20060102", value)
		if err != nil || day.Year() < 1900 || day.Year() > 2100 && day.Year() != 9999 {
			return false
		}
	}
	return isNamedLikeTime(column) || len(values) > 31
}

func isNamedLikeTime(column *kg.Column) bool {
	return slices.ContainsFunc(words.Apart(column.Name), func(word string) bool { return timeWords[word] })
}
