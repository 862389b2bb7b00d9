package short

import (
	"context"
	"errors"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// TermInfo is what a term turns out to be.
type TermInfo struct {
	// Kind is Metric, Condition or Group.
	Kind Kind
	// Table is the term's home. It is empty for a metric that has several.
	Table string
	// Additive says that a metric over all rows is the sum of that over their parts, and Percent that it is in hundredths.
	Additive, Percent bool
	// Query is a short query that tests the term once the graph has it. It gives a metric's value,
	// the number of rows that meet a condition, or the number of a grouping's groups.
	Query string
}

// CheckTerm compiles a term, which need not be in the graph yet, and says what it is.
func (c Compiler) CheckTerm(ctx context.Context, term kg.Term) (_ TermInfo, err error) {
	defer catch(&err)
	run := c.start(ctx)
	run.terms = append([]kg.Term{term}, those(run.terms, func(other kg.Term) bool { return !kg.SameTermName(other.Name, term.Name) })...)
	p := &plan{compilation: run, items: []item{{node: binder{compilation: run}.expand(&run.terms[0])}}}
	p.interpret()
	n, name := p.items[0].node, Name(strings.ReplaceAll(term.Name, " ", "_"))
	if n.isComputed() {
		// A function of time has a value only beside a period.
		overTime := slices.ContainsFunc(find(analysisNode, n), (*node).needsPeriod)
		if !n.has(analysisNode) || every(find(analysisNode, n), func(a *node) bool { return a.op == "filtered" }) {
			p.sql()
		}
		info := TermInfo{Kind: Metric, Additive: n.isAdditive(), Percent: n.isPercent(), Query: "SELECT " + when(overTime, "month, ") + name}
		if len(p.homes) == 1 {
			info.Table = p.homes[0].table().Name
		}
		return info, nil
	}
	table := c.Graph.Table(term.Table)
	if finest, found := p.finest(placesOf(n)); table == nil && found {
		table = finest.anchor
	}
	if table == nil {
		fail(Unclear, "the term %q does not say which table it is about: give it a table", term.Name)
	}
	for _, column := range find(fieldNode, p.dated(n, place{anchor: table})) {
		p.route(place{anchor: table}, column)
	}
	count := "COUNT(" + Name(table.Name) + ")"
	if n.isCondition() {
		return TermInfo{Kind: Condition, Table: table.Name, Query: "SELECT " + count + " WHERE " + name}, nil
	}
	groups := "SELECT COUNT(*) AS groups FROM (SELECT " + name + ", " + count + ") AS grouped"
	return TermInfo{Kind: Group, Table: table.Name, Query: groups}, nil
}

// termOrColumn gives a term's definition, or nil if a column of the same name is meant.
func (b binder) termOrColumn(term *kg.Term, name string, columns []field) *node {
	if len(columns) == 0 {
		return b.expand(term)
	}
	if slices.Contains(b.expanding, term) || b.perRow && b.table != nil && b.table.Column(name) != nil {
		return nil
	}
	definition := b.expand(term)
	ownName := kg.SameTermName(term.Name, name)
	if !definition.isComputed() {
		if ownName {
			return definition
		}
		return nil
	}
	// A metric is often named after the column that it adds up, and a condition on that name is about rows.
	addsColumn := slices.ContainsFunc(find(fieldNode, definition), func(n *node) bool {
		return kg.SameTermName(n.candidates()[0].Name, name)
	})
	if b.perRow && (addsColumn || !ownName) || !ownName && !columns[0].Kind.IsNumber() {
		return nil
	}
	return definition
}

func (b binder) term(name string) *kg.Term {
	for _, matches := range []func(kg.Term) bool{
		func(term kg.Term) bool { return kg.SameTermName(term.Name, name) },
		func(term kg.Term) bool { return term.IsCalled(name) },
	} {
		if at := slices.IndexFunc(b.terms, matches); at >= 0 {
			return &b.terms[at]
		}
	}
	return nil
}

func (b binder) namesMetric(e *sqlast.Expr) bool {
	if e.Kind != sqlast.ColumnExpr || len(e.Path) > 1 || len(b.expanding) > 0 {
		return false
	}
	term := b.term(e.Path[0])
	return term != nil && kg.SameTermName(term.Name, e.Path[0])
}

func (b binder) expand(term *kg.Term) *node {
	if slices.Contains(b.expanding, term) {
		fail(Unclear, "the term %q is defined by itself: write its definition from columns or other terms", term.Name)
	}
	inner := binder{compilation: b.compilation, statement: b.definition(term), expanding: append(slices.Clip(b.expanding), term)}
	if inner.table = b.graph.Table(term.Table); inner.table == nil && term.Table != "" {
		fail(UnknownName, "the term %q is about the table %s, and there is none: correct its definition", term.Name, term.Table)
	}
	expression := inner.statement.Query.Select[0]
	inner.perRow = !expression.Contains((*sqlast.Expr).IsAggregate)
	n := *inner.bind(expression)
	if n.term != nil {
		n = *call("same", new(n))
	}
	n.term = term
	return &n
}

func (c *compilation) definition(term *kg.Term) *sqlast.Statement {
	if c.definitions[term] != nil {
		return c.definitions[term]
	}
	if strings.TrimSpace(term.SQL) == "" {
		fail(Unclear, "the term %q has a meaning but no SQL: write out what it stands for, or give it sql in joinery.yaml", term.Name)
	}
	statement, err := sqlast.Parse(c.ctx, "SELECT ("+term.SQL+"\n)")
	if cause := c.ctx.Err(); cause != nil {
		panic(abort{cause})
	}
	if err == nil && (len(statement.Query.Select) != 1 || statement.Query.From != nil) {
		err = errors.New("it has more than one part")
	}
	if err != nil {
		fail(Unclear, "the SQL of the term %q is not an expression: %v", term.Name, err)
	}
	c.definitions[term] = statement
	return statement
}
