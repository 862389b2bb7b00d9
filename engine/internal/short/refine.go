package short

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	mirrored      = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
	textFunctions = words.Set("like ilike || substr substring left right length strptime try_strptime replace concat")
	numberUses    = words.Set("sum avg median min max + - * / round abs")
)

// refine rewrites an expression in the light of its columns' types: dates that are stored otherwise become dates,
// comparisons with periods become ranges, and dates that are known already are worked out.
func (c *compilation) refine(n *node) *node {
	if n.kind == momentNode {
		return n
	}
	if n.kind == fieldNode && holdsTime(n.field.Column) {
		return &node{kind: momentNode, args: []*node{n}, term: n.term}
	}
	n = n.mapArgs(c.refine)
	n.filters = mapped(n.filters, asCondition)
	for i, arg := range n.args {
		n.args[i] = c.refineArgument(n, i, arg)
	}
	if n.kind != callNode {
		return n
	}
	refined := *c.refineCall(n)
	if n.term != nil {
		refined.term = n.term
	}
	return &refined
}

func (c *compilation) refineArgument(parent *node, position int, arg *node) *node {
	_, compares := mirrored[parent.op]
	hasNumber := slices.ContainsFunc(parent.args, func(other *node) bool { return other.kind == numberNode })
	compares = compares || parent.calls("between", "in")
	stored := arg.kind == momentNode && len(arg.args) == 1 && !arg.args[0].field.Kind.IsTime()
	numberAsText := arg.kind == fieldNode && arg.field.Form == kg.NumberAsText
	switch {
	case stored && (textFunctions[parent.op] || parent.calls("not like", "/", "*", "//", "%", "to_timestamp", "epoch_ms")):
		return arg.args[0]
	case stored && compares && hasNumber:
		return arg.args[0]
	case numberAsText && (numberUses[parent.op] || compares && hasNumber):
		return call("read number", arg)
	case parent.calls("and", "or", "not") || parent.op == "filtered" && position == 1:
		return asCondition(arg)
	}
	return arg
}

// asCondition reads a flag that is stored as 0 and 1, or as no and yes, as true where it says yes.
func asCondition(n *node) *node {
	if n.kind != fieldNode || n.field.Form != kg.Flag || n.field.Kind == kg.Boolean {
		return n
	}
	if n.field.Kind.IsNumber() {
		return call("=", n, number(1))
	}
	if yes := those(n.field.Values, words.IsYes); len(yes) > 0 {
		return call("in", append([]*node{n}, mapped(yes, text)...)...)
	}
	return n
}

func (c *compilation) refineCall(n *node) *node {
	if _, compares := mirrored[n.op]; compares || n.calls("between", "in") {
		return c.comparison(n)
	}
	switch {
	case n.calls("+", "-") && len(n.args) == 2:
		return dateArithmetic(n)
	case n.calls("like") && len(n.args) == 2:
		return cmp.Or(c.likePeriod(n), n)
	case n.calls("date_part") && len(n.args) == 2 && n.args[0].kind == textNode:
		if part := strings.ToLower(n.args[0].op); slices.Contains(strings.Fields("year quarter month day hour dow isodow"), part) {
			return c.refineCall(call(cmp.Or(functionNames[part], part), n.args[1]))
		}
	case n.calls("date_trunc") && len(n.args) == 2 && n.args[0].kind == textNode:
		if u, known := timeWords[strings.ToLower(n.args[0].op)]; known {
			return c.periodNode(u.grain(), n.args[1])
		}
	case n.calls("date_diff") && len(n.args) == 3:
		return dateDifference(strings.TrimSuffix(strings.ToLower(n.args[0].op), "s"), c.asDate(n.args[1]), c.asDate(n.args[2]))
	case len(n.args) == 1:
		if u, known := map[string]unit{"year": yearNumber, "month": monthNumber, "cast date": days}[n.op]; known {
			return c.periodNode(u, n.args[0])
		}
	}
	return n
}

// asDate reads text that is a day as that day.
func (c *compilation) asDate(n *node) *node {
	if date, err := time.Parse(time.DateOnly, n.op); n.kind == textNode && err == nil {
		return day(date)
	}
	return n
}

func (c *compilation) periodNode(u unit, of *node) *node {
	of = c.asDate(of)
	if of.kind == periodNode && unit(of.op) == unit(of.op).grain() && c.calendar.nests(unit(of.op), u) {
		of = of.args[0]
	}
	switch {
	case of.kind != dayNode:
		return period(u, of)
	case u != u.grain():
		return number(c.calendar.number(u, of.span.from))
	}
	return day(c.calendar.periodOf(u, of.span.from).from)
}

func dateDifference(part string, from, to *node) *node {
	count := func(date *node) *node { return period(yearNumber, date) }
	switch part {
	case "month":
		count = monthsUpTo
		fallthrough
	case "year":
		return call("-", count(to), count(from))
	}
	return call("date_diff", text(part), from, to)
}

func monthsUpTo(date *node) *node {
	return call("+", call("*", period(yearNumber, date), number(12)), period(monthNumber, date))
}

func dateArithmetic(n *node) *node {
	left, right := n.args[0], n.args[1]
	sign := map[string]int{"+": 1, "-": -1}[n.op]
	a, leftIsWhole := left.whole()
	b, rightIsWhole := right.whole()
	switch {
	case leftIsWhole && rightIsWhole:
		return number(a + sign*b)
	case left.kind == dayNode && rightIsWhole:
		return day(left.span.from.AddDate(0, 0, sign*b))
	case left.kind == dayNode && right.calls("interval"):
		return day(right.offset().times(sign).after(left.span.from))
	case sign < 0 && left.isDay() && right.isDay():
		return dateDifference("day", right, left)
	}
	return n
}

func (n *node) whole() (int, bool) {
	value, err := strconv.ParseInt(n.op, 10, 32)
	return int(value), n.kind == numberNode && err == nil
}

func (n *node) offset() offset {
	months, _ := n.args[0].whole()
	days, _ := n.args[1].whole()
	return offset{months, days}
}

// isDay reports whether n is known to be a date with no time of day.
func (n *node) isDay() bool {
	switch n.kind {
	case dayNode:
		return true
	case periodNode:
		return unit(n.op) == unit(n.op).grain()
	case momentNode:
		return len(n.args) == 1 && n.args[0].field.Kind == kg.Date
	case aggregateNode:
		return (n.op == "min" || n.op == "max") && len(n.args) == 1 && n.args[0].isDay()
	}
	return false
}

func (n *node) isCondition() bool {
	if n.calls("same") {
		return n.args[0].isCondition()
	}
	isBoolean := n.kind == fieldNode && n.candidates()[0].Kind == kg.Boolean && n.term != nil
	isSubquery := n.kind == templateNode && isMembership(strings.Join(n.parts, "x"))
	level, isOperator := precedence[n.op]
	isTest := n.kind == callNode && (isOperator && level <= comparing || conditionFunctions[n.op])
	return n.kind == duringNode || isBoolean || isSubquery || isTest
}

var conditionFunctions = words.Set("contains starts_with ends_with regexp_matches regexp_full_match list_contains")

func isMembership(sql string) bool {
	head, _, _ := strings.Cut(strings.ToLower(sql), "(")
	return words.HasSuffix(strings.TrimSpace(head), "in", "exists", "any", "all")
}

func (c *compilation) comparison(n *node) *node {
	subject, values := n.args[0], n.args[1:]
	if reverse, isBinary := mirrored[n.op]; isBinary && subject.isConstant() && !values[0].isConstant() {
		return c.comparison(call(reverse, values[0], subject))
	}
	if subject.kind == fieldNode && subject.field.Form == kg.Flag && n.calls("=") && values[0].kind == keywordNode {
		return flagIs(subject, values[0], n)
	}
	if subject.kind != periodNode && subject.kind != momentNode {
		return n
	}
	if recurring := asRecurring(n); recurring != nil {
		return recurring
	}
	return c.rangeComparison(n)
}

func flagIs(flag, value, otherwise *node) *node {
	switch yes := asCondition(flag); {
	case yes != flag && value.op == "TRUE":
		return yes
	case yes != flag && value.op == "FALSE":
		return call("not", yes)
	}
	return otherwise
}

// asRecurring reads month = 3, month = 'March' and quarter = 'Q1' as being about every year. It is nil for any other comparison.
func asRecurring(n *node) *node {
	subject := n.args[0]
	u, recurs := map[unit]unit{months: monthNumber, quarters: quarterNumber}[unit(subject.op)]
	if !recurs {
		return nil
	}
	args := []*node{period(u, subject.args[0])}
	for _, value := range n.args[1:] {
		ordinal, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(value.op), when(u == quarterNumber, "Q")))
		for _, layout := range []string{"January", "Jan"} {
			if date, notMonth := time.Parse(layout, value.op); notMonth == nil && u == monthNumber {
				ordinal, err = int(date.Month()), nil
			}
		}
		if err != nil || ordinal > 999 {
			return nil
		}
		if last := 12 / u.size().months; ordinal < 1 || ordinal > last {
			fail(Unclear, "there is no %s %s: write a number from 1 to %d", u.word(), value.op, last)
		}
		args = append(args, number(ordinal))
	}
	return call(n.op, args...)
}

// rangeComparison turns a comparison with days or periods into ranges of the date itself, which an index can serve.
func (c *compilation) rangeComparison(n *node) *node {
	subject, u := n.args[0], days
	if subject.kind == periodNode {
		subject, u = subject.args[0], unit(subject.op)
	}
	var spans []span
	for _, value := range n.args[1:] {
		s, isPeriod := c.spanOf(value, u, n.args[0].kind == periodNode)
		if !isPeriod {
			return n
		}
		if u == yearNumber && value.kind == textNode && s.size().months < 12 && s.size().days == 0 {
			u = days // year >= '2024-03' is from that March
		}
		spans = append(spans, s)
	}
	// A period is compared by its first day, so a bound inside one moves to the start of the next.
	next := func(date time.Time) time.Time { return c.calendar.periodOf(u, date.AddDate(0, 0, -1)).to }
	first, last := spans[0], spans[len(spans)-1]
	bounds, isRange := map[string]span{
		"<": {to: next(first.from)}, "<=": {to: next(first.to)}, ">": {from: next(first.to)}, ">=": {from: next(first.from)},
		"between": {next(first.from), next(last.to)},
	}[n.op]
	if isRange {
		return during(subject, bounds)
	}
	equal := joined("or", mapped(spans, func(s span) *node { return during(subject, span{c.calendar.periodOf(u, s.from).from, next(s.to)}) }))
	if n.op == "<>" {
		return call("not", equal)
	}
	return equal
}

func (c *compilation) spanOf(value *node, u unit, isTimeWord bool) (span, bool) {
	if value.kind == dayNode {
		return c.calendar.periodOf(days, value.span.from), true
	}
	if u.recurs() || value.kind != textNode && value.kind != numberNode {
		return span{}, false
	}
	s, isPeriod := c.calendar.parse(value.op)
	if isPeriod && u == fiscalYears && c.calendar.FiscalYearStart > time.January && s.size().months == 12 {
		fail(Unclear, "fiscal year %s could be the one that starts or ends then: give its first month, as fiscal_year = '%[1]s-%02d'",
			value.op, c.calendar.FiscalYearStart)
	}
	if !isPeriod && isTimeWord {
		fail(Unclear, "%s cannot be compared with %s: write a period as 2024, '2024-Q1', '2024-03' or '2024-03-15'", u.word(), value.op)
	}
	return s, isPeriod
}
