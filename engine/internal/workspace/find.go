package workspace

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxFoundValues = 50
	// Numbers are not in the index, so each column that may hold one is asked, for this long in all.
	numberSearchTime = 2 * time.Second
)

// FindValue lists where a text or number is stored, regardless of case and accents. Failing that, it
// lists the values that are its singular, begin with it, or are a typo away.
func (v *View) FindValue(ctx context.Context, text string) ([]kg.Value, error) {
	if err := CheckQuestion(text); err != nil {
		return nil, err
	}
	index, key := v.Snapshot.Values, words.Fold(text)
	numbers, err := v.findNumber(ctx, strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	found := slices.Concat(index.Find(key), numbers)
	if len(found) == 0 && key != "" && len(key) < 100 {
		found = slices.Concat(index.Find(words.Singular(key)), index.Near(key, min(2, len(key)/4)), index.WithPrefix(key, maxFoundValues))
	}
	distinct := []kg.Value{}
	for _, value := range found {
		value.Kind = kg.WholeValue
		if len(distinct) < maxFoundValues && !slices.Contains(distinct, value) {
			distinct = append(distinct, value)
		}
	}
	return distinct, nil
}

var plainNumber = regexp.MustCompile(`^-?\d{1,18}(\.\d{1,18})?$`)

// findNumber asks the columns whose range takes in a number, keys first. It gives what it has found when its time is up.
func (v *View) findNumber(ctx context.Context, text string) ([]kg.Value, error) {
	if !plainNumber.MatchString(text) {
		return nil, nil
	}
	limited, stop := context.WithTimeout(ctx, numberSearchTime)
	defer stop()
	var found []kg.Value
	for _, ref := range v.columnsAround(text) {
		table, d := v.Graph.Table(ref.Table), v.Dialect
		sql := fmt.Sprintf("SELECT t.%s FROM %s AS t WHERE t.%[1]s = %[3]s LIMIT 1", d.Quote(ref.Column), d.Table(table), text)
		rows, err := v.Run(limited, source.Request{SQL: sql, OwnTables: []*kg.Table{table}})
		if isEnough := limited.Err() != nil && len(found) > 0 || len(found) == maxFoundValues; isEnough {
			break
		}
		if err != nil && limited.Err() != nil {
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s was not found in the columns that could be searched in %s: %w", text, numberSearchTime,
				context.DeadlineExceeded))
		} else if err != nil {
			return nil, err
		}
		if len(rows.Rows) > 0 {
			found = append(found, kg.Value{ColumnRef: ref, Value: source.Text(rows.Rows[0][0])})
		}
	}
	return found, nil
}

func (v *View) columnsAround(text string) []kg.ColumnRef {
	number, _ := strconv.ParseFloat(text, 64)
	var keys, others []kg.ColumnRef
	for _, table := range v.Graph.Tables {
		for _, column := range table.Columns {
			least, _ := strconv.ParseFloat(column.Min, 64)
			most, _ := strconv.ParseFloat(column.Max, 64)
			isOutside := v.Graph.IsExact(table) && (number < least || number > most)
			switch ref := (kg.ColumnRef{Table: table.Name, Column: column.Name}); {
			case isOutside || column.Kind != kg.Integer && column.Kind != kg.Decimal:
			case slices.Contains(table.PrimaryKey, column.Name):
				keys = append(keys, ref)
			default:
				others = append(others, ref)
			}
		}
	}
	return append(keys, others...)
}
