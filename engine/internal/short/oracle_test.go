package short

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The oracle works out each figure by itself, by looking at every row. It shares nothing with the compiler. NaN is NULL.

// column is one of a table's, or with no table the month of each aggregate's own date.
type column struct {
	table *entity
	name  string
}

// test compares a column with a literal.
type test struct {
	column
	op, literal string
}

// anyOf holds if one of its tests does.
type anyOf []test

// metric is an aggregate of a home, inside at most one function.
type metric struct {
	home                *entity
	aggregate, function string
	filter              anyOf
}

// question is a short query.
type question struct {
	world
	groups  []column
	metrics []metric
	where   []anyOf
	// from and to are the first and last months of WHERE, or 0.
	from, to int
	// having compares the first metric, and top ranks by it within the first group.
	having test
	top    int
	known  map[string][]membership
}

// group gives a literal for each column that is grouped by.
type group map[column]string

// joining is a row for each walk from the home. A walk that leads to no row has nil.
type joining map[string]record

var month = column{name: "month"}

func (q question) walkTo(home *entity, c column) []*entity {
	if c == month {
		return q.ways(home, home.datedBy())[0]
	}
	return q.ways(home, c.table)[0]
}

func walkKey(walk []*entity) string {
	return strings.Join(mapped(walk, func(e *entity) string { return e.name }), " ")
}

// extend gives every way to go on from a joining along a walk.
func extend(j joining, walk []*entity) (extended []joining) {
	if _, done := j[walkKey(walk)]; done {
		return []joining{j}
	}
	from, to := walk[len(walk)-2], walk[len(walk)-1]
	for _, shorter := range extend(j, walk[:len(walk)-1]) {
		near := shorter[walkKey(walk[:len(walk)-1])]
		met := those(to.rows, func(far record) bool {
			if slices.Contains(from.parents, to) {
				return near != nil && near[to.name+"_id"] == far["id"]
			}
			return near != nil && far[from.name+"_id"] == near["id"]
		})
		if len(met) == 0 {
			met = []record{nil}
		}
		for _, far := range met {
			longer := maps.Clone(shorter)
			longer[walkKey(walk)] = far
			extended = append(extended, longer)
		}
	}
	return extended
}

func (q question) joinings(home *entity, row record, columns []column) []joining {
	all := []joining{{home.name: row}}
	for _, c := range columns {
		all = slices.Concat(mapped(all, func(j joining) []joining { return extend(j, q.walkTo(home, c)) })...)
	}
	return all
}

func (q question) read(j joining, home *entity, c column) string {
	row := j[walkKey(q.walkTo(home, c))]
	if c != month {
		return row.cell(c.name)
	}
	if row["d"] == "" {
		return "NULL"
	}
	return monthOf(row["d"])
}

func monthOf(date string) string {
	year, _ := strconv.Atoi(date[1:5])
	number, _ := strconv.Atoi(date[6:8])
	return strconv.Itoa(year*12 + number - 1)
}

func (t test) holds(cell string) bool {
	a, _ := strconv.ParseFloat(cell, 64)
	b, _ := strconv.ParseFloat(t.literal, 64)
	return cell != "NULL" && map[string]bool{"=": cell == t.literal, "<>": cell != t.literal, ">": a > b, "<=": a <= b}[t.op]
}

// groupsOf lists the groups that a row of a home is in, under conditions and within some months.
func (q question) groupsOf(home *entity, row record, by []column, conditions []anyOf, from, to int) (groups []group) {
	key := fmt.Sprint(home.name, row["id"], by, conditions)
	if _, known := q.known[key]; !known {
		q.known[key] = q.memberships(home, row, by, conditions)
	}
	for _, m := range q.known[key] {
		if when, undated := strconv.Atoi(m.month); to == 0 || undated == nil && from <= when && when <= to {
			groups = append(groups, m.group)
		}
	}
	return groups
}

// membership is a group that a row is in, and the row's month.
type membership struct {
	group group
	month string
}

func (q question) memberships(home *entity, row record, by []column, conditions []anyOf) (found []membership) {
	tested := mapped(slices.Concat(conditions...), func(t test) column { return t.column })
	for _, j := range q.joinings(home, row, slices.Concat(by, tested, []column{month})) {
		meets := every(conditions, func(tests anyOf) bool {
			return slices.ContainsFunc(tests, func(t test) bool { return t.holds(q.read(j, home, t.column)) })
		})
		// A row with no children is in none of their groups.
		hasChildren := every(by, func(c column) bool {
			walk := q.walkTo(home, c)
			descent := len(walk) - len(strings.TrimLeft(directions(walk), "d"))
			return j[walkKey(walk[:descent])] != nil
		})
		if meets && hasChildren {
			g := group{}
			for _, c := range by {
				g[c] = q.read(j, home, c)
			}
			found = append(found, membership{g, q.read(j, home, month)})
		}
	}
	return found
}

// aggregate takes each row of the home once, if it is in the group.
func (q question) aggregate(m metric, g group, from, to int) float64 {
	conditions := q.where
	if m.filter != nil {
		conditions = append(slices.Clip(conditions), m.filter)
	}
	by := those(q.identity(), func(c column) bool { return g[c] != "" })
	var values []float64
	for _, row := range m.home.rows {
		groups := q.groupsOf(m.home, row, by, conditions, from, to)
		value, null := strconv.ParseFloat(row["v"], 64)
		if slices.ContainsFunc(groups, func(other group) bool { return maps.Equal(other, g) }) && (null == nil || m.aggregate == "rows") {
			values = append(values, value)
		}
	}
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	most := math.NaN()
	if len(values) > 0 {
		most = slices.Max(values)
	}
	return map[string]float64{"rows": float64(len(values)), "sum": sum, "avg": divide(sum, float64(len(values))), "max": most,
		"distinct": float64(len(distinct(values, itself)))}[m.aggregate]
}

func divide(a, b float64) float64 {
	if b == 0 {
		return math.NaN()
	}
	return a / b
}

func (m metric) countsOrSums() bool { return m.aggregate != "avg" && m.aggregate != "max" }

// inMonth is a metric in a month, whatever WHERE says of time. It is unknown before the data starts.
func (q question) inMonth(m metric, others group, when int) float64 {
	started := slices.ContainsFunc(m.home.datedBy().rows, func(r record) bool { return r["d"] != "" && monthOf(r["d"]) <= strconv.Itoa(when) })
	if !started {
		return math.NaN()
	}
	return q.aggregate(m, others, when, when)
}

func (q question) figure(m metric, g group) float64 {
	from, to := q.months()
	now := q.aggregate(m, g, from, to)
	others := maps.Clone(g)
	delete(others, month)
	when, _ := strconv.Atoi(g[month])
	switch m.function {
	case "share":
		return divide(100*now, q.aggregate(m, group{}, from, to))
	case "share within":
		return divide(100*now, q.aggregate(m, group{q.groups[0]: g[q.groups[0]]}, from, to))
	case "previous":
		return q.inMonth(m, others, when-1)
	case "growth":
		before := q.inMonth(m, others, when-1)
		return divide(100*(now-before), math.Abs(before))
	case "running":
		return q.aggregate(m, others, from, when)
	case "moving_average":
		sum, count := 0.0, 0.0
		for earlier := when - 2; earlier <= when; earlier++ {
			if value := q.inMonth(m, others, earlier); !math.IsNaN(value) {
				sum, count = sum+value, count+1
			}
		}
		return divide(sum, count)
	}
	return now
}

func (q question) uses(functions ...string) bool {
	return slices.ContainsFunc(q.metrics, func(m metric) bool { return slices.Contains(functions, m.function) })
}

func (q question) isOverTime() bool { return q.uses("previous", "growth", "running", "moving_average") }

// months are those of WHERE. Rows with no date are in no period to compare.
func (q question) months() (from, to int) {
	if q.to == 0 && q.isOverTime() {
		return 0, math.MaxInt
	}
	return q.from, q.to
}

// identity is the groups, and the key of each table that is shown by name.
func (q question) identity() []column {
	columns := slices.Clone(q.groups)
	for _, c := range q.groups {
		countsNames := every(q.metrics, func(m metric) bool { return m.aggregate == "rows" && m.home == c.table })
		if c.name == "name" && !c.table.keyless && !countsNames {
			columns = append(columns, column{c.table, "id"})
		}
	}
	return distinct(columns, itself)
}

func (q question) groupsWithRows(from, to int) (groups []group) {
	for _, m := range q.metrics {
		for _, row := range m.home.rows {
			groups = append(groups, q.groupsOf(m.home, row, q.identity(), q.where, from, to)...)
		}
	}
	return groups
}

// periods adds the empty months to the groups that have rows, reading as far back as the functions look.
func (q question) periods() (shown []group) {
	from, to := q.months()
	monthsBack := map[string]int{"previous": 1, "growth": 1, "moving_average": 2}
	back := slices.Max(mapped(q.metrics, func(m metric) int { return monthsBack[m.function] }))
	groups := q.groupsWithRows(from-back, to)
	months := mapped(groups, func(g group) int { when, _ := strconv.Atoi(g[month]); return when })
	for i, g := range groups {
		last := months[i]
		if len(q.groups) == 1 {
			last = slices.Max(months)
		} else if q.uses("previous", "growth") {
			last = min(last+1, slices.Max(months))
		}
		for when := max(months[i], from); when <= last; when++ {
			shown = append(shown, maps.Clone(g))
			shown[len(shown)-1][month] = strconv.Itoa(when)
		}
	}
	return shown
}

// things are the rows of the one table that is grouped by, under the conditions that are not about its children.
func (q question) things() (groups []group) {
	table := q.groups[0].table
	own := those(q.where, func(tests anyOf) bool {
		return every(tests, func(t test) bool { return !strings.Contains(directions(q.walkTo(table, t.column)), "d") })
	})
	for _, row := range table.rows {
		groups = append(groups, q.groupsOf(table, row, q.identity(), own, 0, 0)...)
	}
	return groups
}

func (q question) answer() (rows [][]string) {
	groups := q.groupsWithRows(q.months())
	switch {
	case len(q.groups) == 0:
		groups = []group{{}}
	case q.isOverTime():
		groups = q.periods()
	case q.having.op == "<=":
		groups = append(groups, q.things()...)
	}
	groups = distinct(groups, func(g group) string {
		return strings.Join(mapped(q.identity(), func(c column) string { return g[c] }), " ")
	})
	groups = those(groups, func(g group) bool { return q.having.op == "" || q.having.holds(figureText(q.figure(q.metrics[0], g))) })
	for _, g := range groups {
		own := q.figure(q.metrics[0], g)
		better := those(groups, func(other group) bool {
			if q.top == 0 || other[q.groups[0]] != g[q.groups[0]] {
				return false
			}
			theirs := q.figure(q.metrics[0], other)
			return theirs > own || math.IsNaN(own) && !math.IsNaN(theirs)
		})
		if q.top == 0 || len(better) < q.top {
			rows = append(rows, append(q.cells(g), mapped(q.metrics, func(m metric) string { return figureText(q.figure(m, g)) })...))
		}
	}
	return rows
}

// listing is the answer with no aggregate: the rows of the finest table, which is that of the first column.
func (q question) listing() (rows [][]string) {
	table := q.groups[0].table
	for _, row := range table.rows {
		if groups := q.groupsOf(table, row, q.groups, q.where, q.from, q.to); len(groups) > 0 {
			rows = append(rows, q.cells(groups[0]))
		}
	}
	return rows
}

func (q question) cells(g group) []string {
	return mapped(q.groups, func(c column) string {
		if when, err := strconv.Atoi(g[c]); c == month && err == nil {
			return cellText(monthStart(when))
		}
		return strings.Trim(g[c], "'")
	})
}

func figureText(figure float64) string {
	if math.IsNaN(figure) {
		return "NULL"
	}
	return cellText(figure)
}
