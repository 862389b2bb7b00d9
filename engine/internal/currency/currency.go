// Package currency warns of queries that add up, or compare, amounts in different currencies.
package currency

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

// Code marks the package's findings.
const Code = "mixed_currency"

// Count runs a query that gives one number. It gives -1 if the query fails.
type Count func(sql string) int64

var combining = strings.Fields("sum fsum kahan_sum avg mean median min max quantile quantile_cont quantile_disc stddev stddev_samp")

// Check finds the aggregates over several currencies. The data is asked only where the SQL does not keep them apart by itself.
func Check(r *query.Resolved, g *kg.Graph, dialect *source.Dialect, count Count) []finding.Finding {
	c := &checker{Writer: query.Writer{Resolved: r, Dialect: dialect}, graph: g, count: count, offered: map[offer][]*amount{}}
	var findings []finding.Finding
	for _, s := range r.Scopes {
		for _, call := range s.Find(combines) {
			for _, a := range c.varying(s, call.Args[0]) {
				found := a.finding()
				if !slices.Contains(findings, found) && !c.keepsApart(s, call, a) && !c.provedApart(s, call, a) {
					findings = append(findings, found)
				}
			}
		}
	}
	return findings
}

func combines(e *sqlast.Expr) bool {
	return e.Folds(combining...) && len(e.Args) > 0
}

func (a *amount) finding() finding.Finding {
	currency := kg.ColumnRef{Table: a.owner.Name, Column: a.currency.Name}.String()
	values := "several values"
	if samples := a.currency.Samples(); len(samples) > 1 && a.currency.Kind == kg.Text {
		values = strings.Join(samples[:min(len(samples), 4)], ", ")
	}
	return finding.Finding{Code: Code, Severity: finding.Warning, Message: fmt.Sprintf(
		"%s.%s is in several currencies (%s has %s), so a figure across them has no meaning: "+
			"group by %[3]s, filter to one, or convert first.", a.table.Name, a.column.Name, currency, values)}
}

type checker struct {
	query.Writer
	graph *kg.Graph
	count Count
	// offered spares following a column twice, which in a chain of CTEs would take exponential time.
	offered map[offer][]*amount
}

// offer is a column of a subquery or CTE.
type offer struct {
	scope    *query.Scope
	position int
}

// varying gives the amounts that make an expression's value, if their currency may differ between the scope's rows.
func (c *checker) varying(s *query.Scope, e *sqlast.Expr) []*amount {
	var amounts []*amount
	for _, ref := range c.valueRefs(e) {
		if ref.Source != nil {
			amounts = append(amounts, c.offeredBy(ref.Source, ref.Name)...)
		}
	}
	return slices.DeleteFunc(amounts, func(a *amount) bool { return c.converts(s, e, a) || c.filtersToOne(s, a) })
}

// valueRefs are the columns whose values reach an expression's result, unlike those that are only tested or counted.
func (c *checker) valueRefs(e *sqlast.Expr) []*query.Ref {
	if ref := c.Ref(e); ref != nil && ref.Item != nil {
		return c.valueRefs(ref.Item)
	} else if ref != nil {
		return []*query.Ref{ref}
	}
	isTest := e.Kind == sqlast.OperatorExpr && !e.Is("+", "-", "*", "/")
	if isTest || e.IsAggregate() && !combines(e) {
		return nil
	}
	var refs []*query.Ref
	for _, arg := range e.Args {
		refs = append(refs, c.valueRefs(arg)...)
	}
	return refs
}

// offeredBy follows a column of a table, subquery or CTE to the amounts in it.
func (c *checker) offeredBy(from *query.Source, name string) []*amount {
	if from.Table == nil {
		key := offer{from.Inner, slices.IndexFunc(from.ColumnNames(), func(own string) bool { return strings.EqualFold(own, name) })}
		if _, known := c.offered[key]; !known {
			c.offered[key] = distinct(c.outputOf(key.scope, key.position, name))
		}
		return c.offered[key]
	}
	if column := from.Table.Column(name); column != nil {
		if a := amountIn(c.graph, from.Table, column); a != nil {
			return []*amount{a}
		}
	}
	return nil
}

func distinct(amounts []*amount) (kept []*amount) {
	for _, a := range amounts {
		if !slices.ContainsFunc(kept, func(earlier *amount) bool { return earlier.column == a.column }) {
			kept = append(kept, a)
		}
	}
	return kept
}

func (c *checker) outputOf(s *query.Scope, position int, name string) (amounts []*amount) {
	if s == nil || position < 0 {
		return nil
	}
	for _, operand := range s.Operands {
		amounts = append(amounts, c.outputOf(operand, position, name)...)
	}
	hasStar := slices.ContainsFunc(s.Select, func(item *sqlast.Expr) bool { return item.Kind == sqlast.StarExpr })
	for i, item := range s.Select {
		if hasStar && strings.EqualFold(item.Alias, name) || !hasStar && i == position {
			return c.varying(s, item)
		}
	}
	for _, from := range s.Sources {
		if from.Has(name) {
			amounts = append(amounts, c.offeredBy(from, name)...)
		}
	}
	return slices.DeleteFunc(amounts, func(a *amount) bool { return c.filtersToOne(s, a) })
}

// tellsCurrency reports whether rows that agree in a column are in one currency.
func (a *amount) tellsCurrency(ref *query.Ref) bool {
	if ref == nil || ref.Column == nil {
		return false
	}
	isLink := a.link != nil && ref.Table == a.table && ref.Column.Name == a.link.Columns[0]
	isKey := (ref.Table == a.owner || ref.Table == a.table) && ref.Table.IsProvedUnique([]string{ref.Column.Name})
	return ref.Column == a.currency || isLink || isKey
}

func (c *checker) filtersToOne(s *query.Scope, a *amount) bool {
	return slices.ContainsFunc(s.Conditions, func(condition query.Condition) bool {
		keepsOtherRows := condition.Joined != nil && condition.Joined.Optional
		return !keepsOtherRows && c.picksOne(s, condition.Expr, a)
	})
}

// picksOne reports whether the rows that pass a test are in one currency.
func (c *checker) picksOne(s *query.Scope, test *sqlast.Expr, a *amount) bool {
	if !test.Is("=", "in") || len(test.Args) != 2 {
		return false
	}
	isOneValue := func(e *sqlast.Expr) bool {
		ref := c.Ref(e)
		return e.Uncast().IsLiteral() || e.Kind == sqlast.SubqueryExpr || ref != nil && ref.Source != nil && ref.Source.Scope != s
	}
	left, right := test.Args[0], test.Args[1]
	return a.tellsCurrency(c.Ref(left)) && isOneValue(right) || a.tellsCurrency(c.Ref(right)) && isOneValue(left)
}

var (
	rateWords = words.Set("fx exchange conversion forex kurs")
	// A rate of something else, such as tax, converts nothing.
	bareRateWords = words.Set("rate to in per usd eur gbp currency")
)

// converts reports whether an expression treats each currency in its own way, or applies a rate of exchange.
func (c *checker) converts(s *query.Scope, e *sqlast.Expr, a *amount) bool {
	isJoinedByCurrency := func(from *query.Source) bool {
		return slices.ContainsFunc(s.Equalities, func(join query.Equality) bool {
			return join.Left.Source == from && join.Right.Column == a.currency || join.Right.Source == from && join.Left.Column == a.currency
		})
	}
	isRate := func(ref *query.Ref) bool {
		isBare := !slices.ContainsFunc(words.OfName(ref.Name), func(word string) bool { return !bareRateWords[word] })
		return ref.Column != a.column && (isBare || says(ref.Name, rateWords) || isJoinedByCurrency(ref.Source))
	}
	return e.Contains(func(part *sqlast.Expr) bool {
		if ref := c.Ref(part); ref != nil && ref.Column == a.currency {
			return true
		}
		looksUp := part.Contains(func(inner *sqlast.Expr) bool { return inner.Kind == sqlast.SubqueryExpr && c.Inner(inner).Correlated })
		return part.Is("*", "/") && (looksUp || slices.ContainsFunc(c.Refs(part), isRate))
	})
}

// keepsApart reports whether the SQL itself gives the aggregate one currency at a time.
func (c *checker) keepsApart(s *query.Scope, call *sqlast.Expr, a *amount) bool {
	isGroupedByCurrency := slices.ContainsFunc(c.KeysOf(s, call), func(key *sqlast.Expr) bool { return a.tellsCurrency(c.Ref(key)) })
	isFilteredToOne := slices.ContainsFunc(call.Filter.Conjuncts(), func(test *sqlast.Expr) bool { return c.picksOne(s, test, a) })
	return isFilteredToOne || isGroupedByCurrency && !s.Subtotals
}

// provedApart asks the data whether each group of the scope has one currency, as those of one country or customer may.
func (c *checker) provedApart(s *query.Scope, call *sqlast.Expr, a *amount) bool {
	carrier, join := c.carrier(s, a)
	if carrier == "" || s.Subtotals {
		return false
	}
	selected, groups := []string{carrier + " AS carrier"}, []string{}
	for i, key := range c.Groups(s, call) {
		selected, groups = append(selected, fmt.Sprintf("%s AS key%d", key, i)), append(groups, fmt.Sprint("found.key", i))
	}
	currency, grouping := "found.carrier", ""
	if join != "" {
		currency = "parent." + c.Dialect.Quote(a.currency.Name)
	}
	if len(groups) > 0 {
		grouping = " GROUP BY " + strings.Join(groups, ", ")
	}
	rows := fmt.Sprintf("SELECT %s %s", strings.Join(selected, ", "), c.Rows(s, c.Exprs(call.Filter.Conjuncts())...))
	return c.count(fmt.Sprintf("%sSELECT count(*) FROM (SELECT count(DISTINCT %s) AS n FROM (%s) AS found%s%s) AS counted WHERE n > 1",
		c.With(s), currency, rows, join, grouping)) == 0
}

// carrier is the scope's column that gives the amount's currency, with the join to its parent if that is needed. It may be empty.
func (c *checker) carrier(s *query.Scope, a *amount) (column, join string) {
	columnOf := func(table *kg.Table, name string) string {
		var found []string
		for _, from := range s.Sources {
			if from.Name != "" && (from.Table == table || from.Table == nil && from.Has(name)) {
				found = append(found, c.Column(from, name))
			}
		}
		if len(found) != 1 {
			return ""
		}
		return found[0]
	}
	if own := columnOf(a.owner, a.currency.Name); own != "" || a.link == nil {
		return own, ""
	}
	join = fmt.Sprintf(" JOIN %s AS parent ON parent.%s = found.carrier", c.Dialect.Table(a.owner), c.Dialect.Quote(a.link.RefColumns[0]))
	return columnOf(a.table, a.link.Columns[0]), join
}
