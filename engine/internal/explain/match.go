package explain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// TableDifference counts how two versions of a table differ.
type TableDifference struct {
	Old string `json:"old"`
	New string `json:"new"`
	// Key is empty if whole rows were matched. A changed row is then one removed and one added.
	Key            []string `json:"key"`
	Added          int      `json:"added"`
	Removed        int      `json:"removed"`
	Changed        int      `json:"changed"`
	Same           int      `json:"same"`
	AddedColumns   []string `json:"added_columns"`
	RemovedColumns []string `json:"removed_columns"`
	// Columns are those with a changed value, and the measures whose total changed.
	Columns []ColumnDifference `json:"columns"`
}

// ColumnDifference is what happened to one column.
type ColumnDifference struct {
	Column  string `json:"column"`
	Changed int    `json:"changed"`
	// Total is set for a measure.
	Total *TotalChange `json:"total"`
}

// TotalChange is the change in a measure's total, and the parts of it that come from each kind of row.
type TotalChange struct {
	Change  json.Number `json:"change"`
	Added   json.Number `json:"added"`
	Removed json.Number `json:"removed"`
	Changed json.Number `json:"changed"`
}

func (c ColumnDifference) sentence() string {
	text := c.Column + " changed in " + counted(c.Changed, "row") + "."
	if c.Total == nil {
		return text
	}
	spell := func(n json.Number) string { return signed(approximate(n), number) }
	return fmt.Sprintf("%s Its total moved by %s: %s from added rows, %s from removed and %s from changed.",
		text, spell(c.Total.Change), spell(c.Total.Added), spell(c.Total.Removed), spell(c.Total.Changed))
}

// maxCompared bounds the values of the old version, which is held in memory.
const maxCompared = 100_000_000

// matcher pairs the rows of two versions. They may be on different engines, so it compares them as text.
type matcher struct {
	TableDifference
	pair [2]version
	// shared are the columns that both have, those of the key first, and tallies what happened to each.
	shared   []*kg.Column
	tallies  []tally
	list     func(row ...any)
	findings []finding.Finding
}

type tally struct {
	changes                 int
	added, removed, changed big.Rat
}

func newMatcher(pair [2]version, key []string, list func(row ...any)) (*matcher, error) {
	old, current := pair[0].table, pair[1].table
	m := &matcher{pair: pair, list: list, TableDifference: TableDifference{
		Old: pair[0].name(), New: pair[1].name(), Key: []string{},
		AddedColumns: lacking(old, current), RemovedColumns: lacking(current, old), Columns: []ColumnDifference{},
	}}
	for _, column := range current.Columns {
		if old.Column(column.Name) != nil && column.Name != files.FileColumn {
			m.shared = append(m.shared, column)
		}
	}
	if len(key) == 0 {
		key = m.likelyKey()
	}
	for _, name := range key {
		at := slices.IndexFunc(m.shared[len(m.Key):], func(c *kg.Column) bool { return strings.EqualFold(c.Name, name) })
		if at < 0 {
			return nil, failure.Invalid("the key must be columns that both %s and %s have, each named once, and %q is not", m.Old, m.New, name)
		}
		column := m.shared[len(m.Key)+at]
		m.shared = slices.Insert(slices.Delete(m.shared, len(m.Key)+at, len(m.Key)+at+1), len(m.Key), column)
		m.Key = append(m.Key, column.Name)
	}
	switch {
	case len(m.shared) == 0:
		return nil, failure.Invalid("%s and %s have no column in common", m.Old, m.New)
	case old.Rows*int64(len(m.shared)) > maxCompared:
		return nil, failure.Invalid("%s has more than %s values, which is the most that can be compared", m.Old, number(maxCompared))
	case len(m.Key) == 0:
		m.findings = append(m.findings, note("no_key",
			"%s has no key, so a changed row counts as one removed and one added. Name the key with --key.", m.New))
	}
	m.tallies = make([]tally, len(m.shared))
	return m, nil
}

// lacking lists the columns of one table that another does not have.
func lacking(table, other *kg.Table) []string {
	return slices.DeleteFunc(other.ColumnNames(), func(name string) bool { return table.Column(name) != nil })
}

// likelyKey is either version's primary key, or else the first identifier. In a stack, it is that of one file's rows.
func (m *matcher) likelyKey() []string {
	isShared := func(name string) bool {
		return slices.ContainsFunc(m.shared, func(c *kg.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	// A few rows may repeat a key by mistake, and those are worth finding.
	isVaried := func(name string) bool {
		return !slices.ContainsFunc(m.pair[:], func(v version) bool {
			rows := v.table.Rows
			if v.file != "" {
				rows /= int64(len(v.table.Location.Files))
			}
			return v.table.Column(name).Distinct*10 < rows*9
		})
	}
	for _, v := range slices.Backward(m.pair[:]) {
		key := slices.DeleteFunc(slices.Clone(v.table.PrimaryKey), func(name string) bool { return name == files.FileColumn })
		inBoth := len(key) > 0 && !slices.ContainsFunc(key, func(name string) bool { return !isShared(name) })
		if inBoth && (len(key) > 1 || isVaried(key[0])) {
			return key
		}
	}
	for _, column := range m.shared {
		if column.Role == kg.Identifier && isVaried(column.Name) {
			return []string{column.Name}
		}
	}
	return nil
}

// each reads a version's rows, with their cells as comparable text.
func (m *matcher) each(ctx context.Context, v version, use func(cells []string)) error {
	var names []string
	var isTime []bool
	for _, column := range m.shared {
		own := v.table.Column(column.Name)
		names, isTime = append(names, own.Name), append(isTime, own.Kind.IsTime())
	}
	sql := "SELECT " + columnList(v.view, names) + " FROM " + v.view.Dialect.Table(v.table)
	if v.file != "" {
		sql += " WHERE " + files.FileColumn + " = " + v.view.Dialect.Literal(v.file)
	}
	m.findings = append(m.findings, v.view.Cautions(sql)...)
	cells := make([]string, len(names))
	return stream(ctx, v.view, sql, func(row []any) error {
		for i, cell := range row {
			cells[i] = comparableText(cell, isTime[i])
		}
		use(cells)
		return nil
	})
}

// null is no text that a cell can have, since those are valid UTF-8.
const null = "\xff"

// comparableText spells a cell so that 1.50 equals 1.5, and a day equals its midnight.
func comparableText(cell any, isTime bool) string {
	text := source.Text(cell)
	switch _, isNumber := cell.(json.Number); {
	case cell == nil:
		return null
	case isNumber && strings.Contains(text, ".") && !strings.Contains(text, "e"):
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	case isTime:
		return strings.TrimSuffix(text, "T00:00:00")
	}
	return text
}

// separator joins cells, and is in none of them for the same reason as null.
const separator = "\xfe"

// match holds the old rows by key, and crosses them off as the new ones come. Rows that share a key are paired
// with those that are the same first, so it is not until the end that the others are known to have changed.
func (m *matcher) match(ctx context.Context) error {
	width := cmp.Or(len(m.Key), len(m.shared))
	var old, unmatched []string
	places, repeated := map[string][]int32{}, 0
	split := func(cells []string) (key, row string) {
		row = strings.Join(cells, separator)
		length := width - 1
		for _, cell := range cells[:width] {
			length += len(cell)
		}
		return row[:length], row
	}
	err := m.each(ctx, m.pair[0], func(cells []string) {
		key, row := split(cells)
		repeated += min(1, len(places[key]))
		old, places[key] = append(old, row), append(places[key], int32(len(old)))
	})
	if err != nil {
		return err
	}
	taken := make([]bool, len(old))
	take := func(key string, at int) string {
		place := places[key][at]
		places[key][at] = places[key][0]
		places[key], taken[place] = places[key][1:], true
		return old[place]
	}
	if len(m.Key) > 0 && repeated > len(old)/10 {
		return failure.Invalid("%s is not a key of %s, since %s repeat it: name more columns with --key",
			strings.Join(m.Key, " and "), m.Old, counted(repeated, "row"))
	}
	err = m.each(ctx, m.pair[1], func(cells []string) {
		key, row := split(cells)
		if at := slices.IndexFunc(places[key], func(place int32) bool { return old[place] == row }); at >= 0 {
			take(key, at)
			m.Same++
		} else {
			unmatched = append(unmatched, row)
		}
	})
	for _, row := range unmatched {
		cells := strings.Split(row, separator)
		key, _ := split(cells)
		if left, isKnown := places[key]; len(left) > 0 {
			m.change(strings.Split(take(key, 0), separator), cells)
		} else if m.addOrRemove(cells, true); isKnown {
			repeated++
		} else {
			places[key] = nil
		}
	}
	for place, row := range old {
		if !taken[place] {
			m.addOrRemove(strings.Split(row, separator), false)
		}
	}
	m.finish(repeated)
	return err
}

func shown(cell string) any {
	if cell == null {
		return nil
	}
	return cell
}

// describe spells some columns of a row, as in "id = 7, line = 2".
func (m *matcher) describe(cells []string, from, to int) any {
	var parts []string
	for i := from; i < to; i++ {
		parts = append(parts, m.shared[i].Name+" = "+strings.Replace(cells[i], null, "NULL", 1))
	}
	return shown(cmp.Or(strings.Join(parts, ", "), null))
}

// measure is a cell's number if its column is a measure, and otherwise 0.
func (m *matcher) measure(cells []string, column int) *big.Rat {
	if isNumeric := m.pair[0].table.Column(m.shared[column].Name).Kind.IsNumber(); isNumeric && m.shared[column].Role == kg.Measure {
		if value, isNumber := new(big.Rat).SetString(cells[column]); isNumber {
			return value
		}
	}
	return new(big.Rat)
}

func (m *matcher) addOrRemove(cells []string, isAdded bool) {
	key, rest := m.describe(cells, 0, len(m.Key)), m.describe(cells, len(m.Key), len(cells))
	if isAdded {
		m.Added++
		m.list(m.New, "added", key, nil, nil, rest)
	} else {
		m.Removed++
		m.list(m.New, "removed", key, nil, rest, nil)
	}
	for i := range cells {
		if t := &m.tallies[i]; isAdded {
			t.added.Add(&t.added, m.measure(cells, i))
		} else {
			t.removed.Sub(&t.removed, m.measure(cells, i))
		}
	}
}

func (m *matcher) change(old, current []string) {
	m.Changed++
	for i := range old {
		if t := &m.tallies[i]; old[i] != current[i] {
			t.changes++
			t.changed.Add(&t.changed, m.measure(current, i)).Sub(&t.changed, m.measure(old, i))
			m.list(m.New, "changed", m.describe(current, 0, len(m.Key)), m.shared[i].Name, shown(old[i]), shown(current[i]))
		}
	}
}

func (m *matcher) finish(repeated int) {
	for i, column := range m.shared {
		t := &m.tallies[i]
		difference := ColumnDifference{Column: column.Name, Changed: t.changes}
		if t.added.Sign() != 0 || t.removed.Sign() != 0 || t.changed.Sign() != 0 {
			total := new(big.Rat).Add(&t.added, &t.removed)
			difference.Total = &TotalChange{*decimal(total.Add(total, &t.changed)), *decimal(&t.added), *decimal(&t.removed), *decimal(&t.changed)}
		}
		if difference.Changed > 0 || difference.Total != nil {
			m.Columns = append(m.Columns, difference)
		}
	}
	if repeated > 0 && len(m.Key) > 0 {
		m.findings = append(m.findings, warning("duplicate_key", "%s is not unique in %s or %s: %s had a key that another has too.",
			strings.Join(m.Key, " and "), m.Old, m.New, counted(repeated, "row")))
	}
}
