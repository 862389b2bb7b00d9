package short

import (
	"context"
	"slices"
	"strings"
)

// Split gives a short query for one figure by further groups. The figure is chosen as for Behind, and is the last column.
// With no groups, it is split by the rows that it counts: that is how to look behind a change, a share or a running total.
func (c Compiler) Split(ctx context.Context, query *Query, column int, row []any, groups []string) (_ *Query, err error) {
	defer catch(&err)
	p, statement := c.planOf(ctx, query)
	if column < 0 || column >= len(p.items) || len(row) != len(p.items) || !p.items[column].node.isComputed() {
		fail(Unclear, "only a total can be split: choose a column that is a metric, in a row of the result")
	}
	figure := p.items[column]
	split := &Query{Where: p.rowTexts(statement)}
	p.placeConditions()
	if p.countMatching(); p.counted != nil {
		fail(Unclear, "%s counts those that meet a condition on a total: list them, and group that list with full SQL", figure.name)
	}
	shown, isRunning := figure.splittable(len(groups) == 0)
	for i, it := range p.items {
		switch {
		case it.node.isComputed() || it.node.isConstant():
		case isRunning && it.node.isPeriod():
			split.Where = append(split.Where, strings.Replace(equals(it, row[i]), it.operand()+" =", it.operand()+" <=", 1))
		case figure.node.has(analysisNode) && !isRunning:
			// The figure depends on other rows, so the groups stay, and HAVING picks the row.
			split.Select, split.Having = append(split.Select, Item{Expression: it.given}), append(split.Having, equals(it, row[i]))
		default:
			split.Where = append(split.Where, equals(it, row[i]))
		}
	}
	split.Select = append(split.Select, mapped(groups, func(group string) Item { return Item{Expression: group} })...)
	if len(groups) == 0 {
		split.Select = append(split.Select, p.rowItems(find(aggregateNode, figure.node)[0].home)...)
		split.Having = append(split.Having, "("+shown.Expression+") <> 0")
	}
	split.Select = append(distinct(split.Select, itself), shown)
	return split, nil
}

// splittable is what to select for each part of a figure. A running total is the plain total of its periods so far,
// and the rows behind a growth are those of the change.
func (it item) splittable(byRows bool) (shown Item, isRunning bool) {
	n := it.node
	_, arguments, isCall := strings.Cut(it.given, "(")
	isWritten := isCall && n.kind == analysisNode && n.term == nil
	switch {
	case isWritten && n.op == "running":
		return Item{Expression: "(" + arguments, Alias: it.name}, true
	case isWritten && n.op == "growth" && byRows:
		return Item{Expression: "change(" + arguments, Alias: "change"}, false
	}
	splits := func(a *node) bool {
		return !slices.Contains([]string{"running", "rank_in"}, a.op) && (!byRows || a.op != "moving_average")
	}
	if !n.has(aggregateNode) || n.has(windowNode) || !every(find(analysisNode, n), splits) {
		fail(Unclear, "%s is worked out from other totals: select those, and look behind each", it.name)
	}
	return Item{Expression: it.given, Alias: when(it.name != it.given, it.name)}, false
}
