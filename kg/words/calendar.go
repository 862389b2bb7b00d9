package words

import (
	"slices"
	"strings"
	"time"
)

// MonthPattern matches the name of a month, in lower case.
const MonthPattern = `january|february|march|april|may|june|july|august|september|october|november|december`

var months = strings.Split(MonthPattern, "|")

// Month is the month that has a name, in any case, or 0.
func Month(name string) time.Month {
	return time.Month(slices.Index(months, strings.ToLower(name)) + 1)
}
