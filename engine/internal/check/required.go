package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// addFilter narrows a scope by a condition that calls its table by name, joining that table if need be.
func (a *analysis) addFilter(s *scope, table *kg.Table, condition string, drop []*expr, found *issue) {
	if s.Clauses == nil || s.From == nil {
		return
	}
	if source := s.SourceOf(table); source != nil {
		condition = strings.ReplaceAll(condition, a.Dialect.Ident(table.BareName())+".", a.Dialect.Ident(source.Name)+".")
		found.edits = edits{a.rewriteWhere(s, drop, nil, condition)}
		return
	}
	a.rebuild(s, change{add: []*kg.Table{table}, filters: []string{condition}, drop: drop}).offer(found)
}

// filtersOn lists the conjuncts of a scope's WHERE that test only one column.
func (a *analysis) filtersOn(s *scope, test func(*query.Ref) bool) []*expr {
	return slices.DeleteFunc(s.Where.Conjuncts(), func(conjunct *expr) bool {
		refs := a.Refs(conjunct)
		return len(refs) == 0 || slices.ContainsFunc(refs, func(ref *query.Ref) bool { return ref.Column == nil || ref.Column != refs[0].Column || !test(ref) })
	})
}

// hasLiteralsOf reports whether the SQL has every literal of other SQL.
func (a *analysis) hasLiteralsOf(sql string) bool {
	return !slices.ContainsFunc(sqlast.Tokenize(sql), func(token sqlast.Token) bool {
		isLiteral := strings.HasPrefix(token.Text, "'") || words.HasDigit(token.Text[:1])
		return isLiteral && !a.hasToken(token.Text, strings.Trim(token.Text, "'"), "'"+token.Text+"'")
	})
}

// definedTerms makes the SQL use the condition by which people defined a term of the question.
func definedTerms(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root {
		return
	}
	for _, term := range a.Question.Terms {
		table := a.Graph.Table(term.Table)
		if table == nil || term.SQL == "" {
			continue
		}
		defined, err := a.analyse(a.ctx, fmt.Sprintf("SELECT %s FROM %s", term.SQL, a.Dialect.Table(table)))
		if err != nil || len(defined.Root.Select) != 1 {
			continue
		}
		definition := defined.Root.Select[0]
		unused := slices.ContainsFunc(defined.Refs(definition), func(ref *query.Ref) bool { return ref.Column != nil && !a.usesColumn(ref.Column) })
		if !unused && a.hasLiteralsOf(term.SQL) {
			continue
		}
		found := issue{code: "term_unused", severity: Warning, message: fmt.Sprintf("%q is defined as %s, which the SQL does not use.", term.Name, term.SQL)}
		isCondition := definition.Kind == sqlast.OperatorExpr && !definition.Is("+", "-", "*", "/", "||") || defined.stored(definition) != nil && defined.stored(definition).Column.Kind == kg.Boolean
		if isCondition && !definition.Contains((*expr).IsAggregate) && !a.Question.Negated {
			found.repair = fmt.Sprintf("Applied the definition of %q.", term.Name)
			guessed := a.filtersOn(s, func(ref *query.Ref) bool { return defined.usesColumn(ref.Column) })
			a.addFilter(s, table, defined.byTableNames(defined.Root, definition), guessed, &found)
		}
		a.report(found)
	}
}

// periods makes the SQL use the dates that were worked out for a phrase such as "last month".
func periods(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root {
		return
	}
	for _, period := range a.Question.Periods {
		if link.Undate(a.SQL, []link.Period{period}) != a.SQL && a.spans(period) {
			continue
		}
		found := issue{code: "period_unused", severity: Warning, message: fmt.Sprintf("%s, but the SQL does not use those dates.", period)}
		dated := a.filtersOn(s, func(ref *query.Ref) bool { return ref.Column.Kind.IsTime() })
		column, table := a.Question.DateColumn(a.tablesUsed())
		if len(dated) > 0 {
			column, table = a.Refs(dated[0])[0].Column, a.Refs(dated[0])[0].Table
		}
		dated = slices.DeleteFunc(dated, func(conjunct *expr) bool { return a.Refs(conjunct)[0].Column != column })
		simple := column != nil && len(a.Question.Periods) == 1 && len(a.Scopes) == 1 && a.Question.Within(period)
		// There are many right ways to write a month that the question names, so SQL that has its year stands, unless it is plain to mend.
		if year := period.Start[:len("2006")]; period.Named && strings.Contains(a.SQL, year) && (!simple || len(dated) == 0 || a.hasToken("CASE", "FILTER", "OVER")) {
			continue
		}
		if simple {
			found.repair = fmt.Sprintf("Filtered %s.%s to %q.", table.Name, column.Name, period.Phrase)
			a.addFilter(s, table, fmt.Sprintf("%s >= '%s' AND %[1]s < '%[3]s'", a.Dialect.Ident(table.BareName(), column.Name), period.Start, period.End), dated, &found)
		}
		a.report(found)
	}
}

// spans reports whether the SQL has both ends of a period, or the question asks only for what lies to one side of it.
func (a *analysis) spans(period link.Period) bool {
	undated := link.Undate(a.SQL, []link.Period{period})
	inclusiveEnd := slices.ContainsFunc(a.Scopes, func(s *scope) bool {
		return slices.ContainsFunc(a.filters(s), func(f filter) bool { return f.value() == period.End && f.tests("<=") })
	})
	return !a.Question.Within(period) || !inclusiveEnd && strings.Contains(undated, "{start}") && (strings.Contains(undated, "{end}") || strings.Contains(undated, "{last_day}"))
}

// forgottenValues adds the filter for a value that the question plainly names and the SQL leaves out.
func forgottenValues(a *analysis, s *scope) {
	q := a.Question
	if q == nil || s != a.Root || q.Negated || q.Either || len(a.Scopes) > 1 || a.hasToken("CASE", "FILTER") || strings.Contains(strings.ToLower(q.Text), "percent") {
		return
	}
	for _, mention := range a.unusedMentions() {
		value := mention.Values[0]
		table := a.Graph.Table(value.Table)
		rivalled := slices.ContainsFunc(mention.Values, func(other kg.Value) bool { return other.ColumnRef == value.ColumnRef && other.Value != value.Value })
		filtered := len(a.filtersOn(s, func(ref *query.Ref) bool { return ref.Stored() == value.ColumnRef })) > 0
		if !mention.Sure || rivalled || filtered || a.filtersByKey(mention) {
			continue
		}
		condition := a.Dialect.Ident(table.BareName(), value.Column) + " = " + a.Dialect.Literal(value.Value)
		found := issue{code: "value_unused", repair: fmt.Sprintf("Added the filter %s, which the question names.", condition), guess: len(mention.Values) > 1 && s.SourceOf(table) == nil}
		a.addFilter(s, table, condition, nil, &found)
		a.report(found)
	}
}

// forgottenFlags adds the filter for a yes-or-no column that the question uses as an adjective, as in "active customers".
func forgottenFlags(a *analysis, s *scope) {
	q := a.Question
	if q == nil || s != a.Root || q.Negated || q.Either || len(a.Scopes) > 1 || len(q.Terms) > 0 {
		return
	}
	for _, source := range s.Sources {
		for _, name := range source.ColumnNames() {
			if source.Table == nil {
				break
			}
			column := source.Table.Column(name)
			if yes := q.Flagged(source.Table, column); yes != "" && !a.usesColumn(column) {
				found := issue{code: "column_unused", repair: fmt.Sprintf("Added the filter on %s.%s, which the question names.", source.Table.Name, name)}
				a.addFilter(s, source.Table, a.Dialect.Ident(source.Table.BareName(), name)+" = "+a.Dialect.Value(column, yes), nil, &found)
				a.report(found)
			}
		}
	}
}
