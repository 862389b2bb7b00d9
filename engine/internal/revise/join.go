package revise

import (
	"maps"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
)

// Two routes whose costs are closer than this are a matter for the person asking.
const tiedRoutes = 0.15

// route is the one plain way from the subject to a table, or nil.
func (d *draft) route(to *kg.Table) []kg.Step {
	if d.subject == nil || d.subject == to {
		return nil
	}
	routes := d.Graph.Routes(d.subject.Name, to.Name, 2, nil)
	if len(routes) == 2 && len(routes[0].Steps)+len(routes[1].Steps) == 2 && descends(routes[0].Steps[0]) {
		routes = slices.DeleteFunc(routes, func(route kg.Route) bool { return link.IsFarEnd(route.Steps[0].Over) })
	}
	if len(routes) == 0 || len(routes) == 2 && routes[1].Cost-routes[0].Cost < tiedRoutes {
		return nil
	}
	return routes[0].Steps
}

// descends reports whether a step goes from a parent to its children.
func descends(step kg.Step) bool {
	return step.Over.Table == step.To || step.Over.Cardinality == kg.ManyToMany
}

func fansOut(step kg.Step) bool { return descends(step) && step.Over.Cardinality != kg.OneToOne }

// lookUp joins a table that has at most one row for each of the answer's, so that none is lost or repeated.
func (d *draft) lookUp(table *kg.Table) bool {
	if d.names[table] != "" { // if it can play several roles, the follow-up may mean another
		return table == d.subject || d.route(table) != nil
	}
	steps := d.stepsTo(table)
	return steps != nil && !slices.ContainsFunc(steps, fansOut) && d.join("LEFT JOIN", steps)
}

// stepsTo leaves out the part of the route that is joined already.
func (d *draft) stepsTo(table *kg.Table) []kg.Step {
	steps := d.route(table)
	for i, step := range slices.Backward(steps) {
		if d.names[d.Graph.Table(step.From)] != "" {
			return steps[i:]
		}
	}
	return nil
}

func (d *draft) join(keyword string, steps []kg.Step) bool {
	for i, item := range d.items {
		if item.text == "*" && len(d.names) > 1 {
			return false
		} else if item.text == "*" {
			d.items[i].text = d.names[d.subject] + ".*"
		}
	}
	for _, step := range steps {
		from, to := d.Graph.Table(step.From), d.Graph.Table(step.To)
		name := d.Dialect.Ident(to.BareName())
		if slices.ContainsFunc(slices.Collect(maps.Values(d.names)), func(taken string) bool { return strings.EqualFold(taken, name) }) {
			return false
		}
		d.from += " " + keyword + " " + d.Dialect.Table(to) + " ON " + d.Dialect.JoinCondition(d.Graph, step, d.names[from], name)
		if d.names[to] = name; fansOut(step) {
			if d.grain != from || step.Over.Cardinality == kg.ManyToMany {
				to = nil
			}
			d.grain = to
		}
	}
	return true
}

// startFrom makes the draft a bare list of a table's rows.
func (d *draft) startFrom(table *kg.Table, items ...part) {
	name := d.Dialect.Ident(table.BareName())
	*d = draft{
		Reviser: d.Reviser, resolved: d.resolved, with: d.with, from: "FROM " + d.Dialect.Table(table),
		names: map[*kg.Table]string{table: name}, subject: table, grain: table,
	}
	for _, item := range items {
		if item.table == table && !d.shows(item.column) {
			d.items = append(d.items, d.column(table, item.column))
		}
	}
}

// column spells a column of a table that is joined.
func (d *draft) column(table *kg.Table, column *kg.Column) part {
	return part{text: d.names[table] + "." + d.Dialect.Ident(column.Name), table: table, column: column}
}

// key is the column that identifies a table's rows, or nil.
func key(table *kg.Table) *kg.Column {
	if table == nil || len(table.PrimaryKey) != 1 {
		return nil
	}
	return table.Column(table.PrimaryKey[0])
}
