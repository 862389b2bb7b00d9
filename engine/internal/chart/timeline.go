package chart

import (
	"slices"
	"strconv"
	"time"

	"joinery/engine/internal/display"
)

// mostPeriods is over ten years of days. mostCells bounds the periods of all series together.
const mostPeriods, mostCells = 4000, 1 << 20

const secondsInDay = 24 * 60 * 60

// scale puts the cells of a period's column on a line of whole numbers.
type scale struct {
	position func(cell any) int64
	name     func(position int64) string
	// step is the distance between neighbouring periods, or 0 if only the cells can tell.
	step int64
}

// overTime draws a figure along the period that has most values, with a series for each value of the other columns.
func (c chooser) overTime(measure int) (Chart, bool) {
	periods := slices.DeleteFunc(slices.Clone(c.splits), func(i int) bool { return c.Formats[i].Role != display.Period })
	if len(periods) == 0 || c.distinct(c.splits...) < len(c.rows) {
		return Chart{}, false
	}
	along := slices.MaxFunc(periods, func(a, b int) int { return c.distinct(a) - c.distinct(b) })
	others := slices.DeleteFunc(slices.Clone(c.splits), func(i int) bool { return i == along })
	series := c.distinct(others...)
	// Rows that each have their own label are a list of things with dates, not a figure over time.
	if series == len(c.rows) {
		return Chart{}, false
	}
	labels, places := c.timeline(along)
	if len(labels) < 2 || series*len(labels) > mostCells {
		return Chart{}, false
	}
	chart := Chart{Kind: Line, Labels: labels}
	measures, isAdditive := []int{measure}, c.Formats[measure].Additive
	if len(others) > 0 {
		// Years that are compared month by month are not parts of a whole.
		chart.Stacked = isAdditive && len(labels) <= mostStacks && len(periods) == 1
		c.spread(&chart, measure, others, places)
	} else {
		measures = c.peers(measure)
		for _, peer := range measures {
			c.spread(&chart, peer, nil, places)
			chart.Series[len(chart.Series)-1].Name = c.Heading(peer)
		}
	}
	if chart.Stacked || isAdditive && len(labels) <= fewPeriods {
		chart.Kind = Columns
	}
	if slices.Contains(places, -1) {
		chart.addNote("Rows with no %s are left out.", c.Heading(along))
	}
	chart.Title = c.title(measures, append([]int{along}, c.named(others)...))
	return chart, true
}

// timeline names every period from a column's first to its last, and gives each row's place among them, or -1 if it has none.
// There are no labels if the periods are too many.
func (c chooser) timeline(column int) (labels []string, places []int) {
	s := c.scale(column)
	positions := map[int]int64{}
	var sorted []int64
	for row, cells := range c.rows {
		if cells[column] != nil {
			positions[row] = s.position(cells[column])
			sorted = append(sorted, positions[row])
		}
	}
	slices.Sort(sorted)
	first, step := sorted[0], s.step
	for _, position := range sorted {
		step = gcd(step, position-first)
	}
	if step <= 0 || float64(sorted[len(sorted)-1])-float64(first) >= float64(step)*mostPeriods {
		return nil, nil
	}
	for i := range (sorted[len(sorted)-1]-first)/step + 1 {
		labels = append(labels, s.name(first+i*step))
	}
	places = slices.Repeat([]int{-1}, len(c.rows))
	for row, position := range positions {
		places[row] = int((position - first) / step)
	}
	return labels, places
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (c chooser) scale(column int) scale {
	format := c.Formats[column]
	if format.Numeric {
		position := func(cell any) int64 { return int64(display.Float(cell)) }
		return scale{position, func(position int64) string { return strconv.FormatInt(position, 10) }, 1}
	}
	moment := func(cell any) time.Time {
		at, _ := display.Moment(cell)
		return at
	}
	always := func(test func(time.Time) bool) bool {
		return !slices.ContainsFunc(c.rows, func(row []any) bool { return row[column] != nil && !test(moment(row[column])) })
	}
	isDays := always(func(at time.Time) bool { return at.Unix()%secondsInDay == 0 })
	startsMonths := always(func(at time.Time) bool { return at.Day() == 1 })
	endsMonths := always(func(at time.Time) bool { return at.AddDate(0, 0, 1).Day() == 1 })
	months := display.GrainMonths[format.Grain]
	if months > 0 || format.Grain == "" && isDays && (startsMonths || endsMonths) {
		grain := format.Grain
		if months == 0 {
			grain = "month"
		}
		position := func(cell any) int64 { return int64(12*moment(cell).Year() + int(moment(cell).Month()) - 1) }
		name := func(position int64) string {
			return display.PeriodName(time.Date(0, time.Month(position+1), 1, 0, 0, 0, 0, time.UTC), grain)
		}
		return scale{position, name, int64(display.GrainMonths[grain])}
	}
	layout, step := "2006-01-02 15:04", int64(0)
	if isDays {
		layout, step = time.DateOnly, secondsInDay
	}
	weekday := moment(c.rows[0][column]).Weekday()
	isWeekly := isDays && len(c.rows) > 2 && always(func(at time.Time) bool { return at.Weekday() == weekday })
	if format.Grain == "week" || format.Grain == "" && isWeekly {
		step = 7 * secondsInDay
	}
	position := func(cell any) int64 { return moment(cell).Unix() }
	return scale{position, func(position int64) string { return time.Unix(position, 0).UTC().Format(layout) }, step}
}
