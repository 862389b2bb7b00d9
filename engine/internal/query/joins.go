package query

import (
	"slices"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// IdleChild gives the parent of a table that is joined only as its child, and from which no column is read. Otherwise it gives nil.
func (r *Resolved) IdleChild(child *Source) *Source {
	links := slices.DeleteFunc(slices.Clone(child.Scope.Equalities), func(e Equality) bool {
		return e.Left.Source != child && e.Right.Source != child
	})
	if child.Table == nil || len(links) != 1 || child.IsRead() {
		return nil
	}
	if key, from, to := r.ForeignKey(links[0]); key != nil && from.Source == child && to.Source.Table != nil {
		return to.Source
	}
	return nil
}

// IsBrokenJoin recognises a join on a column that does not exist, or that is not yet in sight, or on one table alone.
func (r *Resolved) IsBrokenJoin(c Condition) bool {
	if c.Joined != nil && r.Ref(c.Expr) != nil {
		return r.Ref(c.Expr).Unknown
	}
	if !c.Is("=") {
		return false
	}
	left, right := r.Ref(c.Args[0].Uncast()), r.Ref(c.Args[1].Uncast())
	if left == nil || right == nil {
		return false
	}
	if c.Joined == nil {
		return left.Qualifier != "" && right.Qualifier != "" && (left.Unknown || right.Unknown)
	}
	isBroken := func(ref *Ref) bool {
		return ref.Unknown || ref.Rivals != nil || slices.Index(ref.Scope.Sources, ref.Source) > slices.Index(ref.Scope.Sources, c.Joined)
	}
	return isBroken(left) || isBroken(right) || left.Source != nil && left.Source == right.Source
}

// Unjoined lists the sources of several rows that no condition ties to the first such source.
func (r *Resolved) Unjoined(s *Scope) []*Source {
	joined := Partition{}
	for _, equality := range s.Equalities {
		joined.Merge(equality.Left.Source, equality.Right.Source)
	}
	for _, condition := range s.Conditions {
		if condition.Contains(func(e *sqlast.Expr) bool { return e.Query != nil && r.Inner(e).Correlated }) {
			return nil
		}
		// "r.x = 1 OR b.y = 2" filters two tables, but does not join them.
		for part := range condition.All() {
			if !part.Is("and", "or", "not") {
				joined.Merge(r.Sources(part)...)
			}
		}
	}
	many := slices.DeleteFunc(slices.Clone(s.Sources), func(source *Source) bool {
		if source.Table != nil {
			return source.Table.Rows <= 1 || source.Join != nil && source.Join.JoinForm == "POSITIONAL"
		}
		return source.Inner == nil || source.Inner.Correlated || r.SingleRow(source.Inner)
	})
	return slices.DeleteFunc(slices.Clone(many), func(source *Source) bool { return joined.Together(source, many[0]) })
}

// LacksCondition reports whether the SQL pairs all rows of two tables without saying CROSS JOIN.
func (r *Resolved) LacksCondition() bool {
	return slices.ContainsFunc(r.Scopes, func(s *Scope) bool {
		return slices.ContainsFunc(r.Unjoined(s), func(source *Source) bool { return !source.IsCrossJoined() })
	})
}

// ManyToMany lists the joins on which neither side has one row, or one side has versions. Two keys to one parent are not such a join.
func (r *Resolved) ManyToMany(s *Scope) []Equality {
	return slices.DeleteFunc(slices.Clone(s.Equalities), func(e Equality) bool {
		left, right := e.Left.Source, e.Right.Source
		if left.Scope != s || right.Scope != s {
			return true
		}
		if e.Left.HasVersions() && !r.Determines(right, left) || e.Right.HasVersions() && !r.Determines(left, right) {
			return false
		}
		refers := func(ref *Ref) bool { return ref.Column != nil && r.graph.Reference(ref.Stored()) != nil }
		return r.Determines(left, right) || r.Determines(right, left) || refers(e.Left) && refers(e.Right) || e.Left.Table == e.Right.Table
	})
}

// HasVersions reports whether the column identifies a thing in a history table.
func (r *Ref) HasVersions() bool {
	return r.Column != nil && r.Table.History != nil && slices.Contains(r.Table.History.Key, r.Column.Name)
}

// IsCrossJoined reports whether CROSS JOIN was written out before a source.
func (s *Source) IsCrossJoined() bool {
	return s.Join != nil && s.Join.JoinForm == "CROSS" && !s.Join.Comma
}

// IsSelective reports whether a subquery picks some rows, so that a join to it is meant to drop the others.
func (s *Source) IsSelective() bool {
	inner := s.Inner
	if inner == nil {
		return false
	}
	picks := inner.Where != nil || inner.Having != nil || inner.Qualify != nil || inner.Limit != nil || len(inner.Operands) > 0
	return picks || slices.ContainsFunc(inner.Aggregates(), func(e *sqlast.Expr) bool { return e.Calls("min", "max") }) ||
		slices.ContainsFunc(inner.Sources, (*Source).IsSelective)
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
