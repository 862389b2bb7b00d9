package prompt

import (
	"cmp"
	"regexp"

	"joinery/kg"
)

// patterns are the shapes of the examples. A placeholder in the question is a name in words, and in the query an identifier.
// They come in order of worth, since a tight budget takes only the first. A small model learns far more from them than from rules.
var patterns = []kg.Verified{
	{Question: "What was {metric} by {group} in {year}?", SQL: "SELECT {group}, {metric} WHERE year = {year}"},
	{Question: "Which 5 {things} have the highest {metric}?", SQL: "SELECT {thing}, {metric} ORDER BY {metric} DESC LIMIT 5"},
	{Question: "How many {events} were there each month from March to June {year}?",
		SQL: "SELECT month, {events} WHERE month BETWEEN '{year}-03' AND '{year}-06'"},
	{Question: "How many {things} have the {trait} {mark}?", SQL: "SELECT {things} WHERE {trait} = {mark}"},
	{Question: "Show the monthly growth in {metric} for {year}.", SQL: "SELECT month, growth({metric}) WHERE year = {year}"},
	{Question: "What percentage of {metric} does each {group} account for?", SQL: "SELECT {group}, share({metric})"},
	{Question: "Give me the two {things} with the most {metric} in each {group}.",
		SQL: "SELECT {group}, {thing}, {metric} QUALIFY rank_in({group}, {metric}) <= 2"},
	{Question: "List the {things} with the {trait} {mark}.", SQL: "SELECT {thing} WHERE {trait} = {mark}"},
	{Question: "total {measure} from may {year} onwards, leaving out {value}",
		SQL: "SELECT SUM({measure}) WHERE month >= '{year}-05' AND {group} <> {value}"},
	{Question: "For each {thing}, how did {metric} change in April {year} compared with March?",
		SQL: "SELECT {thing}, change({metric}) WHERE month = '{year}-04'"},
	{Question: "What share of {year_before} {metric} came from {value}?",
		SQL: "SELECT share({metric}, {group} = {value}) WHERE year = {year_before}"},
	{Question: "cumulative {metric} by month, {year}", SQL: "SELECT month, running({metric}) WHERE year = {year}"},
	{Question: "How many {things} have more than 3 {events}?", SQL: "SELECT {things} HAVING {events} > 3"},
	{Question: "Which {things} had {events} in {year_before} but none in {year}?",
		SQL: "SELECT {thing} HAVING filtered({events}, year = {year_before}) > 0 AND filtered({events}, year = {year}) = 0"},
	{Question: "Average {metric} per {event}, for each {group}", SQL: "SELECT {group}, {metric} / {events}"},
	{Question: "By what percent did each {group} grow in Q2 {year} against a year earlier?",
		SQL: "SELECT {group}, growth({metric}, year) WHERE quarter = '{year}-Q2'"},
	{Question: "{events} and {measure} per {thing}, including {value}", SQL: "SELECT {thing}, {events}, SUM({measure})"},
	{Question: "Who is the best {thing} of each year, and with how much {metric}?",
		SQL: "SELECT year, {thing}, {metric} QUALIFY rank_in(year, {metric}) = 1"},
	{Question: "On average, how many days pass from {start} to {end}, by {group}?",
		SQL: "SELECT {group}, AVG(date_diff('day', {start}, {end}))"},
	{Question: "3-month moving average of the number of {events}", SQL: "SELECT month, moving_average({events}, 3)"},
	{Question: "Which {things} have no {events}?", SQL: "SELECT {thing} HAVING {events} = 0"},
	{Question: "Count the {events} by whether or not they have a {end}.", SQL: "SELECT {end} IS NOT NULL, {events}"},
	{Question: "How many different {things} had {events} in each quarter?", SQL: "SELECT quarter, {things_seen}"},
	{Question: "Which {things} have a {size} above the average?", SQL: "SELECT {thing} WHERE {size} > (SELECT AVG({size}))"},
	{Question: "Which {thing} has the lowest {size}?", SQL: "SELECT {thing} ORDER BY {size} LIMIT 1"},
	{Question: "Which {group} has the fewest {events}?", SQL: "SELECT {group}, {events} ORDER BY {events} LIMIT 1"},
	{Question: "How often does each {field} occur in {list}?", SQL: "SELECT item.{field}, COUNT(*) FROM {list} GROUP BY item.{field}"},
	{Question: "{metric} per {thing} {year}", SQL: "SELECT {thing}, {metric} WHERE year = {year}"},
}

var (
	placeholder = regexp.MustCompile(`\{\w+\}`)
	timeWord    = regexp.MustCompile(`\b(?:date|month|quarter|year)\b`)
)

// dated is in every cast whose events have a date.
const dated = "dated"

// examples fills each pattern, starting one cast further on each time for variety.
func (b *Builder) examples() (made []kg.Verified) {
	for offset, pattern := range patterns {
		if example, ok := fillFrom(b.casts(), offset, pattern); ok {
			made = append(made, example)
		}
	}
	if len(made) >= enoughExamples {
		return made
	}
	casts := b.listingCasts()
	for offset, pattern := range listings {
		if example, ok := fillFrom(casts, offset, pattern); ok && len(made) < enoughExamples {
			made = append(made, example)
		}
	}
	return made
}

// fillFrom fills a pattern from the first cast that has all its parts.
func fillFrom(casts []cast, offset int, pattern kg.Verified) (kg.Verified, bool) {
	for i := range casts {
		if example, ok := casts[(i+offset)%len(casts)].fill(pattern); ok {
			return example, true
		}
	}
	return kg.Verified{}, false
}

// fill makes an example of a pattern. It fails if the cast lacks a part, or has the same for two of them.
func (c cast) fill(pattern kg.Verified) (example kg.Verified, ok bool) {
	_, isDated := c[dated]
	ok = isDated || !timeWord.MatchString(pattern.SQL)
	roles := map[string]string{}
	for _, name := range placeholder.FindAllString(pattern.SQL, -1) {
		sql := c[name[1:len(name)-1]].sql
		ok = ok && cmp.Or(roles[sql], name) == name
		roles[sql] = name
	}
	spell := func(text string, as func(part) string) string {
		return placeholder.ReplaceAllStringFunc(text, func(name string) string {
			found, known := c[name[1:len(name)-1]]
			ok = ok && known
			return as(found)
		})
	}
	example.Question = spell(pattern.Question, func(p part) string { return p.words })
	example.SQL = spell(pattern.SQL, func(p part) string { return p.sql })
	return example, ok
}
