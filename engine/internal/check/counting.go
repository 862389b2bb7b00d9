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

// countsAllRows reports whether a scope has a COUNT(*).
func countsAllRows(s *scope) bool {
	return len(s.Find(func(e *expr) bool { return e.Calls("count_star") })) > 0
}

// missingCount counts a list of the very things whose number the question asks for.
func missingCount(a *analysis, s *scope) {
	q := a.Question
	if !a.answers(s) || !q.Count || q.Each || q.Extreme || len(s.Select) != 1 || s.Distinct || len(s.OrderBy)+len(s.GroupBy) > 0 || s.Limit != nil {
		return
	}
	if !slices.ContainsFunc(s.Sources, func(source *query.Source) bool {
		return a.isCounted(source.Table) && len(a.repeaters(s, []*query.Source{source}, nil)) == 0 && (len(s.Sources) == 1 || slices.Contains(a.Sources(s.Select[0]), source))
	}) {
		return
	}
	if ref := a.stored(s.Select[0]); s.Select[0].Kind == sqlast.StarExpr || ref != nil && (ref.Column.Kind == kg.Text || a.Graph.IsKey(ref.Table, ref.Column.Name)) {
		a.report(issue{
			code: "not_computed", edits: edits{selectOnly(s, "COUNT(*)")}, repair: "Counted the rows, as the question asks how many there are.",
		})
	}
}

// uncountedValues counts where the SQL only lists the different values of a column: how many there are, or how many rows each has.
func uncountedValues(a *analysis, s *scope) {
	q := a.Question
	if !a.answers(s) || !q.Count || q.Extreme || len(s.Select) != 1 || a.stored(s.Select[0]) == nil || len(a.Scopes) > 1 || len(s.Aggregates())+len(s.OrderBy) > 0 || s.Limit != nil {
		return
	}
	switch {
	case q.ForEach && len(s.GroupBy) == 1 && !s.Distinct:
		a.mend("not_computed", edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", COUNT(*)")}, "Counted the rows of each group, as the question asks.")
	case !q.ForEach && q.Distinct && s.Distinct && len(s.GroupBy) == 0:
		a.mend("not_computed", edits{selectOnly(s, "COUNT(DISTINCT "+a.text(s.Select[0])+")")}, "Counted the different values, as the question asks.")
	}
}

// distinctCounts counts the values of a column, where the question asks how many different ones there are.
func distinctCounts(a *analysis, s *scope) {
	if !a.answers(s) || !a.Question.Distinct || !a.Question.Count || len(s.Select) != 1 || len(s.GroupBy) > 0 || !s.Select[0].Calls("count", "count_star") || s.Select[0].Distinct {
		return
	}
	counted := ""
	if named := a.Question.After("distinct", "different", "unique", "kinds"); len(s.Select[0].Args) == 1 && a.stored(s.Select[0].Args[0]) != nil {
		counted = a.text(s.Select[0].Args[0])
	} else if named != nil && named.Column != nil && s.SourceOf(named.Table) != nil {
		counted, _ = a.reach(s, named)
	}
	if counted != "" {
		a.mend("not_computed", replace(s.Select[0], "COUNT(DISTINCT "+counted+")"), "Counted the different values of %s, as the question asks.", counted)
	}
}

// linesForUnits finds a count of lines where the question asks what was sold, and each line has a quantity.
func linesForUnits(a *analysis, s *scope) {
	q := a.Question
	if !a.answers(s) || !q.Stems["sold"] && !q.Stems["sell"] && !q.Stems["unit"] || q.Distinct || q.Stems["time"] || q.Stems["often"] || a.calls("sum") {
		return
	}
	for _, count := range s.Find(func(e *expr) bool { return e.Calls("count_star") }) {
		if quantity, table := a.quantityOf(s); quantity != "" && !a.isCounted(table) {
			a.report(issue{
				code: "lines_for_units", severity: Warning, edits: replace(count, "SUM("+quantity+")"), repair: fmt.Sprintf("Added up %s in place of counting lines.", quantity),
				message: fmt.Sprintf("%s counts lines, but each line has a quantity: %s.", a.text(count), quantity),
			})
		}
	}
}

// quantityOf spells the quantity of a scope's finest rows, if they have one above 1, and names their table.
func (a *analysis) quantityOf(s *scope) (string, *kg.Table) {
	for _, source := range s.Sources {
		if source.Call != nil && len(source.Call.Args) == 1 && len(source.Columns) == 1 && a.stored(source.Call.Args[0]) != nil {
			for _, field := range a.stored(source.Call.Args[0]).Column.Fields {
				if field.Kind.IsNumber() && words.IsQuantity(field.Name) {
					return a.Dialect.Ident(source.Columns[0], field.Name), nil
				}
			}
		}
		if source.Table == nil || len(a.repeaters(s, []*query.Source{source}, nil)) > 0 {
			continue
		}
		for _, column := range source.Table.Columns {
			if column.Kind.IsNumber() && words.IsQuantity(column.Name) && column.Max != "1" {
				return a.qualified(source, column.Name), source.Table
			}
		}
	}
	return "", nil
}

// uncountedChildren joins the table that the question counts, where the SQL groups another by itself and so counts 1 in each group.
func uncountedChildren(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	if !a.answers(s) || len(a.Scopes) > 1 || len(s.Sources) > 1 || s.Sources[0].Table == nil || len(keys) == 0 || a.Question.Negated ||
		!countsAllRows(s) || !a.countsRowsOfGroup(s, s.Sources[0], keys) {
		return
	}
	own := s.Sources[0].Table
	counted := a.Question.After("of", "most", "fewest", "least", "many")
	for _, name := range a.Question.Named {
		if name.Column == nil && name.Table != own && (a.isCounted(name.Table) || counted != nil && counted.Table == name.Table) {
			found := issue{code: "not_computed", repair: fmt.Sprintf("Counted the rows of %s.", name.Table.Name)}
			a.rebuild(s, change{add: []*kg.Table{name.Table}}).offer(&found)
			a.report(found)
		}
	}
}

// isCounted reports whether the question asks how many of a table's rows there are.
func (a *analysis) isCounted(table *kg.Table) bool {
	if a.Question == nil || table == nil || len(a.Question.Counted) == 0 {
		return false
	}
	if named := a.Question.After("many"); named != nil && named.Column == nil && named.Table == table && len(a.Question.Counted) <= 2 {
		return true
	}
	counted := a.Question.Counted
	for _, name := range append([]string{table.Noun()}, table.Synonyms...) {
		for start := range counted {
			for end := start + 1; end <= len(counted); end++ {
				isHead := end == len(counted) || counted[end-1] != words.Singular(counted[end-1])
				if isHead && words.Glued(strings.Join(counted[start:end], " ")) == words.Glued(name) {
					return true
				}
			}
		}
	}
	return false
}

// countedThing holds COUNT(*) against what the question counts: customers are not the rows of their orders.
func countedThing(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	for _, item := range s.Select {
		at := slices.IndexFunc(s.Sources, func(source *query.Source) bool { return a.isCounted(source.Table) })
		if s != a.Root || !item.Calls("count_star") || at < 0 || a.countsRowsOfGroup(s, s.Sources[at], keys) {
			continue
		}
		grain := s.Sources[at : at+1]
		if repeaters := a.repeaters(s, grain, keys); len(repeaters) > 0 && a.repetition(s, grain, keys) > 1 {
			a.report(issue{
				code: "fan_out", severity: Warning, edits: a.onceEach(s, item, grain[0], repeaters), repair: fmt.Sprintf("Counted each row of %s once.", sourceNames(grain)),
				message: fmt.Sprintf("The question counts %s, but the join to %s repeats each %s times on average.", sourceNames(grain), sourceNames(repeaters), spellFactor(a.repetition(s, grain, keys))),
			})
		}
	}
}

// countsOfOne finds a count in groups that the keys allow only one row.
func countsOfOne(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	if !a.answers(s) || len(keys) == 0 || s.Having != nil || slices.ContainsFunc(s.Sources, func(source *query.Source) bool { return source.Optional }) {
		return
	}
	// A parent that happens to have one child each is the data's doing, not the query's.
	byOwnKey := slices.ContainsFunc(keys, func(key *expr) bool {
		ref := a.stored(key)
		return ref != nil && ref.Column.Unique && !slices.ContainsFunc(s.Equalities, func(e query.Equality) bool {
			_, _, parent := a.relationship(e)
			return parent == nil || parent.Source == ref.Source
		}) && a.Graph.Reference(ref.Stored()) == nil && (len(s.Sources) > 1 || ref.Column == a.Graph.Label(ref.Table) || a.Graph.IsKey(ref.Table, ref.Column.Name))
	})
	for _, count := range s.Find(func(e *expr) bool { return e.Calls("count", "count_star") }) {
		ofKey := count.Distinct && slices.ContainsFunc(keys, func(key *expr) bool { return a.Same(key, count.Args[0]) })
		if ofKey || byOwnKey && len(a.repeaters(s, nil, keys)) == 0 {
			found := issue{code: "not_computed", severity: Warning, message: fmt.Sprintf("%s is 1 for every group, since the groups are too fine.", a.text(count))}
			if !ofKey {
				a.coarsen(s, keys, &found)
			}
			a.report(found)
		}
	}
}

// coarsen leaves the counted things themselves out of the groups, if the question names what else they are grouped by.
func (a *analysis) coarsen(s *scope, keys []*expr, found *issue) {
	isFinest := func(e *expr) bool {
		return a.stored(e) != nil && len(a.repeaters(s, []*query.Source{a.stored(e).Source}, nil)) == 0
	}
	kept, shown := slices.DeleteFunc(slices.Clone(keys), isFinest), slices.DeleteFunc(slices.Clone(s.Select), isFinest)
	unnamed := func(key *expr) bool { return a.stored(key) == nil || a.saysTable(a.stored(key).Table) < 1 }
	if !a.Question.ForEach || len(kept) == 0 || slices.ContainsFunc(kept, unnamed) || slices.ContainsFunc(shown, func(item *expr) bool { return item.Alias != "" }) {
		return
	}
	groups := strings.Join(a.texts(kept), ", ")
	found.edits = edits{selectOnly(s, a.texts(shown)...), {Span: s.Clauses[sqlast.GroupClause], Text: "GROUP BY " + groups}}
	found.repair = fmt.Sprintf("Grouped by %s alone.", groups)
}

// countedForStored finds rows counted where the number that is asked for is stored in them: how many seats a hall has.
func countedForStored(a *analysis, s *scope) {
	if !a.answers(s) || len(s.Sources) != 1 || len(s.Select) != 1 || !s.Select[0].Calls("count_star") || s.Where == nil || len(s.GroupBy) > 0 || a.isCounted(s.Sources[0].Table) {
		return
	}
	named := a.Question.After("many")
	if named == nil || named.Column == nil || named.Table != s.Sources[0].Table || !named.Column.Kind.IsNumber() || a.usesColumn(named.Column) {
		return
	}
	if phrase := words.Phrase(named.Column.Name); phrase != words.Singular(phrase) && phrase == strings.Join(a.Question.Counted, " ") {
		column, _ := a.reach(s, named)
		a.mend("column_unused", replace(s.Select[0], "SUM("+column+")"), "Added up %s, which the question names, in place of counting rows.", column)
	}
}

// summedForCounted finds a sum of some figure that the question does not name, where it asks for the number of the table's own rows.
func summedForCounted(a *analysis, s *scope) {
	figures := s.Aggregates()
	if !a.answers(s) || !a.Question.Count || len(s.Sources) != 1 || !a.isCounted(s.Sources[0].Table) || len(figures) != 1 || !figures[0].Calls("sum") {
		return
	}
	if ref := a.stored(figures[0].Args[0]); ref != nil && a.saysColumn(ref.Column) == 0 && ref.Column.Form != kg.Flag && !words.IsQuantity(ref.Column.Name) && !strings.Contains(words.Glued(ref.Column.Name), "count") {
		a.report(issue{
			code: "not_computed", severity: Warning, edits: replace(figures[0], "COUNT(*)"),
			message: fmt.Sprintf("The question asks for the number of %s, but the SQL adds up %s.", ref.Table.Name, ref.Column.Name),
		})
	}
}
