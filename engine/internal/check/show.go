package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// show adds a column to the select list, and to the groups if there are any.
func (a *analysis) show(s *scope, column string) edits {
	item, parts := column, sqlast.Tokenize(column)
	if slices.ContainsFunc(s.Select, func(other *expr) bool {
		return other.Alias == "" && a.stored(other) != nil && a.Dialect.Ident(a.stored(other).Name) == parts[len(parts)-1].Text
	}) { // two columns called "name" cannot be told apart
		item += " AS " + a.Dialect.Ident(strings.Join(words.OfName(column), "_"))
	}
	changes := edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+item)}
	if len(s.GroupBy) > 0 && !slices.Contains(a.texts(s.GroupBy), column) {
		changes = append(changes, sqlast.Insert(s.Through(sqlast.GroupClause).End, ", "+column))
	}
	return changes
}

// selectOnly replaces the select list.
func selectOnly(s *scope, items ...string) sqlast.Edit {
	return sqlast.Edit{Span: s.Clauses[sqlast.SelectClause], Text: "SELECT " + strings.Join(items, ", ")}
}

// groupBy gives a scope's one row of figures for each value of a column instead.
func groupBy(s *scope, column string) edits {
	return edits{sqlast.Insert(s.Select[0].Span.Start, column+", "), sqlast.Insert(s.Through(sqlast.WhereClause).End, " GROUP BY "+column)}
}

// unnamedKeys shows the name beside a key, since a person who did not ask for ids cannot read them.
func unnamedKeys(a *analysis, s *scope) {
	if !a.answers(s) || !a.Question.English || a.Question.Stems["id"] && !a.Question.Stems["name"] || len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 {
		return
	}
	for _, item := range s.Select {
		ref := a.stored(item)
		if ref == nil || !ref.Column.Kind.IsNumber() && ref.Column.Form != kg.NumberAsText || !a.Graph.IsKey(ref.Table, ref.Column.Name) {
			continue
		}
		domain := a.Graph.Domain(ref.Stored())
		owner := a.Graph.Table(domain[len(domain)-1].Table)
		label := a.Graph.Label(owner)
		source := s.SourceOf(owner)
		joined := source != nil && slices.Contains(a.Determined(s, nil, []*expr{item}), source)
		if label == nil || a.showsTextOf(s, owner) || !joined && source != nil {
			continue
		}
		column, missing := a.reach(s, &link.Name{Table: owner})
		found := issue{code: "unnamed_key", repair: fmt.Sprintf("Showed %s.%s beside its key.", owner.Name, label.Name)}
		if r := a.Graph.Reference(ref.Stored()); joined || a.isLookup(s, owner) {
			a.complete(s, missing, a.show(s, column), found)
		} else if r != nil && r.RefTable == owner.Name && r.Cardinality != kg.ManyToMany && ref.Source.Table != nil { // the key itself says which of several roles is meant
			on := a.Dialect.JoinCondition(a.Graph, kg.Step{From: r.Table, To: r.RefTable, Over: r}, a.Dialect.Ident(ref.Source.Name), a.Dialect.Ident(owner.BareName()))
			a.complete(s, nil, append(a.show(s, column), sqlast.Insert(s.Clauses[sqlast.FromClause].End, " LEFT JOIN "+a.Dialect.Table(owner)+" ON "+on)), found)
		}
	}
}

func (a *analysis) showsTextOf(s *scope, table *kg.Table) bool {
	return slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
		return ref.Clause == sqlast.SelectClause && ref.Table == table && ref.Column.Kind == kg.Text
	})
}

// unshownColumns shows a column that the question asks for and the SQL does not use, where that cannot change the rows.
func unshownColumns(a *analysis, s *scope) {
	if !a.answers(s) || len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 || s.Distinct || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	allowed := s.Sources
	if keys := a.GroupKeys(s); len(keys) > 0 {
		allowed = a.Determined(s, nil, keys)
	}
	for _, name := range a.Question.Named {
		shown := cmp.Or(name.Column, a.Graph.Label(name.Table))
		isShown := slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
			return ref.Clause == sqlast.SelectClause && (ref.Column == shown || name.Column == nil && ref.Table == name.Table)
		})
		source := s.SourceOf(name.Table)
		fits := slices.Contains(allowed, source) || source == nil && len(s.GroupBy) == 0 && a.isLookup(s, name.Table)
		if shown == nil || isShown || !fits || !a.Question.Requests(name.Spelling()) || name.Column == nil && source != nil {
			continue
		}
		column, missing := a.reach(s, &name)
		a.complete(s, missing, a.show(s, column), issue{code: "column_unused", repair: fmt.Sprintf("Showed %s.%s, which the question asks for.", name.Table.Name, shown.Name)})
	}
}

// unshownKey shows the key of the things listed, where the question asks for their id and its column is called something else.
func unshownKey(a *analysis, s *scope) {
	if !a.answers(s) || !a.Question.Stems["id"] || len(a.Question.Numbers) > 0 || s.Distinct || len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 {
		return
	}
	first := a.stored(s.Select[0])
	showsKey := slices.ContainsFunc(s.Select, func(item *expr) bool {
		return a.stored(item) != nil && words.HasSuffix(words.Glued(a.stored(item).Column.Name), "id") || item.Kind == sqlast.StarExpr
	})
	if first == nil || first.Source.Table == nil || showsKey || len(first.Table.PrimaryKey) != 1 {
		return
	}
	if column := first.Table.Column(first.Table.PrimaryKey[0]); a.shows(s, column) || a.usesColumn(column) && len(s.Sources) == 1 {
		return
	}
	if keys := a.GroupKeys(s); len(keys) == 0 || slices.Contains(a.Determined(s, nil, keys), first.Source) {
		key := a.qualified(first.Source, first.Table.PrimaryKey[0])
		a.mend("column_unused", a.show(s, key), "Showed %s, which the question asks for.", key)
	}
}

// unshownDetails shows whole rows where the question asks for the details of things, and for no column in particular.
func unshownDetails(a *analysis, s *scope) {
	if !a.answers(s) || !slices.ContainsFunc(words.Stems("details information info"), func(stem string) bool { return a.Question.Stems[stem] }) || s.Distinct || len(s.GroupBy) > 0 {
		return
	}
	first := a.stored(s.Select[0])
	if first == nil || first.Source.Table == nil || a.saysTable(first.Table) < 1 || slices.ContainsFunc(s.Select, func(item *expr) bool {
		ref := a.stored(item)
		return ref == nil || ref.Source != first.Source || item.Alias != "" || a.isNamed(ref.Column) && a.Question.Requests(ref.Column.Name)
	}) || slices.ContainsFunc(s.OrderBy, func(key sqlast.Order) bool { return key.Expr.IsLiteral() }) {
		return
	}
	a.mend("column_unused", edits{selectOnly(s, a.Dialect.Ident(first.Source.Name)+".*")}, "Showed every column of %s, as the question asks for its details.", first.Table.Name)
}

// unshownRanking shows the figure by which rows are ranked, so that the ranking can be judged.
func unshownRanking(a *analysis, s *scope) {
	if !a.answers(s) || len(s.OrderBy) == 0 || s.Distinct || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	figure := a.Item(s, s.OrderBy[0].Expr)
	isFigure := figure.IsAggregate() && len(s.GroupBy) > 0 || a.stored(figure) != nil && len(s.Aggregates()) == 0 && !a.Graph.IsKey(a.stored(figure).Table, a.stored(figure).Column.Name)
	if isFigure && !slices.ContainsFunc(s.Select, func(item *expr) bool { return a.Same(item, figure) }) {
		a.mend("unshown_ranking", edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+a.text(figure))}, "Showed %s, by which the rows are ranked.", a.text(figure))
	}
}
