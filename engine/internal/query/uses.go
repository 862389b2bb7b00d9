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

// ForeignKey is the relationship that an equality joins on, with its two ends, or nil.
func (r *Resolved) ForeignKey(equality Equality) (key *kg.Relationship, child, parent *Ref) {
	if equality.Left.Column == nil || equality.Right.Column == nil {
		return nil, nil, nil
	}
	for _, key := range r.graph.Between(equality.Left.Table.Name, equality.Right.Table.Name) {
		for _, ends := range [][2]*Ref{{equality.Left, equality.Right}, {equality.Right, equality.Left}} {
			at := slices.Index(key.Columns, ends[0].Column.Name)
			if key.Table == ends[0].Table.Name && at >= 0 && key.RefColumns[at] == ends[1].Column.Name {
				return key, ends[0], ends[1]
			}
		}
	}
	return nil, nil, nil
}

// Joins lists the relationships that the statement uses.
func (r *Resolved) Joins() []*kg.Relationship {
	var used []*kg.Relationship
	for _, s := range r.Scopes {
		for _, equality := range slices.Concat(s.Equalities, r.Lookups(s)) {
			if key, _, _ := r.ForeignKey(equality); key != nil && !slices.Contains(used, key) {
				used = append(used, key)
			}
		}
	}
	return used
}

// Connects reports whether an equality is between these two sources.
func (e Equality) Connects(a, b *Source) bool {
	return e.Left.Source == a && e.Right.Source == b || e.Left.Source == b && e.Right.Source == a
}

// Partition groups the sources that are joined to one another.
type Partition map[*Source]*Source

func (p Partition) root(source *Source) *Source {
	for p[source] != nil {
		source = p[source]
	}
	return source
}

// Together reports whether two sources are in one group.
func (p Partition) Together(a, b *Source) bool { return p.root(a) == p.root(b) }

// Merge puts sources in one group.
func (p Partition) Merge(sources ...*Source) {
	for _, source := range sources {
		if !p.Together(source, sources[0]) {
			p[p.root(source)] = p.root(sources[0])
		}
	}
}

// ByTableNames spells a predicate with its scope's aliases replaced by the tables' own names.
func (w Writer) ByTableNames(s *Scope, e *sqlast.Expr) string {
	w.Edits = nil
	for _, ref := range s.Refs {
		if ref.Source != nil && ref.Source.Scope == s && ref.Source.Table != nil && ref.Column != nil {
			w.Edits = append(w.Edits, sqlast.Edit{Span: ref.Expr.Span, Text: w.Dialect.Ident(ref.Table.BareName(), ref.Name)})
		}
	}
	return w.Expr(e)
}
