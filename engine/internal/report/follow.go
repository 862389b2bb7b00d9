package report

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
)

// reach is the days that an answer covers, spelt with the placeholders of the report's period.
type reach struct {
	start, end, lastDay string
	// condition picks them in a short query, and name stands for them in a title.
	condition, name string
	// yearEarlier is the same days of the year before.
	yearEarlier string
}

var (
	wholePeriod = reach{"{start}", "{end}", "{last_day}", "{period}", "{period}", "{start-12m}..{last_day-12m}"}
	wholeYear   = reach{
		"{start:year}-01-01", "{start+12m:year}-01-01", "{start:year}-12-31", "year = {start:year}", "{start:year}", "{start-12m:year}",
	}
)

func lastMonths(count int) reach {
	start := fmt.Sprintf("{end-%dm}", count)
	return reach{
		start, "{end}", "{last_day}", "date >= '" + start + "' AND date < '{end}'", fmt.Sprintf("the %d months to {period}", count),
		fmt.Sprintf("{end-%dm}..{last_day-12m}", count+12),
	}
}

// setting is the period line of a why or overview block, which needs none for the report's own.
func (r reach) setting() string {
	if r == wholePeriod {
		return ""
	}
	return r.start + ".." + r.lastDay
}

func isYear(p period.Period) bool { return p.Months() == 12 && p.From().Month() == time.January }

// follow gives an answer's title and body for the report's period, and says how they follow it.
// A year's answer stays a year's in a report on a month of it, and so does a trend that leads up to that month.
func (c content) follow(v *workspace.View, o *outline, title string) (newTitle, body, remark string, err error) {
	if o.period == "" {
		first := c.own
		if c.isByMonth && first.Months() > 3 && !isYear(first) {
			first = period.MonthOf(first.LastDay())
		}
		o.setPeriod(first.String())
	}
	current, err := parserOf(v).Parse(o.period)
	if err != nil {
		return "", "", "", err
	}
	r, isLonger := wholePeriod, c.own.Days() > current.Days()
	switch {
	case c.own == current:
		remark = "It follows the report's period, which is " + current.Name + "."
	case isLonger && isYear(c.own) && c.own.Overlaps(current):
		r, remark = wholeYear, "It shows the year of the report's period, which is "+current.Name+"."
	case isLonger && c.own.End == current.End && c.own.Months()*current.Months() > 0:
		r = lastMonths(c.own.Months())
		remark = fmt.Sprintf("It shows the %d months up to the end of the report's period, which is %s.", c.own.Months(), current.Name)
	default:
		remark = fmt.Sprintf("It was for %s, and now follows the report's period, which is %s.", c.own.Name, current.Name)
	}
	parser := parserOf(v)
	parser.Latest = c.own.LastDay()
	names := map[period.Period]string{c.own: r.name}
	if r != wholePeriod {
		names[current] = wholePeriod.name
	}
	title, left := renamePeriods(parser, title, names)
	if left != "" {
		remark += fmt.Sprintf(" Its title says %q, which will not change with it.", left)
	}
	return title, c.following(r), remark, nil
}

// titleWord is a word less the punctuation around it. A period has at most longestPhrase of them.
var titleWord = regexp.MustCompile(`[\p{L}\p{N}]+(?:[-.]+[\p{L}\p{N}]+)*`)

const longestPhrase = 7

// renamePeriods puts placeholders for the periods that a title names, and gives any other period that it names.
func renamePeriods(parser period.Parser, title string, names map[period.Period]string) (renamed, left string) {
	found := titleWord.FindAllStringIndex(title, -1)
	var edits []sqlast.Edit
	for len(found) > 0 {
		used := 1
		for length := min(longestPhrase, len(found)); length > 0; length-- {
			span := sqlast.Span{Start: found[0][0], End: found[length-1][1]}
			named, err := parser.Parse(strings.Replace(title[span.Start:span.End], " to ", "..", 1))
			if err != nil {
				continue
			}
			if used = length; names[named] == "" {
				left = title[span.Start:span.End]
			} else {
				edits = append(edits, sqlast.Edit{Span: span, Text: names[named]})
			}
			break
		}
		found = found[used:]
	}
	return sqlast.Apply(title, edits...), left
}

var (
	// namesTime finds what ties a query to certain days: a year, alone or in a date or a name, or the day on which it is run.
	namesTime = regexp.MustCompile(`(?i)['_](19|20)\d\d(\D|$)|(year|date|month)\w*\b[^']{0,30}?\b(19|20)\d\d\b|` +
		`\b(current_date|current_timestamp|now\(|today\()|\b(month|quarter)\)? *(=|[<>]=?|in\b|between\b)`)
	onTimeWord = regexp.MustCompile(`(?i)^(date|week|month|quarter|year|fiscal_year)\b[^.]`)
	dayLiteral = regexp.MustCompile(`(?i)(>=|<=|<|\bBETWEEN|\bAND)(\s*(?:DATE\s*|TIMESTAMP\s*)?)'(\d{4}-\d\d-\d\d)'`)
)

// ofQuery finds the one period that a query is for. If a date would be left over, none is changed,
// since the figures would then be for a mixture that nobody asked for.
func ofQuery(ctx context.Context, v *workspace.View, query string) content {
	c := content{kind: sqlBlock, fixed: query}
	if c.own, c.following = byTimeWords(ctx, v, query); c.following == nil {
		c.own, c.following = byBounds(query)
	}
	switch {
	case c.following != nil && !namesTime.MatchString(c.following(reach{})):
		compiled, _ := execute.Compiler(v).Compile(ctx, query)
		c.isByMonth = compiled != nil && slices.ContainsFunc(compiled.Columns, func(column short.Column) bool { return column.Grain == "month" })
	case namesTime.MatchString(query):
		c.obstacle = "Its dates are not one plain period, so it keeps them and cannot follow the report's."
	default:
		c.obstacle = "It has no period to change, so it stays as it is whatever the report's period."
	}
	return c
}

// byTimeWords is for a short query with conditions such as month = '2024-06'.
func byTimeWords(ctx context.Context, v *workspace.View, query string) (period.Period, func(reach) string) {
	q, err := short.Parse(query)
	if err != nil {
		return period.Period{}, nil
	}
	controls, err := execute.Compiler(v).Decompose(ctx, q)
	if err != nil || controls.Period == nil || controls.Period.From.IsZero() || !controls.Period.From.Before(controls.Period.To) {
		return period.Period{}, nil
	}
	own, conditions := period.Between(controls.Period.From, controls.Period.To), controls.Period.Conditions
	following := func(r reach) string {
		changed := q.Clone()
		others := slices.DeleteFunc(changed.Where, func(condition string) bool { return slices.Contains(conditions, condition) })
		changed.Where = append([]string{r.condition}, others...)
		return changed.String()
	}
	// A condition on one table's date holds for every metric, where a time word would be each metric's own.
	namesColumn := slices.ContainsFunc(conditions, func(condition string) bool { return !onTimeWord.MatchString(condition) })
	if namesColumn && sqlOf(ctx, v, query) != sqlOf(ctx, v, following(reach{condition: own.Condition()})) {
		return period.Period{}, nil
	}
	return own, following
}

func sqlOf(ctx context.Context, v *workspace.View, query string) string {
	if compiled, _ := execute.Compiler(v).Compile(ctx, query); compiled != nil {
		return compiled.SQL
	}
	return query
}

// byBounds is for any query in which every day is the same first day, or the same end, of a range.
func byBounds(query string) (period.Period, func(reach) string) {
	bound := func(operator string, r reach) string {
		return map[string]string{">=": r.start, "BETWEEN": r.start, "<": r.end, "<=": r.lastDay, "AND": r.lastDay}[strings.ToUpper(operator)]
	}
	days := map[string][]time.Time{}
	for _, match := range dayLiteral.FindAllStringSubmatch(query, -1) {
		day, _ := time.Parse(time.DateOnly, match[3])
		role := bound(match[1], wholePeriod)
		if role == wholePeriod.lastDay {
			role, day = wholePeriod.end, day.AddDate(0, 0, 1)
		}
		days[role] = slices.CompactFunc(append(days[role], day), time.Time.Equal)
	}
	starts, ends := days[wholePeriod.start], days[wholePeriod.end]
	if len(starts) != 1 || len(ends) != 1 || starts[0].IsZero() || !starts[0].Before(ends[0]) {
		return period.Period{}, nil
	}
	return period.Between(starts[0], ends[0]), func(r reach) string {
		return dayLiteral.ReplaceAllStringFunc(query, func(text string) string {
			match := dayLiteral.FindStringSubmatch(text)
			return match[1] + match[2] + "'" + bound(match[1], r) + "'"
		})
	}
}
