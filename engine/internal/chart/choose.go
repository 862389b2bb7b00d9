package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"joinery/engine/internal/display"
)

const (
	mostFigures = 6
	mostBars    = 30
	mostSeries  = 8
	// mostCharts bounds the choices offered for a wide result.
	mostCharts = 8
	// Up to fewPeriods are columns and not a line, and up to mostStacks are stacked.
	fewPeriods, mostStacks = 6, 36
	// Measures share an axis if none is this many times another.
	mostTimes   = 10
	mostGrouped = 3
	mostPoints  = 5000
)

// chooser is a result, with its columns sorted into figures and what they are split by.
type chooser struct {
	display.Table
	rows     [][]any
	measures []int
	// splits are the other columns, less those that have one value throughout.
	splits []int
}

// Choose gives the charts that suit a result, best first. The later ones show its other figures. There may be none.
func Choose(table display.Table) []Chart {
	c := chooser{Table: table.InWords(), rows: table.Rows.Rows}
	for i, format := range table.Formats {
		if format.Role == display.Measure {
			c.measures = append(c.measures, i)
		} else if format.Role != display.Other && c.distinct(i) > 1 {
			c.splits = append(c.splits, i)
		}
	}
	charts := []Chart{}
	switch {
	case len(c.rows) == 0 || len(c.measures) == 0:
		return charts
	case len(c.rows) == 1 && len(c.Columns) <= mostFigures && !c.Truncated:
		return append(charts, c.headline())
	}
	// The figure that the rows are ranked by comes first, and then totals before figures that are only listed.
	slices.SortStableFunc(c.measures, func(a, b int) int { return cmp.Compare(c.weight(b), c.weight(a)) })
	for _, measure := range c.measures[:min(len(c.measures), mostCharts)] {
		if chart, ok := c.chartOf(measure); ok && !slices.ContainsFunc(charts, func(other Chart) bool { return other.Title == chart.Title }) {
			charts = append(charts, c.finished(chart))
		}
	}
	if len(charts) == 0 && len(c.measures) == 2 && len(c.Columns) <= 3 && len(c.rows) > 2 {
		charts = append(charts, c.finished(c.scatter()))
	}
	return charts
}

func (c chooser) weight(measure int) int {
	switch format := c.Formats[measure]; {
	case format.Ranks:
		return 2
	case format.Total:
		return 1
	}
	return 0
}

func (c chooser) isRanking() bool { return c.Formats[c.measures[0]].Ranks }

func (c chooser) chartOf(measure int) (Chart, bool) {
	if len(c.splits) == 0 {
		return Chart{}, false
	}
	if c.isRanking() {
		return c.bars([]int{measure})
	}
	if chart, ok := c.overTime(measure); ok {
		return chart, true
	}
	if chart, ok := c.crossed(measure); ok {
		return chart, true
	}
	if peers := c.peers(measure); len(peers) <= mostGrouped && len(peers)*len(c.rows) <= mostBars {
		return c.bars(peers)
	}
	return c.bars([]int{measure})
}

func (c chooser) finished(chart Chart) Chart {
	for i := range chart.Series {
		chart.Series[i].Colour = colours[i%len(colours)]
	}
	if c.Truncated {
		chart.addNote("Only the first %s rows were read.", display.Number(float64(len(c.rows))))
	}
	return chart
}

func (c *Chart) addNote(format string, args ...any) {
	c.Note = strings.TrimSpace(c.Note + " " + fmt.Sprintf(format, args...))
}

// key tells apart the rows that differ in some columns.
func (c chooser) key(row int, columns ...int) string {
	var key strings.Builder
	for _, column := range columns {
		fmt.Fprintf(&key, "%#v,", c.rows[row][column])
	}
	return key.String()
}

func (c chooser) distinct(columns ...int) int {
	seen := map[string]bool{}
	for row := range c.rows {
		seen[c.key(row, columns...)] = true
	}
	return len(seen)
}

// named leaves out identifiers where there are names to read.
func (c chooser) named(columns []int) []int {
	if !slices.ContainsFunc(columns, func(i int) bool { return c.Formats[i].Role == display.Label }) {
		return columns
	}
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return c.Formats[i].Role == display.Identifier })
}

func (c chooser) label(row int, columns []int) string {
	var parts []string
	for _, column := range columns {
		parts = append(parts, c.Text(row, column))
	}
	return strings.Join(parts, " · ")
}

func (c chooser) title(measures, splits []int) string {
	list := func(columns []int) string {
		var names []string
		for _, column := range columns {
			names = append(names, c.Heading(column))
		}
		return strings.Join(names, " and ")
	}
	return list(measures) + " by " + list(splits)
}

// mark is nil for a cell that is NULL or not finite.
func (c chooser) mark(row, column int) *Mark {
	value := display.Float(c.rows[row][column])
	if math.IsNaN(value) {
		return nil
	}
	return &Mark{Value: value, Text: c.Text(row, column), Row: row, Column: column}
}

// series has a mark for each of the first rows.
func (c chooser) series(measure, rows int) Series {
	s := Series{Name: c.Heading(measure), Format: c.Formats[measure], Marks: make([]*Mark, rows)}
	for row := range rows {
		s.Marks[row] = c.mark(row, measure)
	}
	return s
}

// peers are the measures that can share an axis with one, itself included.
func (c chooser) peers(measure int) []int {
	size := func(column int) float64 {
		low, high := extent([]Series{c.series(column, len(c.rows))}, false)
		return max(-low, high)
	}
	own, ownSize := c.Formats[measure], size(measure)
	peers := slices.DeleteFunc(slices.Clone(c.measures), func(other int) bool {
		format := c.Formats[other]
		isAlike := format.Percent == own.Percent && (format.Decimals == 0) == (own.Decimals == 0)
		return other != measure && (!isAlike || size(other) > mostTimes*ownSize || ownSize > mostTimes*size(other))
	})
	if len(peers) > mostSeries {
		return []int{measure}
	}
	return peers
}

func (c chooser) headline() Chart {
	chart := Chart{Kind: Headline, Labels: []string{""}}
	for column := range c.Columns {
		s := c.series(column, 1)
		s.Colour = colours[0]
		s.Marks[0] = cmp.Or(s.Marks[0], &Mark{Text: c.Text(0, column), Column: column})
		chart.Series = append(chart.Series, s)
	}
	return chart
}

// bars gives each row its own bar, in the order of the result. Rows that are only listed must differ in their labels.
func (c chooser) bars(measures []int) (Chart, bool) {
	isSummary := c.Formats[measures[0]].Total || c.isRanking()
	if !isSummary && (len(c.rows) > mostBars || c.distinct(c.splits...) < len(c.rows)) {
		return Chart{}, false
	}
	shown, splits := min(len(c.rows), mostBars), c.named(c.splits)
	splits = splits[:min(len(splits), mostGrouped)]
	chart := Chart{Kind: Bars, Title: c.title(measures, splits)}
	for row := range shown {
		chart.Labels = append(chart.Labels, c.label(row, splits))
	}
	for _, measure := range measures {
		chart.Series = append(chart.Series, c.series(measure, shown))
	}
	if shown < len(c.rows) {
		chart.addNote("The first %d of %s rows.", shown, display.Number(float64(len(c.rows))))
	}
	return chart, true
}

// crossed draws a figure by two groups that each repeat: bars for the one with more values, and colours for the other.
func (c chooser) crossed(measure int) (Chart, bool) {
	splits := c.named(c.splits)
	if len(splits) != 2 || c.distinct(splits...) < len(c.rows) {
		return Chart{}, false
	}
	along, across := splits[0], splits[1]
	if c.distinct(along) < c.distinct(across) {
		along, across = across, along
	}
	if count := c.distinct(along); count == len(c.rows) || count > mostBars {
		return Chart{}, false
	}
	chart := Chart{Kind: Bars, Title: c.title([]int{measure}, []int{along, across}), Stacked: c.Formats[measure].Additive}
	places, seen := make([]int, len(c.rows)), map[string]int{}
	for row := range c.rows {
		key := c.key(row, along)
		if _, known := seen[key]; !known {
			seen[key], chart.Labels = len(chart.Labels), append(chart.Labels, c.Text(row, along))
		}
		places[row] = seen[key]
	}
	c.spread(&chart, measure, []int{across}, places)
	return chart, true
}

// spread gives the chart a series for each value of some columns. places has each row's label, or -1 to leave it out.
func (c chooser) spread(chart *Chart, measure int, by, places []int) {
	seen := map[string]int{}
	for row, place := range places {
		if place < 0 {
			continue
		}
		key := c.key(row, by...)
		if _, known := seen[key]; !known {
			seen[key] = len(chart.Series)
			series := Series{Name: c.label(row, c.named(by)), Format: c.Formats[measure], Marks: make([]*Mark, len(chart.Labels))}
			chart.Series = append(chart.Series, series)
		}
		chart.Series[seen[key]].Marks[place] = c.mark(row, measure)
	}
	if len(chart.Series) > mostSeries {
		chart.keepLargest()
	}
}

// keepLargest leaves as many series as there are colours. In a stack, the last is the sum of the rest.
func (c *Chart) keepLargest() {
	size := func(s Series) float64 {
		low, high := extent([]Series{s}, false)
		return high - low
	}
	all := c.Series
	slices.SortStableFunc(all, func(a, b Series) int { return cmp.Compare(size(b), size(a)) })
	if !c.Stacked {
		c.Series = all[:mostSeries]
		c.addNote("The %d largest of %d series.", mostSeries, len(all))
		return
	}
	others := all[mostSeries-1:]
	rest := Series{Name: fmt.Sprintf("%d others", len(others)), Format: all[0].Format, Marks: make([]*Mark, len(c.Labels))}
	for _, series := range others {
		for i, mark := range series.Marks {
			if mark != nil {
				sum := cmp.Or(rest.Marks[i], &Mark{}).Value + mark.Value
				rest.Marks[i] = &Mark{Value: sum, Text: rest.Format.Number(sum), Row: -1, Column: mark.Column}
			}
		}
	}
	c.Series = slices.Concat(all[:mostSeries-1], []Series{rest})
}

func (c chooser) scatter() Chart {
	x, y, shown := min(c.measures[0], c.measures[1]), max(c.measures[0], c.measures[1]), min(len(c.rows), mostPoints)
	chart := Chart{Kind: Scatter, Title: c.title([]int{y}, []int{x}), Series: []Series{c.series(x, shown), c.series(y, shown)}}
	for row := range shown {
		chart.Labels = append(chart.Labels, c.label(row, c.splits))
	}
	if shown < len(c.rows) {
		chart.addNote("The first %s rows.", display.Number(mostPoints))
	}
	return chart
}
