package spark

import (
	"regexp"

	"joinery/engine/source"
)

// Dialect is Spark's SQL, with names in double quotes, as in every other dialect.
var Dialect = &source.Dialect{
	Name:           "Spark",
	Quote:          source.DoubleQuote,
	Literal:        source.BackslashQuote,
	ZonedType:      regexp.MustCompile(`\bTIMESTAMP\b`),
	AsText:         "CAST(%s AS STRING)",
	ApproxDistinct: "approx_count_distinct(%s)",
	AnyOrder:       "ORDER BY 1",
	Unnest:         "CROSS JOIN LATERAL explode(%[1]s) AS u(%[2]s)",
	Sample:         "(SELECT * FROM %[1]s) TABLESAMPLE (%[2]s PERCENT) REPEATABLE (1)",
	WholeRows:      20_000_000,
	Hints:          "Put text in single quotes. Use year(d) for the year of a date.",
	DatePattern:    source.JavaDatePattern,
	Functions: map[string]string{
		"dividend":         "CAST(%s AS DOUBLE)",
		"read time":        "try_to_timestamp(%s, %s)",
		"each day":         "explode(sequence(%s, %s))",
		"to_timestamp":     "timestamp_seconds(%s)",
		"strftime":         "date_format(%s, %s)",
		"dayofweek":        "(dayofweek(%s) - 1)",
		"isodow":           "(weekday(%s) + 1)",
		"dayname":          "date_format(%s, 'EEEE')",
		"monthname":        "date_format(%s, 'MMMM')",
		"date_diff day":    "datediff(%[2]s, %[1]s)",
		"date_diff hour":   "timestampdiff(HOUR, date_trunc('hour', %s), date_trunc('hour', %s))",
		"date_diff minute": "timestampdiff(MINUTE, date_trunc('minute', %s), date_trunc('minute', %s))",
		"date_diff second": "timestampdiff(SECOND, date_trunc('second', %s), date_trunc('second', %s))",
		"starts_with":      "startswith(%s, %s)",
	},
}
