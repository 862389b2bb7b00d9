package fit

import (
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// UnaskedPredicates is the reverse of the rules about what is unused.
func UnaskedPredicates(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		if s.Clauses == nil || !slices.Contains(s.Where.Conjuncts(), p.Expr) {
			continue
		}
		without := rule.Edits{a.RewriteWhere(s, []*expr{p.Expr}, nil)}
		if mention := a.Question.MentionOf(p.Value()); mention != nil && mention.Included && (p.Is("=", "<>") || p.Is("not in")) {
			a.Warn(without, "The question includes %s among the rest, but the SQL filters on %s.", mention.Phrase, a.Written(p.Expr))
		} else if !isAsked(a, p) {
			a.Warn(without, "The SQL filters on %s, which the question does not ask for.", a.Written(p.Expr))
		}
	}
}

// isAsked gives a literal the benefit of any doubt: it may be a code for a word, or the word in another language.
func isAsked(a *analysis, p query.Predicate) bool {
	q, column, value := a.Question, p.Ref.Column, strings.Trim(p.Value(), "%")
	if p.Function == "year" || rule.Day(p.Literal) != "" {
		return len(q.Numbers)+len(link.Numbers(q.Given)) > 0 || !q.English
	}
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		picksByKey := p.Tests("=", "in") && a.Graph.IsKey(p.Ref.Table, column.Name)
		return !picksByKey || q.HasNumber(number) || slices.ContainsFunc(q.Values, func(mention link.Mention) bool {
			return slices.ContainsFunc(mention.Values, func(v kg.Value) bool { return picks(a, p, v) })
		})
	}
	const longestCode = 3
	if len(value) <= longestCode || column.Kind != kg.Text || column.Form != "" || !q.English || !p.Tests("=", "in") {
		return true
	}
	// An adjective may stand for a place, as French does for France.
	isAdjective := value[:1] != words.Lower(value[:1]) && strings.Contains(q.Text[1:], value[:2])
	return isAdjective || q.HasText(value) || slices.ContainsFunc(words.Stems(q.Text), func(stem string) bool {
		return len(stem) >= longestCode && strings.Contains(words.Fold(value), stem[:longestCode]) && !words.IsRequest(stem)
	})
}

// UnaskedChildren finds what the data alone cannot: whether COUNT(*) was meant to be of parents or of their children.
func UnaskedChildren(a *analysis, s *scope) {
	counts := a.RowCounts(s)
	for _, child := range s.Sources {
		parent := a.IdleChild(child)
		if len(counts) == 0 || parent == nil || a.Question.FollowUp || alludesTo(a, child.Table) || a.GroupsBy(parent) {
			continue
		}
		if child == s.Sources[0] && !alludesTo(a, parent.Table) {
			continue
		}
		if factor := a.RowRepeats(counts[0], parent).InGroup; factor > 1 {
			a.Warn(a.OnceEach(counts[0], parent), "The question does not name %s, but %s counts its rows: each row of %s %s times on average.",
				child.Title(), a.Written(counts[0]), parent.Title(), rule.Times(factor))
		}
	}
}

// alludesTo reports whether the question has a word of a table's name that no other table of the SQL has.
func alludesTo(a *analysis, table *kg.Table) bool {
	others := words.Stems(strings.Join(slices.DeleteFunc(a.TableNames(), func(name string) bool { return name == table.Name }), " "))
	return a.Question.SaysTable(table) == 1 || slices.ContainsFunc(words.Stems(table.Noun()), func(stem string) bool {
		return a.Question.Stems[stem] && !slices.Contains(others, stem)
	})
}
