package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// UnknownTables finds the table that a name misspells.
func UnknownTables(a *analysis, s *scope) {
	for _, source := range s.Sources {
		if !source.Missing {
			continue
		}
		name := source.Path[len(source.Path)-1]
		table, resembles := nearTable(a.Graph, name)
		if table == nil {
			continue
		}
		spelt := a.Dialect.Table(table)
		qualifies := slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool { return strings.EqualFold(ref.Qualifier, name) })
		if source.Alias == "" && qualifies && !strings.EqualFold(name, table.BareName()) {
			spelt += " AS " + a.Dialect.Ident(name)
		}
		repair := fmt.Sprintf("Read the table %s as %s.", name, table.Name)
		a.Report(rule.Issue{Edits: rule.Edits{{Span: source.Span, Text: spelt}}, Repair: repair, Guess: resembles})
	}
}

// nearTable is the one table that a name stands for, or else the one that it merely resembles, or nil.
func nearTable(g *kg.Graph, name string) (table *kg.Table, resembles bool) {
	var same, similar []*kg.Table
	for _, table := range g.Tables {
		names := append([]string{table.BareName(), table.Noun()}, table.Synonyms...)
		if slices.ContainsFunc(names, func(other string) bool { return words.Glued(other) == words.Glued(name) }) {
			same = append(same, table)
		} else if isTypo(words.Glued(name), words.Glued(table.BareName())) {
			similar = append(similar, table)
		}
	}
	if len(same) == 0 && len(similar) != 1 {
		return nil, false
	}
	return append(same, similar...)[0], len(same) != 1
}

// isTypo never takes one number for another: sales_2023 is not sales_2024.
func isTypo(wanted, have string) bool {
	return len(wanted) > 4 && words.Similarity(wanted, have) >= 0.8 && !words.HasDigit(wanted)
}

// UnknownColumns moves a name that its table lacks to the column that it most likely means, joining that column's table if need be.
func UnknownColumns(a *analysis, s *scope) {
	for _, ref := range s.Refs {
		if !ref.Unknown || ref.Scope != s || isInBrokenJoin(a, ref) {
			continue
		}
		if spelt := derivedColumn(a, ref); spelt != "" {
			a.Mend(rule.Replace(ref.Expr, spelt), "Read %s as %s.", a.Written(ref.Expr), spelt)
		} else if ranked := places(a, ref); len(ranked) > 0 {
			moveTo(a, ref, ranked[0], isGuess(a, ranked))
		}
	}
}

// isInBrokenJoin leaves a name to the rules about joins, unless only its table's alias was forgotten.
func isInBrokenJoin(a *analysis, ref *query.Ref) bool {
	s, table := ref.Scope, a.Graph.Table(ref.Qualifier)
	if table != nil && table.Column(ref.Name) != nil && s.SourceOf(table) != nil && s.Source(ref.Qualifier) == nil {
		return false
	}
	return slices.ContainsFunc(s.Conditions, func(c query.Condition) bool { return c.Span.Covers(ref.Expr.Span) && a.IsBrokenJoin(c) })
}

// derivedColumn finds a name among the outputs of the scope's subqueries, and its own aliases.
func derivedColumn(a *analysis, ref *query.Ref) string {
	for _, source := range ref.Scope.Sources {
		if source.Inner != nil && source.Has(ref.Name) {
			return a.Column(source, ref.Name)
		}
	}
	for _, item := range ref.Scope.Select {
		if item.Alias != "" && ref.Clause != sqlast.SelectClause && words.Glued(item.Alias) == words.Glued(ref.Name) {
			return a.Dialect.Ident(item.Alias)
		}
	}
	return ""
}

func moveTo(a *analysis, ref *query.Ref, best place, guess bool) {
	alias := best.table.BareName()
	if best.source != nil {
		alias = best.source.Name
	}
	var edits rule.Edits
	for _, same := range ref.Scope.Refs {
		if same.Unknown && strings.EqualFold(a.Written(same.Expr), a.Written(ref.Expr)) {
			edits = append(edits, rule.Replace(same.Expr, a.Dialect.Ident(alias, best.column.Name))...)
		}
	}
	rebuilt := rule.Rebuilt{Edits: edits}
	if best.source == nil {
		rebuilt = a.Rebuild(ref.Scope, rule.Change{Add: []*kg.Table{best.table}, Edits: edits})
	}
	rebuilt.Guess = rebuilt.Guess || guess
	mendWith(a, rebuilt, fmt.Sprintf("Read %s as %s.%s.", a.Written(ref.Expr), best.table.Name, best.column.Name))
}

// AmbiguousColumns qualifies a name that several sources have.
func AmbiguousColumns(a *analysis, s *scope) {
	for _, ref := range s.Refs {
		if ref.Rivals == nil || ref.Clause == sqlast.OnClause {
			continue
		}
		rivals := slices.Clone(ref.Rivals)
		slices.SortStableFunc(rivals, func(x, y *query.Source) int { return cmp.Compare(saysTable(a, y.Table), saysTable(a, x.Table)) })
		settled := saysTable(a, rivals[0].Table) == 1 && saysTable(a, rivals[1].Table) < 1
		holders := slices.DeleteFunc(slices.Clone(rivals), func(rival *query.Source) bool {
			return rival.Table == nil || !holds(valuesSought(a, ref), rival.Table, rival.Table.Column(ref.Name))
		})
		if areEqual(ref) {
			rivals, settled = ref.Rivals, true
		} else if len(holders) == 1 {
			rivals, settled = holders, true
		}
		spelt := a.Column(rivals[0], ref.Name)
		a.Report(rule.Issue{Edits: rule.Replace(ref.Expr, spelt), Repair: fmt.Sprintf("Read %s as %s.", ref.Name, spelt), Guess: !settled})
	}
}

// areEqual reports whether the joins make all the columns of an ambiguous name equal.
func areEqual(ref *query.Ref) bool {
	equal := query.Partition{}
	for _, e := range ref.Scope.Equalities {
		if strings.EqualFold(e.Left.Name, ref.Name) && strings.EqualFold(e.Right.Name, ref.Name) {
			equal.Merge(e.Left.Source, e.Right.Source)
		}
	}
	return !slices.ContainsFunc(ref.Rivals, func(rival *query.Source) bool { return !equal.Together(rival, ref.Rivals[0]) })
}
