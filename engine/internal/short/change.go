package short

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Change is what to explain about a figure: a metric under a condition, from one period to another.
type Change struct {
	Metric, Where string
	// From and To bound the figure's period, and are zero if it has none.
	From, To time.Time
	// EarlierFrom and EarlierTo bound the period that the query compares it with, and are zero if there is none.
	EarlierFrom, EarlierTo time.Time
}

// ChangeOf says what change a figure is part of. The figure is chosen as for Behind.
func (c Compiler) ChangeOf(ctx context.Context, query *Query, column int, row []any) (change Change, err error) {
	defer catch(&err)
	p, statement := c.planOf(ctx, query)
	if column < 0 || column >= len(p.items) || len(row) != len(p.items) || !p.items[column].node.isComputed() {
		fail(Unclear, "only a total has a change to explain: choose a column that is a metric, in a row of the result")
	}
	figure := p.items[column]
	change.Metric = figure.innerMetric()
	alone := &Query{Select: []Item{{Expression: change.Metric}}, Where: p.rowTexts(statement)}
	for i, it := range p.items {
		if it.node.isComputed() || it.node.isConstant() {
			continue
		}
		if it.node.isPeriod() && !p.isSomeOwnDate(it.node.clock()) {
			fail(Unclear, "a change is explained by the metric's own date, and this figure is for one %s", p.describe(it.node))
		}
		alone.Where = append(alone.Where, equals(it, row[i]))
	}
	if p.sql(); p.counted != nil {
		fail(Unclear, "%s counts those that meet a condition on a total, so its change cannot be divided among rows", figure.name)
	}
	inner, _ := c.planOf(ctx, alone)
	_, selected, others := inner.ownPeriod(paired(alone.Where, inner.where))
	change.Where = allOf(textsOf(others))
	if selected.from.IsZero() {
		return change, nil
	}
	selected.to = cmp.Or(selected.to, p.today.AddDate(0, 0, 1))
	change.From, change.To = selected.from, selected.to
	// A plain figure is compared as its neighbours in the row are.
	compares := func(n *node) bool { return slices.Contains(comparingFunctions, n.op) }
	if compared := those(find(analysisNode, append([]*node{figure.node}, p.selected()...)...), compares); len(compared) > 0 {
		earlier := selected.moved(p.lagOf(compared[0]).times(-1))
		change.EarlierFrom, change.EarlierTo = earlier.from, earlier.to
	}
	return change, nil
}

// innerMetric is the metric that a growth, a change or the like is of, or else the item itself.
func (it item) innerMetric() string {
	tokens := phraseOf(it.given)
	if it.node.kind != analysisNode || it.node.term != nil || !tokens[0].Is(comparingFunctions...) {
		return it.given
	}
	return phraseOf(tokens[2 : len(tokens)-1].String()).split(isComma)[0].String()
}
