package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"joinery/engine/source"
	"joinery/kg"
)

const (
	maxIndexedPerColumn = 120_000
	// The estimate of distinct values can be a tenth too high.
	estimateToIndex = 135_000
	// The index is loaded by every process, so the smallest columns go in first, up to this many values.
	maxIndexed      = 1_500_000
	maxIndexedBytes = 300
)

func isIndexable(column *kg.Column) bool {
	plain := column.Form == "" || column.Form == kg.NumberAsText
	return column.Kind == kg.Text && plain && column.Distinct > 0 && column.Distinct <= estimateToIndex
}

// indexValues builds the index of text values. It returns the columns whose every value is in it.
func (r *run) indexValues(ctx context.Context) (complete map[kg.ColumnRef]bool, err error) {
	type candidate struct {
		kg.ColumnRef
		table  *kg.Table
		column *kg.Column
	}
	var candidates []candidate
	for _, table := range r.snapshot.Tables {
		for _, column := range table.Columns {
			if isIndexable(column) {
				candidates = append(candidates, candidate{kg.ColumnRef{Table: table.Name, Column: column.Name}, table, column})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.column.Distinct, b.column.Distinct) })
	kept := r.Reusable.Values.ByColumn(func(ref kg.ColumnRef) bool { return !r.fresh[ref.Table] })
	values, complete := map[kg.ColumnRef][]string{}, map[kg.ColumnRef]bool{}
	var order []kg.ColumnRef
	room := maxIndexed
	for _, c := range candidates {
		if room -= int(c.column.Distinct); room < 0 {
			break
		}
		list := c.column.Values
		if !r.fresh[c.Table] {
			list = kept[c.ColumnRef]
		} else if list == nil {
			if list, err = r.distinctValues(ctx, c.table, c.column); err != nil {
				return nil, err
			}
		}
		short := slices.DeleteFunc(slices.Clone(list), func(value string) bool { return len(value) > maxIndexedBytes })
		if len(short) == len(list) && len(list) > 0 && (r.fresh[c.Table] || c.column.Indexed) && !c.table.Sampled {
			complete[c.ColumnRef] = true
		}
		order, values[c.ColumnRef] = append(order, c.ColumnRef), short
	}
	r.snapshot.Values = kg.NewValueIndex(order, values)
	return complete, nil
}

// distinctValues reads a column's values, or none if there are too many or no time is left.
func (r *run) distinctValues(ctx context.Context, table *kg.Table, column *kg.Column) ([]string, error) {
	if values := r.sampled[column]; values != nil {
		return values, nil
	}
	name := r.dialect.Quote(column.Name)
	rows, err := r.queryWithin(ctx, r.allowance(1), fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE %s IS NOT NULL LIMIT %d",
		r.dialect.Text(name), r.rowsOf(table, "t"), name, maxIndexedPerColumn+1), table)
	if errors.Is(err, errOutOfTime) {
		return nil, nil
	}
	if err != nil || len(rows) > maxIndexedPerColumn {
		return nil, err
	}
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = source.Text(row[0])
	}
	return values, nil
}

func (r *run) markIndexed(complete map[kg.ColumnRef]bool) {
	for _, table := range r.snapshot.Tables {
		for _, column := range table.Columns {
			column.Indexed = complete[kg.ColumnRef{Table: table.Name, Column: column.Name}]
		}
	}
}
