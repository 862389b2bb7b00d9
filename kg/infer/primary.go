package infer

import (
	"slices"

	"joinery/kg"
)

const (
	maxKeyColumns = 4
	// Composite keys are sought among a table's first few columns of a suitable kind, where people put them.
	maxKeyCandidates = 7
)

// PrimaryKey picks the column that identifies a profiled table's rows, or returns nil.
// A column that is unique only by chance, such as a price in a short table, is passed over.
func PrimaryKey(table *kg.Table) []string {
	noun := readTableName(table)
	var best []string
	bestScore := 0.0
	for position, column := range table.Columns {
		if !column.Unique || column.Nulls > 0 || column.Form == kg.Prose {
			continue
		}
		name := readColumnName(column.Name, noun)
		score := -0.05 * float64(position)
		if position == 0 {
			score += 2
		}
		switch {
		case name.keyLike:
			score += 1.5
			if name.glued == "" || likeness(name.subject, name.glued, noun.noun, noun.glued) >= 0.65 {
				score += 2
			}
		case name.measure && position > 0 || column.Kind == kg.Decimal || column.Kind == kg.Timestamp:
			continue
		case table.Rows >= 100 && column.Kind != kg.Date:
			score += 0.6
		}
		if score > bestScore && (position == 0 || score > 3 || table.Rows >= 100 || !isKeyLike(table.Columns[0], noun)) {
			best, bestScore = []string{column.Name}, score
		}
	}
	return best
}

func isKeyLike(column *kg.Column, table tableName) bool {
	return readColumnName(column.Name, table).keyLike
}

// CompositeKeys lists the sets of columns that might be a table's key, likeliest first.
func CompositeKeys(table *kg.Table) [][]string {
	noun := readTableName(table)
	type part struct {
		name string
		cost int
	}
	var parts []part
	for position, column := range table.Columns {
		usable := column.Kind.IsScalar() && column.Kind != kg.Boolean && column.Kind != kg.Decimal && column.Form != kg.Prose
		keyLike := isKeyLike(column, noun)
		if !usable || column.Nulls > 0 || column.Unique || len(parts) == maxKeyCandidates || !keyLike && position >= 5 {
			continue
		}
		cost := 10 + position
		if !keyLike {
			cost += 6
		}
		parts = append(parts, part{column.Name, cost})
	}
	type key struct {
		columns []string
		cost    int
	}
	keys := []key{{}}
	for _, p := range parts {
		for _, shorter := range keys {
			if len(shorter.columns) < maxKeyColumns {
				keys = append(keys, key{append(slices.Clone(shorter.columns), p.name), shorter.cost + p.cost})
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b key) int { return a.cost - b.cost })
	var ordered [][]string
	for _, k := range keys {
		if len(k.columns) > 1 {
			ordered = append(ordered, k.columns)
		}
	}
	return ordered
}
