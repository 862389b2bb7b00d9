package short

import (
	"strconv"
	"strings"
	"time"

	"joinery/kg"
)

// How tightly each operator binds.
const (
	either = iota
	both
	negating
	comparing
	concatenating
	adding
	multiplying
	atomic
)

var precedence = map[string]int{
	"or": either, "and": both, "not": negating,
	"=": comparing, "<>": comparing, "<": comparing, "<=": comparing, ">": comparing, ">=": comparing,
	"in": comparing, "not in": comparing, "between": comparing, "is null": comparing, "is not null": comparing,
	"like": comparing, "not like": comparing, "ilike": comparing, "not ilike": comparing,
	"is not distinct from": comparing, "compare_distinct_from": comparing,
	"||": concatenating, "+": adding, "-": adding, "*": multiplying, "/": multiplying, "%": multiplying,
}

// spell writes a node whose columns have been resolved as SQL.
func (c *compilation) spell(n *node) string { return c.operand(n, either) }

func (c *compilation) spellAll(nodes []*node) []string { return mapped(nodes, c.spell) }

// operand spells a node, in brackets if it binds less tightly than is needed.
func (c *compilation) operand(n *node, needed int) string {
	sql, level := c.expression(n)
	if level < needed {
		return "(" + sql + ")"
	}
	return sql
}

// conditions spells conditions that are to be joined by AND.
func (c *compilation) conditions(nodes []*node) []string {
	if len(nodes) == 1 {
		return c.spellAll(nodes)
	}
	return mapped(nodes, func(n *node) string { return c.operand(n, both) })
}

func (c *compilation) expression(n *node) (string, int) {
	switch n.kind {
	case textNode:
		return c.dialect.Literal(n.op), atomic
	case dayNode:
		return "DATE '" + n.span.from.Format(time.DateOnly) + "'", atomic
	case momentNode:
		return c.expression(c.storedDate(n.args[0]))
	case periodNode:
		return c.expression(c.periodValue(unit(n.op), n.args[0]))
	case duringNode:
		return c.expression(rangeTest(n))
	case callNode:
		if level, isOperator := precedence[n.op]; isOperator {
			return c.operation(n, level), level
		}
		return c.function(n)
	case aggregateNode:
		return c.aggregateCall(n), atomic
	case windowNode:
		return c.filled(n, either), atomic
	case templateNode:
		return c.filled(n, atomic), negating
	}
	if strings.HasPrefix(n.op, "-") {
		return n.op, adding
	}
	return n.op, atomic
}

func (c *compilation) filled(n *node, needed int) string {
	var sql strings.Builder
	for i, arg := range n.args {
		sql.WriteString(n.parts[i] + c.operand(arg, needed))
	}
	return sql.String() + n.parts[len(n.args)]
}

func (c *compilation) operation(n *node, level int) string {
	word := strings.ToUpper(n.op)
	tighter := mapped(n.args, func(arg *node) string { return c.operand(arg, level+1) })
	switch {
	case n.calls("is null", "is not null"):
		return tighter[0] + " " + word
	case n.calls("not"):
		return "NOT " + c.operand(n.args[0], atomic)
	case len(n.args) == 1:
		return word + c.operand(n.args[0], atomic)
	case n.calls("in", "not in"):
		return tighter[0] + " " + word + " (" + strings.Join(c.spellAll(n.args[1:]), ", ") + ")"
	case n.calls("between"):
		return tighter[0] + " BETWEEN " + tighter[1] + " AND " + tighter[2]
	case n.calls("compare_distinct_from"):
		word = "IS DISTINCT FROM"
	case n.calls("/"):
		return c.division(n.args[0], n.args[1])
	}
	if level != comparing {
		tighter[0] = c.operand(n.args[0], level)
	}
	return strings.Join(tighter, " "+word+" ")
}

// division keeps the fraction on every engine, and is NULL for a divisor of zero.
func (c *compilation) division(dividend, divisor *node) string {
	if c.dialect.Functions["dividend"] != "" {
		dividend = call("dividend", dividend)
	}
	if constant, err := strconv.ParseFloat(divisor.op, 64); divisor.kind != numberNode || err != nil || constant == 0 {
		divisor = call("NULLIF", divisor, number(0))
	}
	return c.operand(dividend, multiplying) + " / " + c.operand(divisor, atomic)
}

func (c *compilation) function(n *node) (string, int) {
	switch n.op {
	case "same":
		return c.expression(n.args[0])
	case "interval":
		by := n.offset()
		if by.months != 0 {
			return "INTERVAL '" + strconv.Itoa(by.months) + "' MONTH", atomic
		}
		return "INTERVAL '" + strconv.Itoa(by.days) + "' DAY", atomic
	case "label":
		parts := mapped(n.args, func(part *node) *node { return call("coalesce", call("cast text", part), text("")) })
		return c.expression(call("NULLIF", call("trim", call("concat_ws", append([]*node{text(" ")}, parts...)...)), text("")))
	case "case":
		return c.cases(n.args), atomic
	case "cast text":
		return c.dialect.Text(c.spell(n.args[0])), atomic
	case "coalesce":
		return "COALESCE(" + strings.Join(c.spellAll(n.args), ", ") + ")", atomic
	}
	args := c.spellAll(n.args)
	if last := len(args) - 1; n.calls("strftime", "read time") && last == 1 && n.args[last].kind == textNode {
		args[last] = c.dialect.Pattern(n.args[last].op)
	}
	return c.dialect.Call(n.op, args...), atomic
}

func (c *compilation) cases(args []*node) string {
	var sql strings.Builder
	sql.WriteString("CASE")
	for ; len(args) > 1; args = args[2:] {
		sql.WriteString(" WHEN " + c.spell(args[0]) + " THEN " + c.spell(args[1]))
	}
	otherwise := c.spell(args[0])
	return sql.String() + when(otherwise != "NULL", " ELSE "+otherwise) + " END"
}

func (c *compilation) aggregateCall(n *node) string {
	if n.parts != nil {
		return c.filled(n, either)
	}
	args := c.spellAll(n.args)
	if len(n.filters) > 0 {
		counted := append(n.args[:len(n.args):len(n.args)], number(1))[0]
		args = []string{c.spell(call("case", joined("and", n.filters), counted, null))}
	}
	if len(args) == 0 {
		args = []string{"*"}
	}
	args[0] = when(n.distinct, "DISTINCT ") + args[0]
	if basicAggregates[n.op] {
		return strings.ToUpper(n.op) + "(" + strings.Join(args, ", ") + ")"
	}
	return c.dialect.Call(n.op, args...)
}

// basicAggregates take one value and skip NULLs, so a filter can be a CASE around that value.
var basicAggregates = map[string]bool{"sum": true, "count": true, "avg": true, "min": true, "max": true}

// storedDate reads a column as a date or a moment.
func (c *compilation) storedDate(column *node) *node {
	f := column.field
	if column.kind != fieldNode || f.Kind.IsTime() {
		return column
	}
	switch f.Form {
	case kg.EpochSeconds:
		return call("to_timestamp", column)
	case kg.EpochMillis:
		return call("to_timestamp", call("/", column, number(1_000)))
	case kg.EpochMicros:
		return call("to_timestamp", call("/", column, number(1_000_000)))
	case kg.DateAsNumber:
		return call("read time", call("cast text", call("cast bigint", column)), text("%Y%m%d"))
	}
	if f.Layout == "" {
		fail(Unclear, "%s holds dates as text that could be day first or month first: say which, as in month(strptime(%[1]s, '%%d/%%m/%%Y'))", f)
	}
	return call("read time", column, text(f.Layout))
}

// moved is a date moved along the calendar.
func moved(date *node, by offset) *node {
	switch {
	case by == offset{}:
		return date
	case by.months < 0 || by.days < 0:
		return call("-", date, by.times(-1).node())
	}
	return call("+", date, by.node())
}

func (c *compilation) periodValue(u unit, date *node) *node {
	shift := c.calendar.shift(u)
	shifted := moved(date, shift.times(-1))
	switch {
	case u != u.grain():
		return call(u.word(), shifted)
	case u == days && date.isDay():
		return date
	case u == days:
		return call("cast date", date)
	case u == fiscalYears:
		u = years
	}
	if c.dialect.Functions["moment to cut"] != "" && shifted.kind == momentNode && !shifted.isDay() {
		shifted = call("moment to cut", shifted)
	}
	return call("cast date", moved(call("date_trunc", text(u.word()), shifted), shift))
}

func rangeTest(n *node) *node {
	var bounds []*node
	if !n.span.from.IsZero() {
		bounds = append(bounds, call(">=", n.args[0], day(n.span.from)))
	}
	if !n.span.to.IsZero() {
		bounds = append(bounds, call("<", n.args[0], day(n.span.to)))
	}
	if len(bounds) == 0 {
		return call("is not null", n.args[0])
	}
	return joined("and", bounds)
}
