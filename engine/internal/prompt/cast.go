package prompt

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

// part is what stands for a placeholder, in a question and in its query.
type part struct{ words, sql string }

// cast is the parts that go together in one example, by their placeholders.
type cast map[string]part

// Examples are about the few things that are nearest to the main table.
const maxCasts, maxThings, maxAncestors = 5, 3, 20

// makeCasts describes the graph's main table of events, once for each of the largest things that its rows refer to.
func (b *Builder) makeCasts() []cast {
	fact, metric := b.mainFact()
	if fact == nil {
		return nil
	}
	reached := b.ancestors(fact)
	events := cmp.Or(find(reached, func(t *kg.Table) bool { return t.Date != "" && len(t.Label) == 0 }), fact)
	shared := cast{"event": {words: events.Noun()}, "events": counted(events), "metric": metric}
	shared.addMeasure(events, fact)
	shared.addDates(events)
	shared.addList(b)
	things := slices.DeleteFunc(slices.Clone(reached), func(t *kg.Table) bool { return len(t.Label) == 0 })
	things, groups := things[:min(len(things), maxThings)], b.groups(slices.Concat(reached, b.acrossBridges(reached)))
	slices.SortStableFunc(things, func(x, y *kg.Table) int { return cmp.Compare(y.Rows, x.Rows) })
	// A group of two is a poor example where there are others.
	isPair := func(ref kg.ColumnRef) bool { return b.graph.Column(ref).Distinct == 2 }
	if richer := slices.DeleteFunc(slices.Clone(groups), isPair); len(richer) > 0 {
		groups = richer
	}
	casts := make([]cast, max(1, min(maxCasts, max(len(things), len(groups)))))
	for i := range casts {
		casts[i] = maps.Clone(shared)
		if len(things) > 0 {
			casts[i].addThing(b, things[i%len(things)])
			casts[i].addReference(b, events, things[i%len(things)])
		}
		if len(groups) > 0 {
			casts[i].addGroup(b, "group", "value", groups[i%len(groups)])
		}
	}
	return casts
}

func find[T any](list []T, test func(T) bool) (found T) {
	if at := slices.IndexFunc(list, test); at >= 0 {
		return list[at]
	}
	return found
}

// mainFact is the home of the first metric, or else the most central table.
func (b *Builder) mainFact() (*kg.Table, part) {
	for _, term := range b.graph.Terms {
		if home := b.graph.Table(term.Table); home != nil && strings.HasPrefix(strings.ToLower(term.SQL), "sum(") {
			return home, part{term.Name, short.TermName(term)}
		}
	}
	refers := func(t *kg.Table) int { return min(2, len(b.parents(t))) }
	if len(b.graph.Tables) == 0 {
		return nil, part{}
	}
	moreCentral := func(x, y *kg.Table) int { return cmp.Or(refers(x)-refers(y), cmp.Compare(x.Rows, y.Rows)) }
	return slices.MaxFunc(b.graph.Tables, moreCentral), part{}
}

// parents leaves out a table that is referred to in several roles, since a bare name for it would be ambiguous.
func (b *Builder) parents(table *kg.Table) (parents []*kg.Table) {
	for _, r := range b.graph.Touching(table.Name) {
		if r.Table == table.Name && r.RefTable != table.Name && r.Cardinality != kg.ManyToMany && len(b.graph.Between(r.Table, r.RefTable)) == 1 {
			parents = append(parents, b.graph.Table(r.RefTable))
		}
	}
	return parents
}

// ancestors are a table and those that it leads up to, nearest first. Those that two routes reach equally are left out.
func (b *Builder) ancestors(table *kg.Table) []*kg.Table {
	reached, seen := []*kg.Table{table}, map[*kg.Table]bool{table: true}
	for level := reached; len(level) > 0 && len(reached) < maxAncestors; {
		routes, next := map[*kg.Table]int{}, []*kg.Table(nil)
		for _, child := range level {
			for _, parent := range b.parents(child) {
				if routes[parent]++; !seen[parent] {
					seen[parent], next = true, append(next, parent)
				}
			}
		}
		level = slices.DeleteFunc(next, func(parent *kg.Table) bool { return routes[parent] > 1 })
		reached = append(reached, level...)
	}
	return reached
}

// acrossBridges are the tables that a table of pairs links to those reached, as it does tags to articles.
func (b *Builder) acrossBridges(reached []*kg.Table) (across []*kg.Table) {
	const maxBridgeColumns = 3
	for _, table := range b.graph.Tables {
		if len(table.Columns) > maxBridgeColumns {
			continue
		}
		parents := b.parents(table)
		others := slices.DeleteFunc(slices.Clone(parents), func(parent *kg.Table) bool { return slices.Contains(reached, parent) })
		if len(parents) == 2 && len(others) == 1 {
			across = append(across, others[0])
		}
	}
	return across
}

func counted(table *kg.Table) part {
	return part{words.Plural(table.Noun()), "COUNT(" + short.Name(table.Path()...) + ")"}
}

func named(table *kg.Table, column *kg.Column) part {
	return part{words.Phrase(column.Name), columnName(table, column.Name)}
}

func columnName(table *kg.Table, column string) string {
	return short.Name(append(table.Path(), column)...)
}

func isMeasure(column *kg.Column) bool { return column.Role == kg.Measure && column.Kind.IsNumber() }

// addMeasure finds a column to add up. It is the metric too, if the graph has none.
func (c cast) addMeasure(tables ...*kg.Table) {
	for _, table := range tables {
		if column := find(table.Columns, isMeasure); column != nil {
			c["measure"] = named(table, column)
			break
		}
	}
	if measure, found := c["measure"]; c["metric"].sql == "" && found {
		c["metric"] = part{"total " + measure.words, "SUM(" + measure.sql + ")"}
	} else if c["metric"].sql == "" {
		c["metric"] = part{"number of " + c["events"].words, c["events"].sql}
	}
}

func (c cast) addDates(events *kg.Table) {
	date := events.Column(events.Date)
	if date == nil {
		return
	}
	c[dated] = part{}
	if !date.Kind.IsTime() {
		return
	}
	if year, err := strconv.Atoi(strings.Split(date.Max, "-")[0]); err == nil {
		c["year"] = part{strconv.Itoa(year), strconv.Itoa(year)}
		c["year_before"] = part{strconv.Itoa(year - 1), strconv.Itoa(year - 1)}
	}
	// A date that some rows lack is of something that happens later.
	isOther := func(other *kg.Column) bool { return other != date && other.Kind.IsTime() }
	isAwaited := func(other *kg.Column) bool { return isOther(other) && other.Nulls > 0 }
	if later := cmp.Or(find(events.Columns, isAwaited), find(events.Columns, isOther)); later != nil {
		c["start"], c["end"] = named(events, date), named(events, later)
	}
}

func (c cast) addList(b *Builder) {
	for _, table := range b.whole.tables {
		for _, column := range table.Columns {
			if field := find(column.Fields, func(f kg.Field) bool { return f.Kind == kg.Text }); column.Kind == kg.List && field.Name != "" {
				c["list"] = part{words.Phrase(table.BareName() + " " + column.Name), b.unnested(table, column)}
				c["field"] = part{words.Phrase(field.Name), b.dialect.Ident(field.Name)}
			}
		}
	}
}

func (c cast) addThing(b *Builder, thing *kg.Table) {
	c["thing"], c["things"] = part{thing.Noun(), short.LabelName(thing)}, counted(thing)
	if c["things"] == c["events"] {
		delete(c, "events")
	}
	if traits := b.groups([]*kg.Table{thing}); len(traits) > 0 {
		c.addGroup(b, "trait", "mark", traits[0])
	}
	if size := find(thing.Columns, isMeasure); size != nil {
		c["size"] = named(thing, size)
	}
}

// addReference counts the things that events refer to, which dates them by those events.
func (c cast) addReference(b *Builder, events, thing *kg.Table) {
	if between := b.graph.Between(events.Name, thing.Name); len(between) == 1 && between[0].Table == events.Name {
		c["things_seen"] = part{sql: "COUNT(DISTINCT " + columnName(events, between[0].Columns[0]) + ")"}
	}
}

// groups lists for each table the text column that best splits a total: of those with a few values, the one with the most.
func (b *Builder) groups(tables []*kg.Table) (groups []kg.ColumnRef) {
	const few, maxKindColumns = 30, 6
	for _, table := range tables {
		columns := slices.DeleteFunc(slices.Clone(table.Columns), func(c *kg.Column) bool {
			// The name of a small table that is only a list of kinds is a group too.
			isKind := c == b.graph.Label(table) && table.Date == "" && len(b.parents(table)) == 0 && len(tables) > 1 &&
				len(table.Columns) <= maxKindColumns
			repeats := c.Role == kg.Group && 3*c.Distinct <= table.Rows
			return !isKind && !repeats || c.Kind != kg.Text || c.Form != "" || c.Distinct < 2 || c.Distinct > few || c.Nulls > 0 ||
				len(plainValues(c)) == 0
		})
		if len(columns) > 0 {
			best := slices.MaxFunc(columns, func(x, y *kg.Column) int { return cmp.Compare(x.Distinct, y.Distinct) })
			groups = append(groups, kg.ColumnRef{Table: table.Name, Column: best.Name})
		}
	}
	return groups
}

func (c cast) addGroup(b *Builder, group, value string, ref kg.ColumnRef) {
	table, column := b.graph.Table(ref.Table), b.graph.Column(ref)
	called := words.Phrase(column.Name)
	if column == b.graph.Label(table) {
		called = table.Noun()
	} else if group != "trait" && !strings.Contains(called, " ") {
		called = table.Noun() + " " + called // several tables may have a country
	}
	c.addColumn(group, value, part{called, columnName(table, column.Name)}, column)
}

// addColumn gives a column's part, its plural, and two of its values.
func (c cast) addColumn(name, value string, called part, column *kg.Column) {
	c[name], c[name+"s"] = called, part{words: words.Plural(called.words)}
	for i, plain := range plainValues(column) {
		c[[]string{value, "other_" + value}[i]] = part{plain, source.SingleQuote(plain)}
	}
}

// plainValues are up to two values of the column that read well in a question.
func plainValues(column *kg.Column) []string {
	values := slices.DeleteFunc(slices.Clone(column.Samples()), func(value string) bool {
		return words.Fold(value) == "" || value != oneLine(value, 30) || strings.ContainsAny(value, "{}")
	})
	return values[:min(len(values), 2)]
}
