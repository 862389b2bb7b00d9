package eval

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"joinery/engine"
)

// respellings are an answer's columns, each also in the other spellings that a business question's answer may have:
// a ratio for its percentage, a period as its first day, year or number, and a name in one column for two.
func respellings(answer engine.Rows) [][]string {
	var spelt [][]string
	add := func(respell func(row []any) any) {
		column := make([]string, len(answer.Rows))
		for i, row := range answer.Rows {
			column[i] = comparableText(respell(row))
		}
		if !slices.ContainsFunc(spelt, func(other []string) bool { return slices.Equal(other, column) }) {
			spelt = append(spelt, column)
		}
	}
	for i := range answer.Columns {
		for _, respell := range spellings {
			add(func(row []any) any { return respell(row[i]) })
		}
		if i > 0 {
			add(func(row []any) any { return engine.CellText(row[i-1]) + " " + engine.CellText(row[i]) })
			add(func(row []any) any {
				return fmt.Sprintf("%s-%02s-01", engine.CellText(row[i-1]), engine.CellText(row[i]))
			})
		}
	}
	return spelt
}

var spellings = []func(cell any) any{
	func(cell any) any { return cell },
	scaled(0.01), scaled(100),
	asDay(time.DateOnly), asDay("2006"), asDay("1"),
}

func scaled(factor float64) func(any) any {
	return func(cell any) any {
		number, err := strconv.ParseFloat(engine.CellText(cell), 64)
		if err != nil {
			return cell
		}
		return json.Number(strconv.FormatFloat(number*factor, 'e', 10, 64))
	}
}

// asDay respells a year, a month, a day or its midnight.
func asDay(layout string) func(any) any {
	return func(cell any) any {
		for _, written := range []string{"2006", "2006-01", time.DateOnly, "2006-01-02T00:00:00"} {
			if day, err := time.Parse(written, engine.CellText(cell)); err == nil {
				return day.Format(layout)
			}
		}
		return cell
	}
}
