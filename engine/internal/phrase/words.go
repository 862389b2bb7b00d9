// Package phrase reads the few requests that need no model, such as "revenue by month 2024" or "only Germany".
// It answers only if every word is a name, a metric, a stored value, a period or a connective, and the whole has one reading.
package phrase

import (
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

type kind int

const (
	connective kind = iota
	metric
	table
	column
	timeWord
	value
	period
	number
)

// token is a run of words with its one meaning.
type token struct {
	kind kind
	// text is a connective's role, a number's digits, or else how a short query spells it.
	text    string
	table   *kg.Table
	columns []kg.ColumnRef
	values  []kg.Value
	// isTotal says that a column's own name asks for its total, as "total charged" and "number of guests" do.
	isTotal bool
}

// The roles of the connectives. Those with no role only make a sentence of the rest.
const (
	by, per, count, total, average = "by", "per", "count", "total", "average"
	top, bottom, without, onwards  = "top", "bottom", "without", "and"
)

var connectives = map[string]string{
	"by": by, "for each": by, "per": per, "how many": count, "number of": count, "total": total, "average": average,
	"top": top, "bottom": bottom, "without": without, "excluding": without, "except": without,
	"and": onwards, "what about": onwards, "how about": onwards, "now": onwards, "only": onwards, "just": onwards, "instead": onwards,
	"what is": "", "what was": "", "what are": "", "what were": "", "show": "", "show me": "", "are there": "", "do we have": "",
	"the": "", "our": "", "in": "", "for": "", "please": "",
}

var timeWords = map[string]string{"day": "date", "week": "week", "month": "month", "quarter": "quarter", "year": "year"}

const longestName = 8

var (
	// A sign may carry meaning, as in "> 5" or "A+".
	plainText = regexp.MustCompile(`^[\pL\pN\s,.?!'_-]*$`)
	yearWord  = regexp.MustCompile(`^(?:19|20)\d\d$`)
	digits    = regexp.MustCompile(`^[1-9]\d{0,2}$`)
)

// tokenize gives every word a meaning, taking the longest phrase at each place. It fails at the first word that has none, or two.
func (r Reader) tokenize(q *link.Question) (tokens []token, ok bool) {
	said := wordsOf(q.Text)
	if !plainText.MatchString(q.Text) || len(said) > 20 {
		return nil, false
	}
	// afterComma has, for each comma, how many words follow it.
	afterComma := map[int]bool{}
	for at, sign := range q.Text {
		if sign == ',' {
			afterComma[len(wordsOf(q.Text[at:]))] = true
		}
	}
	for len(said) > 0 {
		length, meanings := min(len(said), longestName)+1, []token(nil)
		for len(meanings) == 0 && length > 1 {
			length--
			meanings = r.meanings(q, strings.Join(said[:length], " "))
		}
		if len(meanings) != 1 {
			return nil, false
		}
		switch next, last := meanings[0], len(tokens)-1; {
		case next.kind == connective && next.text == "":
		case last < 0 || !tokens[last].isName() || !next.isName() || afterComma[len(said)]:
			tokens = append(tokens, next)
		case last > 0 && tokens[last-1].text != count && r.qualifies(tokens[last], next):
			tokens[last] = next
		default: // two names side by side are one phrase, whose meaning is not known
			return nil, false
		}
		said = said[length:]
	}
	return tokens, true
}

func wordsOf(text string) []string {
	return strings.Fields(words.Fold(strings.ReplaceAll(text, "_", " ")))
}

func (t token) isName() bool { return slices.Contains([]kind{metric, table, column, timeWord}, t.kind) }

// qualifies reports whether one table's name only says which of another's is meant, as in "product category".
func (r Reader) qualifies(first, second token) bool {
	return first.kind == table && second.kind == table && slices.ContainsFunc(r.Graph.Relationships, func(to *kg.Relationship) bool {
		return to.Table == first.table.Name && to.RefTable == second.table.Name
	})
}

func (r Reader) meanings(q *link.Question, phrase string) []token {
	if role, known := connectives[phrase]; known {
		return []token{{kind: connective, text: role}}
	}
	if at := slices.IndexFunc(q.Periods, func(p link.Period) bool { return words.Fold(p.Phrase) == phrase }); at >= 0 {
		return []token{{kind: period, text: q.Periods[at].Predicate(r.Graph.Knowledge.Calendar)}}
	}
	switch {
	case timeWords[phrase] != "":
		return []token{{kind: timeWord, text: timeWords[phrase]}}
	case yearWord.MatchString(phrase):
		return []token{{kind: period, text: "year = " + phrase}}
	case digits.MatchString(phrase):
		return []token{{kind: number, text: phrase}}
	}
	named := r.named(q, phrase)
	for _, mention := range q.Values {
		isExact := func(v kg.Value) bool { return v.Kind == kg.WholeValue && words.Fold(v.Value) == phrase }
		if words.Fold(mention.Phrase) == phrase && isExact(mention.Values[0]) {
			return append(named, token{kind: value, values: mention.Values})
		}
	}
	return named
}

// named finds the term, else the table, else the columns that a phrase names.
func (r Reader) named(q *link.Question, phrase string) []token {
	if at := slices.IndexFunc(r.Graph.Terms, func(term kg.Term) bool { return term.SQL != "" && term.IsCalled(phrase) }); at >= 0 {
		return []token{{kind: metric, text: short.TermName(r.Graph.Terms[at])}}
	}
	glued := words.Glued(phrase)
	isCalled := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return words.Glued(name) == glued })
	}
	var tables []token
	found := token{kind: column}
	for _, t := range r.Graph.Tables {
		if isCalled(t.Noun()) || isCalled(t.Synonyms...) {
			tables = append(tables, token{kind: table, text: short.Name(t.Path()...), table: t})
		}
	}
	for _, t := range q.Tables {
		for _, c := range t.Columns {
			if isCalled(c.Name, t.Noun()+" "+c.Name) || isCalled(c.Synonyms...) {
				found.columns = append(found.columns, kg.ColumnRef{Table: t.Name, Column: c.Name})
			}
		}
	}
	if len(tables) > 0 || len(found.columns) == 0 {
		return tables
	}
	if found.text = r.spell(found.columns); found.text == "" {
		return nil
	}
	for _, start := range []string{"total ", "number of "} {
		// Beside a table of orders, "number of orders" has a second reading.
		if rest, starts := strings.CutPrefix(phrase, start); starts {
			found.isTotal = len(r.named(q, rest)) == 0
		}
	}
	return []token{found}
}

// spell names one column in full. Several of one name are left bare, for the compiler to take the nearest or to ask.
func (r Reader) spell(columns []kg.ColumnRef) string {
	first := columns[0]
	if slices.ContainsFunc(columns, func(other kg.ColumnRef) bool { return !strings.EqualFold(other.Column, first.Column) }) {
		return ""
	}
	if len(columns) > 1 {
		return short.Name(first.Column)
	}
	return short.Name(append(r.Graph.Table(first.Table).Path(), first.Column)...)
}
