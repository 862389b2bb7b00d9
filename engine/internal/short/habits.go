package short

import (
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// This file is about what people and models write out of habit. Where its meaning is plain it is accepted,
// and where it would silently mean something else it is refused.

// barePeriod is a period that lacks its quotes. As a subtraction, 2024-03 would be the year 2021.
var barePeriod = regexp.MustCompile(`^(?:19|20)\d\d-(?:(?:0[1-9]|1[0-2])(?:-\d\d)?|Q[1-4])$`)

var countWords = words.Set("count number num total")

// totalCalled reads a name that describes a total: total_revenue, avg_price, num_orders or order_count.
func (b binder) totalCalled(name string) *node {
	parts := those(words.OfName(name), func(part string) bool { return part != "of" })
	if len(parts) < 2 {
		return nil
	}
	first, rest := parts[0], strings.Join(parts[1:], "_")
	function := map[string]string{"total": "sum", "sum": "sum", "avg": "avg", "average": "avg"}[first]
	if term := b.term("average_" + rest); term != nil && function == "avg" {
		return b.expand(term)
	}
	if term := b.term(rest); term != nil && function == "sum" {
		if metric := b.expand(term); metric.isComputed() {
			return metric
		}
	}
	isMeasure := func(c *kg.Column) bool { return c.Role == kg.Measure && words.Glued(c.Name) == words.Glued(rest) }
	if measures := b.columnsWhere(isMeasure); function != "" && len(measures) > 0 {
		return &node{kind: aggregateNode, op: function, args: []*node{b.choice(measures)}, near: b.table}
	}
	switch last := len(parts) - 1; {
	case parts[last] == "count":
		return b.countOf([]string{strings.Join(parts[:last], "_")})
	case countWords[first] && rest != words.Singular(rest):
		return b.countOf([]string{rest})
	}
	return nil
}

// countOf is the number of the rows or things that a name is for, or nil if it is for none.
func (b binder) countOf(names []string) *node {
	counted, isRows := b.rows(names)
	if !isRows {
		return nil
	}
	return &node{kind: aggregateNode, op: "count", aggregation: aggregation{home: counted}}
}

// metric binds the argument of a function of metrics, in which a table stands for the number of its rows.
func (b binder) metric(e *sqlast.Expr) *node {
	b.perRow = false
	n := b.bind(e)
	if e.Kind == sqlast.ColumnExpr && !n.isComputed() && n.term == nil && b.aliases[strings.ToLower(e.Path[0])] == nil {
		if count := b.countOf(e.Path); count != nil {
			return count
		}
	}
	return n
}

// refuseBareExtreme refuses HAVING MAX(price), which holds for every group whose price is not 0.
func refuseBareExtreme(conditions []*node) {
	isFigure := func(f field) bool { return f.Kind.IsNumber() && f.Form != kg.Flag }
	for _, n := range conditions {
		isExtreme := n.kind == aggregateNode && (n.op == "max" || n.op == "min") && len(n.args) == 1
		if isExtreme && n.args[0].kind == fieldNode && every(n.args[0].candidates(), isFigure) {
			fail(Unclear, "HAVING needs a comparison. For the highest, write ORDER BY the column DESC LIMIT 1, and for the lowest leave out DESC")
		}
	}
}

// asFiltered reads CASE WHEN year = 2024 THEN revenue ELSE 0 END, inside a SUM, as filtered(revenue, year = 2024).
func asFiltered(n *node) *node {
	if !n.calls("case") || len(n.args) != 3 || n.args[0].isComputed() || n.args[2].op != "0" && n.args[2].op != "NULL" {
		return n
	}
	return &node{kind: analysisNode, op: "filtered", args: []*node{n.args[1], n.args[0]}}
}

// isPerCount reports whether a metric is an average already, as revenue / COUNT(orders) is, so that AVG around it adds nothing.
func isPerCount(n *node) bool {
	return n.calls("/") && n.args[1].kind == aggregateNode && n.args[1].op == "count"
}

// asFilteredCalls respells COUNT(x WHERE condition) as filtered(COUNT(x), condition).
func asFilteredCalls(text string) string {
	tokens := sqlast.Tokenize(text)
	var edits []sqlast.Edit
	for i, token := range tokens[:max(0, len(tokens)-2)] {
		if !token.Is("COUNT", "SUM", "AVG", "MIN", "MAX") || !tokens[i+1].Is("(") {
			continue
		}
		inside := tokens[i+2:]
		inside = inside[:max(0, slices.IndexFunc(inside, func(t sqlast.Token) bool { return t.Depth <= token.Depth }))]
		at := slices.IndexFunc(inside, func(t sqlast.Token) bool { return t.Depth == token.Depth+1 && t.Is("WHERE", "SELECT") })
		if at > 0 && inside[at].Is("WHERE") {
			edits = append(edits, sqlast.Edit{Span: token.Span, Text: "filtered(" + token.Text}, sqlast.Edit{Span: inside[at].Span, Text: "),"})
		}
	}
	return sqlast.Apply(text, edits...)
}

// likePeriod reads date LIKE '2024-03%' as that period. It is nil for any other pattern.
func (c *compilation) likePeriod(n *node) *node {
	subject, pattern := n.args[0], n.args[1]
	prefix, isPrefix := strings.CutSuffix(pattern.op, "%")
	if subject.kind != momentNode && !subject.isDay() || pattern.kind != textNode || !isPrefix {
		return nil
	}
	prefix = strings.TrimSuffix(prefix, "-")
	if _, isPeriod := c.calendar.parse(prefix); !isPeriod {
		return nil
	}
	return c.comparison(call("=", subject, text(prefix)))
}

// widenLoneGroup reads rank_in(product, revenue), where product is the only group, as the rank among all products.
// Within itself each would be first, and have a share of 100%.
func (p *plan) widenLoneGroup() {
	groups := those(slices.Concat(p.selected(), p.groups), func(n *node) bool { return !n.isComputed() && !n.isConstant() })
	if groups = distinct(groups, (*node).key); len(p.homes) == 0 || len(groups) != 1 {
		return
	}
	var widen func(*node) *node
	widen = func(n *node) *node {
		n = n.mapArgs(widen)
		if n.kind == analysisNode && (n.op == "rank_in" || n.op == "share") && keyOf(n.args[1:]) == keyOf(groups) {
			n.args = n.args[:1]
		}
		return n
	}
	p.rewrite(widen)
}

// checkComparesWithItself refuses price > AVG(price) and revenue / SUM(revenue). Each means to compare
// a part with the whole, but an aggregate is of the part's own rows.
func (p *plan) checkComparesWithItself() {
	for n := range within(p.expressions()...) {
		_, compares := mirrored[n.op]
		if n.kind != callNode || len(n.args) != 2 || !compares && n.op != "/" {
			continue
		}
		left, right := n.args[0], n.args[1]
		if n.op == "/" && right.isComputed() && includes(factorsOf(left), right) {
			fail(Unclear, "%s is divided by itself: for each group's percent of the whole write share(%[1]s), "+
				"and for the percent that meets a condition, share(%[1]s, the condition)", p.nameOf(right))
		}
		if left.kind == aggregateNode {
			left, right = right, left
		}
		if compares && right.kind == aggregateNode && len(right.filters) == 0 && keyOf(right.args) == left.key() {
			fail(Unclear, "%s is compared with the %s of its own group: for that of all rows, write (SELECT %[2]s(%[1]s))",
				p.describe(left), strings.ToUpper(right.op))
		}
	}
}

// factorsOf lists what is multiplied in n, if all but one factor are constants. Otherwise it is n alone.
func factorsOf(n *node) []*node {
	if n.calls("*") && slices.ContainsFunc(n.args, (*node).isConstant) {
		return slices.Concat(mapped(n.args, factorsOf)...)
	}
	return []*node{n}
}
