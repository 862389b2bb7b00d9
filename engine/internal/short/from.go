package short

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// needlessFrom is a FROM written out of habit, which says nothing that the graph does not know.
type needlessFrom struct {
	tables []*kg.Table
	// aliases are the tables by what the query calls them, in lower case.
	aliases map[string]*kg.Table
	joins   []*kg.Relationship
}

// readFrom accepts one table, or inner joins of different tables by their relationships. It is nil for any other FROM.
func (c *compilation) readFrom(from *sqlast.From, around surroundings) *needlessFrom {
	f := &needlessFrom{aliases: map[string]*kg.Table{}}
	for _, source := range sourcesOf(from) {
		table := c.tableOf(source, around)
		if table == nil || slices.Contains(f.tables, table) {
			return nil
		}
		f.tables, f.aliases[strings.ToLower(aliasOf(source))] = append(f.tables, table), table
	}
	for ; from.Kind == sqlast.JoinFrom; from = from.Left {
		if from.JoinType != "INNER" || from.JoinForm != "REGULAR" || from.Right.Kind == sqlast.JoinFrom {
			return nil
		}
		keys := those(c.graph.Touching(c.tableOf(from.Right, around).Name), func(r *kg.Relationship) bool { return f.isJoinedBy(from, r) })
		if len(keys) != 1 {
			return nil
		}
		f.joins = append(f.joins, keys[0])
	}
	return f
}

// isJoinedBy reports whether a join's condition is a relationship, and nothing more.
func (f *needlessFrom) isJoinedBy(join *sqlast.From, r *kg.Relationship) bool {
	if join.On == nil {
		isColumn := func(names []string) bool { return slices.EqualFunc(join.Using, names, strings.EqualFold) }
		isJoined := func(name string) bool {
			return slices.ContainsFunc(sourcesOf(join), func(source *sqlast.From) bool { return f.called(aliasOf(source), name) })
		}
		return isColumn(r.Columns) && isColumn(r.RefColumns) && isJoined(r.Table) && isJoined(r.RefTable)
	}
	equalities := join.On.Conjuncts()
	for i := range r.Columns {
		pairs := func(child, parent *sqlast.Expr) bool {
			return f.names(child, r.Table, r.Columns[i]) && f.names(parent, r.RefTable, r.RefColumns[i])
		}
		if !slices.ContainsFunc(equalities, func(e *sqlast.Expr) bool {
			return e.Is("=") && (pairs(e.Args[0], e.Args[1]) || pairs(e.Args[1], e.Args[0]))
		}) {
			return false
		}
	}
	return len(equalities) == len(r.Columns)
}

func (f *needlessFrom) called(alias, table string) bool {
	found := f.aliases[strings.ToLower(alias)]
	return found != nil && found.Name == table
}

func (f *needlessFrom) names(e *sqlast.Expr, table, column string) bool {
	return e.Kind == sqlast.ColumnExpr && len(e.Path) == 2 && f.called(e.Path[0], table) && strings.EqualFold(e.Path[1], column)
}

// withTables names the tables where a clause has their aliases, or the * of COUNT(*).
func (f *needlessFrom) withTables(clause phrase) phrase {
	clause = slices.Clone(clause)
	for i := 1; i+1 < len(clause); i++ {
		var table *kg.Table
		if clause[i+1].Is(".") && !clause[i-1].Is(".") {
			table = f.aliases[strings.ToLower(clause[i].Text)]
		} else if clause[i].Is("*") && clause[i-1].Is("(") {
			table = f.finest()
		}
		if table != nil {
			clause[i].Text = Name(table.Path()...)
		}
	}
	return clause
}

// children are the tables that are no join's parent.
func (f *needlessFrom) children() []*kg.Table {
	return those(f.tables, func(table *kg.Table) bool {
		return every(f.joins, func(r *kg.Relationship) bool { return r.RefTable != table.Name })
	})
}

// finest is the table with a row for each row of the joins, or nil.
func (f *needlessFrom) finest() *kg.Table {
	if children := f.children(); len(children) == 1 {
		return children[0]
	}
	return nil
}

// checkJoins refuses joins that did say something: they kept only the rows that have a child, or chose another route.
func (p *plan) checkJoins(tables []*kg.Table, joins []*kg.Relationship) {
	if p.from == nil || len(p.from.joins) == 0 {
		return
	}
	isUsed := func(table *kg.Table) bool { return slices.Contains(tables, table) }
	isKept := func(r *kg.Relationship) bool { return slices.Contains(joins, r) || !isUsed(p.graph.Table(r.RefTable)) }
	if !every(p.from.children(), isUsed) || !every(p.from.joins, isKept) {
		fail(Unclear, "the query names a metric or a time word, so the graph writes its joins, and they are not those written: "+
			"leave out FROM and JOIN, or write full SQL that names only columns")
	}
}
