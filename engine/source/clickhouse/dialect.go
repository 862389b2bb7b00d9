package clickhouse

import "joinery/engine/source"

// Dialect is ClickHouse's SQL.
var Dialect = &source.Dialect{
	Name:           "ClickHouse",
	Quote:          source.DoubleQuote,
	Literal:        source.BackslashQuote,
	AsText:         "toString(%s)",
	ApproxDistinct: "uniq(%s)",
	Unnest:         "ARRAY JOIN %[1]s AS %[2]s",
	// SAMPLE needs a sampling key, which few tables have.
	Sample:    "(SELECT * FROM %[1]s WHERE rand() / 42949672.96 < %[2]s)",
	WholeRows: 50_000_000,
	Hints:     "Names are case-sensitive. Do not give an aggregate the name of a column. Use toYear(d) for the year of a date.",
}
