package postgres

import (
	"regexp"
	"strings"

	"joinery/engine/source"
)

// Dialect is PostgreSQL's SQL.
var Dialect = &source.Dialect{
	Name:            "PostgreSQL",
	Quote:           source.DoubleQuote,
	Literal:         source.SingleQuote,
	DividesWhole:    true,
	FoldsCase:       true,
	ZonedType:       regexp.MustCompile(`timestamp(\(\d\))? with time zone`),
	AsText:          "CAST(%s AS TEXT)",
	ApproxDistinct:  "count(DISTINCT %s)",
	Unnest:          "CROSS JOIN LATERAL unnest(%[1]s) AS %[2]s",
	Sample:          "(SELECT * FROM %[1]s TABLESAMPLE SYSTEM (%[2]s) REPEATABLE (1))",
	WholeRows:       1_000_000,
	Hints:           "Dividing two integers drops the fraction, so multiply by 1.0 first. Use EXTRACT(YEAR FROM d) for part of a date.",
	TypesNullAsText: true,
	DatePattern: strings.NewReplacer("%Y", "YYYY", "%y", "YY", "%m", "MM", "%d", "DD", "%H", "HH24", "%M", "MI", "%S", "SS",
		"%b", "Mon", "%B", "FMMonth", "T", `"T"`, "Z", `"Z"`),
	Functions: map[string]string{
		"dividend":         "CAST(%s AS NUMERIC)",
		"cast double":      "CAST(%s AS DOUBLE PRECISION)",
		"read number":      "CAST(substring(%s FROM '^ *[-+]?[0-9]*[.]?[0-9]+ *$') AS NUMERIC)",
		"read time":        "CASE WHEN %[1]s ~ '[0-9]{4}' THEN to_timestamp(%[1]s, %[2]s) END",
		"each day":         "generate_series(%s, %s, INTERVAL '1' DAY)",
		"strftime":         "to_char(%s, %s)",
		"year":             "CAST(EXTRACT(YEAR FROM %s) AS INTEGER)",
		"quarter":          "CAST(EXTRACT(QUARTER FROM %s) AS INTEGER)",
		"month":            "CAST(EXTRACT(MONTH FROM %s) AS INTEGER)",
		"day":              "CAST(EXTRACT(DAY FROM %s) AS INTEGER)",
		"hour":             "CAST(EXTRACT(HOUR FROM %s) AS INTEGER)",
		"dayofweek":        "CAST(EXTRACT(DOW FROM %s) AS INTEGER)",
		"isodow":           "CAST(EXTRACT(ISODOW FROM %s) AS INTEGER)",
		"dayname":          "to_char(%s, 'FMDay')",
		"monthname":        "to_char(%s, 'FMMonth')",
		"date_diff day":    "(CAST(%[2]s AS DATE) - CAST(%[1]s AS DATE))",
		"date_diff hour":   "(EXTRACT(EPOCH FROM date_trunc('hour', %[2]s) - date_trunc('hour', %[1]s)) / 3600)",
		"date_diff minute": "(EXTRACT(EPOCH FROM date_trunc('minute', %[2]s) - date_trunc('minute', %[1]s)) / 60)",
		"date_diff second": "EXTRACT(EPOCH FROM date_trunc('second', %[2]s) - date_trunc('second', %[1]s))",
		"round/2":          "round(CAST(%s AS NUMERIC), %s)",
		"median":           "percentile_cont(0.5) WITHIN GROUP (ORDER BY %s)",
		"contains":         "(strpos(%s, %s) > 0)",
	},
}
