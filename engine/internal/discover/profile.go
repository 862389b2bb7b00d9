package discover

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/infer"
)

const (
	// This many first rows rule out most composite keys, and text that has too many values to index.
	screeningRows = 300_000
	// A categorical value is a label, not a passage.
	maxCategoryBytes = 200
	maxExampleBytes  = 80
	// PostgreSQL allows a result only 1,664 columns.
	maxAggregates = 1500
	// A calendar of three centuries has fewer rows.
	maxCalendarRows = 110_000
)

// profile fills in a table's rows, ranges, categories, forms and primary key.
func (r *run) profile(ctx context.Context, table *kg.Table, s *sample) error {
	values := make([][]string, len(s.columns))
	for i, column := range s.columns {
		values[i] = s.tallies[i].commonestFirst()
		column.Form, column.Layout = recogniseForm(column, values[i])
	}
	if err := r.measureColumns(ctx, table, s); err != nil {
		return err
	}
	for i, column := range s.columns {
		if err := r.categorise(ctx, table, column, s.tallies[i], s.whole); err != nil {
			return err
		}
		if err := r.proveUnique(ctx, table, column, s.tallies[i], s.whole); err != nil {
			return err
		}
		finishColumn(column, values[i])
	}
	if err := r.findPrimaryKey(ctx, table, s); err != nil {
		return err
	}
	for i, column := range s.columns {
		if sketch, ok := infer.NewSketch(column, values[i], s.whole); ok {
			r.mu.Lock()
			r.snapshot.Evidence.Sketches[kg.ColumnRef{Table: table.Name, Column: column.Name}] = sketch
			r.mu.Unlock()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fresh[table.Name] = true
	for i, column := range s.columns {
		if s.whole && isIndexable(column) {
			r.sampled[column] = values[i]
		}
	}
	return nil
}

// aggregates gathers expressions for one pass over a table, each with what to do with its result.
type aggregates struct {
	expressions []string
	receivers   []func(cell any)
}

func (a *aggregates) add(expression string, receive func(cell any)) {
	a.expressions, a.receivers = append(a.expressions, expression), append(a.receivers, receive)
}

func (r *run) aggregate(ctx context.Context, a aggregates, from string, table *kg.Table) error {
	for expressions := range slices.Chunk(a.expressions, maxAggregates) {
		rows, err := r.query(ctx, "SELECT "+strings.Join(expressions, ", ")+" FROM "+from, table)
		if err != nil {
			return err
		}
		for _, cell := range rows[0] {
			a.receivers[0](cell)
			a.receivers = a.receivers[1:]
		}
	}
	return nil
}

// firstRows is a FROM item for the start of a table.
func (r *run) firstRows(table *kg.Table) string {
	if table.Sampled {
		return r.rowsOf(table, "t")
	}
	return r.head(table, screeningRows) + " AS t"
}

// measureColumns counts rows, NULLs and distinct values, and finds ranges, in one pass.
func (r *run) measureColumns(ctx context.Context, table *kg.Table, s *sample) error {
	crowded, err := r.crowdedText(ctx, table, s)
	if err != nil {
		return err
	}
	var pass aggregates
	pass.add("count(*)", func(cell any) { table.Rows = source.Count(cell) })
	for _, column := range table.Columns {
		name := r.dialect.Quote(column.Name)
		if column.Kind.IsNumber() || column.Kind.IsTime() {
			pass.add(r.dialect.Text("min("+name+")"), func(cell any) { column.Min = source.Text(cell) })
			pass.add(r.dialect.Text("max("+name+")"), func(cell any) { column.Max = source.Text(cell) })
		}
		i := slices.Index(s.columns, column)
		if i >= 0 && s.whole {
			column.Nulls, column.Distinct = int64(len(s.rows))-s.tallies[i].rows(), int64(len(s.tallies[i]))
			continue
		}
		pass.add("count("+name+")", func(cell any) { column.Nulls = max(0, table.Rows-source.Count(cell)) })
		couldBeKeyOrName := column.Kind == kg.Integer || column.Kind == kg.UUID || column.Kind == kg.Text && column.Form != kg.Prose
		if couldBeKeyOrName && !crowded[column] && !r.looksCategorical(column, s.tallies[i]) {
			pass.add(fmt.Sprintf(r.dialect.ApproxDistinct, name), func(cell any) { column.Distinct = min(source.Count(cell), table.Rows) })
		}
	}
	return r.aggregate(ctx, pass, r.rowsOf(table, "t"), table)
}

// crowdedText finds the text columns whose first rows already repeat and hold too many values
// to index. They are neither keys nor names, and counting their values is the dearest part of a pass.
func (r *run) crowdedText(ctx context.Context, table *kg.Table, s *sample) (map[*kg.Column]bool, error) {
	crowded := map[*kg.Column]bool{}
	var pass aggregates
	for i, column := range s.columns {
		spaced := 0
		for value := range s.tallies[i] {
			spaced += min(1, strings.Count(value, " "))
		}
		if !s.whole && column.Kind == kg.Text && column.Form != kg.Prose && spaced > sampleRows*3/4 {
			pass.add(fmt.Sprintf(r.dialect.ApproxDistinct, r.dialect.Quote(column.Name)), func(cell any) {
				crowded[column] = source.Count(cell) > estimateToIndex
			})
		}
	}
	return crowded, r.aggregate(ctx, pass, r.firstRows(table), table)
}

func (r *run) looksCategorical(column *kg.Column, counts tally) bool {
	if len(counts) > r.Cutoff || column.Form == kg.Prose {
		return false
	}
	return column.Kind == kg.Text || column.Kind == kg.Boolean || column.Kind == kg.Integer && !counts.allDistinct()
}

// categorise lists every value of a column that has few.
func (r *run) categorise(ctx context.Context, table *kg.Table, column *kg.Column, counts tally, whole bool) error {
	if !r.looksCategorical(column, counts) {
		return nil
	}
	if !whole {
		name := r.dialect.Quote(column.Name)
		rows, err := r.query(ctx, fmt.Sprintf("SELECT %s, count(*) FROM %s WHERE %s IS NOT NULL GROUP BY %[3]s LIMIT %d",
			r.dialect.Text(name), r.rowsOf(table, "t"), name, r.Cutoff+1), table)
		if err != nil {
			return err
		}
		counts = tally{}
		for _, row := range rows {
			counts[source.Text(row[0])] = source.Count(row[1])
		}
		if column.Distinct = int64(len(rows)); len(rows) > r.Cutoff {
			// The first rows misled, as they do in a sorted table.
			var pass aggregates
			pass.add(fmt.Sprintf(r.dialect.ApproxDistinct, name), func(cell any) { column.Distinct = source.Count(cell) })
			return r.aggregate(ctx, pass, r.rowsOf(table, "t"), table)
		}
	}
	values := counts.commonestFirst()
	if slices.ContainsFunc(values, func(value string) bool { return len(value) > maxCategoryBytes }) {
		return nil
	}
	column.Values = values
	for _, value := range values {
		column.Counts = append(column.Counts, counts[value])
	}
	return nil
}

// proveUnique counts exactly the values of a column that both the sample and the estimate allow to be a key.
func (r *run) proveUnique(ctx context.Context, table *kg.Table, column *kg.Column, counts tally, whole bool) error {
	if !counts.allDistinct() || column.Form == kg.Prose {
		return nil
	}
	filled := table.Rows - column.Nulls
	if !whole {
		estimated := column.Kind == kg.Integer || column.Kind == kg.UUID || column.Kind == kg.Text
		couldBeKey := column == table.Columns[0] || column.Kind.IsTime() && table.Rows <= maxCalendarRows
		if estimated && column.Distinct < filled*6/10 || !estimated && !couldBeKey {
			return nil
		}
		var pass aggregates
		if r.budgeted() { // a server's rows may change between two queries, and so may a sample of them
			pass.add("count("+r.dialect.Quote(column.Name)+")", func(cell any) { filled = source.Count(cell) })
		}
		pass.add("count(DISTINCT "+r.dialect.Quote(column.Name)+")", func(cell any) { column.Distinct = source.Count(cell) })
		if err := r.aggregate(ctx, pass, r.rowsOf(table, "t"), table); err != nil {
			return err
		}
	}
	column.Unique = column.Distinct == filled
	return nil
}

func finishColumn(column *kg.Column, sampled []string) {
	if isFlag(column) {
		column.Form = kg.Flag
	} else if isDateAsNumber(column, sampled) {
		column.Form = kg.DateAsNumber
	} else if form := epochForm(column); form != "" {
		column.Form = form
	}
	for _, value := range sampled {
		if len(column.Values) == 0 && len(column.Examples) < exampleCount && len(value) <= maxExampleBytes && value != "" {
			column.Examples = append(column.Examples, value)
		}
	}
}
