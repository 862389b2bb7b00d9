package query

import (
	"slices"

	"joinery/engine/internal/sqlast"
)

// export traces a column of a subquery, and has the subquery give each term's identity as a further column, which the term's ID names.
func (t *Trace) export(s *Scope, position int) []Term {
	if len(s.Operands) > 0 {
		return t.exportUnion(s, position)
	}
	terms := t.outputTerms(s, position)
	for i, term := range terms {
		terms[i].ID = t.newName()
		t.addColumn(s, term.ID, terms[i].ID)
	}
	return terms
}

// outputTerms gives the terms of a scope's column, with IDs that can stand in its select list.
func (t *Trace) outputTerms(s *Scope, position int) []Term {
	var terms []Term
	if column := s.outputs[position]; column.expr != nil {
		terms = t.split(s, column.expr)
	} else {
		terms = t.column(column.source, column.position)
	}
	terms = t.afterJoins(s, terms)
	unnests := len(s.Find(func(e *sqlast.Expr) bool { return e.Calls("unnest") && s.Places[sqlast.SelectClause].Covers(e.Span) })) > 0
	for i, term := range terms {
		if unnests {
			terms[i].Causes = append(terms[i].Causes, "unnest")
		}
		terms[i].Deduplicated = term.Deduplicated || s.Distinct && !s.DistinctOn
		if s.IsGrouped() && term.ID != rowNumber {
			terms[i].ID = "min(" + t.Dialect.Text(term.ID) + ")"
		}
	}
	return terms
}

// exportUnion lines up the terms of the operands. A value that two of them give has the same identity in both.
func (t *Trace) exportUnion(s *Scope, position int) []Term {
	leaves := s.leaves()
	if !s.stacks() || slices.ContainsFunc(leaves, func(leaf *Scope) bool { return leaf.open || position >= len(leaf.outputs) }) {
		t.Lost = t.Lost || s.SetOperation != "EXCEPT" && s.SetOperation != "INTERSECT" && slices.ContainsFunc(leaves, (*Scope).mayRepeat)
		return nil
	}
	var terms []Term
	byLeaf := make([][]Term, len(leaves))
	for i, leaf := range leaves {
		byLeaf[i] = t.outputTerms(leaf, t.positionIn(s, leaf, position))
		for _, term := range byLeaf[i][min(len(terms), len(byLeaf[i])):] {
			terms = append(terms, Term{Home: term.Home, ID: t.newName(), Causes: []string{}})
		}
	}
	for k := range terms {
		t.stack(&terms[k], leaves, byLeaf, k, position)
	}
	return terms
}

// stack gives the operands' k-th terms one column. Each identity is marked with what it is a value of.
func (t *Trace) stack(stacked *Term, leaves []*Scope, byLeaf [][]Term, k, position int) {
	var marks []string
	for i, leaf := range leaves {
		if k >= len(byLeaf[i]) {
			t.addColumn(leaf, t.Dialect.Text("NULL"), stacked.ID)
			continue
		}
		term, column := byLeaf[i][k], leaf.outputs[position]
		mark := term.Home + " " + column.name
		if column.column != nil {
			mark = term.Home + " " + column.column.Name
		} else if column.expr != nil {
			mark = term.Home + " " + t.Text(column.expr.Span)
		}
		if term.Within != nil || leaf.IsGrouped() {
			mark += t.newName() // totals of different rows are written alike
		}
		if stacked.Causes = append(stacked.Causes, term.Causes...); slices.Contains(marks, mark) && len(stacked.Causes) == 0 {
			stacked.Causes = append(stacked.Causes, "the union")
		}
		marks = append(marks, mark)
		t.addColumn(leaf, t.concatenated([]string{t.Dialect.Literal(mark), term.ID}), stacked.ID)
	}
}

func (t *Trace) positionIn(union, leaf *Scope, position int) int {
	if union.SetOperation != "UNION_BY_NAME" {
		return position
	}
	return max(0, (&Source{outputs: leaf.outputs}).position(union.outputs[position].name))
}

// leaves are the SELECTs of a set operation.
func (s *Scope) leaves() []*Scope {
	if len(s.Operands) == 0 {
		return []*Scope{s}
	}
	var leaves []*Scope
	for _, operand := range s.Operands {
		leaves = append(leaves, operand.leaves()...)
	}
	return leaves
}

// stacks reports whether a scope only puts rows one below another.
func (s *Scope) stacks() bool {
	isUnion := s.SetOperation == "UNION" || s.SetOperation == "UNION_BY_NAME"
	return len(s.Operands) == 0 || isUnion && !slices.ContainsFunc(s.Operands, func(operand *Scope) bool { return !operand.stacks() })
}

func (t *Trace) addColumn(s *Scope, value, name string) {
	item, list := ", "+value+" AS "+name, s.Places[sqlast.SelectClause]
	switch from := s.Places[sqlast.FromClause]; {
	case !list.Empty() && t.SQL[list.End-1] == ',':
		t.insert(list.End-1, item)
	case !list.Empty():
		t.insert(list.End, item)
	case from.Empty():
		t.Lost = true
	default:
		if opening := sqlast.Insert(from.End, " SELECT *"); !slices.Contains(t.Edits, opening) {
			t.Edits = append(t.Edits, opening)
		}
		t.insert(from.End, item)
	}
}
