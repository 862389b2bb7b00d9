package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// wrongRole looks at a join over one of several keys between the same tables, such as a billing and a shipping address.
func wrongRole(a *analysis, s *scope) {
	for _, equality := range s.Equalities {
		r, child, _ := a.relationship(equality)
		if r == nil || a.Question == nil || equality.Expr == nil || len(r.Columns) > 1 || link.Role(r) == "" || a.prefers(r) > 0.4 {
			continue
		}
		var rivals []*kg.Relationship
		for _, other := range a.Graph.Between(r.Table, r.RefTable) {
			if other != r && other.Table == r.Table && len(other.Columns) == 1 && link.Role(other) != "" && !a.usesColumn(child.Table.Column(other.Columns[0])) {
				rivals = append(rivals, other)
			}
		}
		named := slices.IndexFunc(rivals, func(other *kg.Relationship) bool { return a.prefers(other) > 0.4 })
		if given := a.Question.Given; named < 0 && a.Question.FollowUp && !strings.Contains(given, r.Columns[0]) { // the conversation has settled it
			named = slices.IndexFunc(rivals, func(other *kg.Relationship) bool { return strings.Contains(given, other.Columns[0]) })
		}
		if named >= 0 {
			a.report(issue{
				code: "wrong_role", severity: Warning, message: fmt.Sprintf("The question points at %s, but the join uses %s.", rivals[named], r),
				edits: replace(child.Expr, a.qualified(child.Source, rivals[named].Columns[0])), repair: fmt.Sprintf("Joined on %s, which the question names.", rivals[named]),
			})
		} else if len(rivals) > 0 && !strings.Contains(a.Question.Given, r.Columns[0]) {
			choices := []kg.ColumnRef{child.Stored()}
			for _, other := range rivals {
				choices = append(choices, kg.ColumnRef{Table: other.Table, Column: other.Columns[0]})
			}
			a.ambiguous(r.RefTable, choices)
		}
	}
}

func (a *analysis) usesColumn(column *kg.Column) bool {
	return slices.ContainsFunc(a.Scopes, func(s *scope) bool {
		return slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool { return ref.Column == column })
	})
}

// ambiguous reports that the question does not say which of several columns it means by a word.
func (a *analysis) ambiguous(word string, choices []kg.ColumnRef) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choice.String()
	}
	a.report(issue{code: "ambiguous", severity: Warning, message: fmt.Sprintf("%q could mean %s.", word, strings.Join(names, " or "))})
	a.ambiguity = &Ambiguity{Word: word, Choices: choices}
}

// twinColumns finds a column chosen for a word that fits a sibling just as well: billing_region and shipping_region for "region".
func twinColumns(a *analysis, s *scope) {
	for _, ref := range s.Refs {
		if a.Question == nil || ref.Column == nil || ref.Column.Kind != kg.Text || ref.Clause == sqlast.OnClause || strings.Contains(a.Question.Given, ref.Column.Name) {
			continue
		}
		role, word, ok := strings.Cut(words.Phrase(ref.Column.Name), " ")
		if !ok || a.Question.Says(role, ref.Column.Synonyms...) > 0 || a.Question.Says(word) < 1 || word == "name" || words.HasDigit(word) {
			continue
		}
		choices := []kg.ColumnRef{ref.Stored()}
		for _, twin := range ref.Table.Columns {
			otherRole, otherWord, _ := strings.Cut(words.Phrase(twin.Name), " ")
			shareValues := slices.ContainsFunc(twin.Values, func(value string) bool { return slices.Contains(ref.Column.Values, value) })
			if twin == ref.Column || otherWord != word || !shareValues || a.usesColumn(twin) {
				continue
			}
			if a.Question.Says(otherRole, twin.Synonyms...) == 1 && ref.Source.Table != nil {
				a.report(issue{
					code: "wrong_role", severity: Warning, message: fmt.Sprintf("The question points at %s, but the SQL uses %s.", twin.Name, ref.Column.Name),
					edits: replace(ref.Expr, a.qualified(ref.Source, twin.Name)), repair: fmt.Sprintf("Used %s, which the question names.", twin.Name),
				})
				return
			}
			choices = append(choices, kg.ColumnRef{Table: ref.Table.Name, Column: twin.Name})
		}
		if len(choices) > 1 {
			a.ambiguous(word, choices)
		}
	}
}
