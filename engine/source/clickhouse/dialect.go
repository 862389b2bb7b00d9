package clickhouse

import (
	"regexp"

	"joinery/engine/source"
)

// Dialect is ClickHouse's SQL.
var Dialect = &source.Dialect{
	Name:           "ClickHouse",
	Quote:          source.DoubleQuote,
	Literal:        source.BackslashQuote,
	ZonedType:      regexp.MustCompile(`\bDateTime(64)?\b`),
	AsText:         "toString(%s)",
	ApproxDistinct: "uniq(%s)",
	Unnest:         "ARRAY JOIN %[1]s AS %[2]s",
	// SAMPLE needs a sampling key, which few tables have.
	Sample:          "(SELECT * FROM %[1]s WHERE rand() / 42949672.96 < %[2]s)",
	WholeRows:       50_000_000,
	Hints:           "Names are case-sensitive. Do not give an aggregate the name of a column. Use toYear(d) for the year of a date.",
	NotInSkipsNulls: true,
	SortsNullsLast:  true,
	KeepsQualifier:  true,
	DatePattern:     source.JavaDatePattern,
	Functions: map[string]string{
		"dividend":     "toFloat64(%s)",
		"cast date":    "toDate32(%s)",
		"cast double":  "toFloat64(%s)",
		"read number":  "toFloat64OrNull(%s)",
		"read time":    "parseDateTimeInJodaSyntaxOrNull(%s, %s)",
		"each day":     "addDays(%[1]s, arrayJoin(range(toUInt32(ifNull(dateDiff('day', %[1]s, %[2]s) + 1, 0)))))",
		"to_timestamp": "toDateTime(toInt64(%s))",
		"strftime":     "formatDateTimeInJodaSyntax(%s, %s)",
		"year":         "toYear(%s)",
		"quarter":      "toQuarter(%s)",
		"month":        "toMonth(%s)",
		"day":          "toDayOfMonth(%s)",
		"hour":         "toHour(%s)",
		"dayofweek":    "modulo(toDayOfWeek(%s), 7)",
		"isodow":       "toDayOfWeek(%s)",
		"dayname":      "dateName('weekday', %s)",
		"monthname":    "dateName('month', %s)",
		"median":       "quantileExactInclusive(0.5)(toFloat64(%s))",
		"length":       "lengthUTF8(%s)",
		"lower":        "lowerUTF8(%s)",
		"upper":        "upperUTF8(%s)",
		"contains":     "(position(%s, %s) > 0)",
		"starts_with":  "startsWith(%s, %s)",
	},
}
