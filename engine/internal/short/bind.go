package short

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// maxNodes bounds a query with its terms written out, which can double in size at each term.
const maxNodes = 20_000

// binder turns parsed expressions into nodes. It is copied to enter a clause, an aggregate or a term.
type binder struct {
	*compilation
	statement *sqlast.Statement
	// table is where bare names are looked for first: that of a term, or the finest of a FROM written out of habit.
	table *kg.Table
	// tableAliases are the names that such a FROM gives.
	tableAliases map[string]*kg.Table
	// expanding are the terms whose definitions are being read, outermost first.
	expanding []*kg.Term
	// aliases are the select items that have a name. They come before the graph's names only after the rows are grouped.
	aliases map[string]*node
	grouped bool
	// perRow says that the expression is about one row, so that a name is a column sooner than a metric.
	perRow bool
}

func (b binder) all(exprs []*sqlast.Expr) []*node { return mapped(exprs, b.bind) }

func (b binder) bind(e *sqlast.Expr) *node {
	if b.nodes++; b.nodes > maxNodes {
		fail(Unclear, "the query has more than %d parts once its terms are written out: use fewer or simpler terms", maxNodes)
	}
	if e.Is("-") && barePeriod.MatchString(b.statement.Text(e.Span)) {
		return text(b.statement.Text(e.Span))
	}
	switch e.Kind {
	case sqlast.ColumnExpr:
		return b.name(e)
	case sqlast.StringExpr:
		return text(e.Name)
	case sqlast.NumberExpr:
		return &node{kind: numberNode, op: strings.ReplaceAll(e.Name, "_", "")}
	case sqlast.ConstantExpr:
		if e.Name == "" {
			return null
		}
		return keyword(strings.ToUpper(e.Name))
	case sqlast.CallExpr:
		return b.call(e)
	case sqlast.CaseExpr:
		return call("case", b.all(e.Args)...)
	case sqlast.CastExpr:
		return b.cast(e)
	case sqlast.SubqueryExpr:
		return b.subquery(e)
	case sqlast.WindowExpr:
		window := b.template(e.Span, slices.Concat(e.Args, e.Modifiers))
		window.kind, window.op, window.late = windowNode, e.Name, true
		return window
	case sqlast.StarExpr, sqlast.LambdaExpr:
		fail(Unclear, "a short query cannot have %s here: name the columns, or write full SQL with FROM", b.statement.Text(e.Span))
	}
	if e.Is("not") {
		return b.negation(e.Args[0])
	}
	if _, known := precedence[e.Name]; known || e.Name == "coalesce" {
		return call(e.Name, b.all(e.Args)...)
	}
	return b.template(e.Span, e.Args)
}

// template keeps syntax that needs no understanding as it was written, binding only the expressions in it.
func (b binder) template(whole sqlast.Span, holes []*sqlast.Expr, edits ...sqlast.Edit) *node {
	n := &node{kind: templateNode}
	done := whole.Start
	for _, hole := range slices.SortedFunc(slices.Values(holes), func(x, y *sqlast.Expr) int { return x.Span.Start - y.Span.Start }) {
		if hole.Span.Empty() || hole.Span.Start < done || hole.Span == whole || !whole.Covers(hole.Span) {
			continue
		}
		n.parts = append(n.parts, sqlast.ApplyWithin(b.statement.SQL, sqlast.Span{Start: done, End: hole.Span.Start}, edits...))
		n.args, done = append(n.args, b.bind(hole)), hole.Span.End
	}
	n.parts = append(n.parts, sqlast.ApplyWithin(b.statement.SQL, sqlast.Span{Start: done, End: whole.End}, edits...))
	return n
}

var (
	castNames = map[string]string{"date": "cast date", "double": "cast double", "varchar": "cast text", "text": "cast text",
		"string": "cast text", "integer": "cast integer", "int": "cast integer", "bigint": "cast bigint", "boolean": "cast boolean"}
	intervalText = regexp.MustCompile(`(?i)^\s*(-?\d+)\s*([a-z]+?)s?\s*$`)
)

func (b binder) cast(e *sqlast.Expr) *node {
	value := e.Args[0]
	if match := intervalText.FindStringSubmatch(value.Name); e.Name == "interval" && match != nil {
		if n := interval(match[1], match[2]); n != nil {
			return n
		}
	}
	written := strings.ToLower(b.statement.Text(e.Span))
	if name, known := castNames[e.Name]; known && !strings.HasPrefix(written, "try_cast") && !strings.HasSuffix(written, "]") {
		return call(name, b.bind(value))
	}
	return b.template(e.Span, e.Args)
}

// interval is so many of a unit, or nil if either is not plain.
func interval(count, name string) *node {
	n, err := strconv.Atoi(count)
	u, known := timeWords[strings.ToLower(name)]
	if err != nil || !known {
		return nil
	}
	return u.size().times(n).node()
}

func (o offset) node() *node { return call("interval", number(o.months), number(o.days)) }

var (
	functionNames = map[string]string{"count_star": "count", "countif": "count_if", "mean": "avg", "average": "avg", "datediff": "date_diff",
		"datetrunc": "date_trunc", "datepart": "date_part", "ifnull": "coalesce", "date": "cast date", "dayofmonth": "day", "dow": "dayofweek",
		"rank": "rank_in"}
	// analyses give the least and the most arguments of each function of a metric, and an example.
	analyses = map[string]struct {
		least, most int
		example     string
	}{
		"filtered": {2, 9, "filtered(revenue, year = 2024)"}, "share": {1, 9, "share(revenue)"}, "running": {1, 1, "running(revenue)"},
		"previous": {1, 2, "previous(revenue)"}, "change": {1, 2, "change(revenue)"}, "growth": {1, 2, "growth(revenue, year)"},
		"moving_average": {2, 2, "moving_average(revenue, 3)"}, "rank_in": {1, 9, "rank_in(year, revenue)"},
	}
)

func (b binder) call(e *sqlast.Expr) *node {
	name := e.Name
	if usual, known := functionNames[name]; known {
		name = usual
	}
	_, isAnalysis := analyses[name]
	written := strings.ToLower(b.statement.Text(e.Span))
	switch {
	case isMethodCall(e, written):
		fail(Unclear, "a short query cannot have %s: write %s(…) with no name or dot before it", b.statement.Text(e.Span), e.Name)
	case e.IsAggregate() || name == "avg":
		return b.aggregate(name, e)
	case isAnalysis:
		return b.analysis(name, e)
	case name == "today":
		return day(b.today)
	case name == "if" && len(e.Args) == 3:
		return call("case", b.all(e.Args)...)
	case strings.HasPrefix(written, "interval"):
		return b.interval(e)
	case name == "position" || !plainWord.MatchString(name):
		return b.template(e.Span, e.Args)
	}
	return call(name, b.all(e.Args)...)
}

// isMethodCall recognises price.round(2), in which the parser takes the first argument for the function's schema.
func isMethodCall(e *sqlast.Expr, written string) bool {
	head, _, _ := strings.Cut(written, "(")
	return strings.HasSuffix(strings.TrimSpace(head), "."+e.Name)
}

var plainWord = regexp.MustCompile(`^(cast )?[a-z_][a-z0-9_]*$`)

// interval reads INTERVAL 3 MONTH, which the parser gives as to_months of a cast of 3.
func (b binder) interval(e *sqlast.Expr) *node {
	count := e.Args[0].Uncast()
	if count.Calls("trunc") {
		count = count.Args[0].Uncast()
	}
	if n := interval(count.Name, strings.TrimSuffix(strings.TrimPrefix(e.Name, "to_"), "s")); n != nil {
		return n
	}
	return b.template(e.Span, those([]*sqlast.Expr{count}, func(count *sqlast.Expr) bool { return !count.IsLiteral() }))
}

func (b binder) analysis(name string, e *sqlast.Expr) *node {
	if usage := analyses[name]; len(e.Args) < usage.least || len(e.Args) > usage.most {
		fail(Unclear, "%s has the wrong number of arguments: write it as %s", b.statement.Text(e.Span), usage.example)
	}
	measured := b.measuredArgument(name, e.Args)
	n := &node{kind: analysisNode, op: name}
	metric := b.metric(e.Args[measured])
	if !metric.isComputed() && name != "rank_in" {
		metric = b.summed(metric, name, e)
	}
	b.perRow = true
	// The metric is always the first argument.
	n.args = append([]*node{metric}, b.all(slices.Delete(slices.Clone(e.Args), measured, measured+1))...)
	if name == "share" && len(n.args) == 2 && n.args[1].isCondition() {
		n.op = "share_where"
	}
	if name == "filtered" {
		if slices.ContainsFunc(n.args[1:], func(arg *node) bool { return arg.kind == numberNode || arg.kind == textNode }) {
			fail(Unclear, "%s needs a whole condition, as in %s", b.statement.Text(e.Span), analyses[name].example)
		}
		n.args = []*node{metric, joined("and", n.args[1:])}
	}
	if (name == "filtered" || n.op == "share_where") && n.args[1].isComputed() {
		fail(Unclear, "the condition of %s must be about rows: put a condition on a total in HAVING", name)
	}
	return n
}

// measuredArgument finds the metric among a function's arguments. It is the last in rank_in and the first elsewhere,
// unless it is plainly at the other end.
func (b binder) measuredArgument(name string, args []*sqlast.Expr) int {
	b.perRow = false
	last := len(args) - 1
	switch {
	case name == "moving_average" && args[0].IsLiteral():
		return last
	case name != "rank_in" || last == 0:
		return 0
	case !b.bind(args[last]).isComputed() && b.bind(args[0]).isComputed():
		return 0
	}
	return last
}

// summed takes a measure that is given where a metric is needed to mean its total.
func (b binder) summed(value *node, function string, e *sqlast.Expr) *node {
	if value.kind != fieldNode || !every(value.candidates(), func(f field) bool { return f.Role == kg.Measure }) {
		fail(Unclear, "%s needs a metric or an aggregate, as in %s", b.statement.Text(e.Span), analyses[function].example)
	}
	return &node{kind: aggregateNode, op: "sum", args: []*node{value}}
}

func (b binder) aggregate(name string, e *sqlast.Expr) *node {
	b.perRow, b.grouped = true, false
	n := &node{kind: aggregateNode, op: name, near: b.table}
	n.distinct = e.Distinct
	whole, ordering := e.Span, e.Modifiers
	if len(ordering) > 0 {
		if start, isFilter := b.filterBefore(ordering[0]); isFilter {
			n.filters, ordering, whole.End = b.bind(ordering[0]).conjuncts(), ordering[1:], start
		}
	}
	counted, countsRows := b.countedRows(name, e)
	switch {
	case countsRows:
		n.home, n.distinct = counted, false
	case len(ordering) > 0:
		written := b.template(whole, slices.Concat(e.Args, ordering))
		n.args, n.parts = written.args, written.parts
	case name == "sum" && len(e.Args) == 1 && b.namesMetric(e.Args[0]):
		b.perRow = false
		fallthrough
	default:
		n.args = b.all(e.Args)
	}
	if slices.ContainsFunc(slices.Concat(n.args, n.filters), (*node).isComputed) {
		return b.aggregateOfMetric(n, e)
	}
	if len(n.args) == 1 && (name == "count_if" || n.args[0].isCondition() && !n.distinct) {
		n.countCondition()
	}
	return n
}

// countCondition makes an aggregate of a condition one of the rows that meet it: their number, or for AVG their fraction.
func (n *node) countCondition() {
	switch condition := n.args[0]; n.op {
	case "count", "count_if":
		n.op, n.args, n.filters = "count", nil, append(n.filters, condition)
	case "sum", "avg":
		n.args[0] = call("case", condition, number(1), call("not", condition), number(0), null)
	}
}

// filterBefore finds the FILTER that an expression is the condition of.
func (b binder) filterBefore(condition *sqlast.Expr) (start int, found bool) {
	tokens := b.statement.Tokens
	at := sqlast.TokenAt(tokens, condition.Span.Start) - 1
	for at > 0 && tokens[at].Is("(", "WHERE", "NOT") {
		at--
	}
	return tokens[max(at, 0)].Start, at > 0 && tokens[at].Is("FILTER")
}

// countedRows recognises COUNT(orders), and COUNT(*), whose home is not yet known.
func (b binder) countedRows(name string, e *sqlast.Expr) (home, bool) {
	if name != "count" || len(e.Args) > 1 {
		return home{}, false
	}
	if len(e.Args) == 0 || e.Args[0].IsLiteral() || e.Args[0].Kind == sqlast.StarExpr && e.Args[0].Name == "" {
		return home{place: place{anchor: b.table}}, true
	}
	switch arg := e.Args[0]; arg.Kind {
	case sqlast.StarExpr:
		return b.rows([]string{arg.Name})
	case sqlast.ColumnExpr:
		return b.rows(arg.Path)
	}
	return home{}, false
}

// aggregateOfMetric accepts SUM(revenue) as revenue. Any other aggregate of a total does not say what it is a total of.
func (b binder) aggregateOfMetric(n *node, e *sqlast.Expr) *node {
	if len(n.args) == 0 || slices.ContainsFunc(n.filters, (*node).isComputed) {
		fail(Unclear, "the FILTER of %s must be about rows: put a condition on a total in HAVING", n.op)
	}
	metric, written := asFiltered(n.args[0]), b.statement.Text(e.Args[0].Span)
	switch {
	case n.op == "min" || n.op == "max":
		fail(Unclear, "%s is already a total. For the highest, write ORDER BY %[1]s DESC LIMIT 1; "+
			"for the highest in each group, QUALIFY rank_in(the group, %[1]s) = 1", written)
	case n.op != "sum" && (n.op != "count" || metric.op != "count") && (n.op != "avg" || !isPerCount(metric)):
		fail(Unclear, "%s is already a total, so say what its %s is taken over: %[1]s / COUNT(a table) is an average for each of its rows, "+
			"and SELECT %[2]s(x) FROM (SELECT a group, %[1]s AS x) is over groups", written, strings.ToUpper(n.op))
	case len(n.filters) > 0:
		return &node{kind: analysisNode, op: "filtered", args: []*node{metric, joined("and", n.filters)}}
	}
	return metric
}
