package query

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
)

// addOutputs lists the columns that a scope gives, with where each comes from.
func (r *Resolved) addOutputs(s *Scope) {
	if s.Pivot || s.Unpivot {
		s.open = true
		return
	}
	for _, item := range s.Select {
		if item.Kind != sqlast.StarExpr {
			s.outputs = append(s.outputs, r.computed(item))
			s.open = s.open || item.Contains(func(e *sqlast.Expr) bool { return e.Dynamic })
			continue
		}
		s.open = s.open || item.Dynamic
		for _, source := range s.Sources {
			if !item.Dynamic && !source.Filtering() && (item.Name == "" || strings.EqualFold(item.Name, source.Name)) {
				r.passOn(s, item, source)
			}
		}
	}
}

func (r *Resolved) computed(item *sqlast.Expr) output {
	column := output{name: item.Alias, expr: item}
	if ref := r.refs[item]; ref != nil {
		column.name, column.table, column.column = cmp.Or(item.Alias, ref.Name), ref.Table, ref.Column
	}
	return column
}

// passOn adds the columns that a star takes from a source.
func (r *Resolved) passOn(s *Scope, star *sqlast.Expr, source *Source) {
	s.open = s.open || source.open
	for i, column := range source.outputs {
		column.expr, column.source, column.position = nil, source, i
		if at := slices.IndexFunc(star.Args, func(e *sqlast.Expr) bool { return strings.EqualFold(e.Alias, column.name) }); at >= 0 {
			column = r.computed(star.Args[at])
		}
		if name, renamed := star.Renames[strings.ToLower(column.name)]; renamed && name == "" {
			continue
		} else if renamed {
			column.name = name
		}
		// USING gives its column once.
		merged := slices.ContainsFunc(s.Equalities, func(e Equality) bool {
			return e.Expr == nil && e.Right.Source == source && e.Right.Name == column.name
		})
		if !merged || star.Name != "" {
			s.outputs = append(s.outputs, column)
		}
	}
}

// addOperandOutputs names the columns of a set operation after those of its first operand.
func (s *Scope) addOperandOutputs() {
	for _, column := range s.Operands[0].outputs {
		s.outputs = append(s.outputs, output{name: column.name})
	}
	s.open = s.Operands[0].open
}
