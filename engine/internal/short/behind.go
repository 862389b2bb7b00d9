package short

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Behind gives a short query for the rows behind one figure: that of a column, in a row as the query returned it.
// Their last column is the figure for each of them, and for a total they add up to it. If the query does not
// select its Result.Keys, they are the rows of everything that has the row's name, with those keys beside them.
func (c Compiler) Behind(ctx context.Context, query *Query, column int, row []any) (_ *Query, err error) {
	defer catch(&err)
	p, statement := c.planOf(ctx, query)
	if column < 0 || column >= len(p.items) || len(row) != len(p.items) || !p.items[column].node.isComputed() {
		fail(Unclear, "only a total has rows behind it: choose a column that is a metric, in a row of the result")
	}
	figure := p.items[column]
	homes := distinct(mapped(find(aggregateNode, figure.node), func(n *node) home { return n.home }), home.key)
	finest, found := p.finest(mapped(homes, func(h home) place { return h.place }))
	if !found || !every(find(analysisNode, figure.node), func(n *node) bool { return n.op == "filtered" }) || figure.node.has(windowNode) {
		fail(Unclear, "%s is worked out from other totals: select those, and look behind each", figure.name)
	}
	rows := &Query{Where: p.rowTexts(statement)}
	p.placeConditions()
	p.countMatching()
	if p.counted != nil {
		query = query.Clone()
		query.Select = p.rowItems(homes[0])
		return query, nil
	}
	for i, it := range p.items {
		if !it.node.isComputed() && !it.node.isConstant() {
			rows.Where = append(rows.Where, equals(it, row[i]))
		}
	}
	behind := preferring(those(homes, func(h home) bool { return h.place.key() == finest.key() }), func(h home) bool { return h.thing == nil })
	p.findGroups()
	keys := mapped(p.keys, func(key string) Item { return Item{Expression: key} })
	rows.Select = append(distinct(append(p.rowItems(behind[0]), keys...), itself), Item{Expression: figure.given, Alias: figure.name})
	rows.Where = distinct(rows.Where, itself)
	if figure.node.isAdditive() {
		rows.Having = []string{"(" + figure.given + ") <> 0"}
	}
	return rows, nil
}

// rowTexts are the conditions on rows, as they were written.
func (p *plan) rowTexts(statement *sqlast.Statement) (texts []string) {
	for i, e := range statement.Query.Where.Conjuncts() {
		if !p.where[i].isComputed() {
			texts = append(texts, p.withoutAliases(statement, e))
		}
	}
	for i, e := range statement.Query.Having.Conjuncts() {
		if !p.having[i].isComputed() {
			texts = append(texts, p.withoutAliases(statement, e))
		}
	}
	return texts
}

// withoutAliases spells a condition so that it means the same beside other select items.
func (p *plan) withoutAliases(statement *sqlast.Statement, condition *sqlast.Expr) string {
	var edits []sqlast.Edit
	for e := range condition.All() {
		at := slices.IndexFunc(p.items, func(it item) bool { return len(e.Path) == 1 && strings.EqualFold(it.name, e.Path[0]) })
		if at >= 0 && !p.items[at].node.isComputed() {
			edits = append(edits, sqlast.Edit{Span: e.Span, Text: p.items[at].operand()})
		}
	}
	return sqlast.ApplyWithin(statement.SQL, condition.Span, edits...)
}

func (it item) operand() string {
	if it.node.kind == fieldNode {
		return it.node.field.String()
	}
	if it.node.kind == callNode && it.node.term == nil {
		return "(" + it.given + ")"
	}
	return it.given
}

// rowItems are the columns that show the rows of a home.
func (p *plan) rowItems(h home) []Item {
	names := those(h.table().ColumnNames(), func(name string) bool {
		return h.table().Column(name).Kind.IsScalar() && (h.thing == nil || thingHas(h.table(), h.thing, name))
	})
	return mapped(h.columns(names), func(n *node) Item { return Item{Expression: n.field.String()} })
}

func equals(group item, cell any) string {
	switch cell := cell.(type) {
	case nil:
		return group.operand() + " IS NULL"
	case bool, int64, int, float64, json.Number:
		return group.operand() + " = " + source.Text(cell)
	}
	written := source.Text(cell)
	if group.node.isDay() {
		written = written[:min(len(written), len(time.DateOnly))]
	}
	return group.operand() + " = " + source.SingleQuote(written)
}
