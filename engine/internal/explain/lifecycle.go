package explain

import (
	"context"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
	"joinery/engine/source"
)

// An order is pending, then shipped, then delivered, and an export catches only its newest rows on the way. So "pending" always
// rises from nothing in the last month, and explains nothing. Such a column is known by the data: on the last days, values that
// were rare take the place of those that were usual. A new channel only adds rows, and an outage only takes some away.
const (
	// maxStates is the most values of such a column, and unsettledDays the longest that rows take to pass through them.
	maxStates, unsettledDays = 20, 90
	// The passing values hold at least this many of the newest rows, this share of them, and this many times their usual rows.
	leastPassing, leastPassingShare, passingSurge = 10, 1.0 / 3, 4
)

// census counts rows by a column's values.
type census map[any]float64

// dayCensus is the rows of one day.
type dayCensus struct {
	date time.Time
	rows census
}

// withoutLifecycles leaves out the groups whose values, in the periods compared, tell only how far the newest rows have come.
func (s *subject) withoutLifecycles(ctx context.Context, groups []group) (kept []group, remarks []finding.Finding, err error) {
	end := max(s.before.End, s.after.End)
	if s.To.IsZero() || end <= s.To.AddDate(0, 0, -unsettledDays).Format(time.DateOnly) {
		return groups, nil, nil
	}
	for _, g := range groups {
		var passing []string
		var since time.Time
		if g.mayBeState {
			days, err := s.countLastYear(ctx, g)
			if err != nil {
				return nil, nil, err
			}
			passing, since = passingValues(days)
		}
		if len(passing) == 0 || end <= since.Format(time.DateOnly) {
			kept = append(kept, g)
			continue
		}
		remarks = append(remarks, note("passing_states", "%s was not searched: the newest rows are still %s, which older rows seldom are. "+
			"That tells their age, and is no cause.", g.name, strings.Join(passing, " or ")))
	}
	return kept, remarks, nil
}

// countLastYear counts all the rows of each day by a group's values, in order of time.
func (s *subject) countLastYear(ctx context.Context, g group) (days []dayCensus, err error) {
	q := &short.Query{
		Select:  []short.Item{{Expression: "date"}, {Expression: g.expression}, {Expression: "COUNT(" + short.Name(g.table) + ")"}},
		Where:   []string{period.Between(s.To.AddDate(-1, 0, 0), s.To).Condition()},
		OrderBy: []short.Order{{Expression: "date"}},
	}
	rows, err := fetch(ctx, s.view, q.String())
	for _, row := range rows {
		date, _ := dateOf(row[0])
		if len(days) == 0 || !days[len(days)-1].date.Equal(date) {
			days = append(days, dayCensus{date, census{}})
		}
		days[len(days)-1].rows[row[1]] += approximate(row[2])
	}
	return days, err
}

// passingValues finds the longest run of last days on which rare values stand in for the usual ones. It gives none if there is no such run.
func passingValues(days []dayCensus) (values []string, since time.Time) {
	older := max(len(days)-unsettledDays, (len(days)+1)/2)
	seen, usual := census{}, census{}
	for _, day := range slices.Backward(days[older:]) {
		for value, rows := range day.rows {
			seen[value] += rows
		}
		// A quiet weekend must not look like a loss of the usual values.
		alike := slices.DeleteFunc(slices.Clone(days[:older]), func(old dayCensus) bool { return old.date.Weekday() != day.date.Weekday() })
		if len(alike) == 0 {
			alike = days[:older]
		}
		for _, old := range alike {
			for value, rows := range old.rows {
				usual[value] += rows / float64(len(alike))
			}
		}
		if found := standIns(seen, usual); len(found) > 0 {
			values, since = found, day.date
		}
	}
	return values, since
}

// standIns are the values that have surged, if they hold many of the rows and the other values have lost much of what they gained.
func standIns(seen, usual census) (values []string) {
	var all, passing, gained, lost float64
	for _, rows := range usual {
		lost += rows
	}
	for value, rows := range seen {
		all += rows
		if rows < passingSurge*usual[value] {
			lost -= rows
			continue
		}
		passing, gained, lost = passing+rows, gained+rows-usual[value], lost-usual[value]
		if value == nil {
			value = "empty"
		}
		values = append(values, source.Text(value))
	}
	if passing < max(leastPassing, leastPassingShare*all) || lost < gained/2 {
		return nil
	}
	slices.Sort(values)
	return values
}
