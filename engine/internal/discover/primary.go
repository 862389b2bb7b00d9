package discover

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"joinery/kg"
	"joinery/kg/infer"
)

const (
	// Each composite key that the sample allows costs a pass over the table, up to its first repeat.
	maxCompositeTries = 6
	// Grouping more rows than this at once would spill to disk.
	sliceRows = 4_000_000
)

func (r *run) findPrimaryKey(ctx context.Context, table *kg.Table, s *sample) error {
	if table.KeyOrigin == kg.Declared {
		return nil
	}
	table.PrimaryKey = []string{}
	tries := 0
	for _, key := range infer.PrimaryKeys(table) {
		if len(key) > 1 && (table.Rows == 0 || tries == maxCompositeTries || !s.isUnique(key)) {
			continue
		}
		if len(key) > 1 && !s.whole {
			tries++
			repeats, err := r.repeats(ctx, table, key)
			if err != nil {
				return err
			}
			if repeats {
				continue
			}
		}
		table.PrimaryKey, table.KeyOrigin = key, kg.Inferred
		break
	}
	return nil
}

// repeats reports whether two rows agree on all the columns: first cheaply in the first rows, then in all.
func (r *run) repeats(ctx context.Context, table *kg.Table, key []string) (bool, error) {
	froms := r.slicesOf(table, table.Column(key[0]))
	if table.Rows > 3*screeningRows && !table.Sampled {
		froms = slices.Insert(froms, 0, r.firstRows(table))
	}
	for _, from := range froms {
		rows, err := r.query(ctx, fmt.Sprintf("SELECT 1 FROM %s GROUP BY %s HAVING count(*) > 1 LIMIT 1", from, r.columnList("", key)), table)
		if err != nil || len(rows) > 0 {
			return true, err
		}
	}
	return false, nil
}

// slicesOf cuts a large table into ranges of an integer column. Rows that agree on it fall in the same slice.
func (r *run) slicesOf(table *kg.Table, column *kg.Column) []string {
	low, lowErr := strconv.ParseInt(column.Min, 10, 48)
	high, highErr := strconv.ParseInt(column.Max, 10, 48)
	if table.Rows <= sliceRows || table.Sampled || lowErr != nil || highErr != nil {
		return []string{r.rowsOf(table, "t")}
	}
	var froms []string
	for width := (high-low)/(table.Rows/sliceRows+1) + 1; low <= high; low += width {
		froms = append(froms, fmt.Sprintf("%s WHERE %s BETWEEN %d AND %d", r.rowsOf(table, "t"), r.dialect.Quote(column.Name), low, low+width-1))
	}
	return froms
}
