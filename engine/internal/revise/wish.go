package revise

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

const ascending, descending = "ASC", "DESC"

// wish is what a follow-up wants changed.
type wish struct {
	// refers says that a word points at the last answer.
	refers, only, also, instead bool

	// others asks for what the last answer left out. connective is AND for what is in both of the last two, and OR for either.
	others     bool
	connective string
	conditions []condition
	bound      *bound

	count, total, each bool
	counted            *kg.Table
	// functions are the aggregates wanted, of a column that may go unsaid.
	functions []string
	measured  *thing
	group     *thing

	// lists asks for the things themselves.
	lists, distinct bool
	columns         []thing
	// tables are those that are only mentioned.
	tables []*kg.Table

	// byAmount says that the key, if it goes unsaid, is a number, and alphabetical that it is text.
	sorts, byAmount, alphabetical bool
	by                            *thing
	direction                     string
	top                           int
}

// condition compares a column with a number, or picks out stored values.
type condition struct {
	operator string
	column   *thing
	number   string
	values   []link.Mention
}

// bound is how many of something each thing must have. Its table may go unsaid.
type bound struct {
	operator, number string
	of               *kg.Table
}

// tallies reports whether a figure is wanted for each of something, if only to rank by.
func (w *wish) tallies() bool { return w.group != nil || w.count && (w.each || w.sorts || w.top > 0) }

var (
	comparisons = map[string]string{
		"at least": ">=", "no less than": ">=", "no fewer than": ">=", "at most": "<=", "no more than": "<=", "exactly": "=", "": "=",
		"more than": ">", "greater than": ">", "higher than": ">", "over": ">", "above": ">", "after": ">",
		"less than": "<", "fewer than": "<", "lower than": "<", "under": "<", "below": "<", "before": "<",
	}
	// neutral words change nothing.
	neutral = words.Set(`a the of for in among me us i we you please and what which who s is are was were there do does did have has had that
		show list give tell find get provide display see all they them their these those this it its he his she her ones one result results rows corresponding`)
	referring = regexp.MustCompile(` (?:they|them|their|th[eo]se|this|it|its|he|his|she|her|ones?|results?|just|only|also|instead|about|exclude|rest|others|both|either|each|(?:of|for) that) | not $|^ (?:which|how many) ha(?:s|ve|d) `)
	// A column after one of these is a condition: "those that have an email".
	notRequested = regexp.MustCompile(`\b(?:have|has|had|that|who|in|for|those|ones|them|they|(?:is|are|was|were)(?: a)?) (?:(?:a|the) )?c\d`)
	requested    = regexp.MustCompile(`^ (?:(?:what|who|which) (?:is|are|was|were|s)|show|list|give|tell|find|get|provide|display)\b`)
	asksForThem  = regexp.MustCompile(`^ (?:what are|which|who|list|show|give)\b`)
)

// readWish fails unless every word is a cue, a name or neutral.
func readWish(q *link.Question) (*wish, bool) {
	o, ok := outlineOf(q)
	if !ok || len(q.Periods)+len(q.Terms) > 0 {
		return nil, false
	}
	w := &wish{refers: referring.MatchString(o.text), instead: q.Instead}
	for _, c := range cues() {
		o.replace(c.pattern, func(match []string) string {
			ok = ok && c.take(w, o, match)
			return " "
		})
	}
	w.lists = asksForThem.MatchString(o.text) && w.refers && !w.count && !w.instead && w.group == nil && w.functions == nil
	for word := range strings.FieldsSeq(o.text) {
		switch {
		case !words.HasDigit(word) || word[0] != 'c' && word[0] != 't':
			ok = ok && neutral[word]
		case word[0] == 'c':
			w.columns = append(w.columns, *o.thing(word))
		default:
			w.tables = append(w.tables, o.thing(word).Table)
		}
	}
	request := requested.ReplaceAllString(o.text, " ")
	changesRows := len(w.conditions) > 0 || w.bound != nil
	return w, ok && (len(w.columns) == 0 || !notRequested.MatchString(request) && !w.tallies() && w.functions == nil) &&
		(w.refers || !changesRows && len(w.columns) == 0 && (w.functions == nil || w.measured == nil && w.group != nil))
}

func isNeutral(text string) bool {
	return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !neutral[word] })
}

func (w *wish) setKey(by *thing) bool {
	first := by == nil || w.by == nil
	w.by = cmp.Or(w.by, by)
	return first
}

func (w *wish) setBound(operator, number string, of *thing) bool {
	first := w.bound == nil
	if w.bound = (&bound{operator: operator, number: number}); of != nil {
		w.bound.of = of.Table
	}
	return first
}
