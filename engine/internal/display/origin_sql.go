package display

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg/words"
)

var (
	dateParts = strings.Fields("year isoyear quarter month week weekofyear day dayofmonth dayofweek isodow dayofyear hour date_part datepart")
	// pickers give one of their argument's values, and wrappers give it barely changed.
	pickers  = strings.Fields("min max any_value first last mode arg_min arg_max min_by max_by lag lead")
	wrappers = strings.Fields("round coalesce ifnull nullif")
	places   = strings.Fields("rank dense_rank row_number ntile")
	sums     = strings.Fields("sum count count_star count_if")
	// percentWords name a ratio in hundredths. A hundred times a ratio with another name may be cents.
	percentWords = words.Set("pct percent percentage share rate growth margin")
	grains       = map[string]string{"day": "date", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}
)

// definitions are the expressions that a statement's inner queries give names to.
type definitions map[string]*sqlast.Expr

// originsInSQL reads the select list of ordinary SQL. A column that it cannot place has a blank origin.
func originsInSQL(sql string, columns []source.Column) []origin {
	origins := make([]origin, len(columns))
	statement, err := sqlast.Parse(context.Background(), sql)
	if err != nil {
		return origins
	}
	query := statement.Query
	inner := definitions{}
	inner.gatherWithin(query)
	for len(query.Operands) > 0 {
		query = query.Operands[0]
	}
	isListed := len(query.Select) == len(columns) && every(query.Select, func(e *sqlast.Expr) bool { return e.Kind != sqlast.StarExpr })
	hasTotals := false
	for i, column := range columns {
		item := &sqlast.Expr{Kind: sqlast.ColumnExpr, Path: []string{column.Name}}
		if isListed {
			item = query.Select[i]
		}
		origins[i] = inner.origin(item, column.Name)
		if order := statement.Query.OrderBy; len(order) > 0 {
			key := squeezed(statement.Text(order[0].Expr.Span))
			origins[i].ranks = slices.Contains([]string{squeezed(statement.Text(item.Span)), squeezed(column.Name), strconv.Itoa(i + 1)}, key)
		}
		hasTotals = hasTotals || item.Contains((*sqlast.Expr).IsAggregate)
	}
	for i := range origins {
		// A number that comes before totals is what they are split by. One that follows a name may be a figure, such as a price.
		origins[i].isGroup = hasTotals && !origins[i].isTotal && i == 0
		origins[i].isAdditive = origins[i].isAdditive && !query.Subtotals
	}
	return origins
}

func (d definitions) gatherWithin(query *sqlast.Query) {
	for _, cte := range query.CTEs {
		d.gather(cte.Query)
	}
	for _, operand := range query.Operands {
		d.gatherWithin(operand)
	}
	d.gatherFrom(query.From)
}

func (d definitions) gatherFrom(from *sqlast.From) {
	if from != nil {
		d.gather(from.Query)
		d.gatherFrom(from.Left)
		d.gatherFrom(from.Right)
	}
}

func (d definitions) gather(query *sqlast.Query) {
	if query == nil {
		return
	}
	d.gatherWithin(query)
	named := map[string]*sqlast.Expr{}
	for _, item := range query.Select {
		if item.Alias != "" {
			named[strings.ToLower(item.Alias)] = d.core(item)
		}
	}
	for name, item := range named {
		d[name] = item
	}
}

// core is what an expression shows, less its casts and rounding, and with an inner query's name replaced by its definition.
func (d definitions) core(e *sqlast.Expr) *sqlast.Expr {
	for e = e.Uncast(); (e.Calls(wrappers...) || e.Is(wrappers...)) && len(e.Args) > 0; {
		e = e.Args[0].Uncast()
	}
	if e.Kind == sqlast.SubqueryExpr && e.Name == "scalar" && len(e.Query.Select) == 1 {
		return d.core(e.Query.Select[0])
	}
	if defined := d[strings.ToLower(columnName(e))]; defined != nil {
		return defined
	}
	return e
}

func columnName(e *sqlast.Expr) string {
	if e.Kind != sqlast.ColumnExpr || len(e.Path) == 0 {
		return ""
	}
	return e.Path[len(e.Path)-1]
}

func (d definitions) origin(item *sqlast.Expr, name string) origin {
	e := d.core(item)
	isTotal := func(part *sqlast.Expr) bool { return d.core(part).IsAggregate() }
	o := origin{isTotal: e.Contains(isTotal), isAdditive: e.Calls(sums...) && !e.Distinct}
	if e.Folds(pickers...) && len(e.Args) > 0 {
		e = d.core(e.Args[0])
	}
	o.stored, o.isPlace, o.isDatePart = columnName(e), e.Folds(places...), e.Calls(dateParts...)
	o.isQuantity = e.Folds(sums...) || o.stored == "" && !o.isDatePart && !o.isPlace && e.Contains(isTotal)
	o.isPercent = isHundredTimesRatio(e) && slices.ContainsFunc(words.OfName(name), func(word string) bool { return percentWords[word] })
	o.isMetric = e.Contains(func(part *sqlast.Expr) bool { return part.Is("/", "*") || part.Folds("avg") }) && !item.Calls("round")
	if e.Calls("date_trunc", "datetrunc") && len(e.Args) > 0 {
		o.grain = grains[strings.ToLower(e.Args[0].Name)]
	}
	return o
}

func isHundredTimesRatio(e *sqlast.Expr) bool {
	isHundred := func(arg *sqlast.Expr) bool {
		number, _ := strconv.ParseFloat(arg.Uncast().Name, 64)
		return arg.Uncast().Kind == sqlast.NumberExpr && number == 100
	}
	return e.Is("*", "/") && e.Contains(func(part *sqlast.Expr) bool { return part.Is("/") }) &&
		e.Contains(func(part *sqlast.Expr) bool { return part.Is("*") && slices.ContainsFunc(part.Args, isHundred) })
}
