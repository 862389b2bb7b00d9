package query

import (
	"slices"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Stored is the reference that e is, if it is a column whose values come unchanged from a table.
func (r *Resolved) Stored(e *sqlast.Expr) *Ref {
	if ref := r.refs[e]; ref != nil && ref.Column != nil {
		return ref
	}
	return nil
}

// TableNames lists the tables that the statement reads.
func (r *Resolved) TableNames() []string {
	all := &Scope{}
	for _, s := range r.Scopes {
		all.Sources = append(all.Sources, s.Sources...)
	}
	return all.TableNames()
}

// TableNames lists the tables of a scope's own FROM.
func (s *Scope) TableNames() []string {
	var names []string
	for _, source := range s.Sources {
		if source.Table != nil && !slices.Contains(names, source.Table.Name) {
			names = append(names, source.Table.Name)
		}
	}
	return names
}

// UsesColumn reports whether the statement names a column anywhere.
func (r *Resolved) UsesColumn(column *kg.Column) bool {
	return slices.ContainsFunc(r.Scopes, func(s *Scope) bool {
		return slices.ContainsFunc(s.Refs, func(ref *Ref) bool { return ref.Column == column })
	})
}

// IsRead reports whether a source gives a column to anything but a join.
func (s *Source) IsRead() bool {
	starred := slices.ContainsFunc(s.Scope.Select, func(item *sqlast.Expr) bool { return item.Kind == sqlast.StarExpr })
	return starred || slices.ContainsFunc(s.Scope.Refs, func(ref *Ref) bool {
		return ref.Source == s && !slices.ContainsFunc(s.Scope.Equalities, func(e Equality) bool { return e.Left == ref || e.Right == ref })
	})
}

// Lookups lists a scope's "column IN (SELECT column ...)" and "column = (SELECT column ...)" as equalities, the outer column first.
func (r *Resolved) Lookups(s *Scope) []Equality {
	var lookups []Equality
	for _, e := range s.Find(func(e *sqlast.Expr) bool { return len(e.Args) > 0 && r.Stored(e.Args[0]) != nil }) {
		inner := r.inner[e]
		if e.Is("=") {
			inner = r.inner[e.Args[1]]
		}
		if inner != nil && len(inner.Select) == 1 && r.Stored(inner.Select[0]) != nil {
			lookups = append(lookups, Equality{r.Stored(e.Args[0]), r.Stored(inner.Select[0]), e})
		}
	}
	return lookups
}
