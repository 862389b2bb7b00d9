package prompt

import (
	"testing"

	"joinery/engine/source"
)

func TestASentenceMustAgreeWithTheRowsInDirection(t *testing.T) {
	named := func(first, second string) []source.Column { return []source.Column{{Name: first}, {Name: second}} }
	falling := source.Rows{Columns: named("month", "revenue"), Rows: [][]any{{"2024-05-01", 90}, {"2024-06-01", 70}}}
	ranked := source.Rows{Columns: named("country", "revenue"), Rows: [][]any{{"Peru", 9}, {"Mali", 7}, {"Laos", 2}}}
	growth := source.Rows{Columns: named("month", "revenue growth"), Rows: [][]any{{"2024-06-01", -22.2}}}
	for _, c := range []struct {
		sentence string
		rows     source.Rows
		holds    bool
	}{
		{"Revenue fell from 90 to 70.", falling, true},
		{"Revenue rose from 70 to 90.", falling, false},
		{"Revenue was 90, then 70.", falling, true},
		{"Peru has the most, while Laos has the least.", ranked, true},
		{"Mali has the highest revenue.", ranked, false},
		{"Mali earned more than Laos.", ranked, true},
		{"Laos earned more than Mali.", ranked, false},
		{"Revenue is growing in Peru.", ranked, false},
		{"Revenue dropped by 22.2%.", growth, true},
		{"Revenue grew by 22.2%.", growth, false},
	} {
		if got := DirectionHolds(c.sentence, c.rows); got != c.holds {
			t.Errorf("%q holds: %t", c.sentence, got)
		}
	}
}
