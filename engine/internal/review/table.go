package review

import (
	"joinery/engine/internal/check"
	"joinery/engine/internal/fit"
	"joinery/engine/internal/repair"
	"joinery/engine/internal/rule"
)

const (
	runs   = rule.MakesSQLRun
	proved = rule.ProvedByData
	reads  = rule.ReadsQuestion
)

// Rules is every rule. The manual's list is made from it.
//
// Each rule stands alone. The order only says which repair is tried first: spelling before names, and names before joins.
var Rules = []*rule.Rule{
	{Name: "foreign_quotes", Code: "quoting", Class: runs, Whole: repair.ForeignQuotes,
		About: "A name in backticks or square brackets."},
	{Name: "unquoted_name", Code: "quoting", Class: runs, Whole: repair.UnquotedNames,
		About: "A name that is a keyword, or has a space or a sign in it, written without quotes."},
	{Name: "foreign_limit", Code: "dialect", Class: runs, Whole: repair.ForeignLimits,
		About: "`TOP 3`, or `LIMIT 2, 3`."},
	{Name: "unknown_table", Code: "unknown_table", Class: runs, Each: repair.UnknownTables,
		About: "A table in the singular, by a synonym, or misspelt."},
	{Name: "double_quoted_text", Code: "quoting", Class: runs, Each: repair.DoubleQuotedText,
		About: "A value in double quotes, where no column has that name."},
	{Name: "unknown_column", Code: "unknown_column", Class: runs, Each: repair.UnknownColumns,
		About: "A column on the wrong alias, under a near name, or of a table that is not in `FROM`. The table is joined."},
	{Name: "ambiguous_column", Code: "ambiguous_column", Class: runs, Each: repair.AmbiguousColumns,
		About: "A name that several tables have. It is no guess if the join makes them equal, or only one holds the value sought."},
	{Name: "missing_on", Code: "missing_join_condition", Class: runs, Whole: repair.MissingOn,
		About: "A `JOIN` with no `ON`. The condition comes from the graph, with any tables between."},
	{Name: "invented_join", Code: "invented_join", Class: runs, Each: repair.BrokenJoins,
		About: "A join on a column, or through a table, that does not exist. Sound joins, their filters and `LEFT` are kept."},
	{Name: "foreign_function", Code: "dialect", Class: runs, Whole: repair.ForeignFunctions,
		About: "A common function of SQLite, MySQL, PostgreSQL or SQL Server, in a query on local files."},
	{Name: "mistyped_argument", Code: "stored_as_text", Class: runs, Each: repair.MistypedArguments,
		About: "A number or date that is stored as text or as an epoch number, or a number that is used as text."},
	{Name: "ungrouped_column", Code: "grouping", Class: runs, Each: repair.UngroupedColumns,
		About: "A bare column beside an aggregate. It joins `GROUP BY`, or beside a lone `MIN` or `MAX` is taken from the row that has it."},
	{Name: "many_rows", Code: "many_rows", Class: runs, Each: repair.ManyRows,
		About: "`= (subquery)` where the subquery has several rows."},

	{Name: "equals_null", Code: "equals_null", Class: proved, Each: check.EqualsNull, Applied: true,
		About: "`= NULL` or `<> NULL`, which is true for no row."},
	{Name: "not_in_null", Code: "not_in_null", Class: proved, Each: check.NullsInNotIn, Applied: true,
		About: "`NOT IN` over a subquery that has a NULL, which is true for no row."},
	{Name: "value_case", Code: "unknown_value", Class: proved, Each: check.ValueCase, Applied: true,
		About: "A value that is stored only in another case, or with other accents or spacing."},
	{Name: "unmatched_pattern", Code: "unknown_value", Class: proved, Each: check.UnmatchedPatterns, Applied: true,
		About: "A `LIKE` that matches nothing. It becomes `ILIKE` if that matches."},
	{Name: "disguised_date", Code: "compared_as_text", Class: proved, Each: check.DisguisedDates, Applied: true,
		About: "A day compared with dates that are stored as text in another format."},
	{Name: "multiplied_total", Code: "fan_out", Class: proved, Each: check.FanOut,
		About: "A sum, average or count that takes a row more than once, with the measured factor. Values are followed through subqueries, " +
			"windows, groups, unions, `PIVOT` and `unnest`. An order's total on each of its lines, and a balance on each date, are repeats too."},
	{Name: "counted_combinations", Code: "fan_out", Class: proved, Each: check.CountedCombinations,
		About: "`COUNT(*)` over two joins to children, which multiply each other."},
	{Name: "many_to_many", Code: "fan_out", Class: proved, Each: check.RepeatedRows,
		About: "A count or a list over a join that finds several rows on both sides, such as a lookup with a duplicate, " +
			"or a history table joined without its dates."},
	{Name: "counted_children", Code: "fan_out", Class: proved, Each: check.CountedChildren,
		About: "`COUNT(*)` over a join to children that give no column. It is a note, unless the count's alias names the parent."},
	{Name: "merged_values", Code: "merged_values", Class: proved, Each: check.MergedValues,
		About: "`SUM(DISTINCT x)`, or a sum over `SELECT DISTINCT` without a key, where different rows have the same value."},
	{Name: "lost_rows", Code: "rows_lost", Class: proved, Each: check.LostRows,
		About: "An inner join that drops rows whose key is NULL or matches nothing, with the share. It is a warning under a total."},
	{Name: "unrelated_join", Code: "unsupported_join", Class: proved, Each: check.UnsupportedJoins,
		About: "A join on columns that nothing relates."},
	{Name: "unrelated_lookup", Code: "unsupported_join", Class: proved, Each: check.UnsupportedLookups,
		About: "A key sought with `IN` among another kind of key, or in a subquery that lacks the column and so selects the outer row's own."},
	{Name: "unconfirmed_join", Code: "unconfirmed_join", Class: proved, Each: check.UnconfirmedJoins,
		About: "A join that the graph does not know, but whose values overlap."},
	{Name: "cross_join", Code: "missing_join_condition", Class: proved, Each: check.CrossJoins,
		About: "Tables that nothing joins. It is a note if `CROSS JOIN` is written out."},
	{Name: "unmatched_counted", Code: "unmatched_counted", Class: proved, Each: check.UnmatchedCounted,
		About: "`COUNT(*)` over a `LEFT JOIN`, which gives 1 for a parent that has no children."},
	{Name: "shared_name", Code: "shared_name", Class: proved, Each: check.SharedNames,
		About: "Groups by a name that two things share, and that so count as one."},
	{Name: "absent_value", Code: "unknown_value", Class: proved, Each: check.UnknownValues,
		About: "A value that its column lacks, with the nearest ones, and the column that has it if another does."},
	{Name: "value_variants", Code: "value_variants", Class: proved, Each: check.ValueVariants,
		About: "A value that its column stores in several spellings."},
	{Name: "text_order", Code: "compared_as_text", Class: proved, Each: check.TextOrder,
		About: "Numbers or dates that are stored as text, and sorted or compared as text."},
	{Name: "timestamp_vs_day", Code: "timestamp_vs_day", Class: proved, Each: check.BareDays,
		About: "A timestamp compared with a bare day, which means its midnight. It is a note where `BETWEEN` ends on the first of a month."},
	{Name: "date_out_of_range", Code: "date_out_of_range", Class: proved, Each: check.DatesOutOfRange,
		About: "Dates that no row can meet."},
	{Name: "integer_division", Code: "integer_division", Class: proved, Each: check.WholeDivision,
		About: "A ratio of two integers whose fraction is dropped, by PostgreSQL or by DuckDB's `divide`."},
	{Name: "mixed_currency", Code: "mixed_currency", Class: proved, Whole: check.MixedCurrencies,
		About: "A figure over amounts in [several currencies](files.md#currencies)."},
	{Name: "empty_result", Code: "empty_result", Class: proved, Whole: check.EmptyResult,
		About: "Which predicate left no rows. It is a warning if there is a question, whose asker cannot tell it from a wrong query."},
	{Name: "tie_at_limit", Code: "tie_at_limit", Class: proved, Whole: check.TieAtLimit,
		About: "A `LIMIT` that cuts through a tie, in tables of up to 500,000 rows."},
	rule.Unchecked,

	{Name: "unused_value", Code: "value_unused", Class: reads, Whole: fit.UnusedValues,
		About: "A stored value that the question names, whose column the SQL does not use. A value that is only said to be included is not one."},
	{Name: "unused_number", Code: "value_unused", Class: reads, Whole: fit.UnusedNumbers,
		About: "A number of the question, such as a year or a bound, that the SQL has in no form."},
	{Name: "unused_period", Code: "period_unused", Class: reads, Whole: fit.UnusedPeriods,
		About: "A period such as \"last month\", where the SQL tests dates and none is in it, or tests none."},
	{Name: "unused_term", Code: "term_unused", Class: reads, Whole: fit.UnusedTerms,
		About: "A term of `joinery.yaml` that the question names, whose columns or values the SQL does not use."},
	{Name: "unasked_predicate", Code: "unasked_filter", Class: reads, Each: fit.UnaskedPredicates,
		About: "A value, key or year in `WHERE` that the question does not have, or only says to include."},
	{Name: "unasked_children", Code: "fan_out", Class: reads, Each: fit.UnaskedChildren,
		About: "`COUNT(*)` over a join to children that give no column, where the question names the parents and not the children."},
	{Name: "wrong_role", Code: "wrong_role", Class: reads, Each: fit.WrongRoles,
		About: "A join on one foreign key, where the question names another to the same table."},
	{Name: "ambiguous_role", Code: "ambiguous", Class: reads, Each: fit.AmbiguousRoles,
		About: "A join on one of several foreign keys to the same table, where the question names none. `ask` then asks which is meant."},
}
