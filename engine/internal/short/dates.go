package short

import (
	"slices"

	"joinery/kg"
)

// datedTables lists the tables that best say when a table's rows happened: itself, or the header whose lines they are.
// Failing that, a customer is dated by its orders, and only a table with no dated children by its nearest parent.
func (c *compilation) datedTables(table *kg.Table) []*kg.Table {
	isDated := func(t *kg.Table) bool { return t.Column(t.Date) != nil }
	for header, hops := table, 0; header != nil && hops < len(c.graph.Tables); header, hops = c.graph.Table(header.Header), hops+1 {
		if isDated(header) {
			return []*kg.Table{header}
		}
	}
	reached := c.reach(table, 1)
	dated := those(c.graph.Tables, func(t *kg.Table) bool { return isDated(t) && len(reached[t]) > 0 })
	children := those(dated, func(t *kg.Table) bool {
		return slices.ContainsFunc(reached[t], func(route path) bool {
			bridge := route.bridge()
			return bridge != nil && (bridge == t || bridge.Header == t.Name)
		})
	})
	if len(children) > 0 {
		isNamed := func(t *kg.Table) bool { return slices.Contains(c.named, t) }
		dated = preferring(children, func(t *kg.Table) bool {
			return isNamed(t) || slices.ContainsFunc(c.named, func(line *kg.Table) bool { return line.Header == t.Name })
		})
		// A product is dated by its orders sooner than by their returns.
		dated = preferring(dated, func(t *kg.Table) bool {
			return !slices.ContainsFunc(dated, func(other *kg.Table) bool { return c.isUnder(t, other) })
		})
	} else {
		dated = those(dated, func(t *kg.Table) bool { return len(c.reach(table, 0)[t]) > 0 })
	}
	return cheapest(dated, func(t *kg.Table) int { return reached[t][0].length() })
}

// ownDate is what the time words mean for the rows at a place.
func (c *compilation) ownDate(at place) *node {
	dated := c.datedTables(at.table())
	switch {
	case len(dated) == 0:
		fail(NoDate, "%s has no date, so a time word means nothing for it: name a date column, as in table.column.month", at.table().Name)
	case len(dated) > 1:
		dates := mapped(dated, func(table *kg.Table) string { return Name(table.Name, "month") })
		fail(Ambiguous, "%s has no date of its own: put a table before each time word, as in %s", at.table().Name, listed(dates, "or"))
	case dated[0] != at.table() && len(at.roles) > 0:
		at = at.then(c.best(at.table(), dated[0])[0]...)
	case dated[0] != at.table():
		at = place{anchor: dated[0]}
	}
	return c.moment(at.column(dated[0].Date))
}

// dated is n with the date of a place for its time words.
func (c *compilation) dated(n *node, at place) *node {
	return n.replace(func(inner *node) *node {
		if inner.isOwnDate() {
			return c.ownDate(at)
		}
		return nil
	})
}

// calendarStep leads from a column to the calendar table that it is a key of, if it does not hold the date itself.
func (c *compilation) calendarStep(f field) (step, bool) {
	r := c.graph.Reference(f.ref())
	if r == nil || f.Kind.IsTime() || !c.graph.Table(r.RefTable).Calendar {
		return step{}, false
	}
	return stepOver(c.graph, r), true
}

func (c *compilation) moment(column *node) *node {
	if s, isKey := c.calendarStep(column.field); isKey {
		column = column.field.then(s).column(s.to.Date)
	}
	return &node{kind: momentNode, args: []*node{column}}
}

func holdsTime(column *kg.Column) bool {
	forms := []kg.Form{kg.DateAsText, kg.DateAsNumber, kg.EpochSeconds, kg.EpochMillis, kg.EpochMicros}
	return column.Kind.IsTime() || slices.Contains(forms, column.Form)
}
