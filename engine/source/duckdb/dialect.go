package duckdb

import (
	"regexp"

	"joinery/engine/source"
)

// Dialect is DuckDB's SQL.
var Dialect = &source.Dialect{
	Name:           "DuckDB",
	Quote:          source.DoubleQuote,
	Literal:        source.SingleQuote,
	ZonedType:      regexp.MustCompile(`TIMESTAMP WITH TIME ZONE|TIMESTAMPTZ`),
	AsText:         "CAST(%s AS VARCHAR)",
	ApproxDistinct: "approx_count_distinct(%s)",
	Unnest:         "CROSS JOIN UNNEST(%[1]s) AS u(%[2]s)",
	SortsNullsLast: true,
	// A day is cut to its month twice as fast as a moment is.
	Functions: map[string]string{"moment to cut": "CAST(%s AS DATE)"},
}
