package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// aggregatesInWhere moves a condition on a count to HAVING, and turns "price > avg(price)" into a subquery.
func aggregatesInWhere(a *analysis, s *scope) {
	for _, conjunct := range s.Where.Conjuncts() {
		var aggregate *expr
		for e := range conjunct.All() {
			if ref := a.Ref(e); e.IsAggregate() || ref != nil && ref.Item.Contains((*expr).IsAggregate) {
				aggregate = e
			}
		}
		if aggregate == nil || s.Clauses == nil {
			continue
		}
		if len(a.bareColumns(conjunct, nil)) > 0 && aggregate.IsAggregate() {
			// An extreme is sought among the rows that the other conditions leave; an average is that of all.
			from := a.Text(s.Clauses[sqlast.FromClause])
			if sources := a.Sources(aggregate); aggregate.Calls("min", "max") {
				from += a.rewriteWhere(s, []*expr{conjunct}, nil).Text
			} else if len(sources) == 1 && sources[0].Table != nil {
				from = "FROM " + a.Dialect.Table(sources[0].Table) + " AS " + a.Dialect.Ident(sources[0].Name)
			}
			a.mend("aggregate_in_where", replace(aggregate, "(SELECT "+a.text(aggregate)+" "+from+")"), "Computed %s in a subquery.", a.text(aggregate))
			return
		}
		having := sqlast.Insert(s.Through(sqlast.GroupClause).End, " HAVING "+a.conjunct(conjunct))
		if s.Having != nil {
			having = sqlast.Edit{Span: s.Clauses[sqlast.HavingClause], Text: "HAVING " + a.conjunct(s.Having) + " AND " + a.conjunct(conjunct)}
		}
		a.mend("aggregate_in_where", edits{a.rewriteWhere(s, []*expr{conjunct}, nil), having}, "Moved %s to HAVING.", a.text(conjunct))
		return
	}
}

// bareColumns are those of an expression that are neither aggregated nor among the group's keys.
func (a *analysis) bareColumns(e *expr, keys []*expr) []*query.Ref {
	if e == nil || e.IsAggregate() || slices.ContainsFunc(keys, func(key *expr) bool { return a.Same(key, e) }) {
		return nil
	}
	if ref := a.Ref(e); ref != nil && ref.Source != nil && ref.Source.Scope == ref.Scope {
		return []*query.Ref{ref}
	}
	var bare []*query.Ref
	for _, part := range slices.Concat(e.Args, e.Modifiers) {
		bare = append(bare, a.bareColumns(part, keys)...)
	}
	return bare
}

// ungroupedColumns mends the columns that SQLite and MySQL allow beside an aggregate.
func ungroupedColumns(a *analysis, s *scope) {
	aggregates, keys := s.Aggregates(), a.GroupKeys(s)
	if s.Clauses == nil || s.GroupAll || len(aggregates)+len(keys) == 0 {
		return
	}
	if at := slices.IndexFunc(keys, func(key *expr) bool { return key.Contains((*expr).IsAggregate) }); at >= 0 {
		a.mend("grouping", edits{{Span: s.Clauses[sqlast.GroupClause], Text: "GROUP BY ALL"}}, "Took the aggregate out of GROUP BY.")
		return
	}
	var bare []*query.Ref
	expressions, clauses := s.Expressions()
	for i, e := range expressions {
		if clauses[i] == sqlast.SelectClause || clauses[i] == sqlast.HavingClause || clauses[i] == sqlast.OrderClause {
			bare = append(bare, a.bareColumns(e, keys)...)
		}
	}
	if len(bare) == 0 {
		return
	}
	var added []string
	for _, ref := range bare {
		if !slices.Contains(added, a.text(ref.Expr)) {
			added = append(added, a.text(ref.Expr))
		}
	}
	harmless := len(keys) > 0 && a.keepsGroups(s, keys, bare, added)
	onlySorted := !slices.ContainsFunc(bare, func(ref *query.Ref) bool { return ref.Clause != sqlast.OrderClause })
	switch extreme := len(aggregates) == 1 && aggregates[0].Calls("min", "max") && slices.Contains(s.Select, aggregates[0]); {
	case onlySorted && len(keys) == 0 && s.Limit == nil:
		a.mend("grouping", edits{{Span: s.Clauses[sqlast.OrderClause]}}, "Left out the ORDER BY of a single row.")
	case len(keys) == 0 && a.answers(s) && a.Question.Count && !a.Question.Each && !a.Question.Extreme && len(aggregates) == 1 && slices.Contains(s.Select, aggregates[0]):
		a.mend("grouping", edits{selectOnly(s, a.text(aggregates[0]))}, "Kept only the count that the question asks for.")
	case extreme && len(keys) == 0 && a.answers(s) && !a.Question.Each && !a.Question.Singular && s.Having == nil && len(s.OrderBy) == 0:
		rows, measure := a.fromWhere(s), a.text(aggregates[0].Args[0])
		a.mend("grouping", append(replace(aggregates[0], measure), a.rewriteWhere(s, nil, nil, measure+" = (SELECT "+a.text(aggregates[0])+" "+rows+")")),
			"Listed every row that has %s.", a.text(aggregates[0]))
	case !harmless && extreme && a.isDuckDB() && (len(keys) > 0 || a.Question == nil || !a.Question.Each):
		var changes edits
		for _, ref := range bare {
			text := fmt.Sprintf("arg_%s(%s, %s)", aggregates[0].Name, a.text(ref.Expr), a.text(aggregates[0].Args[0]))
			if slices.Contains(s.Select, ref.Expr) && ref.Expr.Alias == "" {
				text += " AS " + a.Dialect.Ident(ref.Name)
			}
			changes = append(changes, replace(ref.Expr, text)...)
		}
		a.mend("grouping", changes, "Took %s from the row that has %s.", strings.Join(added, ", "), a.text(aggregates[0]))
	default:
		lead := ", "
		if len(keys) == 0 {
			lead = " GROUP BY "
		}
		a.report(issue{
			code: "grouping", edits: edits{sqlast.Insert(s.Through(sqlast.GroupClause).End, lead+strings.Join(added, ", "))},
			repair: fmt.Sprintf("Grouped by %s as well.", strings.Join(added, ", ")),
			guess:  len(keys) > 0 && !harmless || len(keys) == 0 && s.Limit == nil && s.Having == nil && a.Question != nil && !a.Question.Each,
		})
	}
}

// keepsGroups reports whether grouping by more columns leaves the groups as they are.
func (a *analysis) keepsGroups(s *scope, keys []*expr, bare []*query.Ref, added []string) bool {
	determined := a.Determined(s, nil, keys)
	if !slices.ContainsFunc(bare, func(ref *query.Ref) bool { return !slices.Contains(determined, ref.Source) }) {
		return true
	}
	before := a.distinctRows(s, a.texts(keys))
	return before >= 0 && before == a.distinctRows(s, append(a.texts(keys), added...))
}

func (a *analysis) texts(expressions []*expr) []string {
	texts := make([]string, len(expressions))
	for i, e := range expressions {
		texts[i] = a.expanded(e)
	}
	return texts
}

// distinctRows counts the combinations of values among a scope's rows, or gives -1 if it cannot.
func (a *analysis) distinctRows(s *scope, values []string) int64 {
	with, from, ok := a.rowsOf(s)
	if !ok {
		return -1
	}
	return a.count("%sSELECT count(*) FROM (SELECT 1 AS one %s GROUP BY %s) AS q", with, from, strings.Join(values, ", "))
}

// sharedNames finds groups made by a name that two different things have.
func sharedNames(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	for _, key := range keys {
		ref := a.stored(key)
		if ref == nil || ref.Source.Table == nil || len(s.Sources) < 2 || len(s.Aggregates()) == 0 || len(ref.Table.PrimaryKey) != 1 || ref.Column != a.Graph.Label(ref.Table) {
			continue
		}
		// A name that most rows share is a category, and merging by it is meant.
		if ref.Column.Distinct*2 < ref.Table.Rows || slices.Contains(a.Determined(s, nil, keys), ref.Source) {
			continue
		}
		id := a.qualified(ref.Source, ref.Table.PrimaryKey[0])
		merged := a.distinctRows(s, append(a.texts(keys), id)) - a.distinctRows(s, a.texts(keys))
		if merged <= 0 {
			continue
		}
		found := issue{code: "shared_name", severity: Warning, message: fmt.Sprintf("Rows of %s that share a %s are counted as one: %d are merged into others.", ref.Table.Name, ref.Column.Name, merged)}
		if !s.GroupAll {
			found.edits = edits{sqlast.Insert(s.Through(sqlast.GroupClause).End, ", "+id)}
		}
		// The question is about the things themselves, unless it speaks of their names as the groups.
		if a.Question != nil && (a.saysTable(ref.Table) == 1 || a.saysColumn(ref.Column) == 0) && !strings.Contains(words.Fold(a.Question.Text), "same") && !a.groupsAskedBy(ref.Column) {
			found.repair = fmt.Sprintf("Kept apart the rows of %s that share a %s.", ref.Table.Name, ref.Column.Name)
		}
		a.report(found)
	}
}

func (a *analysis) groupsAskedBy(column *kg.Column) bool {
	each := a.Question.After("each", "per", "by")
	return each != nil && each.Column == column && !strings.Contains(words.Glued(column.Name), words.Glued(each.Table.BareName()))
}

// nestedAggregates turns "HAVING count(*) = (SELECT max(count(*)) ...)", which no engine runs, into a ranking.
func nestedAggregates(a *analysis, s *scope) {
	if s.Clauses == nil || !s.Having.Is("=", ">=") || !s.Having.Args[0].IsAggregate() || len(s.OrderBy) > 0 || s.Limit != nil || a.Inner(s.Having.Args[1]) == nil {
		return
	}
	inner := a.Inner(s.Having.Args[1])
	if len(inner.Select) == 1 && inner.Select[0].Calls("min", "max") && inner.Select[0].Args[0].IsAggregate() {
		direction := map[string]string{"max": " DESC"}[inner.Select[0].Name]
		a.mend("grouping", edits{{Span: s.Clauses[sqlast.HavingClause], Text: "ORDER BY " + a.text(s.Having.Args[0]) + direction + " LIMIT 1"}}, "Ranked the groups in place of nesting aggregates.")
	}
}
