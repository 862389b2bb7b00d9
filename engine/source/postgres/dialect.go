package postgres

import "joinery/engine/source"

// Dialect is PostgreSQL's SQL.
var Dialect = &source.Dialect{
	Name:           "PostgreSQL",
	Quote:          source.DoubleQuote,
	Literal:        source.SingleQuote,
	DividesWhole:   true,
	FoldsCase:      true,
	AsText:         "CAST(%s AS TEXT)",
	ApproxDistinct: "count(DISTINCT %s)",
	Unnest:         "CROSS JOIN LATERAL unnest(%[1]s) AS %[2]s",
	Sample:         "(SELECT * FROM %[1]s TABLESAMPLE SYSTEM (%[2]s) REPEATABLE (1))",
	WholeRows:      1_000_000,
	Hints:          "Dividing two integers drops the fraction, so multiply by 1.0 first. Use EXTRACT(YEAR FROM d) for part of a date.",
}
