package link

import (
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Question is a question with what it refers to.
type Question struct {
	Text string
	// Given is what else its SQL may draw values from: earlier turns, the dates of a period, the definitions of terms.
	Given   string
	English bool
	// Numbers are those written in digits, outside the phrases of Periods.
	Numbers []float64
	// Stems are those of its words that carry meaning, and of the names that it spells differently.
	Stems map[string]bool
	// Tables are those it may need, likeliest first, bridges included.
	Tables []*kg.Table
	// Core is how many of the first Tables are needed to cover its words.
	Core int
	// Named are the tables and columns that its words stand for, in its own order.
	Named    []Name
	Values   []Mention
	Terms    []kg.Term
	Examples []kg.Verified
	Periods  []Period
	// FollowUp says that its words alone do not tell all that it asks.
	FollowUp bool

	graph *kg.Graph
}

// Condition is SQL that picks rows of one table, which it calls by its own name.
type Condition struct {
	Table string `json:"table"`
	// Column is the one that it tests.
	Column string `json:"column"`
	SQL    string `json:"sql"`
}

// Include adds the tables of an earlier answer to those that the question needs. If it names no table of its own,
// they come first, so that "their descriptions" are those of the things last listed.
func (q *Question) Include(tables ...string) {
	own, core := q.Tables, q.Core
	q.Tables = nil
	if slices.ContainsFunc(own, func(table *kg.Table) bool { return q.SaysTable(table) == 1 }) {
		q.Tables = slices.Clone(own[:core])
	}
	for _, name := range tables {
		if q.graph.Table(name) != nil {
			q.add(name)
		}
	}
	for _, table := range own[:core] {
		q.add(table.Name)
	}
	q.Core = len(q.Tables)
	for _, table := range own {
		q.add(table.Name)
	}
	q.orderValues()
	q.Named = q.nameThings()
}

// Says rates from 0 to 1 how much of a name, or of its best synonym, the question has.
func (q *Question) Says(name string, synonyms ...string) float64 {
	best := share(words.Stems(words.Unremarked(name)), q.Stems)
	for _, synonym := range synonyms {
		best = max(best, share(words.Stems(synonym), q.Stems))
	}
	return best
}

// Names reports whether the question has every word of a name, as a noun and not merely by its stem.
func (q *Question) Names(name string) bool {
	said := words.OfName(q.Text)
	wanted := slices.DeleteFunc(words.OfName(name), words.IsFiller)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(word string) bool {
		return !slices.ContainsFunc(said, func(other string) bool { return words.Singular(other) == words.Singular(word) })
	})
}

// Metrics are the metrics and other terms, proposed ones too, whose name or synonym the question has word for word.
func (q *Question) Metrics() []kg.Term {
	text := " " + words.Fold(q.Text) + " "
	var said []string
	for _, term := range q.graph.Terms {
		for _, name := range append([]string{term.Name}, term.Synonyms...) {
			if name = " " + words.Fold(name) + " "; strings.Contains(text, name) {
				said = append(said, name)
			}
		}
	}
	isSaid := func(name string) bool {
		name = " " + words.Fold(name) + " "
		// "Gross sales" does not name sales too.
		isPart := func(longer string) bool {
			return longer != name && strings.Contains(longer, name) && strings.Count(text, name) == strings.Count(text, longer)
		}
		return slices.Contains(said, name) && !slices.ContainsFunc(said, isPart)
	}
	return slices.DeleteFunc(slices.Clone(q.graph.Terms), func(term kg.Term) bool {
		return term.SQL == "" || !isSaid(term.Name) && !slices.ContainsFunc(term.Synonyms, isSaid)
	})
}

var inclusion = regexp.MustCompile(`\b(?:including|regardless of)\b[^,.?]*`)

// Includes reports whether a phrase is named only to be counted among the rest, as in "including discontinued items".
func (q *Question) Includes(phrase string) bool {
	return strings.Contains(inclusion.FindString(words.Lower(q.Text)), phrase)
}

// SaysTable rates from 0 to 1 how much of a table's name the question has.
func (q *Question) SaysTable(table *kg.Table) float64 {
	_, noun := table.SplitName()
	return q.Says(noun, table.Synonyms...)
}

// Prefers rates a relationship by the words that set it apart: the role in its column's name, or a bridge table's own name.
func (q *Question) Prefers(r *kg.Relationship) float64 {
	child, parent := q.graph.Table(r.Table), q.graph.Table(r.RefTable)
	return max(q.Says(Role(r), child.Column(r.Columns[0]).Synonyms...), 0.4*q.SaysTable(child)*q.SaysTable(parent))
}

// Role is what a relationship's column name adds to the names of its tables: "billing" in billing_address_id.
func Role(r *kg.Relationship) string {
	plain := words.Stems(r.Table + " " + r.RefTable + " " + strings.Join(r.RefColumns, " ") + " id key code")
	role := slices.DeleteFunc(words.OfName(strings.Join(r.Columns, " ")),
		func(word string) bool { return slices.Contains(plain, words.Stem(word)) })
	return strings.Join(role, " ")
}
