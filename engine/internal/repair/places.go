package repair

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// How surely a name means a column.
const (
	sameName   = 1.0
	sameWords  = 0.95
	sameThing  = 0.85
	resembling = 0.7
	// holdsValue is added for a column that has the value that the name is compared with.
	holdsValue = 0.7
)

const (
	// A column is sought in tables up to about four joins away.
	maxDistance = 4.5
	// Two places that fit within this of each other are a toss-up.
	tossUp = 0.12
)

// genericNames occur in many tables, so finding one elsewhere says little.
var genericNames = words.Set("name id title code type description date")

// place is a column that an unknown name may mean.
type place struct {
	table  *kg.Table
	column *kg.Column
	// source is nil if the table is not yet in the scope.
	source *query.Source
	// meant says that the name's qualifier stands for the table.
	meant bool
	// anchored says that some table of the scope is real, so that the place was found near it.
	anchored      bool
	likeness, fit float64
}

// places ranks the columns that an unknown name may mean, by the name, by nearness, and by the question's words.
func places(a *analysis, ref *query.Ref) []place {
	s := ref.Scope
	anchors := s.TableNames()
	distances := a.Graph.Distances(anchors, maxDistance)
	meant, _ := nearTable(a.Graph, ref.Qualifier)
	qualified := s.Source(ref.Qualifier)
	if qualified != nil && !qualified.Missing {
		meant = qualified.Table
	}
	sought := valuesSought(a, ref)
	var ranked []place
	for _, table := range a.Graph.Tables {
		distance, near := distances[table.Name]
		for _, column := range table.Columns {
			p := place{table: table, column: column, source: s.SourceOf(table), meant: table == meant, anchored: len(anchors) > 0}
			p.likeness = likeness(a.Graph, ref.Name, table, column)
			if holds(sought, table, column) {
				p.likeness += holdsValue
			}
			if p.likeness == 0 || p.anchored && !near {
				continue
			}
			p.fit = p.likeness - 0.12*distance + 0.15*saysTable(a, table)
			if p.meant {
				p.fit, p.source = p.fit+0.4, cmp.Or(qualified, p.source)
			}
			ranked = append(ranked, p)
		}
	}
	slices.SortStableFunc(ranked, func(x, y place) int { return cmp.Compare(y.fit, x.fit) })
	return ranked
}

// valuesSought are the places of the text that a name is compared with.
func valuesSought(a *analysis, ref *query.Ref) []kg.Value {
	for _, test := range ref.Scope.Find(func(e *expr) bool { return e.Is("=", "<>", "in") && e.Args[0] == ref.Expr }) {
		if test.Args[1].Kind == sqlast.StringExpr {
			return a.Spellings(test.Args[1].Name)
		}
	}
	return nil
}

func holds(values []kg.Value, table *kg.Table, column *kg.Column) bool {
	return slices.ContainsFunc(values, func(v kg.Value) bool { return v.Table == table.Name && v.Column == column.Name })
}

// likeness rates how surely a name means a column, or gives 0.
func likeness(g *kg.Graph, name string, table *kg.Table, column *kg.Column) float64 {
	wanted, have, noun := words.Glued(name), words.Glued(column.Name), words.Glued(table.Noun())
	isKey, isLabel := slices.Equal(table.PrimaryKey, []string{column.Name}), column == g.Label(table)
	spellings := append([]string{column.Name, words.Unremarked(column.Name)}, column.Synonyms...)
	isPart := func(part, whole string) bool {
		return len(part) > 3 && !genericNames[part] && (strings.HasPrefix(whole, part) || strings.HasSuffix(whole, part))
	}
	switch {
	case strings.EqualFold(name, column.Name):
		return sameName
	case slices.ContainsFunc(spellings, func(spelling string) bool { return words.Glued(spelling) == wanted }):
		return sameWords
	case wanted == noun+have, noun+wanted == have, isKey && wanted == noun+"id", isLabel && (wanted == noun || wanted == noun+"name"):
		return sameThing
	case isKey && wanted == "id", isLabel && wanted == "name", isTypo(wanted, have):
		return resembling
	case !g.IsKey(table, column.Name) && (isPart(wanted, have) || isPart(have, wanted)):
		return resembling
	}
	return 0
}

// isGuess reports whether another place fits as well as the best, or only a resemblance of names speaks for it.
func isGuess(a *analysis, ranked []place) bool {
	best := ranked[0]
	ref := func(p place) kg.ColumnRef { return kg.ColumnRef{Table: p.table.Name, Column: p.column.Name} }
	rivalled := slices.ContainsFunc(ranked[1:], func(other place) bool {
		return best.fit-other.fit < tossUp && !a.Graph.SameDomain(ref(best), ref(other))
	})
	borrowed := genericNames[words.Glued(best.column.Name)] && best.likeness > sameThing && !best.meant && saysTable(a, best.table) < 1
	return rivalled || borrowed || !best.anchored || best.likeness == resembling
}

// saysTable rates how much of a table's name the question has. It only chooses among ways to make SQL run.
func saysTable(a *analysis, table *kg.Table) float64 {
	if a.Question == nil || table == nil {
		return 0
	}
	return a.Question.SaysTable(table)
}
