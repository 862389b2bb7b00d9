package prompt

import (
	"regexp"
	"slices"

	"joinery/kg"
	"joinery/kg/link"
)

// Each reminder is read anew for every question, which takes a laptop about a second.
const maxReminders = 2

// reminder is an example that is shown just before a question whose wording suggests its shape. A small model copies the
// nearest example far more than earlier ones. A wrong guess costs little, since the model still decides.
type reminder struct {
	cue *regexp.Regexp
	kg.Verified
}

func remind(cue, question, query string) reminder {
	return reminder{regexp.MustCompile(`(?i)` + cue), kg.Verified{Question: question, SQL: query}}
}

const (
	superlative = `\b(?:top|best|most|\w{3,}[^r]est)\b`
	inEach      = `\b(?:each|every|per)\b`
	percent     = `(?:%|\bpercent|\bshare\b|\bproportion|\bfraction|\bmix\b)`
	growing     = `\b(?:gr[eo]w|increas|decreas|[mqy]o[mqy]\b|(?:month|quarter|year)[- ](?:on|over)\b)`
	averaging   = `\b(?:average|avg|mean)\b`
)

// reminders come with the most particular shapes first.
var reminders = []reminder{
	remind(`\bincluding\b`,
		"{metric} by {group}, including those that are closed", "SELECT {group}, {metric}"),
	remind(`\b(?:moving|trailing|rolling)\b`,
		"Trailing 6-month average of {metric}", "SELECT month, moving_average({metric}, 6)"),
	remind(`\b(?:cumulative|running total|accumulat)`,
		"Running total of {metric} by quarter", "SELECT quarter, running({metric})"),
	remind(growing,
		"Growth in {metric} from one quarter to the next, in %", "SELECT quarter, growth({metric})"),
	remind(growing+`|`+percent+`.*\b(?:chang|up|down|r[io]se|f[ae]ll)`,
		"By what percent did each {group} go up from May to June {year}?", "SELECT {group}, growth({metric}) WHERE month = '{year}-06'"),
	remind(`\b(?:change|difference|more or (?:less|fewer))\b`,
		"Change in the number of {events} from one month to the next", "SELECT month, change({events})"),
	remind(superlative+`.*`+inEach+`|`+inEach+`.*`+superlative,
		"Top {thing} in each {group} by {metric}", "SELECT {group}, {thing}, {metric} QUALIFY rank_in({group}, {metric}) <= 1"),
	remind(`\bbut (?:never|no)`,
		"Which {things} have had {value} but never {other_value}?",
		"SELECT {thing} HAVING filtered({events}, {group} = {value}) > 0 AND filtered({events}, {group} = {other_value}) = 0"),
	remind(`\b(?:both|in common)\b`,
		"Which {things} have had both {value} and {other_value}?",
		"SELECT {thing} HAVING filtered({events}, {group} = {value}) > 0 AND filtered({events}, {group} = {other_value}) > 0"),
	remind(`\bratio\b`,
		"The ratio of {metric} for {value} to that for {other_value}",
		"SELECT filtered({metric}, {group} = {value}) / filtered({metric}, {group} = {other_value})"),
	remind(`\bnever\b`,
		"Which {things} have never had any {events}?", "SELECT {thing} HAVING {events} = 0"),
	remind(percent,
		"What percentage of {metric} comes from {value}?", "SELECT share({metric}, {group} = {value})"),
	remind(percent,
		"% of {events} by {group}", "SELECT {group}, share({events})"),
	remind(`\brate\b`,
		"For each {thing}, the rate of {events} that are for {value}", "SELECT {thing}, share({events}, {group} = {value})"),
	remind(averaging+`.*\b(?:days|long)\b|\b(?:days|long)\b.*`+averaging,
		"How many days on average from {start} to {end}, for each {thing}?", "SELECT {thing}, AVG(date_diff('day', {start}, {end}))"),
	remind(averaging+`.*\bper\b`,
		"Average {metric} per {thing} in each {group}", "SELECT {group}, {metric} / {things}"),
	remind(`\bwhether\b`,
		"Split {events} by whether they are for {value} or not", "SELECT {group} = {value}, {events}"),
	remind(`\bhow many\b.*\b(?:more than|at least|over|fewer than)\b`,
		"How many {things} had over 5 {events}?", "SELECT {things} HAVING {events} > 5"),
	remind(`\b(?:different|distinct|unique)\b`,
		"How many different {things} had {events} each year?", "SELECT year, {things_seen}"),
	remind(`\b(?:daily|(?:each|per|by) day)\b`,
		"Daily number of {events}", "SELECT date, {events}"),
	remind(`\b(?:worst|weakest|lowest|least|bottom)\b`,
		"The six {groups} with the lowest {metric}", "SELECT {group}, {metric} ORDER BY {metric} LIMIT 6"),
	remind(superlative,
		"Our seven top {things} by {metric}", "SELECT {thing}, {metric} ORDER BY {metric} DESC LIMIT 7"),
}

// remindersFor puts the likeliest reminder last, nearest to the question.
func (b *Builder) remindersFor(q *link.Question) (chosen []kg.Verified) {
	for _, r := range reminders {
		if len(chosen) == maxReminders || !r.cue.MatchString(q.Text) {
			continue
		}
		if example, ok := fillFrom(b.casts(), 0, r.Verified); ok {
			chosen = append(chosen, example)
		}
	}
	slices.Reverse(chosen)
	return chosen
}
