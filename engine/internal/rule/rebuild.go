package rule

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Two routes whose costs are this close are equally good.
const routeTossUp = 0.15

// Change is what should be different in a scope once its FROM is rebuilt.
type Change struct {
	// Add are joined under their own names.
	Add    []*kg.Table
	Remove []*query.Source
	// Filters are added to WHERE.
	Filters []string
	// Edits are made elsewhere in the scope. Some may fall in text that is rewritten.
	Edits Edits
}

// Rebuilt is a new FROM clause. It has no edits if none could be made.
type Rebuilt struct {
	Edits Edits
	// Added are the relationships that the graph supplied.
	Added []*kg.Relationship
	// Guess says that another route was as good, or that a condition with a meaning was dropped.
	Guess bool
}

// keptCondition is a part of a join that is kept, with the sources that must come before it.
type keptCondition struct {
	text    string
	sources []*query.Source
	// owner is the source whose ON it stood in. It is nil for one from WHERE.
	owner *query.Source
}

// fromBuilder writes a FROM clause that keeps a scope's sound joins, and takes the rest from the graph's shortest routes.
type fromBuilder struct {
	Analysis
	scope           *query.Scope
	change          Change
	pending, placed []*query.Source
	kept            []keptCondition
	dropped         []*sqlast.Expr
	clause          string
	rebuilt         Rebuilt
}

// Rebuild joins a scope's sources afresh.
func (a *Analysis) Rebuild(s *query.Scope, change Change) Rebuilt {
	// No route among a subquery's own tables stands in for its tie to the outer row.
	untied := s.Correlated && slices.ContainsFunc(s.Conditions, a.IsBrokenJoin)
	if s.Clauses == nil || untied || slices.ContainsFunc(s.Sources, isExotic) {
		return Rebuilt{}
	}
	b := &fromBuilder{Analysis: *a, scope: s, change: change}
	b.Edits = replacements(change.Edits)
	b.sortConditions()
	b.pending = slices.DeleteFunc(slices.Clone(s.Sources), b.isGone)
	for _, table := range change.Add {
		if taken := s.Source(table.BareName()); taken != nil && !taken.Missing {
			return Rebuilt{}
		}
		b.pending = append(b.pending, &query.Source{Name: table.BareName(), Table: table})
	}
	if len(b.pending) == 0 {
		return Rebuilt{}
	}
	b.place(b.pending[0], nil, false)
	for len(b.pending) > 0 {
		if !b.placeByCondition() && !b.placeByRoute() {
			return Rebuilt{}
		}
	}
	return b.finish()
}

func isExotic(source *query.Source) bool {
	join := source.Join
	if join == nil {
		return source.Span.Empty()
	}
	plain := (join.JoinType == "INNER" || join.JoinType == "LEFT") && join.JoinForm != "ASOF" && join.JoinForm != "POSITIONAL"
	return !plain || join.Right != source.From
}

func (b *fromBuilder) isGone(source *query.Source) bool {
	return source.Missing || slices.Contains(b.change.Remove, source)
}

// sortConditions keeps the join conditions that hold up, and drops the others.
func (b *fromBuilder) sortConditions() {
	bad := b.BadJoins(b.scope)
	b.rebuilt.Guess = len(bad) > 0
	for _, e := range b.scope.Equalities {
		sources := []*query.Source{e.Left.Source, e.Right.Source}
		if e.Expr == nil && !slices.Contains(bad, e) && !slices.ContainsFunc(sources, b.isGone) {
			text := b.Column(sources[0], e.Left.Name) + " = " + b.Column(sources[1], e.Right.Name)
			b.kept = append(b.kept, keptCondition{text, sources, sources[1]})
		}
	}
	for _, c := range b.scope.Conditions {
		sources := slices.DeleteFunc(b.Sources(c.Expr), func(source *query.Source) bool { return source.Scope != b.scope })
		isBad := len(sources) == 2 && slices.ContainsFunc(bad, func(e query.Equality) bool { return e.Expr == c.Expr })
		isEmpty := c.Joined != nil && len(b.Refs(c.Expr)) == 0
		switch {
		case isBad || isEmpty || b.IsBrokenJoin(c) || slices.ContainsFunc(sources, b.isGone):
			b.dropped = append(b.dropped, c.Expr)
		case c.Joined != nil || len(sources) > 1:
			b.kept, b.dropped = append(b.kept, keptCondition{b.Expr(c.Expr), sources, c.Joined}), append(b.dropped, c.Expr)
		}
	}
}

// place appends a source, joined on the given conditions and on every kept one that now has its sources.
func (b *fromBuilder) place(source *query.Source, on []string, optional bool) {
	b.placed = append(b.placed, source)
	b.pending = slices.DeleteFunc(b.pending, func(other *query.Source) bool { return other == source })
	if len(b.placed) == 1 {
		b.clause = "FROM " + b.Source(source)
		return
	}
	b.kept = slices.DeleteFunc(b.kept, func(c keptCondition) bool {
		ofOuterJoin := c.owner != nil && c.owner.Optional
		ready := b.arePlaced(c.sources, nil) && (ofOuterJoin && !slices.Contains(b.pending, c.owner) || !ofOuterJoin && !optional)
		if ready {
			on = append(on, c.text)
		}
		return ready
	})
	switch {
	case len(on) == 0:
		b.clause += " CROSS JOIN " + b.Source(source)
	case optional:
		b.clause += " LEFT JOIN " + b.Source(source) + " ON " + strings.Join(on, " AND ")
	default:
		b.clause += " JOIN " + b.Source(source) + " ON " + strings.Join(on, " AND ")
	}
}

func (b *fromBuilder) arePlaced(sources []*query.Source, except *query.Source) bool {
	return !slices.ContainsFunc(sources, func(source *query.Source) bool { return source != except && !slices.Contains(b.placed, source) })
}

// placeByCondition places the next source that a kept condition joins to those placed, or that needs none.
func (b *fromBuilder) placeByCondition() bool {
	for _, source := range b.pending {
		joins := slices.ContainsFunc(b.kept, func(c keptCondition) bool {
			return len(c.sources) > 1 && slices.Contains(c.sources, source) && b.arePlaced(c.sources, source)
		})
		standsAlone := source.Table == nil && (source.Inner == nil || b.SingleRow(source.Inner)) || source.IsCrossJoined()
		if joins || standsAlone && source == b.pending[0] {
			b.place(source, nil, source.Optional)
			return true
		}
	}
	return false
}

// placeByRoute places the nearest source that is still to come, with the bridges to it.
func (b *fromBuilder) placeByRoute() bool {
	var prefer kg.Preference
	if b.Question != nil {
		prefer = b.Question.Prefers
	}
	placed, pending := &query.Scope{Sources: b.placed}, &query.Scope{Sources: b.pending}
	plan, _ := b.Graph.Connect(placed.TableNames(), pending.TableNames(), prefer)
	last := slices.IndexFunc(plan.Steps, func(step kg.Step) bool { return pending.SourceOf(b.Graph.Table(step.To)) != nil })
	if last < 0 {
		return false
	}
	target, from := pending.SourceOf(b.Graph.Table(plan.Steps[last].To)), placed.SourceOf(b.Graph.Table(plan.Steps[0].From))
	routes := b.Graph.Routes(from.Table.Name, target.Table.Name, 2, prefer)
	b.rebuilt.Guess = b.rebuilt.Guess || len(routes) == 2 && routes[1].Cost-routes[0].Cost < routeTossUp
	for i, step := range plan.Steps[:last+1] {
		to := target
		if i < last {
			bridge := b.Graph.Table(step.To)
			to = &query.Source{Name: bridge.BareName(), Table: bridge, Optional: target.Optional || from.Optional}
		}
		if placed.Source(to.Name) != nil {
			return false
		}
		b.place(to, []string{b.JoinOn(step.Over, from, to)}, to.Optional || from.Optional)
		from, b.rebuilt.Added = to, append(b.rebuilt.Added, step.Over)
	}
	return true
}

// finish turns the clause into edits. Bare names that a new table would make ambiguous keep their meaning, and so does a star.
func (b *fromBuilder) finish() Rebuilt {
	s, edits := b.scope, slices.Clone(b.change.Edits)
	for _, ref := range s.Refs {
		clashes := slices.ContainsFunc(b.placed, func(other *query.Source) bool {
			return other != ref.Source && other.Table != nil && other.Table.Column(ref.Name) != nil
		})
		if clashes && ref.Source != nil && ref.Source.Scope == s {
			edits = append(edits, Replace(ref.Expr, b.Expr(ref.Expr))...)
		}
	}
	if len(s.Sources) == 1 && len(s.Select) == 1 && b.Written(s.Select[0]) == "*" && !b.isGone(s.Sources[0]) {
		edits = append(edits, Replace(s.Select[0], b.Dialect.Ident(s.Sources[0].Name)+".*")...)
	}
	filters := slices.Clone(b.change.Filters)
	for _, c := range b.kept {
		filters = append(filters, c.text)
	}
	where := b.RewriteWhere(s, b.dropped, replacements(edits), filters...)
	span := sqlast.Span{Start: s.Clauses[sqlast.SelectClause].End, End: where.Span.End}
	b.rebuilt.Edits = slices.Concat(edits, Edits{{Span: span, Text: " " + b.clause + where.Text}})
	return b.rebuilt
}

// replacements leaves out insertions, which add to the clauses around FROM and WHERE.
func replacements(edits Edits) Edits {
	return slices.DeleteFunc(slices.Clone(edits), func(edit sqlast.Edit) bool { return edit.Span.Empty() })
}
