package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/display"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
)

// OverviewRequest chooses what an overview is of. Every field may be left out.
type OverviewRequest struct {
	Period  string   `json:"period,omitempty" jsonschema:"such as 2024-06, 2024-Q2 or last month; by default the data's last whole month"`
	Where   string   `json:"where,omitempty" jsonschema:"a condition of a short query, such as customers.country = 'France'"`
	Metrics []string `json:"metrics,omitempty" jsonschema:"names or aggregates; by default the main ones"`
	// FiguresOnly is much quicker on large data.
	FiguresOnly bool `json:"figures_only,omitempty" jsonschema:"leave out why the first metric changed, and the search for problems"`
}

const (
	mainMetrics = 8
	maxMetrics  = 50
	// enoughMetrics is how many named ones make an overview without plain counts and averages.
	enoughMetrics = 4
	// trendPeriods reaches back to the same month of the year before.
	trendPeriods = 13
)

// Survey says how the main metrics stand, why the first one changed, and what is wrong with the data.
func Survey(ctx context.Context, v *workspace.View, request OverviewRequest) (*Overview, error) {
	subjects, err := chooseSubjects(ctx, v, request)
	if err != nil {
		return nil, err
	}
	first := subjects[0]
	if err := first.choosePeriods(ctx, request.Period, ""); err != nil {
		return nil, err
	}
	o := &Overview{Period: first.after, Versus: first.before, YearEarlier: yearEarlier(first.after), Metrics: make([]Standing, len(subjects))}
	o.Request, o.Problems, o.FileNotes = request, []finding.Finding{}, workspace.OrEmpty(v.Snapshot.Notes)
	o.Request.Period, o.Earlier, o.Later = o.Period.String(), o.Versus.String(), o.Period.Back(-1).String()
	var steps []func(context.Context) error
	if !request.FiguresOnly {
		steps = append(steps,
			func(ctx context.Context) (err error) { o.Why, err = first.explain(ctx, nil); return err },
			func(ctx context.Context) (err error) { o.Problems, err = findProblems(ctx, subjects); return err })
	}
	for i, s := range subjects {
		s.before, s.after = o.Versus, o.Period
		if s.Date.Column == first.Date.Column {
			s.From, s.To = first.From, first.To
		}
		steps = append(steps, func(ctx context.Context) (err error) { o.Metrics[i], err = s.standing(ctx, o.YearEarlier); return err })
	}
	if err := together(ctx, steps...); err != nil {
		return nil, err
	}
	o.summarise(subjects)
	return o, nil
}

// yearEarlier keeps the days of the week for whole weeks.
func yearEarlier(p period.Period) period.Period {
	if p.Months() == 0 && p.Days()%7 == 0 {
		return period.Between(p.From().AddDate(0, 0, -364), p.To().AddDate(0, 0, -364))
	}
	return p.MonthsEarlier(12)
}

// chooseSubjects takes the metrics that are asked for, or else the first that have a date and can meet the condition.
func chooseSubjects(ctx context.Context, v *workspace.View, request OverviewRequest) (subjects []*subject, err error) {
	if len(request.Metrics) > maxMetrics {
		return nil, failure.Invalid("an overview has at most %d metrics, and %d were given", maxMetrics, len(request.Metrics))
	}
	names, isAsked := request.Metrics, len(request.Metrics) > 0
	if !isAsked {
		names = likelyMetrics(v.Graph)
	}
	var firstErr error
	for _, name := range names {
		if !isAsked && len(subjects) == mainMetrics {
			break
		}
		s, err := newSubject(ctx, v, name, request.Where)
		if err == nil && request.Where != "" {
			_, err = execute.Compiler(v).Compile(ctx, s.query(s.metric).String())
			firstErr = cmp.Or(firstErr, rejected(err))
		}
		if err = rejected(err); err != nil && (isAsked || !errors.As(err, new(*source.QueryError))) {
			return nil, err
		}
		isRepeat := err == nil && s.addsNothingTo(subjects)
		if err == nil && (isAsked || !isRepeat) {
			subjects = append(subjects, s)
		}
	}
	if len(subjects) == 0 {
		return nil, cmp.Or(firstErr, failure.Invalid(
			"an overview compares periods, and no table has a date: if one does, name it with joinery learn date TABLE.COLUMN"))
	}
	return subjects, nil
}

func (s *subject) isNamed() bool { return s.view.Graph.Term(s.title) != nil }

// addsNothingTo reports whether a plain count or average repeats a named metric, or its table has one and there are enough of them.
func (s *subject) addsNothingTo(chosen []*subject) bool {
	named := slices.DeleteFunc(slices.Clone(chosen), func(other *subject) bool { return !other.isNamed() })
	return slices.ContainsFunc(named, func(other *subject) bool {
		isPlainBeside := !s.isNamed() && slices.Contains(other.Tables, s.Tables[0])
		return s.metric == other.metric || isPlainBeside && (len(named) >= enoughMetrics || s.isWorkedOutAs(other))
	})
}

func (s *subject) isWorkedOutAs(other *subject) bool {
	if s.Denominator != "" {
		return s.Numerator == other.Numerator && s.Denominator == other.Denominator
	}
	return other.Additive && len(other.Inputs) == 0 // a count of all the rows
}

// likelyMetrics are revenue and the other terms, and then the rows and measures of the largest table that has a date.
func likelyMetrics(g *kg.Graph) (names []string) {
	revenue := g.Term("revenue")
	if revenue != nil {
		names = append(names, revenue.Name)
	}
	for _, term := range g.Terms {
		if revenue == nil || term.Name != revenue.Name {
			names = append(names, term.Name)
		}
	}
	dated := slices.DeleteFunc(slices.Clone(g.Tables), func(t *kg.Table) bool { return t.Date == "" && t.Header == "" || t.Calendar })
	if len(dated) == 0 {
		return names
	}
	largest := slices.MaxFunc(dated, func(a, b *kg.Table) int { return cmp.Compare(a.Rows, b.Rows) })
	names = append(names, largest.Name)
	for _, column := range largest.Columns {
		if column.Role == kg.Measure {
			names = append(names, averageOf(largest, column))
		}
	}
	return names
}

func (s *subject) standing(ctx context.Context, yearAgo period.Period) (Standing, error) {
	standing := Standing{Metric: s.title, Reading: s.Reading, Percent: s.Percent}
	onYear := *s
	onYear.before = yearAgo
	for movement, compared := range map[*Movement]*subject{&standing.Movement: s, &standing.OnYear: &onYear} {
		q := compared.comparison()
		rows, err := fetch(ctx, s.view, compared.inPeriods(q).String())
		if err != nil {
			return standing, err
		}
		if len(rows) != 1 {
			return standing, errConditionOnTotal
		}
		*movement = newMovement(s.known(rows[0][0], compared.before), s.known(rows[0][1], s.after), q.String())
	}
	if standing.After != nil {
		standing.Shown = Shown{s.level(approximate(standing.After)), s.against(standing.Movement, s.before), s.against(standing.OnYear, yearAgo)}
	}
	return standing, s.addTrend(ctx, &standing)
}

// grainOf is the time word of a period's trend, and the latest such period that it touches.
func grainOf(p period.Period) (word string, last period.Period) {
	switch months := p.Months(); {
	case months == 12 && p.From().Month() == time.January:
		return "year", p
	case p.Days() >= 28:
		return "month", period.MonthOf(p.LastDay())
	}
	return "date", period.Between(p.LastDay(), p.To())
}

// trendSpan is the days that a trend shows.
func trendSpan(p period.Period) period.Period {
	_, last := grainOf(p)
	return period.Between(slices.MinFunc([]time.Time{last.Back(trendPeriods - 1).From(), p.From()}, time.Time.Compare), last.To())
}

func (s *subject) addTrend(ctx context.Context, standing *Standing) error {
	word, last := grainOf(s.after)
	span := trendSpan(s.after)
	q := s.query(word, s.metric)
	q.Where = append(q.Where, span.Condition())
	standing.TrendQuery, standing.Trend = q.String(), []Point{}
	rows, err := fetch(ctx, s.view, standing.TrendQuery)
	cells := map[string]any{}
	for _, row := range rows {
		start := source.Text(row[0])
		if word == "year" {
			start += "-01-01"
		}
		cells[start] = row[1]
	}
	for p := last; p.End > span.Start && p.To().After(s.From); p = p.Back(1) {
		standing.Trend = append(standing.Trend, Point{p.Start, s.known(cells[p.Start], p)})
	}
	slices.Reverse(standing.Trend)
	return err
}

func (o *Overview) summarise(subjects []*subject) {
	o.Rows = newTable("metric", "value", "before", "growth", "year_earlier", "growth_on_year")
	o.Columns = append(o.Columns, source.Column{Name: "trend", Type: "VARCHAR"})
	lines := []string{o.Period.Name + subjects[0].scope() + ", against " + o.Versus.Name + " and " + o.YearEarlier.Name + "."}
	for i, m := range o.Metrics {
		o.Rows.Rows = append(o.Rows.Rows, []any{
			m.Metric, cellOf(m.After), cellOf(m.Before), rounded(m.Growth), cellOf(m.OnYear.Before), rounded(m.OnYear.Growth), sparkline(m.Trend),
		})
		o.markPercent(i, m.Percent)
		if i < moversShown && m.After != nil {
			clauses := slices.DeleteFunc([]string{m.Shown.Value, m.Shown.Change, m.Shown.OnYear}, func(clause string) bool { return clause == "" })
			lines = append(lines, fmt.Sprintf("%s was %s.%s", capital(m.Metric), strings.Join(clauses, ", "), describeTrend(m.Trend, o.Period)))
		}
	}
	if o.Why == nil {
		o.Text, o.Findings = strings.Join(lines, "\n"), o.Problems
		return
	}
	isProblem := func(f finding.Finding) bool { return slices.Contains(o.Problems, f) }
	o.Findings = append(slices.DeleteFunc(slices.Clone(o.Why.Findings), isProblem), o.Problems...)
	lines = append(lines, "", o.Why.Text, "")
	if len(o.Problems) == 0 {
		lines = append(lines, "No unmatched rows, missing days or duplicates were found in the tables behind these figures.")
	} else {
		lines = append(lines, "The data has "+counted(len(o.Problems), "problem")+":")
	}
	for _, problem := range o.Problems {
		lines = append(lines, "- "+problem.Message)
	}
	o.Text = strings.Join(lines, "\n")
}

// against is a clause such as "up 4.0% on May 2024", or nothing if there is no figure to compare with.
func (s *subject) against(m Movement, earlier period.Period) string {
	change := approximate(m.Change)
	size, way := s.amount(math.Abs(change)), "up"
	if m.Growth != nil && !s.Percent {
		size = display.Percent(math.Abs(*m.Growth))
	}
	switch {
	case m.Change == nil:
		return ""
	case change == 0:
		return "as in " + earlier.Name
	case change < 0:
		way = "down"
	}
	return way + " " + size + " on " + earlier.Name
}

func valuesOf(trend []Point) (values []float64) {
	for _, point := range trend {
		if point.Value != nil {
			values = append(values, approximate(point.Value))
		}
	}
	return values
}

// describeTrend speaks only of a run of three or more, or of a high or low among many periods.
func describeTrend(trend []Point, p period.Period) string {
	const leastRun, leastPeriods = 3, 6
	values := valuesOf(trend)
	if len(values) < leastRun+1 || len(values) < len(trend) {
		return ""
	}
	grain, _ := grainOf(p)
	unit := strings.Replace(grain, "date", "day", 1)
	last, run := len(values)-1, 0
	way := cmp.Compare(values[last], values[last-1])
	for run < last && cmp.Compare(values[last-run], values[last-run-1]) == way {
		run++
	}
	switch {
	case way != 0 && run >= leastRun:
		return fmt.Sprintf(" It has %s %s in a row.", map[int]string{-1: "fallen", 1: "risen"}[way], counted(run, unit))
	case len(values) >= leastPeriods && values[last] > slices.Max(values[:last]):
		return " That is the highest in " + counted(len(values), unit) + "."
	case len(values) >= leastPeriods && values[last] < slices.Min(values[:last]):
		return " That is the lowest in " + counted(len(values), unit) + "."
	}
	return ""
}

// sparkline draws a trend in characters, from its lowest value to its highest. An unknown value is a space.
func sparkline(trend []Point) string {
	bars, values := []rune("▁▂▃▄▅▆▇█"), valuesOf(trend)
	var line []rune
	for _, point := range trend {
		bar := ' '
		if point.Value != nil {
			low, high := slices.Min(values), slices.Max(values)
			bar = bars[int(math.Round(quotient(approximate(point.Value)-low, high-low)*float64(len(bars)-1)))]
		}
		line = append(line, bar)
	}
	return string(line)
}
