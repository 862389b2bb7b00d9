package agent

import (
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

var (
	// ellipsis is a question that only names what is different this time.
	ellipsis    = regexp.MustCompile(`(?i)^\s*(?:(?:and|but|now|ok|okay|so)[, ]+)*(?:(?:what|how) about |same for |and )?(?:(?:in|for|from|with|of|by|during|the) )*(.{1,60}?)(?: instead| then| only)?[?.! ]*$`)
	month       = regexp.MustCompile(`(?i)\b(?:` + words.MonthPattern + `)\b`)
	year        = regexp.MustCompile(`\b(?:19|20)\d\d\b`)
	monthOfYear = regexp.MustCompile(month.String() + ` ` + year.String())
	topCount    = regexp.MustCompile(`(?i)\b(?:top|bottom|first) \d+\b`)
	superlative = regexp.MustCompile(`(?i)\b(?:most|least|\w{3,}est|maximum|minimum|average|total)\b`)
	number      = regexp.MustCompile(`\b\d+(?:\.\d+)?\b`)
	numbered    = regexp.MustCompile(`\b\pL+ \d+\b`)
	// comparison and breakdown are the parts of a question that a follow-up can restate whole.
	comparison = regexp.MustCompile(`(?i)\b(?:before|after|above|below|over|under|(?:more|less|fewer|greater) than|at (?:least|most)|exactly) (?:\d+(?:\.\d+)?|one|two|three|this|that|(?:the )?average)\b`)
	breakdown  = regexp.MustCompile(`(?i)\b(?:per|for each) [\pL_]+(?: [\pL_]+)?\s*[?.!]*$`)
	// restating opens a follow-up that asks the last question again, with a change.
	restating = regexp.MustCompile(`(?i)^\s*(?:(?:and|but|now|ok|okay|so)[, ]+)*(?:what|how) about\b|^\s*and\b`)
	// listing asks for the things that the last question only counted.
	listing  = regexp.MustCompile(`(?i)^\s*(?:and )?(?:(?:what|who|which) are (?:they|those|these)|(?:list|show|name) (?:them|those|these)(?: all)?|which ones)[?.! ]*$`)
	counting = regexp.MustCompile(`(?i)^\s*how many ((?:\w+ )+?)(?:are there|do we have|exist)\b(.*?)[?.! ]*$`)
)

// rewrite gives the last question with the one thing changed that an elliptical follow-up changes,
// and says what it replaced. It gives "" if the follow-up is not of that kind.
func rewrite(text, last string, linker Linker) (rewritten, replaced string) {
	if counted := counting.FindStringSubmatch(last); counted != nil && listing.MatchString(text) {
		return "List the " + strings.TrimSpace(counted[1]) + counted[2] + ".", ""
	}
	before := linker(last)
	if rewritten, replaced = substitute(text, before, linker); rewritten == "" && restating.MatchString(text) {
		return restate(linker(text), before)
	}
	return rewritten, replaced
}

// restate handles a follow-up that has one new comparison, breakdown or value, and otherwise only words of the last question.
func restate(after, before *link.Question) (rewritten, replaced string) {
	text, last := after.Text, before.Text
	changes := [][2][]string{
		{comparison.FindAllString(last, -1), comparison.FindAllString(text, -1)},
		{breakdown.FindAllString(last, -1), breakdown.FindAllString(text, -1)},
	}
	if len(before.Values) == 1 && len(after.Values) == 1 && after.HasValueIn(before.Values[0].Values[0].ColumnRef) {
		changes = append(changes, [2][]string{{before.Values[0].Phrase}, {after.Values[0].Phrase}})
	}
	for _, change := range changes {
		old, novel := change[0], change[1]
		if len(old) != 1 || len(novel) != 1 || old[0] == novel[0] || !strings.Contains(last, old[0]) || after.Negated != before.Negated {
			continue
		}
		if rest := words.Stems(strings.Replace(text, novel[0], "", 1)); !slices.ContainsFunc(rest, func(stem string) bool { return !before.Stems[stem] && stem != "one" }) {
			return strings.Replace(last, old[0], novel[0], 1), old[0]
		}
	}
	return "", ""
}

// substitute handles a follow-up that is nothing but a new date, number, value or superlative.
func substitute(text string, before *link.Question, linker Linker) (rewritten, replaced string) {
	match := ellipsis.FindStringSubmatch(text)
	if match == nil {
		return "", ""
	}
	novelty, last := strings.TrimSpace(match[1]), before.Text
	after := linker("about " + novelty)
	var old []string
	is := func(phrase string) bool {
		return words.Fold(strings.TrimPrefix(strings.ToLower(phrase), "the ")) == words.Fold(novelty)
	}
	times := func(patterns ...*regexp.Regexp) {
		for _, pattern := range patterns {
			if len(old) == 0 {
				old = pattern.FindAllString(last, -1)
			}
		}
		for _, period := range before.Periods {
			if len(old) == 0 || !strings.Contains(period.Phrase, old[0]) {
				old = append(old, period.Phrase)
			} else if len(after.Periods) > 0 {
				old[0] = period.Phrase
			}
		}
	}
	switch {
	case is(month.FindString(novelty)):
		times(month)
	case is(monthOfYear.FindString(novelty)), len(after.Periods) == 1 && is(after.Periods[0].Phrase):
		times(monthOfYear, month, year)
	case is(year.FindString(novelty)):
		times(year)
	case is(topCount.FindString(novelty)):
		old = topCount.FindAllString(last, -1)
	case len(after.Values) == 1 && (is(after.Values[0].Phrase) || len(after.Named) == 1 && is(words.Noun(after.Named[0].Spelling())+" "+after.Values[0].Phrase)):
		novelty = after.Values[0].Phrase
		for _, mention := range before.Values {
			if slices.ContainsFunc(mention.Values, func(v kg.Value) bool { return after.HasValueIn(v.ColumnRef) }) {
				old = append(old, mention.Phrase)
			}
		}
	case is(superlative.FindString(novelty)):
		old = superlative.FindAllString(last, -1)
	case is(number.FindString(novelty)):
		old = number.FindAllString(last, -1)
	case is(numbered.FindString(novelty)):
		kind, _, _ := strings.Cut(novelty, " ")
		old = slices.DeleteFunc(numbered.FindAllString(last, -1), func(phrase string) bool { return !strings.EqualFold(strings.Fields(phrase)[0], kind) })
	}
	if len(old) != 1 || !strings.Contains(last, old[0]) {
		return "", ""
	}
	return strings.Replace(last, old[0], novelty, 1), old[0]
}
