package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// ends gives the relationship of a key and its table's one other to the same parent, as an origin has a destination. Else both are nil.
func (a *analysis) ends(ref *query.Ref) (own, other *kg.Relationship) {
	if ref == nil || ref.Column == nil || ref.Expr == nil || ref.Source.Table == nil {
		return nil, nil
	}
	if own = a.Graph.Reference(ref.Stored()); own == nil {
		return nil, nil
	}
	others := slices.DeleteFunc(a.Graph.Between(own.Table, own.RefTable), func(r *kg.Relationship) bool { return r == own || r.Table != own.Table })
	if len(others) != 1 || len(own.Columns)+len(others[0].Columns) > 2 {
		return nil, nil
	}
	return own, others[0]
}

// reversedLink finds what "has" friends sought at the far end of the links, in friend_id rather than user_id.
func reversedLink(a *analysis, s *scope) {
	look := func(ref *query.Ref) {
		own, other := a.ends(ref)
		if a.Question == nil || own == nil || !link.IsFarEnd(own) {
			return
		}
		said, role := words.OfName(a.Question.Text), words.OfName(ref.Column.Name)
		passive := strings.HasSuffix(role[0], "ed") && slices.Contains(said, role[0])
		has := slices.ContainsFunc(said, func(word string) bool { return word == "has" || word == "have" || word == "with" || word == "without" })
		if has && !passive && !a.usesColumn(ref.Table.Column(other.Columns[0])) {
			a.mend("wrong_role", replace(ref.Expr, a.qualified(ref.Source, other.Columns[0])), "Joined on %s, the side that has the link.", other)
		}
	}
	for _, equality := range s.Equalities {
		look(equality.Left)
		look(equality.Right)
	}
	a.memberships(s, func(_, inner *query.Ref) { look(inner) })
}

// echoedEnd finds links followed back to the end that the question names, so that the answer is the question's own name.
func echoedEnd(a *analysis, s *scope) {
	if !a.answers(a.Root) || len(a.Root.Aggregates()) > 0 {
		return
	}
	var followed []*query.Ref
	if s != a.Root && len(s.Select) == 1 {
		followed = append(followed, a.stored(s.Select[0]))
	}
	for _, equality := range s.Equalities {
		if r, child, _ := a.relationship(equality); r != nil && s == a.Root && !a.joinsTwice(s, r.RefTable) {
			followed = append(followed, child)
		}
	}
	for _, key := range followed {
		own, other := a.ends(key)
		if own == nil || !a.showsOnlyNamesOf(a.Graph.Table(own.RefTable)) {
			continue
		}
		parent, turned := a.Graph.Table(own.RefTable), replace(key.Expr, a.qualified(key.Source, other.Columns[0]))
		for _, conjunct := range s.Where.Conjuncts() {
			found := issue{
				code: "wrong_role", severity: Warning, message: fmt.Sprintf("The SQL follows %s back to the %s that it starts from.", own, parent.Noun()),
				repair: fmt.Sprintf("Followed %s, the other end of the link.", other),
			}
			if inner := a.lookedIn(conjunct); inner != nil && a.stored(conjunct.Args[0]) != nil && a.stored(conjunct.Args[0]).Column == key.Column && a.picksByName(inner.Where, parent) {
				found.edits = turned
			} else if s == a.Root && a.picksByName(conjunct, parent) && !a.usesColumn(key.Table.Column(other.Columns[0])) {
				found.guess = true // one join stood for both ends, so it does not say at which the name is
				found.edits = slices.Concat(turned, replace(conjunct, fmt.Sprintf("%s IN (SELECT %s FROM %s WHERE %s)",
					a.qualified(key.Source, key.Column.Name), a.Dialect.Ident(own.RefColumns[0]), a.Dialect.Table(parent), a.byTableNames(s, conjunct))))
			} else {
				continue
			}
			a.report(found)
		}
	}
}

func (a *analysis) joinsTwice(s *scope, table string) bool {
	return slices.ContainsFunc(s.Sources, func(source *query.Source) bool {
		return source.Table != nil && source.Table.Name == table && source != s.SourceOf(source.Table)
	})
}

// showsOnlyNamesOf reports whether the answer has a table's label, and beside it nothing but keys of that table's things.
func (a *analysis) showsOnlyNamesOf(table *kg.Table) bool {
	label := a.Graph.Label(table)
	return label != nil && a.shows(a.Root, label) && !slices.ContainsFunc(a.Root.Select, func(item *expr) bool {
		ref := a.stored(item)
		return ref == nil || ref.Column != label && !slices.ContainsFunc(a.Graph.Domain(ref.Stored()), func(same kg.ColumnRef) bool {
			return same.Table == table.Name && a.Graph.IsKey(table, same.Column)
		})
	})
}

// picksByName reports whether a condition is that a table's label equals a literal.
func (a *analysis) picksByName(condition *expr, table *kg.Table) bool {
	return condition.Is("=") && condition.Args[1].IsLiteral() && a.stored(condition.Args[0]) != nil && a.stored(condition.Args[0]).Column == a.Graph.Label(table)
}
