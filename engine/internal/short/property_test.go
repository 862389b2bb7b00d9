package short

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/source/duckdb"
)

func (c column) String() string {
	if c == month {
		return "month"
	}
	return c.table.name + "." + c.name
}

func (tests anyOf) String() string {
	return strings.Join(mapped(tests, func(t test) string { return fmt.Sprint(t.column, " ", t.op, " ", t.literal) }), " OR ")
}

func (q question) spell(m metric) string {
	text := strings.ReplaceAll(map[string]string{
		"rows": "COUNT(@)", "sum": "SUM(@.v)", "avg": "AVG(@.v)", "max": "MAX(@.v)", "distinct": "COUNT(DISTINCT @.v)",
	}[m.aggregate], "@", m.home.name)
	if m.filter != nil {
		text = fmt.Sprintf("filtered(%s, %s)", text, m.filter)
	}
	switch m.function {
	case "":
		return text
	case "share within":
		return fmt.Sprintf("share(%s, %s)", text, q.groups[0])
	case "moving_average":
		return "moving_average(" + text + ", 3)"
	}
	return m.function + "(" + text + ")"
}

func (q question) query() *Query {
	query := &Query{Where: mapped(q.where, anyOf.String)}
	for _, text := range append(mapped(q.groups, column.String), mapped(q.metrics, q.spell)...) {
		query.Select = append(query.Select, Item{Expression: text})
	}
	if q.to != 0 {
		query.Where = append(query.Where, "month BETWEEN "+monthStart(q.from).Format("'2006-01'")+" AND "+monthStart(q.to).Format("'2006-01'"))
	}
	if q.having.op != "" {
		query.Having = []string{q.spell(q.metrics[0]) + " " + q.having.op + " " + q.having.literal}
	}
	if q.top > 0 {
		query.Qualify = []string{fmt.Sprintf("rank_in(%s, %s) <= %d", q.groups[0], q.spell(q.metrics[0]), q.top)}
	}
	return query
}

// drawer draws the parts of a question, from the tables that all its homes reach in just one best way.
type drawer struct {
	t      *rapid.T
	tables []*entity
}

func (d drawer) oneIn(n int) bool { return rapid.IntRange(1, n).Draw(d.t, "chance") == n }

func (d drawer) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(d.t, "choice") }

func (d drawer) column(names ...string) column {
	return column{rapid.SampledFrom(d.tables).Draw(d.t, "table"), d.pick(names...)}
}

func (d drawer) condition() (tests anyOf) {
	for len(tests) == 0 || len(tests) < 3 && d.oneIn(3) {
		if c := d.column("v", "g"); c.name == "v" {
			tests = append(tests, test{c, d.pick(">", "<="), d.pick("0", "2", "4")})
		} else {
			tests = append(tests, test{c, d.pick("<>", "="), d.pick("'x'", "'y'")})
		}
	}
	return tests
}

func (w world) clearlyReached(homes []*entity) []*entity {
	return those(w, func(e *entity) bool {
		return every(homes, func(home *entity) bool {
			ways := w.ways(home, e)
			return len(ways) == 1 && strings.Count(directions(ways[0]), "ud") <= 1
		})
	})
}

func drawQuestion(t *rapid.T, w world) (q question, ok bool) {
	homes := rapid.SliceOfN(rapid.SampledFrom(w), 1, 3).Draw(t, "homes")
	d := drawer{t, w.clearlyReached(homes)}
	if len(d.tables) == 0 || !every(homes, func(home *entity) bool { return len(w.ways(home, home.datedBy())) == 1 }) {
		return q, false
	}
	q.world = w
	functions := []string{""}
	for range rapid.IntRange(0, 2).Draw(t, "groups") {
		q.groups, functions = append(q.groups, d.column("g", "name", "id")), []string{"", "", "share"}
	}
	if d.oneIn(2) {
		q.groups, functions = append(q.groups, month), []string{"", "share", "previous", "growth", "running", "moving_average"}
	}
	if q.groups = distinct(q.groups, itself); len(q.groups) > 1 && q.groups[0].name == "g" {
		functions = append(functions, "share within")
	}
	for _, home := range homes {
		m := metric{home: home, aggregate: d.pick("sum", "rows", "distinct", "avg", "max"), function: d.pick(functions...)}
		if d.oneIn(4) {
			m.filter = d.condition()
		}
		q.metrics = append(q.metrics, m)
	}
	d.restrict(&q)
	d.keepSome(&q)
	return q, true
}

func (d drawer) restrict(q *question) {
	for range rapid.IntRange(0, 2).Draw(d.t, "conditions") {
		q.where = append(q.where, d.condition())
	}
	if d.oneIn(3) {
		q.from = firstMonth + rapid.IntRange(0, 4).Draw(d.t, "from")
		q.to = q.from + rapid.IntRange(0, 4).Draw(d.t, "months")
	}
}

func (d drawer) keepSome(q *question) {
	if len(q.groups) == 0 || q.metrics[0].function != "" {
		return
	}
	first := q.groups[0]
	isThing := len(q.groups) == 1 && first.name == "id" && !first.table.keyless && q.to == 0 && q.metrics[0].countsOrSums() &&
		len(q.clearlyReached([]*entity{first.table})) == len(q.world)
	switch {
	case isThing:
		q.having = test{op: "<=", literal: d.pick("0", "2")}
	case d.oneIn(3):
		q.having = test{op: ">", literal: d.pick("0", "1")}
	}
	if len(q.groups) > 1 && first.name == "g" && d.oneIn(3) {
		q.top = rapid.IntRange(1, 2).Draw(d.t, "top")
	}
}

func drawListing(t *rapid.T, w world) (q question, ok bool) {
	home := rapid.SampledFrom(w).Draw(t, "listed")
	d := drawer{t, w.clearlyReached([]*entity{home})}
	above := drawer{t, those(d.tables, func(e *entity) bool { return !strings.Contains(directions(w.ways(home, e)[0]), "d") })}
	q = question{world: w, groups: distinct([]column{{home, d.pick("g", "name")}, above.column("g", "v")}, itself)}
	d.restrict(&q)
	return q, len(w.ways(home, home.datedBy())) == 1
}

func TestQueriesAgreeWithTheOracle(t *testing.T) {
	db := openDatabase(t)
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		_, err := db.Exec(w.script())
		must(t, err)
		c := Compiler{Graph: w.graph(), Dialect: duckdb.Dialect}
		for _, draw := range []func(*rapid.T, world) (question, bool){drawQuestion, drawQuestion, drawQuestion, drawListing} {
			q, ok := draw(t, w)
			if !ok {
				continue
			}
			result, err := c.Compile(t.Context(), q.query().String())
			if err != nil {
				t.Fatalf("%s: %v\n%s", q.query(), err, w.script())
			}
			_, got := rowsOf(t, db, result.SQL)
			if got, want := q.comparable(got), q.comparable(q.expected()); got != want {
				t.Fatalf("%s\n%s\ngot\n%s\nwant\n%s", w.script(), q.query(), got, want)
			}
			compared++
		}
	})
	t.Logf("%d queries were compared", compared)
}

func (q question) expected() [][]string {
	q.known = map[string][]membership{}
	if len(q.metrics) == 0 {
		return q.listing()
	}
	return q.answer()
}

// comparable sorts the rows. A bare SUM of no values may be NULL, as in SQL, where the oracle has 0.
func (q question) comparable(rows [][]string) string {
	lines := mapped(rows, func(row []string) string {
		for i, m := range q.metrics {
			if cell := &row[len(q.groups)+i]; m.aggregate == "sum" && m.function == "" && m.filter == nil && *cell == "NULL" {
				*cell = "0"
			}
		}
		return strings.Join(row, " | ")
	})
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}

func TestEqualRoutesAreNeverGuessed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		c := Compiler{Graph: w.graph(), Dialect: duckdb.Dialect}
		home := w[len(w)-1]
		for _, table := range w {
			ways := w.ways(home, table)
			if strings.Contains(directions(ways[0]), "d") {
				continue
			}
			_, err := c.Compile(t.Context(), "SELECT "+table.name+".g, COUNT("+home.name+")")
			refusal, asked := errors.AsType[*Error](err)
			if asked != (len(ways) > 1) || asked && (refusal.Code != Ambiguous || len(refusal.Choices) < 2) {
				t.Fatalf("with %d nearest ways to %s: %v", len(ways), table.name, err)
			}
		}
	})
}

func TestAQueryIsPrintedAsItIsParsed(t *testing.T) {
	expression := rapid.SampledFrom([]string{"a", "f(a, b)", "a BETWEEN 1 AND 2", "'x, y AND z'", `"ORDER"`, "t.limit", "(a OR b)",
		"CASE WHEN a AND b THEN 1 END", "a IN (SELECT b WHERE c ORDER BY d)"})
	expressions := func(t *rapid.T, least int) []string {
		return append([]string(nil), rapid.SliceOfN(expression, least, 3).Draw(t, "expressions")...)
	}
	rapid.Check(t, func(t *rapid.T) {
		q := &Query{Distinct: rapid.Bool().Draw(t, "distinct"), Where: expressions(t, 0), Having: expressions(t, 0), Qualify: expressions(t, 0)}
		for _, text := range expressions(t, 1) {
			q.Select = append(q.Select, Item{text, rapid.SampledFrom([]string{"", "x", "order", `a "b"`}).Draw(t, "alias")})
			q.OrderBy = append(q.OrderBy, Order{text, rapid.Bool().Draw(t, "descending"), rapid.Bool().Draw(t, "nulls")})
		}
		q.Limit = strconv.Itoa(rapid.IntRange(0, 9).Draw(t, "limit"))
		parsed, err := Parse(q.Clone().String())
		must(t, err)
		if fmt.Sprintf("%#v", parsed) != fmt.Sprintf("%#v", q) {
			t.Fatalf("%s\ngot  %#v\nwant %#v", q, parsed, q)
		}
	})
}
