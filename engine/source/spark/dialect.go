package spark

import "joinery/engine/source"

// Dialect is Spark's SQL, with names in double quotes, as in every other dialect.
var Dialect = &source.Dialect{
	Name:           "Spark",
	Quote:          source.DoubleQuote,
	Literal:        source.BackslashQuote,
	AsText:         "CAST(%s AS STRING)",
	ApproxDistinct: "approx_count_distinct(%s)",
	Unnest:         "CROSS JOIN LATERAL explode(%[1]s) AS u(%[2]s)",
	Sample:         "(SELECT * FROM %[1]s) TABLESAMPLE (%[2]s PERCENT) REPEATABLE (1)",
	WholeRows:      20_000_000,
	Hints:          "Put text in single quotes. Use year(d) for the year of a date.",
}
