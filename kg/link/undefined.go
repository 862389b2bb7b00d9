package link

import (
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

var perfect = words.Set("has have had having who that")

// Undefined finds a word that picks out some of a table's rows, as "churned" does in "churned customers"
// and "customers who have churned", and that no name, value or term explains. It gives "" if there is none.
func (l *Linker) Undefined(q *Question) string {
	said := words.Split(words.Lower(q.Text))
	isThing := func(word string) bool {
		return slices.ContainsFunc(q.Tables, func(t *kg.Table) bool { return len(t.Label) > 0 && words.Plural(t.Noun()) == word })
	}
	for i, word := range said {
		isParticiple := len(word) > len("ed")+3 && strings.HasSuffix(word, "ed")
		standsBefore := i+1 < len(said) && isThing(said[i+1]) && (i == 0 || words.IsFiller(said[i-1]) || words.IsRequest(words.Stem(said[i-1])))
		// In "staff who have visited customers", it is a verb.
		standsBefore = standsBefore && (i == 0 || !perfect[said[i-1]])
		endsClause := i == len(said)-1 && i >= 2 && words.IsFiller(said[i-1]) && (isThing(said[i-2]) || i >= 3 && isThing(said[i-3]))
		if q.English && isParticiple && (standsBefore || endsClause) && !l.explains(q, word) {
			return word
		}
	}
	return ""
}

func (l *Linker) explains(q *Question, word string) bool {
	stem := words.Stem(word)
	inTerm := slices.ContainsFunc(l.graph.Terms, func(term kg.Term) bool {
		return slices.Contains(words.Stems(term.Name+" "+strings.Join(term.Synonyms, " ")), stem)
	})
	return inTerm || len(l.names[stem]) > 0 || words.IsRequest(stem) || q.MentionOf(word) != nil || slices.Contains(words.Stems(q.Given), stem)
}
