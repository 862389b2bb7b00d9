package display

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg/words"
)

// origin is what a query says of one of its columns.
type origin struct {
	// stored is the name of the table's column that it shows unchanged, if it does.
	stored string
	grain  string
	// subject is as in Format.
	subject string
	// isGroup says that the totals beside it are split by it.
	isGroup bool
	// isPlace says that it is a rank or a row's number, and isDatePart that it is a part of a date.
	isPlace, isDatePart bool
	// isQuantity says that it was added up or worked out, so that it is an amount whatever it is called.
	isQuantity bool
	// isMetric says that its last digits are an accident of arithmetic.
	isMetric                              bool
	isTotal, isAdditive, isPercent, ranks bool
}

var (
	identifierWords = words.Set("id key code no nr num number zip postcode phone sku")
	periodWords     = words.Set("year yr quarter month week day hour")
)

func (o origin) format(column source.Column, values []any) Format {
	isNested := func(cell any) bool {
		_, isList := cell.([]any)
		_, isObject := cell.(source.Object)
		return isList || isObject
	}
	switch {
	case slices.ContainsFunc(values, IsNumber):
		f := o.numbers(column.Name, values)
		f.Ranks = o.ranks
		return f
	case slices.ContainsFunc(values, isNested):
		return Format{Role: Other}
	case len(values) > 0 && every(values, func(cell any) bool { _, ok := Moment(cell); return ok }):
		declared := strings.ToUpper(column.Type)
		return Format{Role: Period, Grain: o.grain, isTimestamp: strings.Contains(declared, "TIME")}
	}
	return Format{Role: Label}
}

func (o origin) numbers(name string, values []any) Format {
	isNamed := func(kinds map[string]bool) bool {
		return slices.ContainsFunc([]string{name, o.stored}, func(name string) bool {
			parts := words.OfName(name)
			return len(parts) > 0 && kinds[parts[len(parts)-1]]
		})
	}
	isWhole := every(values, func(cell any) bool { return Float(cell) == math.Trunc(Float(cell)) })
	switch {
	case o.isQuantity:
	case isWhole && (o.isDatePart || o.grain != "" || isNamed(periodWords)):
		return Format{Role: Period, Numeric: true}
	case isWhole && (o.isPlace || isNamed(identifierWords)):
		return Format{Role: Identifier, Numeric: true}
	case o.isGroup:
		return Format{Role: Label, Numeric: true}
	}
	return o.measure(values)
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func originsInShort(compiled *short.Result) []origin {
	query, err := short.Parse(compiled.Query)
	if err != nil {
		query = &short.Query{}
	}
	hasTotals := slices.ContainsFunc(compiled.Columns, func(c short.Column) bool { return c.Kind == short.Metric })
	origins := make([]origin, len(compiled.Columns))
	for i, column := range compiled.Columns {
		isMetric, expression := column.Kind == short.Metric, squeezed(column.Expression)
		function, argument, _ := strings.Cut(expression, "(")
		o := origin{
			stored: strings.TrimRight(expression, ")"), grain: column.Grain, isGroup: hasTotals && !isMetric, isPlace: function == "rank_in",
			isMetric: isMetric, isTotal: isMetric, isAdditive: column.Additive, isPercent: column.Percent, ranks: ranksBy(query, i, column),
			isDatePart: slices.Contains(dateParts, function) || slices.Contains(pickers, function) && isCallOf(argument, dateParts),
		}
		o.isQuantity = isMetric && !o.isPlace && !o.isDatePart && !slices.Contains(pickers, function)
		if table, isQualified := strings.CutSuffix(expression, ".name"); isQualified && column.Name == "name" {
			o.subject = words.Noun(table)
		}
		origins[i] = o
	}
	return origins
}

func isCallOf(expression string, functions []string) bool {
	function, _, isCall := strings.Cut(expression, "(")
	return isCall && slices.Contains(functions, function)
}

// ranksBy reports whether a short query is first ordered by a column, or tests its rank.
func ranksBy(query *short.Query, at int, column short.Column) bool {
	spellings := []string{squeezed(column.Expression), squeezed(column.Name)}
	if len(query.OrderBy) > 0 && slices.Contains(append(spellings, strconv.Itoa(at+1)), squeezed(query.OrderBy[0].Expression)) {
		return true
	}
	return slices.ContainsFunc(query.Qualify, func(condition string) bool {
		return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(squeezed(condition), ","+spelling+")") })
	})
}

// squeezed is an expression without the spaces, quotes and capitals in which two spellings of it may differ.
func squeezed(expression string) string {
	var text strings.Builder
	for _, token := range sqlast.Tokenize(expression) {
		text.WriteString(strings.ToLower(strings.Trim(token.Text, `"`)))
	}
	return text.String()
}
