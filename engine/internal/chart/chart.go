// Package chart chooses the chart that suits a result, and draws it as SVG or PNG.
// The page and workbooks draw the same Chart in their own ways. docs/reports.md gives the rules.
package chart

import (
	"math"
	"slices"

	"joinery/engine/internal/display"
)

// Kind is the form of a chart.
type Kind string

// The kinds. Bars lie on their side so that their labels can be read, and Columns stand along a time axis.
const (
	Headline  Kind = "headline"
	Line      Kind = "line"
	Columns   Kind = "columns"
	Bars      Kind = "bars"
	Waterfall Kind = "waterfall"
	Scatter   Kind = "scatter"
)

// Chart is all that is needed to draw one.
type Chart struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	// Note says what the chart leaves out.
	Note string `json:"note,omitempty"`
	// Labels name the places along the axis. On a time axis every period has one, whether or not it has a row.
	Labels []string `json:"labels"`
	// Series are drawn side by side unless they are Stacked. A Scatter has two, for its axes, and a Headline one for each figure.
	Series  []Series `json:"series"`
	Stacked bool     `json:"stacked,omitempty"`
}

// Series is one line, or the bars of one colour.
type Series struct {
	Name   string         `json:"name"`
	Colour string         `json:"colour"`
	Format display.Format `json:"format"`
	// Marks has an entry for each label, which is nil at a gap.
	Marks []*Mark `json:"marks"`
}

// Mark is one figure of a chart.
type Mark struct {
	Value float64 `json:"value"`
	// Base is where a waterfall's bar starts.
	Base float64 `json:"base,omitempty"`
	// Text is the figure as a table shows it.
	Text string `json:"text"`
	// Row and Column are its cell in the result. Row is -1 for a figure that is no single cell.
	Row    int `json:"row"`
	Column int `json:"column"`
}

// colours tell series apart on white and on a dark page.
var colours = []string{"#4c7be8", "#e0993b", "#2fa58a", "#d9607a", "#8e6fd8", "#4fb3d9", "#9aa63a", "#8b94a7"}

// Step is a part of a change.
type Step struct {
	Label  string
	Change float64
}

// NewWaterfall leads from one figure to another by steps. Its series are the two totals, the rises and the falls.
func NewWaterfall(title, from, to string, before float64, steps []Step, percent bool) Chart {
	figures, level := []float64{before}, before
	for _, step := range steps {
		figures, level = append(figures, step.Change), level+step.Change
	}
	// Sums of floats leave dust in the last digits, which would give whole numbers decimal places.
	if whole := math.Round(level); math.Abs(level-whole) < 1e-6 {
		level = whole
	}
	format := display.Amounts(percent, append(figures, level)...)
	c := Chart{Kind: Waterfall, Title: title, Labels: []string{from}, Stacked: true}
	series := func(name, colour string) Series {
		return Series{Name: name, Colour: colour, Format: format, Marks: make([]*Mark, len(steps)+2)}
	}
	totals, rises, falls := series("total", colours[0]), series("rise", colours[2]), series("fall", colours[3])
	totals.Marks[0] = &Mark{Value: before, Text: format.Number(before), Row: -1}
	totals.Marks[len(steps)+1] = &Mark{Value: level, Text: format.Number(level), Row: -1}
	base := before
	for i, step := range steps {
		mark := &Mark{Value: step.Change, Base: base, Text: format.Number(step.Change), Row: -1}
		if step.Change < 0 {
			falls.Marks[i+1] = mark
		} else {
			mark.Text, rises.Marks[i+1] = "+"+mark.Text, mark
		}
		c.Labels, base = append(c.Labels, step.Label), base+step.Change
	}
	c.Labels, c.Series = append(c.Labels, to), []Series{totals, rises, falls}
	return c
}

// Stack gives a waterfall as plain stacked bars, for libraries that have no floating ones. Series with no colour hold the others up.
// A bar that crosses zero has a part on each side, so each series is given twice.
func (c Chart) Stack() []Series {
	var stack []Series
	for _, side := range []float64{1, -1} {
		lift := Series{Format: c.Series[0].Format, Marks: make([]*Mark, len(c.Labels))}
		stack = append(stack, lift)
		for _, series := range c.Series {
			part := series
			part.Marks = make([]*Mark, len(c.Labels))
			for i, mark := range series.Marks {
				if mark != nil {
					from, to := max(0, side*mark.Base), max(0, side*(mark.Base+mark.Value))
					lift.Marks[i], part.Marks[i] = &Mark{Value: side * min(from, to)}, &Mark{Value: side * math.Abs(to-from)}
				}
			}
			stack = append(stack, part)
		}
	}
	return stack
}

// extent is the lowest and highest point that series reach, with zero between them.
func extent(series []Series, stacked bool) (low, high float64) {
	for i := range series[0].Marks {
		below, above := 0.0, 0.0
		for _, s := range series {
			if mark := s.Marks[i]; mark != nil && stacked {
				below, above = below+min(0, mark.Value), above+max(0, mark.Value)
			} else if mark != nil {
				below, above = min(below, mark.Value), max(above, mark.Value)
			}
		}
		low, high = min(low, below), max(high, above)
	}
	return low, high
}

func (s Series) hasGaps() bool { return slices.Contains(s.Marks, nil) }

// HasLegend reports whether the series need their names beside them.
func (c Chart) HasLegend() bool { return len(c.Series) > 1 && c.Kind != Waterfall && c.Kind != Scatter }

// Restyle makes the chart a line, bars side by side, or stacked bars. It reports false, and changes nothing, if that would mislead.
func (c *Chart) Restyle(style string) bool {
	isOverTime := c.Kind == Line || c.Kind == Columns
	addsUp := !slices.ContainsFunc(c.Series, func(s Series) bool { return !s.Format.Additive })
	switch {
	case style == "line" && isOverTime:
		c.Kind, c.Stacked = Line, false
	case style == "line" || style == "stacked" && !addsUp || !isOverTime && c.Kind != Bars:
		return false
	case isOverTime:
		c.Kind, c.Stacked = Columns, style == "stacked"
	default:
		c.Stacked = style == "stacked"
	}
	return true
}
