package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

// verdict is what the graph and the data say of equating two columns.
type verdict int

const (
	supported verdict = iota
	// plausible means that the graph does not know the join, but nothing speaks against it.
	plausible
	unsupported
)

func linkOf(left, right *query.Ref) kg.Link {
	return kg.Link{Table: left.Table.Name, Columns: []string{left.Column.Name}, RefTable: right.Table.Name, RefColumns: []string{right.Column.Name}}
}

func (a *analysis) judge(left, right *query.Ref) verdict {
	if left.Column == nil || right.Column == nil || a.Graph.SameDomain(left.Stored(), right.Stored()) {
		return supported
	}
	id := linkOf(left, right).ID()
	if slices.ContainsFunc(a.Graph.Knowledge.Rejected, func(rejected kg.Link) bool { return rejected.ID() == id }) {
		return unsupported
	}
	if slices.ContainsFunc(a.Graph.Candidates, func(r *kg.Relationship) bool { return r.ID() == id }) {
		return plausible
	}
	if left.Column.Kind.IsTime() && right.Column.Kind.IsTime() {
		return supported
	}
	name := words.Phrase(left.Column.Name)
	leftKey, rightKey := a.Graph.IsKey(left.Table, left.Column.Name), a.Graph.IsKey(right.Table, right.Column.Name)
	sameName := name == words.Phrase(right.Column.Name) && name != "id"
	bothText := left.Column.Kind == kg.Text && right.Column.Kind == kg.Text && left.Column.Form == "" && right.Column.Form == ""
	halfOfKey := slices.ContainsFunc(a.Graph.Between(left.Table.Name, right.Table.Name), func(r *kg.Relationship) bool {
		return slices.Contains(r.Columns, left.Column.Name) || slices.Contains(r.Columns, right.Column.Name)
	})
	if (sameName || bothText) && !halfOfKey && max(a.overlap(left, right), a.overlap(right, left)) >= 0.5 {
		return plausible
	}
	// Small numbers overlap by chance. They are believed only as a key that discovery missed, between tables with no other route.
	if rightKey && !leftKey && right.Column.Unique && a.missedKey(left, right) || leftKey && !rightKey && left.Column.Unique && a.missedKey(right, left) {
		return plausible
	}
	return unsupported
}

func (a *analysis) missedKey(child, parent *query.Ref) bool {
	return len(a.Graph.Routes(child.Table.Name, parent.Table.Name, 1, nil)) == 0 && a.overlap(child, parent) >= 0.9
}

// overlap is the share of one column's rows whose value the other has.
func (a *analysis) overlap(from, to *query.Ref) float64 {
	d := a.Dialect
	rows := a.probe("SELECT count(c.%s), count(p.%s) FROM %s AS c LEFT JOIN (SELECT DISTINCT %[2]s FROM %[4]s) AS p ON %[5]s",
		d.Ident(from.Column.Name), d.Ident(to.Column.Name), d.Table(from.Table), d.Table(to.Table), d.Equal("c", from.Column, "p", to.Column))
	if len(rows) == 0 {
		return 0
	}
	return float64(source.Count(rows[0][1])) / float64(max(1, source.Count(rows[0][0])))
}

// badEqualities are the unsupported equalities that are all that joins their two sources. Beside a good one they are filters.
func (a *analysis) badEqualities(s *scope) []query.Equality {
	good := slices.DeleteFunc(slices.Clone(s.Equalities), func(e query.Equality) bool { return a.judge(e.Left, e.Right) == unsupported })
	joined := partition{}
	for _, equality := range good {
		joined.merge(equality.Left.Source, equality.Right.Source)
	}
	return slices.DeleteFunc(slices.Clone(s.Equalities), func(e query.Equality) bool { return joined.together(e.Left.Source, e.Right.Source) })
}

func unsupportedJoins(a *analysis, s *scope) {
	for _, equality := range s.Equalities {
		if a.judge(equality.Left, equality.Right) == plausible && !a.joinedByKey(s, equality) {
			a.report(issue{code: "unconfirmed_join", severity: Note, message: fmt.Sprintf(
				"%s = %s is not a known relationship, though their values overlap.", equality.Left.Stored(), equality.Right.Stored())})
		}
	}
	for _, bad := range a.badEqualities(s) {
		found := issue{code: "unsupported_join", severity: Warning, message: fmt.Sprintf("Nothing in the graph relates %s to %s.", bad.Left.Stored(), bad.Right.Stored())}
		if bad.Left.Source.Scope == bad.Right.Source.Scope {
			a.rebuild(s, change{}).offer(&found)
		} else if direct := a.Graph.Between(bad.Left.Table.Name, bad.Right.Table.Name); len(direct) == 1 && bad.Left.Source.Table != nil && bad.Right.Source.Table != nil {
			step := kg.Step{From: bad.Left.Table.Name, To: bad.Right.Table.Name, Over: direct[0]}
			found.edits = replace(bad.Expr, a.Dialect.JoinCondition(a.Graph, step, a.Dialect.Ident(bad.Left.Source.Name), a.Dialect.Ident(bad.Right.Source.Name)))
			found.repair = fmt.Sprintf("Joined on %s.", direct[0])
		}
		if found.edits != nil {
			found.severity, found.message = Error, found.message+" The tables join another way."
		}
		a.report(found)
	}
}

func (a *analysis) joinedByKey(s *scope, equality query.Equality) bool {
	return slices.ContainsFunc(s.Equalities, func(other query.Equality) bool {
		return sameSources(other, equality) && a.judge(other.Left, other.Right) == supported
	})
}

func sameSources(a, b query.Equality) bool {
	return a.Left.Source == b.Left.Source && a.Right.Source == b.Right.Source || a.Left.Source == b.Right.Source && a.Right.Source == b.Left.Source
}

// relationship is the one that an equality joins on, with the child's side first, or nil.
func (a *analysis) relationship(equality query.Equality) (r *kg.Relationship, child, parent *query.Ref) {
	if equality.Left.Column == nil || equality.Right.Column == nil {
		return nil, nil, nil
	}
	for _, r := range a.Graph.Between(equality.Left.Table.Name, equality.Right.Table.Name) {
		for _, ends := range [][2]*query.Ref{{equality.Left, equality.Right}, {equality.Right, equality.Left}} {
			if at := slices.Index(r.Columns, ends[0].Column.Name); r.Table == ends[0].Table.Name && at >= 0 && r.RefColumns[at] == ends[1].Column.Name {
				return r, ends[0], ends[1]
			}
		}
	}
	return nil, nil, nil
}

func (a *analysis) joinsUsed() []*kg.Relationship {
	var used []*kg.Relationship
	add := func(equality query.Equality) {
		if r, _, _ := a.relationship(equality); r != nil && !slices.Contains(used, r) {
			used = append(used, r)
		}
	}
	for _, s := range a.Scopes {
		for _, equality := range s.Equalities {
			add(equality)
		}
		a.memberships(s, func(outer, inner *query.Ref) { add(query.Equality{Left: outer, Right: inner}) })
	}
	return used
}

// partition groups the sources that are joined to one another.
type partition map[*query.Source]*query.Source

func (p partition) root(source *query.Source) *query.Source {
	for p[source] != nil {
		source = p[source]
	}
	return source
}

func (p partition) together(a, b *query.Source) bool { return p.root(a) == p.root(b) }

func (p partition) merge(sources ...*query.Source) {
	for _, source := range sources {
		if !p.together(source, sources[0]) {
			p[p.root(source)] = p.root(sources[0])
		}
	}
}
