package explain

import (
	"context"
	"math"
	"slices"
	"time"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/engine/source/files"
)

const codePartial = "partial_period"

// day is a date that has rows.
type day struct {
	date time.Time
	rows float64
}

func dateOf(cell any) (time.Time, bool) {
	text := source.Text(cell)
	date, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return date, err == nil
}

// countDays counts all the rows of each day, whatever the subject's conditions, in order of time.
func (s *subject) countDays(ctx context.Context, restrict func(*short.Query) *short.Query) ([]day, error) {
	rows, err := fetch(ctx, s.view, restrict(&short.Query{Select: []short.Item{{Expression: "date"}, {Expression: s.rowCount()}}}).String())
	var days []day
	for _, row := range rows {
		if date, ok := dateOf(row[0]); ok {
			days = append(days, day{date, approximate(row[1])})
		}
	}
	return days, err
}

func holds(p period.Period, date time.Time) bool {
	return !date.Before(p.From()) && date.Before(p.To())
}

func rowsIn(days []day, p period.Period) (rows float64) {
	for _, d := range days {
		if holds(p, d.date) {
			rows += d.rows
		}
	}
	return rows
}

// findCoverage asks the data for its first and last days, if the profile cannot be relied on for them.
func (s *subject) findCoverage(ctx context.Context) error {
	if !s.To.IsZero() {
		return nil
	}
	days, err := s.countDays(ctx, (*short.Query).Clone)
	if len(days) == 0 {
		return err
	}
	s.From, s.To = days[0].date, days[len(days)-1].date.AddDate(0, 0, 1)
	if isMonthly(days) {
		s.From, s.To = period.MonthOf(s.From).From(), period.MonthOf(days[len(days)-1].date).To()
	}
	return nil
}

// isMonthly reports whether no two days are in one month, so that each stands for its month.
func isMonthly(days []day) bool {
	months := slices.CompactFunc(slices.Clone(days), func(a, b day) bool { return period.MonthOf(a.date) == period.MonthOf(b.date) })
	return len(months) == len(days)
}

// latestDay is the data's last day, or yesterday if it goes on further.
func (s *subject) latestDay() time.Time {
	year, month, date := s.view.Today().Date()
	end := time.Date(year, month, date, 0, 0, 0, 0, time.UTC)
	if !s.To.IsZero() && s.To.Before(end) {
		end = s.To
	}
	return end.AddDate(0, 0, -1)
}

// lastWholeMonth passes over the months that only a few stragglers follow, if one of the year before has rows to its end.
func (s *subject) lastWholeMonth(ctx context.Context) (period.Period, error) {
	const monthsTried = 12
	last := s.lastCoveredMonth()
	days, err := s.daysIn(ctx, period.Between(last.Back(monthsTried).From(), last.To()))
	for back := range monthsTried {
		month := last.Back(back)
		both := period.Between(month.Back(1).From(), month.To())
		recent := slices.DeleteFunc(slices.Clone(days), func(d day) bool { return !holds(both, d.date) })
		endsEarly := slices.ContainsFunc(findGaps(recent, month.Back(1), month), func(g gap) bool { return g.End == month.End && g.Days() > 3 })
		if rowsIn(days, month) > 0 && !endsEarly {
			return month, err
		}
	}
	return last, err
}

func (s *subject) daysIn(ctx context.Context, p period.Period) ([]day, error) {
	return s.countDays(ctx, func(q *short.Query) *short.Query {
		q.Where = []string{p.Condition()}
		return q
	})
}

// lastCoveredMonth allows for a month that ends on a weekend, and for sparse rows that seldom fall on its very last day.
func (s *subject) lastCoveredMonth() period.Period {
	latest := s.latestDay()
	month := period.MonthOf(latest)
	usualGap := quotient(s.To.Sub(s.From).Hours()/24, float64(s.Date.Table.Rows))
	missing := 0.0
	for date := latest.AddDate(0, 0, 1); date.Before(month.To()); date = date.AddDate(0, 0, 1) {
		if date.Weekday() != time.Saturday && date.Weekday() != time.Sunday {
			missing++
		}
	}
	if missing > min(3*usualGap, 7) || month.To().After(s.view.Today()) {
		return month.Back(1)
	}
	return month
}

// gap is a run of days with no rows, and how many they would usually have.
type gap struct {
	period.Period
	expected float64
}

// A gap is reported if it would usually have this many rows, and if the days in it are so seldom empty that it is this unlikely.
const (
	gapRows     = 8
	gapUnlikely = 0.002
)

// findGaps finds the runs of empty days that are not usual for their days of the week.
func findGaps(days []day, periods ...period.Period) (gaps []gap) {
	if isMonthly(days) {
		return nil
	}
	rows := map[time.Time]float64{}
	var active, sums [7]float64
	for _, d := range days {
		rows[d.date] = d.rows
		active[d.date.Weekday()]++
		sums[d.date.Weekday()] += d.rows
	}
	var all []gap
	var empty, weeks [7]float64
	for _, p := range periods {
		for date := p.From(); date.Before(p.To()); date = date.AddDate(0, 0, 1) {
			weeks[date.Weekday()]++
			if rows[date] > 0 {
				continue
			}
			from := date
			if last := len(all) - 1; last >= 0 && all[last].To().Equal(date) && !date.Equal(p.From()) {
				from, all = all[last].From(), all[:last]
			}
			empty[date.Weekday()]++
			all = append(all, gap{Period: period.Between(from, date.AddDate(0, 0, 1))})
		}
	}
	for _, g := range all {
		var own [7]float64
		for date := g.From(); date.Before(g.To()); date = date.AddDate(0, 0, 1) {
			own[date.Weekday()]++
		}
		chance := 1.0
		for weekday, count := range own {
			if others := weeks[weekday] - count; count > 0 && active[weekday] > 0 {
				usual := sums[weekday] / others
				g.expected += count * usual
				chance *= math.Pow(max((empty[weekday]-count)/others, math.Exp(-usual)), count)
			}
		}
		if g.expected >= gapRows && chance < gapUnlikely {
			gaps = append(gaps, g)
		}
	}
	return gaps
}

// ruleOutDullCauses looks for periods that are empty, partial or of different lengths, and for missing days and files.
func (in *inquiry) ruleOutDullCauses(ctx context.Context) (err error) {
	if in.days, err = in.countDays(ctx, in.inPeriods); err != nil {
		return err
	}
	for _, p := range []period.Period{in.before, in.after} {
		if rowsIn(in.days, p) == 0 {
			in.doubts = append(in.doubts, warning("empty_period", "The data has no rows in %s%s.", p.Name, in.extent()))
		}
	}
	if len(in.doubts) > 0 {
		return nil
	}
	for _, g := range findGaps(in.days, in.before, in.after) {
		doubt, err := in.describeGap(ctx, g)
		if err != nil {
			return err
		}
		in.doubts = append(in.doubts, doubt)
	}
	in.doubts = append(in.doubts, unreadFiles(in.view)...)
	return in.countFiles(ctx)
}

func (s *subject) extent() string {
	if s.To.IsZero() {
		return ""
	}
	return ": " + s.Date.String() + " runs from " + s.From.Format(time.DateOnly) + " to " + s.To.AddDate(0, 0, -1).Format(time.DateOnly)
}

func (s *subject) missingDays(g gap) finding.Finding {
	when := "from " + g.Start + " to " + g.LastDay().Format(time.DateOnly)
	if g.Days() == 1 {
		when = "on " + g.Start
	}
	return warning("missing_days", "%s has no rows %s, where about %s would be usual.", s.Tables[0].Name, when, number(math.Round(g.expected)))
}

// describeGap tells a hole in the data from its start or end. If it ends early, the same days of both periods are compared.
func (in *inquiry) describeGap(ctx context.Context, g gap) (finding.Finding, error) {
	cut := in.before
	if holds(in.after, g.From()) {
		cut = in.after
	}
	if g.To().After(in.From) && g.From().Before(in.To) {
		return in.missingDays(g), nil
	}
	doubt := warning(codePartial, "The data covers only part of %s%s.", cut.Name, in.extent())
	covered, alike := period.Between(cut.From(), g.From()).Days(), *in.subject
	if cut != in.after || covered <= 0 || covered > in.before.Days() {
		return doubt, nil
	}
	alike.before = period.Between(in.before.From(), in.before.From().AddDate(0, 0, covered))
	rows, err := fetch(ctx, in.view, alike.inPeriods(alike.comparison()).String())
	if len(rows) == 1 {
		doubt.Message += " Against the same days, " + alike.before.Name + ", " + in.title + " " +
			in.moved(newMovement(in.figure(rows[0][0]), in.figure(rows[0][1]), "")) + "."
	}
	return doubt, err
}

// countFiles notices a period that has fewer of a stack's files than the other, unless there is one for each day or week.
func (in *inquiry) countFiles(ctx context.Context) error {
	table := in.Tables[0]
	if table.Location.Root == "" || table.Column(files.FileColumn) == nil {
		return nil
	}
	q := &short.Query{Select: in.inEach("COUNT(DISTINCT "+short.Name(table.Name, files.FileColumn)+")", "")}
	rows, err := fetch(ctx, in.view, in.inPeriods(q).String())
	if err != nil {
		return err
	}
	before, after := approximate(rows[0][0]), approximate(rows[0][1])
	q.Select = []short.Item{{Expression: "date"}, {Expression: "COUNT(DISTINCT " + short.Name(table.Name, files.FileColumn) + ")"}}
	if rows, err = fetch(ctx, in.view, in.inPeriods(q).String()); err != nil {
		return err
	}
	sideBySide := slices.ContainsFunc(rows, func(row []any) bool { return approximate(row[1]) == max(before, after) })
	if before != after && sideBySide {
		in.doubts = append(in.doubts, warning("missing_file", "The rows of %s come from %g of the files of %s, and those of %s from %g.",
			in.before.Name, before, table.Name, in.after.Name, after))
	}
	return nil
}
