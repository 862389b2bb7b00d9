package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// The prompt lists all the values of a column that has no more than this.
const fewValues = 6

// unaskedFilters finds a condition on a value that the question does not have.
func unaskedFilters(a *analysis, s *scope) {
	if a.Question == nil {
		return
	}
	for _, f := range a.filters(s) {
		if f.ref.Clause == sqlast.SelectClause || a.isAsked(f) {
			continue
		}
		found := issue{code: "unasked_filter", severity: Warning, message: fmt.Sprintf("The SQL filters on %s, which the question does not ask for.", a.text(f.expr))}
		// A word that nothing else accounts for may be this value by another name, as "the States" is.
		if q := a.Question; slices.Contains(s.Where.Conjuncts(), f.expr) && a.isWhollyUnasked(s, f) && s.Clauses != nil && q.English && !q.FollowUp && len(a.strangeWords(f)) == 0 {
			found.edits, found.repair = edits{a.rewriteWhere(s, []*expr{f.expr}, nil)}, fmt.Sprintf("Left out %s, which the question does not ask for.", a.text(f.expr))
		}
		a.report(found)
	}
}

// isWhollyUnasked reports whether the question has none of a condition's values.
func (a *analysis) isWhollyUnasked(s *scope, f filter) bool {
	return !slices.ContainsFunc(a.filters(s), func(other filter) bool { return other.expr == f.expr && other.value() != "0" && a.isAsked(other) })
}

// strangeWords are the question's words that might stand for a filter's value. An id cannot be guessed from words, only from a value.
func (a *analysis) strangeWords(f filter) []string {
	if f.literal.Kind == sqlast.NumberExpr && a.Graph.IsKey(f.ref.Table, f.ref.Column.Name) && len(a.Question.Values) > 0 {
		domain := a.Graph.Domain(f.ref.Stored())
		for _, mention := range a.Question.Values {
			if mention.Values[0].Table == domain[len(domain)-1].Table && !a.hasLiteralsOf(a.Dialect.Literal(mention.Values[0].Value)) {
				return []string{mention.Phrase}
			}
		}
		if len(a.unusedMentions()) == 0 {
			return nil
		}
	}
	if each := a.Question.After("each", "every", "per", "different"); each != nil && each.Column == f.ref.Column {
		return nil
	}
	// The prompt shows one name as a sample. That the question means just that one, in other words, is far less likely than that the model copied it.
	if column := f.ref.Column; column.Kind == kg.Text && (column.Unique || column.Distinct > fewValues) && column.Distinct > 3 && slices.Index(column.Samples(), f.value()) == 0 && !a.hasProperNoun() {
		return nil
	}
	if len(a.Root.Select) == 1 && a.shows(a.Root, f.ref.Column) && f.Is("=") {
		return nil // the model has guessed the answer
	}
	shown := slices.ContainsFunc(a.Root.Select, func(item *expr) bool {
		return slices.ContainsFunc(a.Refs(item), func(ref *query.Ref) bool { return ref.Column == f.ref.Column })
	})
	if shown && len(a.Root.GroupBy) > 0 && f.ref.Scope == a.Root && f.Is("=") && !a.hasProperNoun() {
		return nil // groups of which a filter leaves one
	}
	if a.saysColumn(f.ref.Column) > 0 && !shown && !a.Graph.IsKey(f.ref.Table, f.ref.Column.Name) {
		return []string{f.ref.Column.Name}
	}
	// A verb, as in "performed in" or "made by", tells how things are related. Before a noun it may be a state, as in "cancelled orders".
	said := words.OfName(a.Question.Text)
	return slices.DeleteFunc(a.unexplainedWords(nil), func(stem string) bool {
		at := slices.IndexFunc(said, func(word string) bool { return words.Stem(word) == stem })
		return at >= 0 && at+1 < len(said) && strings.HasSuffix(said[at], "ed") && words.IsFiller(said[at+1]) && f.ref.Column == a.Graph.Label(f.ref.Table)
	})
}

// hasProperNoun reports whether the question has a capitalised word, past its first, that the SQL does not account for.
func (a *analysis) hasProperNoun() bool {
	unexplained := a.unexplainedWords(nil)
	return slices.ContainsFunc(words.Split(a.Question.Text)[1:], func(word string) bool {
		return words.Lower(word) != word && slices.Contains(unexplained, words.Stem(words.Lower(word)))
	})
}

func (a *analysis) isAsked(f filter) bool {
	q, column, value := a.Question, f.ref.Column, strings.Trim(f.value(), "%")
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		scaled := func(given float64) bool {
			return slices.Contains([]float64{given + 1, given - 1, given / 100, given * 1e3, given * 1e6, given * 1e9, given * 60}, number)
		}
		return q.HasNumber(number) || slices.ContainsFunc(q.Numbers, scaled) || number == 0 || column.Form == kg.Flag || number == 1 && a.saysColumn(column) > 0 && !a.Graph.IsKey(f.ref.Table, column.Name) && (column.Distinct <= 3 || !f.tests("=", "in"))
	}
	if column.Kind.IsTime() || column.Form == kg.DateAsText {
		return len(q.Numbers) > 0 || len(link.Numbers(q.Given)) > 0
	}
	// A code may stand for a word: F for female, NY for New York.
	abbreviated := slices.ContainsFunc(words.Split(words.Lower(q.Text)), func(word string) bool {
		return len(value) <= 3 && len(value) > 0 && word[0] == words.Lower(value)[0] || words.Abbreviates(words.Fold(value), word)
	})
	// An adjective may stand for a place: French for France.
	abbreviated = abbreviated || len(value) > 3 && strings.Contains(q.Text[1:], value[:2]) && value[:1] != words.Lower(value[:1])
	partly := slices.ContainsFunc(words.Stems(value), func(stem string) bool { return explains(q.Stems, stem) })
	return value == "" || q.HasText(value) || abbreviated || partly || column.Form == kg.Flag || f.tests("<>") && words.Fold(value) == "null"
}

// unaskedExclusion finds rows left out by a subquery, where the question speaks only of what has something.
func unaskedExclusion(a *analysis, s *scope) {
	q := a.Question
	if q == nil || !q.English || q.Negated || s != a.Root || len(q.Terms) > 0 || q.Extreme || slices.ContainsFunc(q.Carried, func(c link.Condition) bool { return strings.Contains(c.SQL, "NOT ") }) {
		return
	}
	for _, conjunct := range s.Where.Conjuncts() {
		if conjunct.Is("not") && a.Inner(conjunct.Args[0]) != nil && len(a.Scopes) == 2 && !slices.Contains(words.OfName(q.Text), "only") {
			a.warn("unasked_filter", "The SQL leaves out the rows that have a match, but the question has no \"not\".")
		}
	}
}
