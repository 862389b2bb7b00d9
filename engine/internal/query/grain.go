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
	if s.GroupAll {
		return slices.DeleteFunc(slices.Clone(s.Select), func(item *sqlast.Expr) bool { return item.Contains((*sqlast.Expr).IsAggregate) })
	}
	keys := make([]*sqlast.Expr, len(s.GroupBy))
	for i, key := range s.GroupBy {
		keys[i] = r.Item(s, key)
	}
	return keys
}

// SingleRow reports whether a scope gives at most one row.
func (r *Resolved) SingleRow(s *Scope) bool {
	return s.Limit != nil && s.Limit.Name == "1" || len(s.Operands) == 0 && (s.From == nil || len(r.GroupKeys(s)) == 0 && len(s.Aggregates()) > 0)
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
		if base := inner.SourceOf(column.table); base != nil && len(r.Determined(inner, []*Source{base}, nil)) == len(inner.Sources) {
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
	return a == b || a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Path, b.Path) && a.Query == nil && slices.EqualFunc(a.Args, b.Args, r.Same)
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
	for _, column := range columns {
		learn(r.refs[column])
	}
	for _, condition := range s.Conditions {
		if condition.Is("=") && condition.Args[1].Uncast().IsLiteral() {
			learn(r.refs[condition.Args[0]])
		}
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

func (r *Resolved) identifies(source *Source, columns []string) bool {
	if source.Table != nil {
		return source.Table.Rows <= 1 || source.Table.IsProvedUnique(columns)
	}
	key, ok := r.Key(source)
	return ok && !slices.ContainsFunc(key, func(name string) bool { return !slices.Contains(columns, name) })
}
