// Package explain says why a metric changed, how the main ones stand, which rows lie behind a figure, and how two exports
// differ. It asks no model, and reads the data through short queries. docs/explaining.md gives the methods.
package explain

import (
	"encoding/json"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/source"
	"joinery/kg"
)

// Summary is a result for people: plain sentences, and the table that goes with them.
type Summary struct {
	Text string `json:"text"`
	source.Rows
	Findings []finding.Finding `json:"findings"`
	// PercentRows are the rows whose metric is in hundredths.
	PercentRows []int `json:"-"`
}

func (s *Summary) markPercent(row int, isPercent bool) {
	if isPercent {
		s.PercentRows = append(s.PercentRows, row)
	}
}

// Movement is a figure in two periods. Its numbers are exact, and nil where there is none.
type Movement struct {
	Before *json.Number `json:"before"`
	After  *json.Number `json:"after"`
	Change *json.Number `json:"change"`
	// Growth is the change in percent.
	Growth *float64 `json:"growth"`
	// Query is the short query that gives Before and After.
	Query string `json:"query"`
}

// Verdict is what kind of change Why found.
type Verdict string

// The verdicts.
const (
	// Concentrated has causes.
	Concentrated Verdict = "concentrated"
	// Even is more than chance, and no segment moved otherwise than the rest.
	Even Verdict = "even"
	// Chance is within what the rows vary by anyway.
	Chance    Verdict = "chance"
	Unchanged Verdict = "unchanged"
	// Untested is of a metric that is not made of sums and counts, or of a period with no rows.
	Untested Verdict = "untested"
)

// Explanation is why a metric changed. Its rows are the steps from Before to After.
type Explanation struct {
	// Request asks for the same again, with nothing left to a default.
	Request WhyRequest `json:"request"`
	// Metric is the name for people, and Reading its meaning in words.
	Metric  string `json:"metric"`
	Reading string `json:"reading"`
	// Percent says that the metric is in hundredths.
	Percent bool          `json:"percent"`
	Period  period.Period `json:"period"`
	Versus  period.Period `json:"versus"`
	Movement
	Verdict Verdict `json:"verdict"`
	// Chance is the probability of so large a change in the total if nothing had really changed.
	Chance *float64 `json:"chance"`
	// Causes moved otherwise than the rest, by more than chance.
	Causes []Cause `json:"causes"`
	// Steps are a waterfall: they add up to Change. They are the causes, or else the largest movers, and then everything else.
	Steps []Step `json:"steps"`
	// Splits divide Change in other ways, such as into price, volume and mix.
	Splits []Split `json:"splits"`
	// Breakdowns give the largest movers of each group that was searched, whether or not they could be chance.
	Breakdowns []Breakdown `json:"breakdowns"`
	Summary
}

// Attribute is one value of a group. Value is nil for the rows that have none.
type Attribute struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	Value  any    `json:"value"`
}

// Mover is a segment of the rows, and how it changed.
type Mover struct {
	Segment []Attribute `json:"segment"`
	// Label is the segment in words, and Condition as a short query's WHERE.
	Label     string `json:"label"`
	Condition string `json:"condition"`
	Movement
}

// Cause is a segment that moved otherwise than the rest.
type Cause struct {
	Mover
	// Expected is what After would be had the segment moved as the rest did.
	Expected float64 `json:"expected"`
	// Chance is the probability that noise would single out any segment so clearly.
	Chance float64 `json:"chance"`
}

// Step is a part of a change.
type Step struct {
	Label  string  `json:"label"`
	Change float64 `json:"change"`
}

// Split divides a change into steps that add up to it.
type Split struct {
	// Kind is price_volume_mix, rate_mix or new_lost_kept, and By the things or the group that it is worked out over.
	Kind  string `json:"kind"`
	By    string `json:"by"`
	Steps []Step `json:"steps"`
	// Query is the short query from whose rows the steps follow.
	Query string `json:"query"`

	plainBy string
}

// Breakdown is a change by the values of one group.
type Breakdown struct {
	// Group is the column, as a short query spells it.
	Group  string  `json:"group"`
	Movers []Mover `json:"movers"`
	// Query is the short query for all of the group's values.
	Query string `json:"query"`
}

// Overview is how the main metrics stand. Its rows are one for each metric.
type Overview struct {
	// Request asks for the same again.
	Request     OverviewRequest `json:"request"`
	Period      period.Period   `json:"period"`
	Versus      period.Period   `json:"versus"`
	YearEarlier period.Period   `json:"year_earlier"`
	// Earlier and Later are the neighbouring periods, as a request spells them.
	Earlier string     `json:"earlier"`
	Later   string     `json:"later"`
	Metrics []Standing `json:"metrics"`
	// Why explains the first metric's change, and has its largest movers. It is nil if only the figures were asked for.
	Why *Explanation `json:"why"`
	// Problems are what is wrong with the data: unread files, orphans, gaps and duplicates.
	Problems []finding.Finding `json:"problems"`
	// FileNotes say how the sources were read, such as a row of totals that was set aside.
	FileNotes []kg.Note `json:"file_notes"`
	Summary
}

// Standing is one metric of an overview. Its Movement is from the period before.
type Standing struct {
	Metric  string `json:"metric"`
	Reading string `json:"reading"`
	Percent bool   `json:"percent"`
	// Shown is the figures as people read them.
	Shown Shown `json:"shown"`
	Movement
	// OnYear is the movement from a year earlier.
	OnYear Movement `json:"on_year"`
	// Trend is the metric in the latest periods, oldest first, and TrendQuery the short query for it.
	Trend      []Point `json:"trend"`
	TrendQuery string  `json:"trend_query"`
}

// Shown is a standing in words. A part that is not known is empty.
type Shown struct {
	// Value is such as 70,565.13 or 4.2%.
	Value string `json:"value"`
	// Change and OnYear are such as "up 26.5% on November 2025".
	Change string `json:"change"`
	OnYear string `json:"on_year"`
}

// Point is a metric in the period that starts on a day.
type Point struct {
	Start string       `json:"start"`
	Value *json.Number `json:"value"`
}
