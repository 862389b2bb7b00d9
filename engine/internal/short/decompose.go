package short

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Decompose gives the controls for a short query. Their Query means the same as it does.
func (c Compiler) Decompose(ctx context.Context, query *Query) (_ *Controls, err error) {
	defer catch(&err)
	p, statement := c.planOf(ctx, query)
	controls := p.controls(query, statement)
	p.isPlain = true
	controls.Title = p.controls(query, statement).title()
	return controls, nil
}

func (p *plan) controls(query *Query, statement *sqlast.Statement) *Controls {
	controls := &Controls{Text: query.String(), Distinct: query.Distinct, Limit: query.Limit, Offset: query.Offset}
	controls.Columns = p.parts(query, statement)
	controls.Parts = controls.Columns
	where := paired(query.Where, p.where)
	if timely, selected, others := p.ownPeriod(where); len(timely) > 0 {
		label := cmp.Or(p.calendar.name(selected), p.calendar.describe(selected))
		controls.Period, where = &Stretch{Conditions: textsOf(timely), Label: label, From: selected.from, To: selected.to}, others
	}
	controls.Filters = slices.Concat(
		p.filters("", where), p.filters("having", paired(query.Having, p.having)), p.filters("qualify", paired(query.Qualify, p.qualify)))
	controls.Sorts = p.sorts(query)
	controls.gatherComparison()
	return controls
}

// Controls are those of the compiled query. They are nil if there is other SQL around it, or a FROM that it cannot do without.
func (r *Result) Controls(ctx context.Context) *Controls {
	if r.Nested {
		return nil
	}
	query, err := Parse(r.Query)
	if err != nil && r.from != nil {
		query = r.withoutFrom(ctx)
	}
	if query == nil {
		return nil
	}
	controls, _ := r.compiler.Decompose(ctx, query)
	return controls
}

// withoutFrom is the query less its needless FROM. It is nil unless that gives the very same SQL.
func (r *Result) withoutFrom(ctx context.Context) *Query {
	var kept []string
	for _, clause := range phraseOf(r.Query).clauses() {
		if !clause[0].Is("FROM", "JOIN") {
			kept = append(kept, r.from.withTables(clause).String())
		}
	}
	query, err := Parse(strings.Join(kept, " "))
	if err != nil {
		return nil
	}
	if same, _ := r.compiler.Compile(ctx, query.String()); same == nil || same.SQL != r.SQL {
		return nil
	}
	return query
}

// planOf binds a query that is known to be a short one.
func (c Compiler) planOf(ctx context.Context, query *Query) (*plan, *sqlast.Statement) {
	statement, err := sqlast.Parse(ctx, query.String())
	if err != nil {
		panic(abort{err})
	}
	return c.start(ctx).plan(statement, statement.Query, surroundings{}), statement
}

func (p *plan) parts(query *Query, statement *sqlast.Statement) []Part {
	parts := make([]Part, len(query.Select))
	for i, written := range query.Select {
		part := Part{Item: written, Kind: Group, Label: written.Expression}
		if alias := statement.Query.Select[i].Alias; alias != "" && written.Alias == "" {
			tokens := phraseOf(written.Expression)
			part.Item = Item{Expression: tokens[:len(tokens)-1].String(), Alias: alias}
		}
		// All of a table's columns are one part, and many items.
		if at := slices.IndexFunc(p.items, func(it item) bool { return it.given == part.Expression || it.given == written.Expression }); at >= 0 {
			part.Kind, part.Label = p.items[at].node.columnKind(), p.label(p.items[at].node, part.Expression)
		}
		parts[i] = part
	}
	return parts
}

func (n *node) columnKind() Kind {
	switch {
	case n.isComputed():
		return Metric
	case n.isPeriod() && !n.unit().recurs():
		return Period
	}
	return Group
}

// label is an expression in words. A time word stands alone, since the reading says whose date it is.
func (p *plan) label(n *node, written string) string {
	if _, isTimeWord := timeWords[strings.ToLower(written)]; isTimeWord {
		return strings.ReplaceAll(strings.ToLower(written), "_", " ")
	}
	return Briefly(p.graph, p.describe(n))
}

// Briefly leaves the table out of a label's names, if there is no other that they could be of.
func Briefly(g *kg.Graph, label string) string {
	if len(g.Tables) != 1 {
		return label
	}
	return strings.ReplaceAll(label, g.Tables[0].Name+".", "")
}

// writtenCondition is a condition's text, and its meaning if that is known.
type writtenCondition struct {
	text string
	node *node
}

func textsOf(conditions []writtenCondition) []string {
	return mapped(conditions, func(w writtenCondition) string { return w.text })
}

// paired sets conditions beside their meanings. One in brackets may have been bound as several, and then none is paired.
func paired(texts []string, nodes []*node) []writtenCondition {
	conditions := make([]writtenCondition, len(texts))
	for i, text := range texts {
		conditions[i].text = text
		if len(nodes) == len(texts) {
			conditions[i].node = nodes[i]
		}
	}
	return conditions
}

// ownPeriod sets apart the conditions that limit the metrics' own date to one stretch of time.
func (p *plan) ownPeriod(conditions []writtenCondition) (timely []writtenCondition, selected span, others []writtenCondition) {
	nodes := those(mapped(conditions, func(w writtenCondition) *node { return w.node }), func(n *node) bool { return n != nil })
	clock := p.clockOf(nodes)
	if clock == nil || !p.isSomeOwnDate(clock) {
		return nil, span{}, conditions
	}
	selected, rest := p.rangeOf(clock, nodes)
	others, timely = partition(conditions, func(w writtenCondition) bool { return slices.Contains(rest, w.node) })
	return timely, selected, others
}

func (p *plan) filters(clause string, conditions []writtenCondition) []Filter {
	return mapped(conditions, func(w writtenCondition) Filter {
		f := filterOf(w.text)
		if w.node != nil && w.node.testsTime() {
			f = f.ofDates(w.text)
		}
		f.Clause = clause
		switch {
		case f.Field != "":
			p.settleField(&f, w.node)
			f.Label = f.describe()
		case w.node != nil:
			f.Label = p.describe(w.node)
		default:
			f.Label = w.text
		}
		return f
	})
}

// testsTime reports whether a condition is about a date or a period, and not about a total.
func (n *node) testsTime() bool { return n.has(momentNode) && !n.isComputed() && n.term == nil }

// ofDates is a filter on time. One such as month = 3 has no stored values to choose from, so it stays whole.
func (f Filter) ofDates(condition string) Filter {
	if f.Field == "" || f.Type != TextField {
		return Filter{Condition: condition}
	}
	f.Type = DateField
	return f
}

// settleField spells a filter's field so that it keeps its meaning when the other parts change.
func (p *plan) settleField(f *Filter, condition *node) {
	f.FieldLabel = f.Field
	subject := testedBy(condition, f)
	if subject == nil {
		return
	}
	f.FieldLabel = p.label(subject, f.Field)
	isAlias := func(it item) bool { return strings.EqualFold(Name(it.name), f.Field) && it.node.key() == subject.key() }
	isBareColumn := subject.kind == fieldNode && subject.term == nil && len(phraseOf(f.Field)) == 1
	switch at := slices.IndexFunc(p.items, isAlias); {
	case isBareColumn:
		f.Field = subject.field.String()
	case at >= 0:
		f.Field = p.items[at].operand()
	}
	// The field's type is the more exact, but must not change how the values are written.
	if own := subject.fieldType(); len(f.Values) == 0 || own == TotalField && f.Type == NumberField {
		f.Type = own
	}
}

// testedBy is the field of a filter within its bound condition. It is nil if that was rewritten, as a comparison with periods is.
func testedBy(condition *node, f *Filter) *node {
	if condition == nil {
		return nil
	}
	if f.OrMissing && condition.calls("or") {
		condition = condition.args[len(condition.args)-1]
	}
	if f.Operator == "contains" && condition.calls("contains") || f.Operator == "is not" && condition.calls("not") {
		condition = condition.args[0]
	}
	if condition.kind != callNode || condition.calls("or", "not") || len(condition.args) == 0 || condition.args[0].kind == periodNode {
		return nil
	}
	return condition.args[0]
}

func (n *node) fieldType() FieldType {
	switch {
	case n.isComputed():
		return TotalField
	case n.kind == fieldNode:
		return TypeOf(n.field.Column)
	case n.kind == momentNode:
		return DateField
	}
	return TextField
}

// TypeOf says how a column's values are written in a filter.
func TypeOf(column *kg.Column) FieldType {
	switch {
	case holdsTime(column):
		return DateField
	case column.Kind.IsNumber():
		return NumberField
	case column.Kind == kg.Boolean:
		return BooleanField
	}
	return TextField
}

// sorts names each key that is a column by its expression, since its position or alias would not outlast a change.
func (p *plan) sorts(query *Query) []Sort {
	sorts := make([]Sort, len(query.OrderBy))
	for i, key := range query.OrderBy {
		sorts[i] = Sort{Order: key, Label: key.Expression}
		if len(p.order) != len(query.OrderBy) {
			continue
		}
		n := p.order[i].node
		if at := slices.IndexFunc(p.items, func(it item) bool { return it.node.key() == n.key() }); at >= 0 {
			sorts[i].Expression = p.items[at].given
			sorts[i].Selected = slices.ContainsFunc(query.Select, func(item Item) bool { return item.Expression == sorts[i].Expression })
		}
		if !sorts[i].Selected {
			sorts[i].Expression = key.Expression
		}
		sorts[i].Label = p.label(n, sorts[i].Expression)
	}
	return sorts
}

// gatherComparison makes one comparison of the parts that compare, if that gives the very same columns.
func (c *Controls) gatherComparison() {
	gathered := Controls{Comparison: &Comparison{}}
	for _, part := range c.Parts {
		tokens := phraseOf(part.Expression)
		if !tokens[0].Is(comparingFunctions...) {
			gathered.Parts = append(gathered.Parts, part)
			continue
		}
		gathered.Comparison.Functions = distinct(append(gathered.Comparison.Functions, strings.ToLower(tokens[0].Text)), itself)
		_, gathered.Comparison.YearEarlier = tokens.cutLast(",", "year", ")")
	}
	isSame := func(item Item, part Part) bool { return item == part.Item }
	if len(gathered.Parts) < len(c.Parts) && slices.EqualFunc(gathered.items(), c.Parts, isSame) {
		c.Parts, c.Comparison = gathered.Parts, gathered.Comparison
	}
}
