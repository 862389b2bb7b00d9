package rule

import (
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

// Support is what the graph and the data say of equating two columns.
type Support int

// The degrees of support. Plausible means that the graph does not know the join, but the values overlap.
const (
	Supported Support = iota
	Plausible
	Unsupported
)

// Judge weighs an equality.
func (a *Analysis) Judge(equality query.Equality) Support {
	left, right := equality.Left, equality.Right
	if left.Column == nil || right.Column == nil || a.Graph.SameDomain(left.Stored(), right.Stored()) {
		return Supported
	}
	link := kg.Link{Table: left.Table.Name, Columns: []string{left.Name}, RefTable: right.Table.Name, RefColumns: []string{right.Name}}
	switch {
	case slices.ContainsFunc(a.Graph.Knowledge.Rejected, func(rejected kg.Link) bool { return rejected.ID() == link.ID() }):
		return Unsupported
	case left.Column.Kind.IsTime() && right.Column.Kind.IsTime():
		return Supported
	case slices.ContainsFunc(a.Graph.Candidates, func(r *kg.Relationship) bool { return r.ID() == link.ID() }):
		return Plausible
	case a.couldShareValues(left, right) && max(a.overlap(left, right), a.overlap(right, left)) >= 0.5:
		return Plausible
	case a.isMissedKey(left, right) || a.isMissedKey(right, left):
		return Plausible
	}
	return Unsupported
}

// couldShareValues reports whether an overlap would mean something, as it does for text or for columns of one name.
func (a *Analysis) couldShareValues(left, right *query.Ref) bool {
	name := words.Phrase(left.Column.Name)
	sameName := name == words.Phrase(right.Column.Name) && name != "id"
	isText := func(ref *query.Ref) bool { return ref.Column.Kind == kg.Text && ref.Column.Form == "" }
	halfOfKey := slices.ContainsFunc(a.Graph.Between(left.Table.Name, right.Table.Name), func(r *kg.Relationship) bool {
		return slices.Contains(r.Columns, left.Column.Name) || slices.Contains(r.Columns, right.Column.Name)
	})
	return (sameName || isText(left) && isText(right)) && !halfOfKey
}

// isMissedKey believes an overlap of numbers, which is often chance, only between tables that have no other route.
func (a *Analysis) isMissedKey(child, parent *query.Ref) bool {
	pointsAtKey := parent.Column.Unique && a.Graph.IsKey(parent.Table, parent.Column.Name) && !a.Graph.IsKey(child.Table, child.Column.Name)
	return pointsAtKey && len(a.Graph.Routes(child.Table.Name, parent.Table.Name, 1, nil)) == 0 && a.overlap(child, parent) >= 0.5
}

// overlap is the share of one column's rows whose value the other has.
func (a *Analysis) overlap(from, to *query.Ref) float64 {
	d := a.Dialect
	rows := a.Probe("SELECT count(c.%s), count(p.%s) FROM %s AS c LEFT JOIN (SELECT DISTINCT %[2]s FROM %[4]s) AS p ON %[5]s",
		d.Ident(from.Column.Name), d.Ident(to.Column.Name), d.Table(from.Table), d.Table(to.Table), d.Equal("c", from.Column, "p", to.Column))
	if len(rows) == 0 {
		return 0
	}
	return float64(source.Count(rows[0][1])) / float64(max(1, source.Count(rows[0][0])))
}

// BadJoins are the unsupported equalities that are all that joins their two sources. Beside a good one they are only filters.
func (a *Analysis) BadJoins(s *query.Scope) []query.Equality {
	joined := query.Partition{}
	for _, equality := range s.Equalities {
		if a.Judge(equality) != Unsupported {
			joined.Merge(equality.Left.Source, equality.Right.Source)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Equalities), func(e query.Equality) bool { return joined.Together(e.Left.Source, e.Right.Source) })
}
