package query

import (
	"slices"
	"strconv"

	"joinery/engine/internal/sqlast"
)

// Item is the select-list item that a GROUP BY or ORDER BY key names by position or alias, or else the key itself.
func (r *Resolved) Item(s *Scope, key *sqlast.Expr) *sqlast.Expr {
	if position, err := strconv.Atoi(key.Name); key.Kind == sqlast.NumberExpr && err == nil && position >= 1 && position <= len(s.Select) {
		return s.Select[position-1]
	}
	if ref := r.refs[key]; ref != nil && ref.Item != nil {
		return ref.Item
	}
	return key
}

// GroupKeys are the expressions that a scope groups by.
func (r *Resolved) GroupKeys(s *Scope) []*sqlast.Expr {
	if s.GroupAll && !s.Pivot {
		return slices.DeleteFunc(slices.Clone(s.Select), r.folds)
	}
	keys := make([]*sqlast.Expr, len(s.GroupBy))
	for i, key := range s.GroupBy {
		keys[i] = r.Item(s, key)
	}
	return keys
}

// folds reports whether an expression has an aggregate or a window in it, perhaps behind an alias.
func (r *Resolved) folds(e *sqlast.Expr) bool {
	return e.Contains(func(part *sqlast.Expr) bool {
		ref := r.refs[part]
		return part.IsAggregate() || part.Kind == sqlast.WindowExpr || ref != nil && ref.Item != nil && r.folds(ref.Item)
	})
}

// IsGrouped reports whether a scope folds its rows into groups, or into one.
func (s *Scope) IsGrouped() bool { return len(s.GroupBy) > 0 || s.GroupAll || len(s.Aggregates()) > 0 }

// Repeaters are the sources that may give several rows for one row of the fixed sources in one group.
func (r *Resolved) Repeaters(s *Scope, fixed []*Source, keys []*sqlast.Expr) []*Source {
	determined := r.Determined(s, fixed, keys)
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source *Source) bool { return slices.Contains(determined, source) })
}

// Determines reports whether at most one row of other goes with each row of source.
func (r *Resolved) Determines(source, other *Source) bool {
	return slices.Contains(r.Determined(source.Scope, []*Source{source}, nil), other)
}

// SingleRow reports whether a scope gives at most one row.
func (r *Resolved) SingleRow(s *Scope) bool {
	if s.Limit != nil && s.Limit.Name == "1" {
		return true
	}
	unnests := len(s.Find(func(e *sqlast.Expr) bool { return e.Calls("unnest", "explode") })) > 0
	return len(s.Operands) == 0 && !unnests && (s.From == nil || len(r.GroupKeys(s)) == 0 && len(s.Aggregates()) > 0)
}

// Key names the columns that identify a source's rows. It fails if none are known to.
func (r *Resolved) Key(source *Source) ([]string, bool) {
	if source.Table != nil {
		return source.Table.PrimaryKey, len(source.Table.PrimaryKey) > 0
	}
	inner := source.Inner
	if inner == nil {
		return nil, false
	}
	if r.SingleRow(inner) {
		return nil, true
	}
	if inner.Subtotals || inner.Pivot {
		return nil, false
	}
	if groups := r.GroupKeys(inner); len(groups) > 0 {
		var key []string
		for _, group := range groups {
			at := slices.IndexFunc(source.outputs, func(column output) bool { return column.expr != nil && r.Same(column.expr, group) })
			if at < 0 {
				return nil, false
			}
			key = append(key, source.outputs[at].name)
		}
		return key, true
	}
	if inner.Distinct || inner.SetOperation != "" && !inner.KeepsRepeats {
		return source.ColumnNames(), !source.open
	}
	for _, column := range source.outputs {
		if column.column == nil || !column.column.Unique || column.table.Sampled {
			continue
		}
		unnests := len(inner.Find(func(e *sqlast.Expr) bool { return e.Calls("unnest") })) > 0
		if base := inner.SourceOf(column.table); base != nil && !unnests && len(r.Repeaters(inner, []*Source{base}, nil)) == 0 {
			return []string{column.name}, true
		}
	}
	return nil, false
}

// Same reports whether two expressions of a scope are the same column, or are written alike.
func (r *Resolved) Same(a, b *sqlast.Expr) bool {
	if x, y := r.refs[a], r.refs[b]; x != nil && y != nil && x.Source != nil {
		return x.Source == y.Source && x.Name == y.Name
	}
	sameNode := a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Path, b.Path) && a.Query == nil
	return a == b || sameNode && slices.EqualFunc(a.Args, b.Args, r.Same)
}

// Determined lists the sources of which at most one row goes with a given row
// of each of the fixed sources and given values of the fixed columns. It follows
// keys through the scope's equalities; a source that is left out may repeat rows.
func (r *Resolved) Determined(s *Scope, fixed []*Source, columns []*sqlast.Expr) []*Source {
	determined := slices.Clone(fixed)
	known := map[*Source][]string{}
	learn := func(ref *Ref) bool {
		if ref == nil || ref.Source == nil || slices.Contains(known[ref.Source], ref.Name) {
			return false
		}
		known[ref.Source] = append(known[ref.Source], ref.Name)
		return true
	}
	isKnown := func(ref *Ref) bool {
		return ref.Source.Scope != s || slices.Contains(determined, ref.Source) || slices.Contains(known[ref.Source], ref.Name)
	}
	for _, column := range slices.Concat(columns, s.fixedColumns()) {
		learn(r.refs[column])
	}
	for progress := true; progress; {
		progress = false
		for _, equality := range s.Equalities {
			progress = isKnown(equality.Left) && learn(equality.Right) || progress
			progress = isKnown(equality.Right) && learn(equality.Left) || progress
		}
		for _, source := range s.Sources {
			if !slices.Contains(determined, source) && (source.Filtering() || r.identifies(source, known[source])) {
				determined, progress = append(determined, source), true
			}
		}
	}
	return determined
}

// fixedColumns are the expressions that a condition sets equal to a literal.
func (s *Scope) fixedColumns() []*sqlast.Expr {
	var fixed []*sqlast.Expr
	for _, condition := range s.Conditions {
		if condition.Is("=") && condition.Args[1].Uncast().IsLiteral() {
			fixed = append(fixed, condition.Args[0])
		}
	}
	return fixed
}

func (r *Resolved) identifies(source *Source, columns []string) bool {
	if source.Table != nil {
		return source.Table.Rows <= 1 || source.Table.IsProvedUnique(columns)
	}
	key, ok := r.Key(source)
	return ok && !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(columns, name) })
}

// RowCounts are a scope's aggregates that count its rows, whatever they are of: COUNT(*), or a sum of ones.
func (r *Resolved) RowCounts(s *Scope) []*sqlast.Expr {
	return s.Find(func(e *sqlast.Expr) bool {
		if !e.Calls("sum", "count", "avg") || e.Distinct || len(e.Args) == 0 {
			return e.Calls("count_star", "count_if", "countif")
		}
		return !slices.ContainsFunc(e.Args[0].Outcomes(), func(outcome *sqlast.Expr) bool { return len(r.Refs(outcome)) > 0 })
	})
}

// GroupsBy reports whether a scope has a group for each row of a source, or for each of its names.
func (r *Resolved) GroupsBy(source *Source) bool {
	keys := r.GroupKeys(source.Scope)
	return slices.Contains(r.Determined(source.Scope, nil, keys), source) || slices.ContainsFunc(keys, func(key *sqlast.Expr) bool {
		ref := r.Stored(key)
		return ref != nil && ref.Source == source && ref.Column == r.graph.Label(ref.Table)
	})
}
