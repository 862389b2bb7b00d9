package kg

import (
	"slices"
	"strings"
)

// The origins of a term, besides User.
const (
	Proposed Origin = "proposed"
	Imported Origin = "imported"
)

// Term is a named metric, condition or grouping, such as "revenue" or "active customer". It is a metric if its SQL aggregates.
type Term struct {
	Name     string   `json:"name"`
	Synonyms []string `json:"synonyms,omitempty"`
	Meaning  string   `json:"meaning,omitempty"`
	// Table is where the SQL's bare column names are looked for first.
	Table string `json:"table,omitempty"`
	// SQL is an expression of a short query. It may name other tables' columns, and other terms.
	SQL string `json:"sql,omitempty"`
	// Origin is empty in the knowledge file for what a person wrote.
	Origin Origin `json:"origin,omitempty"`
	// Evidence says what discovery tested before it proposed the term.
	Evidence []string `json:"evidence,omitempty"`
}

// IsCalled reports whether a name, which may have _ for a space, is the term's own or a synonym.
func (t Term) IsCalled(name string) bool {
	same := func(other string) bool { return SameTermName(name, other) }
	return same(t.Name) || slices.ContainsFunc(t.Synonyms, same)
}

// SameTermName ignores case, and takes _ for a space.
func SameTermName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", " "), strings.ReplaceAll(b, "_", " "))
}

// applyTerms lists people's terms, and then the proposed metrics that they have neither replaced nor removed.
func (g *Graph) applyTerms(proposed []Term) {
	for _, term := range g.Knowledge.Terms {
		if term.Origin == "" {
			term.Origin = User
		}
		g.Terms = append(g.Terms, term)
	}
	for _, metric := range proposed {
		replaced := slices.ContainsFunc(g.Knowledge.Terms, func(term Term) bool { return term.IsCalled(metric.Name) })
		removed := slices.ContainsFunc(g.Knowledge.RemovedMetrics, func(name string) bool { return SameTermName(name, metric.Name) })
		if !replaced && !removed {
			g.Terms = append(g.Terms, metric)
		}
	}
}
