package check

import (
	"fmt"
	"strconv"
	"time"

	"joinery/kg"
)

const dayLength = len(time.DateOnly)

// bareDays finds a timestamp compared with a day, which stands for that day's first instant only.
func bareDays(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		day, err := time.Parse(time.DateOnly, f.value())
		if err != nil || f.ref.Column.Kind != kg.Timestamp || f.function != "" || !f.tests("=", "<=", ">", "in") {
			continue
		}
		name := a.Dialect.Ident(f.ref.Column.Name)
		if a.exists(f.ref.Table, fmt.Sprintf("%s > '%s' AND %[1]s < '%[3]s'", name, f.value(), day.AddDate(0, 0, 1).Format(time.DateOnly))) != 1 {
			continue
		}
		found := issue{
			code: "timestamp_vs_day", severity: Warning, edits: a.wrap(f.ref.Expr, "CAST(%s AS DATE)"),
			message: fmt.Sprintf("%s has times of day, and '%s' means midnight, so the rest of that day falls on the wrong side.", f.ref.Stored(), f.value()),
		}
		if !f.tests(">") { // "after the 1st" and "since the 1st" are both written this way
			found.repair = fmt.Sprintf("Compared %s by whole days.", f.ref.Stored())
		}
		a.report(found)
	}
}

// datesOutOfRange finds a filter on dates that no row can meet.
func datesOutOfRange(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		column, value := f.ref.Column, f.value()
		if !column.Kind.IsTime() || len(column.Min) < dayLength || len(column.Max) < dayLength {
			continue
		}
		length := dayLength
		if _, err := strconv.Atoi(value); f.function == "year" && err == nil && len(value) == 4 {
			length = 4
		} else if _, err := time.Parse(time.DateOnly, value[:min(len(value), dayLength)]); err != nil {
			continue
		}
		early, late := value[:length] < column.Min[:length], value[:length] > column.Max[:length]
		if (early && f.tests("=", "<", "<=") || late && f.tests("=", ">", ">=")) && a.noRowMeets(f) {
			a.warn("date_out_of_range", "%s runs from %s to %s, so no row has %s %s.", f.ref.Stored(), column.Min[:dayLength], column.Max[:dayLength], f.operator, value)
		}
	}
}

// noRowMeets confirms what a profile's range suggests, where the profile may be old or of a sample.
func (a *analysis) noRowMeets(f filter) bool {
	subject := a.Dialect.Ident(f.ref.Column.Name)
	if f.function == "year" {
		subject = "EXTRACT(YEAR FROM " + subject + ")"
	}
	return a.Graph.IsExact(f.ref.Table) || a.exists(f.ref.Table, subject+" "+f.operator+" "+a.text(f.literal)) == 0
}
