package fit

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/kg"
	"joinery/kg/link"
)

// A question names a role if it has more than this share of its words.
const named = 0.4

// role is a join over one of several foreign keys between the same tables, of which the question does not name this one.
type role struct {
	key    *kg.Relationship
	child  *query.Ref
	rivals []*kg.Relationship
	// meant is the rival that the question or the conversation names, or nil.
	meant *kg.Relationship
}

func unnamedRoles(a *analysis, s *scope) (roles []role) {
	q := a.Question
	isGiven := func(key *kg.Relationship) bool {
		return q.Prefers(key) > named || strings.Contains(q.Given, key.Columns[0])
	}
	for _, equality := range s.Equalities {
		key, child, _ := a.ForeignKey(equality)
		if key == nil || len(key.Columns) > 1 || isGiven(key) {
			continue
		}
		rivals := slices.DeleteFunc(a.Graph.Between(key.Table, key.RefTable), func(other *kg.Relationship) bool {
			return other.Table != key.Table || len(other.Columns) > 1 || a.UsesColumn(child.Table.Column(other.Columns[0]))
		})
		found := role{key: key, child: child, rivals: rivals}
		if at := slices.IndexFunc(rivals, isGiven); at >= 0 {
			found.meant = rivals[at]
		}
		if len(rivals) > 0 && link.Role(key) != "" {
			roles = append(roles, found)
		}
	}
	return roles
}

// WrongRoles finds the billing address where the question says shipping.
func WrongRoles(a *analysis, s *scope) {
	for _, r := range unnamedRoles(a, s) {
		if r.meant != nil && r.child.Expr != nil {
			fix := rule.Replace(r.child.Expr, a.Column(r.child.Source, r.meant.Columns[0]))
			a.Warn(fix, "The question points at %s, but the join uses %s.", r.meant, r.key)
		}
	}
}

// AmbiguousRoles makes ask put the choice to the person.
func AmbiguousRoles(a *analysis, s *scope) {
	for _, r := range unnamedRoles(a, s) {
		choices, names := []kg.ColumnRef{r.child.Stored()}, []string{r.child.Stored().String()}
		for _, rival := range r.rivals {
			choice := kg.ColumnRef{Table: rival.Table, Column: rival.Columns[0]}
			choices, names = append(choices, choice), append(names, choice.String())
		}
		// A key with no role in its name is the usual one, so choosing it is no toss-up.
		if r.meant == nil && !slices.ContainsFunc(r.rivals, func(rival *kg.Relationship) bool { return link.Role(rival) == "" }) {
			a.Report(rule.Issue{
				Severity: finding.Warning, Message: fmt.Sprintf("%q could mean %s.", r.key.RefTable, strings.Join(names, " or ")),
				Ambiguity: &rule.Ambiguity{Word: r.key.RefTable, Choices: choices},
			})
		}
	}
}
