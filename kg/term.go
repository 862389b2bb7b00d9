package kg

import (
	"cmp"
	"regexp"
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
	// Evidence says what was tested before the term was proposed.
	Evidence []string `json:"evidence,omitempty"`
}

// IsCalled reports whether a name, which may have _ for a space, is the term's own or a synonym.
func (t Term) IsCalled(name string) bool {
	same := func(other string) bool { return SameTermName(name, other) }
	return same(t.Name) || slices.ContainsFunc(t.Synonyms, same)
}

// SameTermName ignores case, and takes _ for a space.
func SameTermName(a, b string) bool { return termKey(a) == termKey(b) }

func termKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

// Term finds a term by its name, or else by a synonym. It returns nil if there is none.
func (g *Graph) Term(name string) *Term {
	at := slices.IndexFunc(g.Terms, func(term Term) bool { return SameTermName(term.Name, name) })
	if at < 0 {
		at = slices.IndexFunc(g.Terms, func(term Term) bool { return term.IsCalled(name) })
	}
	if at < 0 {
		return nil
	}
	return &g.Terms[at]
}

// WithTerm is the graph with a term in the place of any of that name.
func (g *Graph) WithTerm(term Term) *Graph {
	with := *g
	with.Terms = slices.DeleteFunc(slices.Clone(g.Terms), func(other Term) bool { return SameTermName(other.Name, term.Name) })
	with.Terms = append(with.Terms, term)
	return &with
}

// applyTerms lists people's terms, and then the proposed metrics that they have neither replaced nor removed.
func (g *Graph) applyTerms(discovered, written []Term) {
	taken, removed := map[string]bool{}, map[string]bool{}
	for _, term := range g.Knowledge.Terms {
		term.Origin = cmp.Or(term.Origin, User)
		g.Terms = append(g.Terms, term)
		for _, name := range append([]string{term.Name}, term.Synonyms...) {
			taken[termKey(name)] = true
		}
	}
	for _, name := range g.Knowledge.RemovedMetrics {
		removed[termKey(name)] = true
	}
	isTaken := func(name string) bool { return taken[termKey(name)] }
	proposed := withWritten(discovered, written)
	withdrawn := builtOn(proposed, narrowed(proposed, g.Knowledge.Terms))
	for _, metric := range proposed {
		if isTaken(metric.Name) || removed[termKey(metric.Name)] || slices.Contains(withdrawn, metric.Name) {
			continue
		}
		if slices.ContainsFunc(metric.Synonyms, isTaken) {
			metric.Synonyms = slices.DeleteFunc(slices.Clone(metric.Synonyms), isTaken)
		}
		g.Terms = append(g.Terms, metric)
	}
}

var picksRows = regexp.MustCompile(`(?i)\b(filtered|filter|if|count_if)\s*\(|\bcase\s`)

// narrowed names the proposed metrics that people have redefined over only some rows. What was built on one
// no longer holds: revenue without cancelled orders, less the cost of all orders, is no profit.
func narrowed(proposed, own []Term) (names []string) {
	for _, term := range own {
		if !picksRows.MatchString(term.SQL) {
			continue
		}
		for _, metric := range proposed {
			if term.IsCalled(metric.Name) && term.SQL != metric.SQL {
				names = append(names, metric.Name)
			}
		}
	}
	return names
}

// builtOn adds to names those of the metrics that use them, directly or through others.
func builtOn(metrics []Term, names []string) []string {
	for i := 0; i < len(names); i++ {
		uses := regexp.MustCompile(`(?i)(^|[^\pL\pN_.])` + regexp.QuoteMeta(strings.ReplaceAll(names[i], " ", "_")) + `($|[^\pL\pN_.])`)
		for _, metric := range metrics {
			if uses.MatchString(metric.SQL) && !slices.Contains(names, metric.Name) {
				names = append(names, metric.Name)
			}
		}
	}
	return names
}

// withWritten adds a model's metrics to discovery's. One that has no SQL only gives synonyms to the metric of its name.
func withWritten(discovered, written []Term) []Term {
	all := slices.Clone(discovered)
	for _, metric := range written {
		at := slices.IndexFunc(all, func(other Term) bool { return SameTermName(other.Name, metric.Name) })
		switch {
		case at < 0 && metric.SQL != "":
			all = append(all, metric)
		case at >= 0 && metric.SQL == "":
			all[at].Synonyms = slices.Concat(all[at].Synonyms, metric.Synonyms)
		}
	}
	return all
}
