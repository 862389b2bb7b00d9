package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

const (
	// A table with fewer rows is profiled from one read. In a larger one they only choose what to measure.
	sampleRows = 4000
	// Text is read up to this many characters.
	sampleTextLength = 400
	exampleCount     = 3
)

// sample is the first rows of a table's scalar columns, as text.
type sample struct {
	columns []*kg.Column
	rows    [][]any
	// whole says that these are all the rows.
	whole   bool
	tallies []tally
}

// tally counts the rows of each value of a column.
type tally map[string]int64

func (r *run) sample(ctx context.Context, table *kg.Table) (*sample, error) {
	s := &sample{}
	selected := []string{}
	for _, column := range table.Columns {
		if !column.Kind.IsScalar() {
			continue
		}
		text := r.dialect.Text(r.dialect.Quote(column.Name))
		if column.Kind == kg.Text {
			text = fmt.Sprintf("substring(%s, 1, %d)", text, sampleTextLength)
		}
		s.columns, selected = append(s.columns, column), append(selected, text)
	}
	sql := fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(append(selected, "1"), ", "), r.dialect.Table(table), sampleRows)
	var err error
	if s.rows, err = r.query(ctx, sql, table); err != nil {
		return nil, err
	}
	s.whole = len(s.rows) < sampleRows
	for i := range s.columns {
		counts := tally{}
		for _, row := range s.rows {
			if row[i] != nil {
				counts[source.Text(row[i])]++
			}
		}
		s.tallies = append(s.tallies, counts)
	}
	return s, nil
}

// isUnique reports whether no two sampled rows agree on all the named columns.
func (s *sample) isUnique(names []string) bool {
	var positions []int
	for _, name := range names {
		positions = append(positions, slices.IndexFunc(s.columns, func(c *kg.Column) bool { return c.Name == name }))
	}
	seen := map[string]bool{}
	for _, row := range s.rows {
		var key strings.Builder
		for _, position := range positions {
			key.WriteString(source.Text(row[position]) + "\x00")
		}
		if seen[key.String()] {
			return false
		}
		seen[key.String()] = true
	}
	return true
}

func (t tally) rows() int64 {
	var rows int64
	for _, count := range t {
		rows += count
	}
	return rows
}

func (t tally) allDistinct() bool { return len(t) > 0 && t.rows() == int64(len(t)) }

// commonestFirst lists the values, breaking ties by text.
func (t tally) commonestFirst() []string {
	type entry struct {
		value string
		count int64
	}
	entries := make([]entry, 0, len(t))
	for value, count := range t {
		entries = append(entries, entry{value, count})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.count != b.count {
			return cmp.Compare(b.count, a.count)
		}
		return strings.Compare(a.value, b.value)
	})
	values := make([]string, len(entries))
	for i, e := range entries {
		values[i] = e.value
	}
	return values
}
