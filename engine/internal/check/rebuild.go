package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// rebuilt is a new FROM clause. It has no edits if none could be made.
type rebuilt struct {
	edits edits
	// added are the relationships that the graph supplied.
	added []*kg.Relationship
	// guess says that another route was as short, and the question's words did not choose.
	guess bool
}

// offer makes a rebuilt clause an issue's repair.
func (r rebuilt) offer(found *issue) {
	if r.edits == nil {
		return
	}
	var joins []string
	for _, relationship := range r.added {
		joins = append(joins, relationship.String())
	}
	found.edits, found.guess = r.edits, found.guess || r.guess
	if len(joins) > 0 {
		found.repair = strings.TrimSpace(found.repair + " Joined from the graph: " + strings.Join(joins, ", ") + ".")
	} else if found.repair == "" {
		found.repair = "Left out a table that could not be joined, and that nothing used."
	}
}

// condition is a part of a join that is kept, with the sources that must come before it.
type condition struct {
	text    string
	sources []*query.Source
	// owner is the source whose ON it stood in. It is nil for one from WHERE.
	owner *query.Source
}

// fromBuilder writes a FROM clause that keeps a scope's sound joins, and takes the rest from the graph's shortest paths.
type fromBuilder struct {
	*analysis
	scope      *scope
	wanted     change
	pending    []*query.Source
	placed     []*query.Source
	conditions []condition
	dropped    []*expr
	clause     string
	rebuilt
}

// change is what should be different in a scope once its FROM is rebuilt.
type change struct {
	// add are joined under their own names.
	add    []*kg.Table
	remove []*query.Source
	// filters are added to WHERE, and drop are taken out of it.
	filters []string
	drop    []*expr
	// edits are made elsewhere in the scope. Some may fall in text that is rewritten.
	edits edits
}

// rebuild joins a scope's sources afresh.
func (a *analysis) rebuild(s *scope, wanted change) rebuilt {
	exotic := func(source *query.Source) bool {
		join := source.Join
		return join != nil && (join.JoinType != "INNER" && join.JoinType != "LEFT" || join.JoinForm == "ASOF" || join.JoinForm == "POSITIONAL" || join.Right != source.From)
	}
	if s.Clauses == nil || slices.ContainsFunc(s.Sources, exotic) {
		return rebuilt{}
	}
	b := &fromBuilder{analysis: a, scope: s, wanted: wanted, dropped: slices.Clone(wanted.drop)}
	b.sortConditions()
	for _, source := range s.Sources {
		if !source.Missing && !slices.Contains(wanted.remove, source) && !b.isStray(source, len(wanted.add) > 0) {
			b.pending = append(b.pending, source)
		}
	}
	for _, table := range wanted.add {
		if s.Source(table.BareName()) != nil && !s.Source(table.BareName()).Missing {
			return rebuilt{}
		}
		b.pending = append(b.pending, newSource(table))
	}
	if len(b.pending) == 0 {
		return rebuilt{}
	}
	b.place(b.pending[0], "", false)
	for len(b.pending) > 0 {
		if !b.placeByCondition() && !b.placeByRoute() {
			return rebuilt{}
		}
	}
	b.finish()
	return b.rebuilt
}

func newSource(table *kg.Table) *query.Source {
	return &query.Source{Name: table.BareName(), Table: table}
}

// sortConditions keeps the join conditions that hold up, and drops the others.
func (b *fromBuilder) sortConditions() {
	bad := b.badEqualities(b.scope)
	gone := func(source *query.Source) bool { return slices.Contains(b.wanted.remove, source) }
	for _, equality := range b.scope.Equalities {
		if sources := []*query.Source{equality.Left.Source, equality.Right.Source}; equality.Expr == nil && !slices.Contains(bad, equality) && !slices.ContainsFunc(sources, gone) {
			text := b.qualified(sources[0], equality.Left.Name) + " = " + b.qualified(sources[1], equality.Right.Name)
			b.conditions = append(b.conditions, condition{text, sources, sources[1]})
		}
	}
	for _, c := range b.scope.Conditions {
		sources := slices.DeleteFunc(b.Sources(c.Expr), func(source *query.Source) bool { return source.Scope != b.scope })
		unsound := slices.ContainsFunc(bad, func(e query.Equality) bool { return e.Expr == c.Expr && len(sources) == 2 }) || b.isBrokenJoin(c)
		switch {
		case unsound || slices.ContainsFunc(sources, gone) || c.Joined != nil && len(b.Refs(c.Expr)) == 0:
			b.dropped = append(b.dropped, c.Expr)
			// No route among the subquery's own tables stands in for its tie to the outer row.
			b.guess = b.guess || len(sources) < len(b.Sources(c.Expr))
		case c.Joined != nil || len(sources) > 1:
			b.conditions = append(b.conditions, condition{b.conjunct(c.Expr, slices.Concat(replacements(b.wanted.edits), b.qualifyAll(c.Expr))...), sources, c.Joined})
			if c.Joined == nil {
				b.dropped = append(b.dropped, c.Expr)
			}
		}
	}
}

// isStray recognises a table that is joined by nothing sound, gives no column, and that the question does not mention.
// If it was meant as a bridge, the graph brings it back.
func (b *fromBuilder) isStray(source *query.Source, others bool) bool {
	if source.Table == nil || b.Question == nil || b.saysTable(source.Table) >= 0.5 || b.isRead(source) || len(b.scope.Sources) == 1 && !others {
		return false
	}
	if slices.ContainsFunc(b.conditions, func(c condition) bool { return slices.Contains(c.sources, source) }) {
		return false
	}
	return !countsAllRows(b.scope)
}

// isRead reports whether a source gives a column to anything but a join.
func (a *analysis) isRead(source *query.Source) bool {
	s := source.Scope
	starred := slices.ContainsFunc(s.Select, func(item *expr) bool { return item.Kind == sqlast.StarExpr })
	return starred || slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
		joins := slices.ContainsFunc(s.Conditions, func(c query.Condition) bool {
			equates := slices.ContainsFunc(s.Equalities, func(e query.Equality) bool { return e.Expr == c.Expr })
			return c.Span.Covers(ref.Expr.Span) && (equates || a.isBrokenJoin(c))
		})
		return (ref.Source == source || slices.Contains(ref.Rivals, source)) && !joins
	})
}

func (b *fromBuilder) isPlaced(source *query.Source) bool { return slices.Contains(b.placed, source) }

// place appends a source, joined on the given text and on every kept condition that now has its sources.
func (b *fromBuilder) place(source *query.Source, on string, optional bool) {
	b.placed = append(b.placed, source)
	b.pending = slices.DeleteFunc(b.pending, func(other *query.Source) bool { return other == source })
	if len(b.placed) == 1 {
		b.clause = "FROM " + b.spell(source)
		return
	}
	var parts []string
	if on != "" {
		parts = append(parts, on)
	}
	b.conditions = slices.DeleteFunc(b.conditions, func(c condition) bool {
		waits := slices.ContainsFunc(c.sources, func(needed *query.Source) bool { return !b.isPlaced(needed) }) || slices.Contains(b.pending, c.owner) && c.owner.Optional
		if ready := !waits && (!optional || c.owner != nil && c.owner.Optional); ready {
			parts = append(parts, c.text)
			return true
		}
		return false
	})
	switch {
	case len(parts) == 0:
		b.clause += " CROSS JOIN " + b.spell(source)
	case optional:
		b.clause += " LEFT JOIN " + b.spell(source) + " ON " + strings.Join(parts, " AND ")
	default:
		b.clause += " JOIN " + b.spell(source) + " ON " + strings.Join(parts, " AND ")
	}
}

func (b *fromBuilder) spell(source *query.Source) string {
	if source.From == nil {
		return b.Dialect.Table(source.Table)
	}
	end := source.Span.End
	if at := sqlast.TokenAt(b.Tokens, end); source.Alias != "" && at < len(b.Tokens) {
		if b.Tokens[at].Is("AS") {
			at++
		}
		if source.Columns != nil {
			at = sqlast.Closing(b.Tokens, at+1)
		}
		if b.Tokens[at].Start >= end && (source.Columns != nil || strings.EqualFold(strings.Trim(b.Tokens[at].Text, `"`), source.Alias)) {
			end = b.Tokens[at].End
		}
	}
	return sqlast.ApplyWithin(b.SQL, sqlast.Span{Start: source.Span.Start, End: end}, replacements(b.wanted.edits)...)
}

// placeByCondition places the next source that a kept condition joins to those placed, or that needs none.
func (b *fromBuilder) placeByCondition() bool {
	for _, source := range b.pending {
		joins := slices.ContainsFunc(b.conditions, func(c condition) bool {
			return len(c.sources) > 1 && slices.Contains(c.sources, source) &&
				!slices.ContainsFunc(c.sources, func(other *query.Source) bool { return other != source && !b.isPlaced(other) })
		})
		standsAlone := source.Table == nil && (source.Inner == nil || b.SingleRow(source.Inner)) && source == b.pending[0]
		if joins || standsAlone {
			b.place(source, "", source.Optional)
			return true
		}
	}
	return false
}

// placeByRoute places the nearest source that is still to come, with the bridges to it.
func (b *fromBuilder) placeByRoute() bool {
	names := func(sources []*query.Source) (tables []string) {
		for _, source := range sources {
			if source.Table != nil {
				tables = append(tables, source.Table.Name)
			}
		}
		return tables
	}
	find := func(sources []*query.Source, name string) *query.Source {
		if at := slices.IndexFunc(sources, func(s *query.Source) bool { return s.Table != nil && s.Table.Name == name }); at >= 0 {
			return sources[at]
		}
		return nil
	}
	plan, _ := b.Graph.Connect(names(b.placed), names(b.pending), b.prefers)
	last := slices.IndexFunc(plan.Steps, func(step kg.Step) bool { return find(b.pending, step.To) != nil })
	if last < 0 {
		return false
	}
	steps := plan.Steps[:last+1]
	target := find(b.pending, steps[last].To)
	if routes := b.Graph.Routes(steps[0].From, steps[last].To, 2, b.prefers); len(routes) == 2 && len(steps) > 1 && routes[1].Cost-routes[0].Cost < 0.15 {
		b.guess = true
	}
	for _, step := range steps {
		from, to := find(b.placed, step.From), target
		if step.To != target.Table.Name {
			if to = newSource(b.Graph.Table(step.To)); slices.ContainsFunc(b.placed, func(s *query.Source) bool { return strings.EqualFold(s.Name, to.Name) }) {
				return false
			}
		}
		to = optionalIf(to, target.Optional || from.Optional)
		b.place(to, b.Dialect.JoinCondition(b.Graph, step, b.Dialect.Ident(from.Name), b.Dialect.Ident(to.Name)), to.Optional || from.Optional)
		b.added = append(b.added, step.Over)
	}
	return true
}

// optionalIf marks a table that the builder added as outer-joined. The scope's own sources are left as they are.
func optionalIf(source *query.Source, optional bool) *query.Source {
	if source.From == nil {
		source.Optional = optional
	}
	return source
}

// qualifyAll qualifies the bare columns within an expression.
func (b *fromBuilder) qualifyAll(e *expr) edits {
	var changes edits
	for part := range e.All() {
		if ref := b.Ref(part); ref != nil && ref.Source != nil && len(part.Path) == 1 && ref.Source.Name != "" {
			changes = append(changes, replace(part, b.qualified(ref.Source, ref.Name))...)
		}
	}
	return changes
}

// finish turns the clause into edits. Bare names that a new table would make ambiguous keep their meaning, and so does a star.
func (b *fromBuilder) finish() {
	s, changes := b.scope, slices.Clone(b.wanted.edits)
	for _, ref := range s.Refs {
		clashes := slices.ContainsFunc(b.placed, func(other *query.Source) bool {
			return other != ref.Source && other.Table != nil && other.Table.Column(ref.Name) != nil
		})
		if clashes && ref.Source != nil && ref.Source.Scope == s {
			changes = append(changes, b.qualifyAll(ref.Expr)...)
		}
	}
	if len(s.Sources) == 1 && len(s.Select) == 1 && b.text(s.Select[0]) == "*" && b.isPlaced(s.Sources[0]) {
		changes = append(changes, replace(s.Select[0], fmt.Sprintf("%s.*", b.Dialect.Ident(s.Sources[0].Name)))...)
	}
	leftOver := slices.Clone(b.wanted.filters)
	for _, c := range b.conditions {
		leftOver = append(leftOver, c.text)
	}
	where := b.rewriteWhere(s, b.dropped, replacements(changes), leftOver...)
	span := sqlast.Span{Start: s.Clauses[sqlast.SelectClause].End, End: where.Span.End}
	b.edits = slices.Concat(changes, edits{{Span: span, Text: " " + b.clause + where.Text}})
}

// replacements leaves out insertions, which add to the clauses around FROM and WHERE.
func replacements(changes edits) edits {
	return slices.DeleteFunc(slices.Clone(changes), func(edit sqlast.Edit) bool { return edit.Span.Empty() })
}
