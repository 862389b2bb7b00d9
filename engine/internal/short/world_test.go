package short

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"joinery/kg"
)

// A world is a few small tables, each of which refers to up to two earlier ones.
type world []*entity

type entity struct {
	name    string
	parents []*entity
	// A table with no date of its own has that of its first parent.
	dated, keyless bool
	// sound says that no row lacks a parent, if there is one to have.
	sound bool
	rows  []record
	// known remembers the ways to other tables.
	known map[*entity][][]*entity
}

// record holds a row's cells as SQL literals. A cell that is absent is NULL.
type record map[string]string

const firstMonth, monthsOfData = 2023*12 + 9, 7

func monthStart(month int) time.Time { return dateOf(month/12, time.Month(month%12+1), 1) }

func drawWorld(t *rapid.T) (w world) {
	for i := range rapid.IntRange(2, 6).Draw(t, "tables") {
		e := &entity{name: "t" + string(rune('a'+i)), dated: i == 0 || rapid.Bool().Draw(t, "dated")}
		if e.sound = rapid.Bool().Draw(t, "sound"); i > 0 {
			e.parents = rapid.SliceOfNDistinct(rapid.SampledFrom(w), 1, min(i, 2), func(e *entity) string { return e.name }).Draw(t, "parents")
		}
		for id := range rapid.SampledFrom([]int{5, 7, 3, 9, 1, 0}).Draw(t, "rows") {
			e.rows = append(e.rows, drawRecord(t, e, id))
		}
		w = append(w, e)
	}
	last := w[len(w)-1]
	if last.keyless = rapid.Bool().Draw(t, "keyless"); last.keyless && len(last.rows) > 0 {
		last.rows = append(last.rows, last.rows[0])
	}
	return w
}

func drawRecord(t *rapid.T, e *entity, id int) record {
	r := record{"id": strconv.Itoa(id)}
	// Each draw past the end of its values is a NULL.
	set := func(column string, values int, spell func(int) string) {
		if drawn := rapid.IntRange(0, values).Draw(t, column); drawn < values {
			r[column] = spell(drawn)
		}
	}
	letter := func(i int) string { return "'" + string(rune('x'+i%3)) + "'" }
	set("name", 6, letter)
	set("g", 4, letter)
	set("v", 7, func(i int) string { return strconv.Itoa((i*3+2)%7 - 1) })
	set("d", 3*monthsOfData, func(i int) string {
		start := monthStart(firstMonth + i%monthsOfData)
		return "'" + []time.Time{start, start.AddDate(0, 0, 14), start.AddDate(0, 1, -1)}[i/monthsOfData].Format(time.DateOnly) + "'"
	})
	for _, parent := range e.parents {
		if e.sound && len(parent.rows) > 0 {
			r[parent.name+"_id"] = rapid.SampledFrom(parent.rows).Draw(t, "parent")["id"]
			continue
		}
		// The last of these refers to no row.
		set(parent.name+"_id", len(parent.rows)+1, strconv.Itoa)
	}
	return r
}

func (e *entity) columns() []string {
	return append([]string{"id", "name", "g", "v", "d"}, mapped(e.parents, func(p *entity) string { return p.name + "_id" })...)
}

func kindOf(column string) (kg.Kind, string) {
	switch column {
	case "name", "g":
		return kg.Text, "VARCHAR"
	case "d":
		return kg.Date, "DATE"
	}
	return kg.Integer, "INTEGER"
}

func (w world) script() string {
	var sql strings.Builder
	for _, e := range w {
		columns := mapped(e.columns(), func(name string) string { _, sqlType := kindOf(name); return name + " " + sqlType })
		fmt.Fprintf(&sql, "CREATE OR REPLACE TABLE %s (%s);\n", e.name, strings.Join(columns, ", "))
		rows := mapped(e.rows, func(r record) string { return "(" + strings.Join(mapped(e.columns(), r.cell), ", ") + ")" })
		sql.WriteString(when(len(rows) > 0, "INSERT INTO "+e.name+" VALUES "+strings.Join(rows, ", ")+";\n"))
	}
	return sql.String()
}

func (r record) cell(column string) string {
	if value, present := r[column]; present {
		return value
	}
	return "NULL"
}

func (w world) graph() *kg.Graph {
	var schema kg.Schema
	for _, e := range w {
		table := &kg.Table{Name: e.name, Rows: int64(len(e.rows))}
		if !e.keyless {
			table.PrimaryKey, table.Label = []string{"id"}, []string{"name"}
		}
		if table.Date = when(e.dated, "d"); !e.dated {
			table.Header = e.parents[0].name
		}
		for _, name := range e.columns() {
			values := those(mapped(e.rows, func(r record) string { return strings.Trim(r[name], "'") }), isSet)
			column := &kg.Column{Name: name, Nulls: int64(len(e.rows) - len(values))}
			if column.Kind, _ = kindOf(name); len(values) > 0 {
				column.Min, column.Max = slices.Min(values), slices.Max(values)
			}
			table.Columns = append(table.Columns, column)
		}
		for _, parent := range e.parents {
			r := link(e.name+"."+parent.name+"_id", parent.name+".id")
			r.Complete = e.sound && len(parent.rows) > 0
			schema.Relationships = append(schema.Relationships, r)
		}
		schema.Tables = append(schema.Tables, table)
	}
	return kg.New(schema, nil, kg.Knowledge{})
}

func (e *entity) GoString() string { return e.name }

func (e *entity) datedBy() *entity {
	if e.dated {
		return e
	}
	return e.parents[0].datedBy()
}

// walks lists every way from one table to another that visits none twice. Each starts with the first table.
func (w world) walks(walk []*entity, to *entity) (found [][]*entity) {
	at := walk[len(walk)-1]
	if at == to {
		return [][]*entity{walk}
	}
	for _, next := range w {
		if (slices.Contains(at.parents, next) || slices.Contains(next.parents, at)) && !slices.Contains(walk, next) {
			found = append(found, w.walks(append(slices.Clip(walk), next), to)...)
		}
	}
	return found
}

// directions spells a walk as u for each step up and d for each step down.
func directions(walk []*entity) (text string) {
	for i := 1; i < len(walk); i++ {
		text += map[bool]string{true: "u", false: "d"}[slices.Contains(walk[i-1].parents, walk[i])]
	}
	return text
}

// ways are the walks that rule 8 leaves: the nearest that only go up, or else only down, or else all that turn down the least.
func (w world) ways(from, to *entity) [][]*entity {
	if from.known == nil {
		from.known = map[*entity][][]*entity{}
		for _, other := range w {
			from.known[other] = w.findWays(from, other)
		}
	}
	return from.known[to]
}

func (w world) findWays(from, to *entity) [][]*entity {
	all := w.walks([]*entity{from}, to)
	for _, other := range []string{"d", "u"} {
		if straight := those(all, func(walk []*entity) bool { return !strings.Contains(directions(walk), other) }); len(straight) > 0 {
			return cheapest(straight, func(walk []*entity) int { return len(walk) })
		}
	}
	return cheapest(all, func(walk []*entity) int { return strings.Count(directions(walk), "ud") })
}
