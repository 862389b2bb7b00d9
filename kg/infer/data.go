package infer

import (
	"fmt"

	"joinery/kg"
)

// Data answers the questions about rows that profiles leave open. What it cannot measure, it reports as not holding.
type Data interface {
	// Holds gives, for each claim, the share of some rows of which it is true, leaving out those for which it is NULL.
	Holds(rows Rows, claims []Formula) []float64
	// Repetition says how each column repeats among the rows that share a key: in the first rows, or in all.
	// It gives nil if it cannot tell.
	Repetition(table *kg.Table, key string, columns []string, all bool) []Repetition
	// Dates counts a table's distinct dates, and tells whether any two rows agree on the date and all the other columns.
	Dates(table *kg.Table, date string, others []string) (count int64, repeats bool)
	// Succession compares each row with the next that has its key.
	Succession(table *kg.Table, history kg.History) Succession
}

// Rows chooses the few rows that a claim is tried on.
type Rows struct {
	Table string
	// Parents are joined, so that a claim can name their columns.
	Parents []kg.Link
	// Where, if set, is a condition on the table's own columns.
	Where *Formula
	// Per groups the rows, so that a claim can aggregate. If it is the key to one of Parents, each group is whole.
	Per []string
}

// Repetition is how a column's values fall among the groups of rows that share a key.
type Repetition struct {
	// Varied counts the groups with more than one value, Filled those with any, and Gaps those with both a value and a NULL.
	Varied, Filled, Gaps int64
	// Repeats counts the values after the first of each group.
	Repeats int64
	Groups  int64
}

// Succession counts the rows that have a later row with the same key, by how the two periods lie.
type Succession struct {
	Pairs int64
	// Meet end when the next begins, DayApart end on the day before, and Overlap end later or never.
	Meet, DayApart, Overlap int64
}

// Formula is arithmetic or a condition over columns, in SQL that every engine reads alike.
type Formula struct {
	// Column is set if the formula is just that column.
	Column kg.ColumnRef
	format string
	parts  []Formula
}

func formula(format string, parts ...Formula) Formula { return Formula{format: format, parts: parts} }

// Spell writes the formula out, given how to write a column.
func (f Formula) Spell(column func(kg.ColumnRef) string) string {
	if f.format == "" {
		return column(f.Column)
	}
	parts := make([]any, len(f.parts))
	for i, part := range f.parts {
		parts[i] = part.Spell(column)
	}
	return fmt.Sprintf(f.format, parts...)
}

func (f *field) value() Formula { return Formula{Column: f.ref()} }

// orZero is the column's value where a blank means none, as it does for a discount.
func (f *field) orZero() Formula {
	if f.Nulls > 0 || f.of.Sampled {
		return formula("coalesce(%s, 0)", f.value())
	}
	return f.value()
}

func times(a, b *field) Formula { return formula("%s * %s", a.value(), b.value()) }

// about claims that two amounts are equal but for rounding.
func about(a, b Formula) Formula {
	return formula("abs((%[1]s) - (%[2]s)) <= 0.011 + 0.0005 * abs(%[2]s)", a, b)
}

// nearlyAll is the share of rows from which a claim counts as a rule of the data.
const nearlyAll = 0.95
