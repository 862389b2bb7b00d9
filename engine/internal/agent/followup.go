package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// Only the last few turns are shown to the model.
const maxHistory = 3

// Turn is an earlier question of a conversation, with what a follow-up may refer to.
type Turn struct {
	// Question is as it was understood.
	Question string   `json:"question"`
	SQL      string   `json:"sql,omitempty"`
	Tables   []string `json:"tables,omitempty"`
	// FollowUp says that Question does not stand alone.
	FollowUp bool `json:"follow_up,omitempty"`
	// Doubtful says that the answer came with an error or warning.
	Doubtful bool `json:"doubtful,omitempty"`
	// Focus picks out the things that the answer was about: its entities, or else its filters.
	Focus []link.Condition `json:"focus,omitempty"`
}

// Linker links a text to the graph.
type Linker func(text string) *link.Question

// Reading is a question with what it takes from the conversation.
type Reading struct {
	*link.Question
	// History is the turns that still matter. It is empty for a new topic.
	History []Turn
	// Shaky says that it refers to the rows of a doubtful answer.
	Shaky bool
	// Revisable is the SQL of the answers that it may only adjust, oldest first.
	Revisable []string
	// Understood tells the person what was taken.
	Understood []string
}

var (
	// pointing words refer to the things of the last answer.
	pointing = regexp.MustCompile(`\b(?:they|them|their|theirs|those|these|it|its|he|him|his|she|her|hers|ones|which one|^(?:which|how many) ha(?:s|ve|d)|each have|the one|that one|this \w+|the above|the same|` +
		`(?:live|work|stay|happen|go|went|held|sold|made|\w{3,}ed)s? there$|(?:of|for|in|from|is|was|does|did|about|with|by|at|to|on) that|^only|^just|^(?:(?:show|list|give)(?: me)? )?also|(?:do|does|did|have|has|are|is)(?: not|n t)$|^(?:order|sort|group|break|split|limit|filter|keep|exclude|remove))\b`)
	// widening asks for rows beyond the last answer's, and alternative for others in their place.
	widening    = regexp.MustCompile(`\b(?:also include|include|else|other|others|overall|in total|altogether|everyone|both)\b|\b(?:of|for|among|across) all(?: the)? \w+$`)
	alternative = regexp.MustCompile(`^(?:and )?(?:what|how) about\b|\binstead\b`)
	adding      = regexp.MustCompile(`\b(?:also (?:show|include|list|add)|^add|^include)(?: me)? (?:those|the ones|(?:the )?\w+s (?:that|with|who|whose|from|in))\b`)
	howMany     = regexp.MustCompile(`(?i)^how many\b`)
	continuing  = regexp.MustCompile(`^(?:and|but|also|now|then|what about|how about|ok|okay)\b|\b(?:too|also|instead|as well|again)$`)
)

// Read resolves a question against the conversation so far.
func Read(text string, history []Turn, linker Linker) Reading {
	reading := Reading{Question: linker(text)}
	if len(history) > 0 && history[len(history)-1].SQL == "" {
		if retold, ok := afterUnanswered(reading.Question, history, linker); ok {
			return retold
		}
	}
	history = slices.DeleteFunc(slices.Clone(history), func(turn Turn) bool { return turn.SQL == "" })
	if len(history) == 0 {
		return reading
	}
	last, folded := history[len(history)-1], words.Fold(text)
	if rewritten, replaced := rewrite(text, last.Question, linker); rewritten != "" {
		reading = Reading{Question: linker(rewritten), History: []Turn{last}, Understood: []string{rewritten}}
		if last.FollowUp { // it leans on the turns before it, and so does this one
			reading.History, reading.FollowUp = history[max(0, len(history)-maxHistory):], true
			reading.Revisable, reading.Instead = sqlOf(history), true
		}
		if pointing.MatchString(words.Fold(rewritten)) {
			reading.carry(slices.DeleteFunc(slices.Clone(last.Focus), func(c link.Condition) bool { return strings.Contains(c.SQL, replaced) }), false)
		}
		reading.Include(last.Tables...)
		return reading
	}
	points, named := pointsBack(folded, reading.Question), reading.namedTables()
	sameTopic := len(named) == 0 || slices.ContainsFunc(named, func(table string) bool { return slices.Contains(last.Tables, table) })
	if !points && !sameTopic && !continuing.MatchString(folded) {
		return reading
	}
	reading.History = history[max(0, len(history)-maxHistory):]
	reading.Revisable = sqlOf(history)
	reading.Include(last.Tables...)
	bare := len(named) == 0 && len(reading.Values) == 0 && len(reading.Numbers) == 0
	// An average, or another extreme, is hardly meant to be of the few rows that a ranking left.
	bare = bare && (!reading.Average && !reading.Extreme || !strings.Contains(strings.ToUpper(last.SQL), "LIMIT"))
	if (points || bare) && !widening.MatchString(folded) && !adding.MatchString(folded) {
		reading.carry(last.Focus, alternative.MatchString(folded))
		reading.Shaky = last.Doubtful && len(reading.Carried) > 0
	}
	if points || len(named) == 0 || continuing.MatchString(folded) {
		reading.FollowUp, reading.Instead = true, alternative.MatchString(folded)
		for _, turn := range reading.History {
			reading.Given += " " + turn.Question + " " + turn.SQL
		}
		if len(reading.Understood) == 0 {
			reading.Understood = []string{fmt.Sprintf("following on from %q", last.Question)}
		}
	}
	return reading
}

// afterUnanswered reads a question that leans on one that got no answer: "they" are then not the things of an answer before it.
func afterUnanswered(q *link.Question, history []Turn, linker Linker) (reading Reading, ok bool) {
	last := history[len(history)-1]
	if rewritten, _ := rewrite(q.Text, last.Question, linker); rewritten != "" {
		return Reading{Question: linker(rewritten), Understood: []string{rewritten}}, true
	}
	// An option of a clarification repeats its question.
	if strings.HasPrefix(q.Text, last.Question) || !pointsBack(words.Fold(q.Text), q) {
		return reading, false
	}
	both := howMany.ReplaceAllString(strings.TrimRight(last.Question, "?.! "), "Which") + "? " + q.Text
	if reading.Question = linker(both); last.FollowUp {
		reading = Read(both, history[:len(history)-1], linker)
	}
	reading.Understood = append([]string{both}, reading.Understood...)
	return reading, true
}

// Revised notes that the answer is an edit of the last one, and so takes all its meaning and its doubts.
func (r *Reading) Revised() {
	last := r.History[len(r.History)-1]
	if r.FollowUp, r.Shaky = true, last.Doubtful; !slices.Contains(r.Understood, r.Text) {
		r.Understood = []string{fmt.Sprintf("adjusting the answer to %q", last.Question)}
	}
}

func sqlOf(turns []Turn) (sql []string) {
	for _, turn := range turns {
		sql = append(sql, turn.SQL)
	}
	return sql
}

// pointsBack reports whether a question has a pronoun with nothing before it in the question itself to refer to.
func pointsBack(folded string, q *link.Question) bool {
	at := pointing.FindStringIndex(folded)
	if at == nil || slices.ContainsFunc(q.Periods, func(p link.Period) bool { return words.Fold(p.Phrase) == folded[at[0]:at[1]] }) {
		return false
	}
	possessive := words.HasSuffix(folded[at[0]:at[1]], "their", "its", "his", "her", "they")
	before := words.Stems(folded[:at[0]])
	return !possessive || !strings.Contains(folded[:at[0]], " and ") && !strings.Contains(folded[:at[0]], " with ") && !strings.Contains(folded[:at[0]], " by ") ||
		!slices.ContainsFunc(q.Tables, func(table *kg.Table) bool { return slices.Contains(before, words.Stem(words.Phrase(table.BareName()))) })
}

func (r *Reading) namedTables() []string {
	var names []string
	for _, table := range r.Tables {
		if r.SaysTable(table) == 1 {
			names = append(names, table.Name)
		}
	}
	return names
}

// carry keeps the earlier conditions, except those that the question replaces: with a value of
// the same column or, if it asks for an alternative, with a number or a negation of its own.
func (r *Reading) carry(focus []link.Condition, isAlternative bool) {
	var kept []string
	for _, condition := range focus {
		renumbered := len(r.Numbers) > 0 && !strings.Contains(condition.SQL, "'") && (isAlternative || r.Says(condition.Column) == 1)
		turned := isAlternative && (r.Negated || r.Extreme || strings.Contains(condition.SQL, "SELECT") && len(r.namedTables()) > 0)
		// The average of those above the average is hardly what is asked.
		turned = turned || r.Average && strings.Contains(strings.ToUpper(condition.SQL), "AVG(") && !pointing.MatchString(words.Fold(r.Text))
		if !renumbered && !turned && !r.HasValueIn(kg.ColumnRef{Table: condition.Table, Column: condition.Column}) {
			r.Carried, kept = append(r.Carried, condition), append(kept, condition.SQL)
			r.Given += " " + condition.SQL
		}
	}
	if len(kept) > 0 {
		r.Understood = append(r.Understood, "about the rows where "+strings.Join(kept, " and "))
	}
}
