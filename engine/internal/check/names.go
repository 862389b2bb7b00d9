package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

const (
	// A column is sought in tables up to this many joins away.
	maxNameDistance = 4.5
	minNameFit      = 0.6
	// Two places that fit within this of each other are a toss-up.
	tossUp = 0.04
)

// genericNames occur in many tables, so finding one elsewhere says little.
var genericNames = words.Set("name id title code type description date")

// nearTable is the table that a name misspells, or nil.
func (c *Checker) nearTable(name string) *kg.Table {
	var near []*kg.Table
	for _, table := range c.Graph.Tables {
		if words.Glued(table.BareName()) == words.Glued(name) || slices.ContainsFunc(table.Synonyms, func(synonym string) bool { return words.Glued(synonym) == words.Glued(name) }) {
			return table
		}
		if words.Similarity(words.Glued(table.BareName()), words.Glued(name)) >= 0.8 || words.Glued(table.Noun()) == words.Glued(name) {
			near = append(near, table)
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	return nil
}

func unknownTables(a *analysis, s *scope) {
	for _, source := range s.Sources {
		if !source.Missing {
			continue
		}
		name := source.Path[len(source.Path)-1]
		if table := cmp.Or(a.nearTable(name), a.Graph.Table(source.Path[0])); table != nil {
			spelt := a.Dialect.Table(table)
			if source.Alias == "" && slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool { return strings.EqualFold(ref.Qualifier, name) }) && !strings.EqualFold(name, table.BareName()) {
				spelt += " AS " + a.Dialect.Ident(name)
			}
			a.mend("unknown_table", edits{{Span: source.Span, Text: spelt}}, "Read the table %s as %s.", name, table.Name)
		}
	}
}

// place is a column that an unknown name may mean.
type place struct {
	table  *kg.Table
	column *kg.Column
	// source is nil if the table is not yet in the scope.
	source    *query.Source
	name, fit float64
}

// unknownColumns moves a name that its table lacks to the column that it most likely means, joining that column's table if need be.
func unknownColumns(a *analysis, s *scope) {
	for _, ref := range s.Refs {
		joining := slices.ContainsFunc(s.Conditions, func(c query.Condition) bool { return c.Span.Covers(ref.Expr.Span) && a.isBrokenJoin(c) })
		if !ref.Unknown || ref.Scope != s || joining && !a.namesAbsentTable(ref) {
			continue
		}
		if a.mendFromDerived(s, ref) {
			return
		}
		places := a.places(s, ref)
		if len(places) == 0 {
			continue
		}
		best := places[0]
		found := issue{code: "unknown_column", repair: fmt.Sprintf("Read %s as %s.%s.", a.text(ref.Expr), best.table.Name, best.column.Name), guess: a.isGuess(s, ref, places)}
		alias := best.table.BareName()
		if best.source != nil {
			alias = best.source.Name
		}
		for _, same := range s.Refs {
			if same.Unknown && strings.EqualFold(a.text(same.Expr), a.text(ref.Expr)) {
				found.edits = append(found.edits, replace(same.Expr, a.Dialect.Ident(alias, best.column.Name))...)
			}
		}
		if changes := found.edits; best.source == nil {
			found.edits = nil
			a.rebuild(s, change{add: []*kg.Table{best.table}, edits: changes}).offer(&found)
		}
		if found.edits != nil {
			a.report(found)
			return
		}
	}
}

// namesAbsentTable reports whether a column is real, and only its table was left out of FROM.
func (a *analysis) namesAbsentTable(ref *query.Ref) bool {
	table := a.Graph.Table(ref.Qualifier)
	return table != nil && table.Column(ref.Name) != nil && ref.Scope.SourceOf(table) != nil && ref.Scope.Source(ref.Qualifier) == nil
}

// mendFromDerived finds a name among the scope's own aliases and the outputs of its subqueries.
func (a *analysis) mendFromDerived(s *scope, ref *query.Ref) bool {
	spelt := ""
	for _, item := range s.Select {
		if item.Alias != "" && ref.Clause != sqlast.SelectClause && words.Glued(item.Alias) == words.Glued(ref.Name) {
			spelt = a.Dialect.Ident(item.Alias)
		}
	}
	for _, source := range s.Sources {
		if source.Inner != nil && source.Has(ref.Name) && source.Name != "" {
			spelt = a.qualified(source, ref.Name)
		} else if source.Inner != nil && source.Has(ref.Name) {
			spelt = a.Dialect.Ident(ref.Name)
		}
	}
	if spelt != "" {
		a.mend("unknown_column", replace(ref.Expr, spelt), "Read %s as %s.", a.text(ref.Expr), spelt)
	}
	return spelt != ""
}

// meant is the table that a column's qualifier stands for, or nil.
func (a *analysis) meant(s *scope, ref *query.Ref) *kg.Table {
	if source := s.Source(ref.Qualifier); source != nil && !source.Missing {
		return source.Table
	}
	if ref.Qualifier == "" {
		return nil
	}
	return a.nearTable(ref.Qualifier)
}

// places ranks the columns that an unknown name may mean, by the name, by nearness, and by the question's words.
func (a *analysis) places(s *scope, ref *query.Ref) []place {
	var anchors []string
	for _, source := range s.Sources {
		if source.Table != nil {
			anchors = append(anchors, source.Table.Name)
		}
	}
	meant, distances := a.meant(s, ref), a.Graph.Distances(anchors, maxNameDistance)
	invented := ref.Qualifier
	if source := s.Source(ref.Qualifier); source != nil && source.Missing {
		invented = source.Path[len(source.Path)-1]
	} else if ref.Qualifier == "" && len(s.Sources) == 1 && s.Sources[0].Missing {
		invented = s.Sources[0].Path[len(s.Sources[0].Path)-1]
	}
	var sought *query.Ref
	for _, in := range s.Find(func(e *expr) bool {
		return e.Query != nil && len(e.Args) == 1 && e.Args[0] == ref.Expr && len(e.Query.Select) == 1
	}) {
		sought = a.stored(in.Query.Select[0])
	}
	var places []place
	for _, table := range a.Graph.Tables {
		distance, near := distances[table.Name]
		if !near && len(anchors) > 0 {
			continue
		}
		for _, column := range table.Columns {
			p := place{table: table, column: column, source: s.SourceOf(table), name: a.nameFit(ref.Name, table, column)}
			if meant == nil && genericNames[words.Glued(ref.Name)] && strings.HasSuffix(words.Glued(column.Name), words.Glued(invented)) && len(invented) > 2 {
				p.name = 1.3 // country.name, where country is a column and not a table
			}
			if sought != nil && p.source != nil && a.Graph.SameDomain(sought.Stored(), kg.ColumnRef{Table: table.Name, Column: column.Name}) {
				p.name += 1.1 // the key that the subquery's values identify
			}
			if p.name < minNameFit {
				continue
			}
			p.fit = p.name - 0.06*distance + 0.2*a.saysColumn(column) + 0.1*a.saysTable(table)
			if table == meant {
				p.fit += 0.3
				if own := s.Source(ref.Qualifier); own != nil && own.Table == table {
					p.source = own
				}
			} else if meant != nil && genericNames[words.Glued(ref.Name)] {
				p.fit -= 0.2
			}
			if p.source != nil {
				p.fit += 0.05
			}
			if a.isNamed(column) || a.Question != nil && strings.EqualFold(ref.Name, column.Name) && slices.Contains(a.Question.EarlierTables, table.Name) {
				p.fit += 0.15
			}
			places = append(places, p)
		}
	}
	slices.SortStableFunc(places, func(x, y place) int { return cmp.Compare(y.fit, x.fit) })
	return places
}

// nameFit rates from 0 to 1 how surely a name means a column.
func (a *analysis) nameFit(name string, table *kg.Table, column *kg.Column) float64 {
	wanted, have, noun := words.Glued(name), words.Glued(column.Name), words.Glued(table.Noun())
	isKey := slices.Equal(table.PrimaryKey, []string{column.Name})
	switch {
	case strings.EqualFold(name, column.Name):
		return 1
	case wanted == have || slices.ContainsFunc(column.Synonyms, func(synonym string) bool { return words.Glued(synonym) == wanted }):
		return 0.95
	case wanted == words.Glued(words.Unremarked(column.Name)), wanted == noun+have || noun+wanted == have:
		return 0.9
	case isKey && wanted == noun+"id", (wanted == noun || wanted == noun+"name") && column == a.Graph.Label(table):
		return 0.85
	case isKey && wanted == "id", (wanted == "name" || strings.HasSuffix(wanted, "name") && words.Abbreviates(strings.TrimSuffix(wanted, "name"), noun)) && column == a.Graph.Label(table):
		return 0.75
	case len(wanted) > 4 && words.Similarity(wanted, have) >= 0.8 && !words.HasDigit(wanted):
		return 0.75
	case len(wanted) > 3 && !genericNames[wanted] && !a.Graph.IsKey(table, column.Name) && (strings.HasSuffix(have, wanted) || strings.HasPrefix(have, wanted)):
		return 0.68
	case len(have) > 3 && !genericNames[have] && !a.Graph.IsKey(table, column.Name) && (strings.HasSuffix(wanted, have) || strings.HasPrefix(wanted, have)):
		return 0.62
	}
	return 0
}

// isGuess reports whether nothing but a resemblance of names speaks for the best place.
func (a *analysis) isGuess(s *scope, ref *query.Ref, places []place) bool {
	best := places[0]
	if len(places) > 1 && best.fit-places[1].fit < tossUp && (best.name < 1 || places[1].name > 0.75) {
		second := places[1]
		return !a.Graph.SameDomain(kg.ColumnRef{Table: best.table.Name, Column: best.column.Name}, kg.ColumnRef{Table: second.table.Name, Column: second.column.Name})
	}
	generic, own := genericNames[words.Glued(best.column.Name)], best.table == a.meant(s, ref)
	switch {
	case best.name > 1 || best.name >= 0.75 && own || best.name >= 0.85 && best.name < 0.95:
		return false
	case generic:
		return a.saysTable(best.table) < 0.5
	}
	return best.name < 0.95 && a.saysColumn(best.column) < 0.5
}

// ambiguousColumns qualifies a name that several sources have.
func ambiguousColumns(a *analysis, s *scope) {
	for _, ref := range s.Refs {
		if ref.Rivals == nil || ref.Clause == sqlast.OnClause {
			continue
		}
		equal := partition{}
		for _, e := range s.Equalities {
			if strings.EqualFold(e.Left.Name, ref.Name) && strings.EqualFold(e.Right.Name, ref.Name) {
				equal.merge(e.Left.Source, e.Right.Source)
			}
		}
		rivals := slices.Clone(ref.Rivals)
		slices.SortStableFunc(rivals, func(x, y *query.Source) int { return cmp.Compare(a.saysTable(y.Table), a.saysTable(x.Table)) })
		interchangeable := !slices.ContainsFunc(rivals, func(other *query.Source) bool { return !equal.together(other, rivals[0]) })
		if interchangeable {
			rivals = ref.Rivals
		}
		holders := a.rivalsHolding(s, ref)
		if len(holders) == 1 && !interchangeable {
			rivals = holders
		}
		spelt := a.qualified(rivals[0], ref.Name)
		a.report(issue{
			code: "ambiguous_column", edits: replace(ref.Expr, spelt), repair: fmt.Sprintf("Read %s as %s.", ref.Name, spelt),
			guess: !interchangeable && len(holders) != 1 && a.saysTable(rivals[0].Table) == a.saysTable(rivals[1].Table),
		})
	}
}

// rivalsHolding are the sources whose column of an ambiguous name has every value that the SQL compares it with.
func (a *analysis) rivalsHolding(s *scope, ref *query.Ref) []*query.Source {
	tests := s.Find(func(e *expr) bool { return e.Is("=", "in") && e.Args[0] == ref.Expr })
	return slices.DeleteFunc(slices.Clone(ref.Rivals), func(rival *query.Source) bool {
		return len(tests) == 0 || rival.Table == nil || !a.holdsAll(kg.ColumnRef{Table: rival.Table.Name, Column: rival.Table.Column(ref.Name).Name}, tests[0].Args[1:])
	})
}
