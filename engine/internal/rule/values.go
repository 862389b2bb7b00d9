package rule

import (
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// AsNumber is the format that turns numbers held as text into numbers.
func (a *Analysis) AsNumber() string {
	if a.IsDuckDB() {
		return "TRY_CAST(%s AS DOUBLE)"
	}
	return "CAST(%s AS DECIMAL(38, 10))"
}

// AsMoment is the format that turns a column of text or epoch numbers into timestamps, or "".
func (a *Analysis) AsMoment(column *kg.Column) string {
	switch {
	case !a.IsDuckDB():
		return ""
	case IsISOText(column):
		return "TRY_CAST(%s AS TIMESTAMP)"
	case column.Form == kg.DateAsText && column.Layout != "":
		return "try_strptime(%s, '" + column.Layout + "')"
	}
	return map[kg.Form]string{
		kg.EpochSeconds: "CAST(to_timestamp(%s) AS TIMESTAMP)", kg.EpochMillis: "epoch_ms(%s)", kg.EpochMicros: "make_timestamp(%s)",
		kg.DateAsNumber: "try_strptime(CAST(%s AS VARCHAR), '%Y%m%d')",
	}[column.Form]
}

// IsISOText reports whether a column holds dates as text that sorts by time.
func IsISOText(column *kg.Column) bool {
	return column.Form == kg.DateAsText && strings.HasPrefix(column.Layout, "%Y-")
}

// Day is the day that a literal such as '2024-03-01 09:00' starts with, or "".
func Day(literal *sqlast.Expr) string {
	day := literal.Uncast().Name
	day = day[:min(len(day), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return ""
	}
	return day
}

// Spellings are the stored values, of any column, that differ from a text only in case, accents and spacing.
func (a *Analysis) Spellings(text string) []kg.Value {
	folded := words.Fold(text)
	var spellings []kg.Value
	for _, v := range slices.Concat(a.Values.Find(folded), a.Values.Near(folded, min(1, len(folded)/3))) {
		if v.Kind == kg.WholeValue && words.Squash(v.Value) == words.Squash(text) && !slices.Contains(spellings, v) {
			spellings = append(spellings, v)
		}
	}
	return spellings
}
