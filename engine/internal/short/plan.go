package short

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
)

// plan is one short query on its way to SQL.
type plan struct {
	// isPlain has columns described as a heading names them, and not as a query does.
	isPlain bool
	*compilation
	distinct               bool
	items                  []item
	where, having, qualify []*node
	order                  []sortKey
	limit, offset          string
	// from is nil unless the query has a FROM.
	from *needlessFrom
	// unordered says that the query is inside another, where only a LIMIT makes its order matter.
	unordered bool
	// counted is the select item of "how many have more than", in which case items are the things to count.
	counted *item

	// homes are the places of the aggregates.
	homes []place
	// countingValues is set while the names in a DISTINCT aggregate are settled.
	countingValues bool
	// groups are what the rows of the result are told apart by, whether shown or not.
	groups []*node
	// keys are the groups that were added to keep things of one name apart.
	keys []string
	// present are conditions that leave out the group of rows whose parent is missing.
	present []*node
	// listed is the table whose rows are listed, if nothing is aggregated.
	listed *home
	// atoms are the aggregates that are read from the data.
	atoms []*node
	time  timeline
	// remarks are what the reading must say about the routes that were taken.
	remarks []string
	ctes    []string
	// cteNames and valueNames are the names given to the steps of the SQL, and to their columns.
	cteNames, valueNames namer
}

type item struct {
	node        *node
	name, given string
}

type sortKey struct {
	node                   *node
	descending, nullsFirst bool
}

// plan binds a parsed short query and works out what it means.
func (c *compilation) plan(statement *sqlast.Statement, q *sqlast.Query, around surroundings) *plan {
	p := &plan{compilation: c, distinct: q.Distinct}
	b := binder{compilation: c, statement: statement, aliases: map[string]*node{}, expanding: around.expanding}
	if q.From != nil {
		p.from = c.readFrom(q.From, around)
		b.table, b.tableAliases = p.from.finest(), p.from.aliases
	}
	written := itemTexts(statement, q)
	for i, e := range q.Select {
		p.bindItem(b, e, written[i])
	}
	conditions := func(b binder, e *sqlast.Expr) []*node {
		if e == nil {
			return nil
		}
		return b.all(e.Conjuncts())
	}
	rows, groups := b, b
	rows.perRow, groups.grouped = true, true
	p.where, p.having, p.qualify = conditions(rows, q.Where), conditions(groups, q.Having), conditions(groups, q.Qualify)
	refuseBareExtreme(p.having)
	for _, key := range q.OrderBy {
		p.bindSortKey(groups, key)
	}
	for _, e := range q.GroupBy {
		p.bindGroup(groups, e)
	}
	p.limit, p.offset = rowCount(statement, q, q.Limit, sqlast.LimitClause), rowCount(statement, q, q.Offset, sqlast.OffsetClause)
	p.interpret()
	return p
}

func itemTexts(statement *sqlast.Statement, q *sqlast.Query) []string {
	parsed, err := Parse(statement.Text(q.Clauses[sqlast.SelectClause]))
	isList := err == nil && len(parsed.Select) == len(q.Select)
	if !isList || parsed.Distinct && strings.HasPrefix(strings.ToUpper(parsed.Select[0].Expression), "ON ") {
		fail(Unclear, "a short query selects a plain list: for the first of each group, write QUALIFY rank_in(the group, a metric) = 1")
	}
	return mapped(parsed.Select, func(item Item) string { return item.Expression })
}

func (p *plan) bindItem(b binder, e *sqlast.Expr, written string) {
	if e.Kind == sqlast.StarExpr && strings.HasSuffix(written, ".*") {
		if places := b.places([]string{e.Name}); len(places) == 1 {
			for _, column := range places[0].columns(places[0].table().ColumnNames()) {
				p.items = append(p.items, item{node: column, given: column.field.String()})
			}
			return
		}
	}
	n := b.bind(e)
	if e.Alias != "" {
		b.aliases[strings.ToLower(e.Alias)], written = n, strings.TrimSuffix(written, " "+e.Alias)
	}
	name := e.Alias
	// A synonym keeps the name that it was given by, since SQL around the query will use that.
	isOwnName := n.term == nil && len(n.candidates()) > 0 && strings.EqualFold(n.candidates()[0].Name, written)
	if name == "" && len(e.Path) == 1 && !isOwnName && !slices.ContainsFunc(p.items, func(it item) bool { return it.name == e.Path[0] }) {
		name = e.Path[0]
	}
	p.items = append(p.items, item{node: n, name: name, given: written})
}

// byPosition binds an expression of ORDER BY or GROUP BY, in which a number is that select item.
func (p *plan) byPosition(b binder, e *sqlast.Expr) *node {
	n := b.bind(e)
	position, isNumber := n.whole()
	if !isNumber {
		return n
	}
	if position < 1 || position > len(p.items) {
		fail(Unclear, "there is no select item %d: write a number from 1 to %d", position, len(p.items))
	}
	return p.items[position-1].node
}

func (p *plan) bindSortKey(b binder, key sqlast.Order) {
	if key.Expr.Kind == sqlast.StarExpr {
		for _, n := range p.selected() {
			p.order = append(p.order, sortKey{node: n, descending: key.Descending})
		}
		return
	}
	after := b.statement.Tokens[sqlast.TokenAt(b.statement.Tokens, key.Expr.Span.End):]
	if len(after) > 0 && after[0].Is("ASC", "DESC") {
		after = after[1:]
	}
	nullsFirst := len(after) > 1 && after[0].Is("NULLS") && after[1].Is("FIRST")
	p.order = append(p.order, sortKey{p.byPosition(b, key.Expr), key.Descending, nullsFirst})
}

// bindGroup keeps a GROUP BY written out of habit. It matters only where it names more than is selected.
func (p *plan) bindGroup(b binder, e *sqlast.Expr) {
	if n := p.byPosition(b, e); !n.isComputed() {
		p.groups = append(p.groups, n)
	}
}

func rowCount(statement *sqlast.Statement, q *sqlast.Query, e *sqlast.Expr, clause sqlast.Clause) string {
	if e == nil {
		return ""
	}
	written := strings.Fields(statement.Text(q.Clauses[clause]))
	if e.Kind != sqlast.NumberExpr || strings.Trim(e.Name, "0123456789") != "" || len(written) > 0 && written[len(written)-1] != e.Name {
		fail(Unclear, "%s takes a whole number of rows", clause)
	}
	return e.Name
}

func (p *plan) selected() []*node { return mapped(p.items, func(it item) *node { return it.node }) }

func (p *plan) expressions() []*node {
	keys := mapped(p.order, func(key sortKey) *node { return key.node })
	return slices.Concat(p.selected(), p.where, p.having, p.qualify, keys, p.groups)
}

// rewrite changes each of the query's expressions.
func (p *plan) rewrite(change func(*node) *node) {
	for i := range p.items {
		p.items[i].node = change(p.items[i].node)
	}
	for i := range p.order {
		p.order[i].node = change(p.order[i].node)
	}
	p.where, p.having = mapped(p.where, change), mapped(p.having, change)
	p.qualify, p.groups = mapped(p.qualify, change), mapped(p.groups, change)
}

func (p *plan) interpret() {
	p.settle()
	p.rewrite(p.refine)
	for n := range within(p.expressions()...) {
		if n.term != nil {
			p.result.Terms = append(p.result.Terms, *n.term)
		}
	}
	p.shareDate()
	p.widenLoneGroup()
	p.checkComparesWithItself()
	p.nameItems()
}

// shareDate writes out the date that the time words mean, if it is the same for every aggregate.
func (p *plan) shareDate() {
	if len(p.homes) == 0 || !slices.ContainsFunc(find(momentNode, p.expressions()...), (*node).isOwnDate) {
		return
	}
	rowLevel := slices.ContainsFunc(p.expressions(), (*node).usesOwnDateOutsideAggregates)
	if !rowLevel && len(p.homes) > 1 {
		return
	}
	if dates := distinct(mapped(p.homes, p.ownDate), (*node).key); len(dates) == 1 {
		p.rewrite(func(n *node) *node { return p.dated(n, p.homes[0]) })
	}
}

// usesOwnDateOutsideAggregates tells a time word that every home must have from one that only a filtered metric needs.
func (n *node) usesOwnDateOutsideAggregates() bool {
	if n.kind == aggregateNode || n.kind == analysisNode {
		return false
	}
	return n.isOwnDate() || slices.ContainsFunc(n.args, (*node).usesOwnDateOutsideAggregates)
}

// sql writes the query.
func (p *plan) sql() string {
	tables, joins := len(p.result.Tables), len(p.result.Relationships)
	p.placeConditions()
	p.countMatching()
	p.findGroups()
	p.sortByDefault()
	sql := p.finish(p.lowerAll()).String()
	if p.counted != nil {
		sql = selection{columns: []string{"COUNT(*) AS " + p.dialect.Ident(p.counted.name)}, from: bracket(sql) + " AS matching"}.String()
	}
	p.checkJoins(p.result.Tables[tables:], p.result.Relationships[joins:])
	p.inspect()
	if len(p.ctes) > 0 {
		sql = "WITH " + strings.Join(p.ctes, ",\n") + "\n" + sql
	}
	return sql
}
