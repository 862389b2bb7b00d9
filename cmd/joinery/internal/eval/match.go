package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine"
)

// gold is the accepted results of a question.
type gold struct {
	results []engine.Rows
	ordered bool
	// lenient allows for the spellings of a business question's answer.
	lenient bool
}

func runGold(ctx context.Context, e *engine.Engine, q question) (gold, error) {
	g := gold{ordered: q.Ordered, lenient: q.Kind != ""}
	for _, sql := range append([]string{q.SQL}, q.AltSQL...) {
		result, err := e.Query(ctx, engine.QueryRequest{SQL: sql, Limit: engine.AllRows, Unchecked: true})
		if err != nil {
			return g, fmt.Errorf("the expected SQL of %q fails: %w", q.Question, err)
		}
		g.results = append(g.results, result.Rows)
	}
	return g, nil
}

// accepts reports whether some choice of the answer's columns equals an accepted result.
func (g gold) accepts(answer engine.Rows) bool {
	return slices.ContainsFunc(g.results, func(expected engine.Rows) bool {
		blank := make([]string, len(expected.Rows))
		if len(answer.Rows) != len(expected.Rows) {
			return false
		}
		return g.assign(columnTexts(expected), columnTexts(answer), blank, blank) ||
			g.lenient && g.assign(columnTexts(expected), respellings(answer), blank, blank)
	})
}

// assign pairs the first wanted column with each column offered in turn. The rows so far are spelt in want and have.
func (g gold) assign(wanted, offered [][]string, want, have []string) bool {
	if len(wanted) == 0 {
		return true
	}
	want = extend(want, wanted[0])
	for i, column := range offered {
		if have := extend(have, column); g.same(want, have) && g.assign(wanted[1:], slices.Delete(slices.Clone(offered), i, i+1), want, have) {
			return true
		}
	}
	return false
}

func (g gold) same(a, b []string) bool {
	if !g.ordered {
		a, b = slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b))
	}
	return slices.Equal(a, b)
}

func extend(rows, column []string) []string {
	longer := make([]string, len(rows))
	for i := range rows {
		longer[i] = rows[i] + "\x00" + column[i]
	}
	return longer
}

func columnTexts(result engine.Rows) [][]string {
	columns := make([][]string, len(result.Columns))
	for _, row := range result.Rows {
		for i, cell := range row {
			columns[i] = append(columns[i], comparableText(cell))
		}
	}
	return columns
}

// comparableText spells whole numbers exactly, and fractions to five significant digits.
func comparableText(cell any) string {
	if cell == nil {
		return "\x01"
	}
	text := engine.CellText(cell)
	if _, isNumber := cell.(json.Number); !isNumber || !strings.ContainsAny(text, ".eE") {
		return text
	}
	number, _ := strconv.ParseFloat(text, 64)
	if number != float64(int64(number)) {
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', 4, 64), 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
