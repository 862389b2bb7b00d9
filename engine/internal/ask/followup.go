package ask

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
)

const (
	// A follow-up's query holds all that went before it, so the model needs only the last turns.
	turnsShown = 2
	// A long chain of follow-ups keeps the end of its wording.
	maxWordingRunes = 600
)

// history leaves out the request for a clarification that the question answers.
func (a *asking) history() []Turn {
	history := a.question.History
	for len(history) > 0 && history[len(history)-1].SQL == "" && strings.HasPrefix(a.question.Text, history[len(history)-1].Question) {
		history = history[:len(history)-1]
	}
	return history
}

// lastTurn is the one just above the question, or the zero Turn.
func (a *asking) lastTurn() Turn {
	if history := a.history(); len(history) > 0 {
		return history[len(history)-1]
	}
	return Turn{}
}

// inConversation shows the model the last turns. Whether the question follows on from them is for the model to say.
func (a *asking) inConversation(q *link.Question) prompt.Input {
	input, history := prompt.Input{Question: q}, a.history()
	for _, turn := range history[max(0, len(history)-turnsShown):] {
		if turn.SQL != "" {
			input.History = append(input.History, kg.Verified{Question: turn.Question, SQL: cmp.Or(turn.Query, turn.SQL)})
		}
		q.Given += " " + turn.Question + " " + cmp.Or(turn.Query, turn.SQL)
	}
	last := a.lastTurn()
	if last.Question == "" || a.question.AppendHistory {
		return input
	}
	q.FollowUp = true
	q.Include(last.Tables...)
	if last.SQL == "" {
		input.Preface = "After the question " + last.Question + "\n"
	}
	for _, focus := range last.Focus {
		input.Preface, q.Given = input.Preface+"(that found "+focus.SQL+")\n", q.Given+" "+focus.SQL
	}
	return input
}

// leaning words show that a question does not stand alone. They change no query: only how it is checked, described and saved.
var leaning = regexp.MustCompile(`(?i)^(?:and|but|now|only|just|also|same|by|per|what about|how about)\b|\bonly\W*$|` +
	`\b(?:they|them|their|those|these|it|instead|that (?:one|by|year|quarter|month)|(?:make|was|is) that)\b`)

// leans reports whether a question needs the one before it: it says so, or it has no name, metric or value of its own.
func leans(q *link.Question) bool {
	return leaning.MatchString(q.Text) || q.English && len(q.Named)+len(q.Metrics())+len(q.Values)+len(q.Periods) == 0
}

// followsOn reports whether the model's query builds on the last one: the question leans on it, or the query has its values.
func (a *asking) followsOn(q *link.Question, answer attempt) bool {
	last := a.lastTurn()
	inherited := func(token sqlast.Token) bool {
		return isValueOrYear(token) && strings.Contains(cmp.Or(last.Query, last.SQL), token.Text) &&
			!strings.Contains(q.Text, strings.Trim(token.Text, "'"))
	}
	return last.Question != "" && (leans(q) || slices.ContainsFunc(sqlast.Tokenize(answer.AsWritten()), inherited))
}

// followOn says that the answer builds on the last one, and so has its doubts. It gives the question's full wording.
func (a *asking) followOn() string {
	last := a.lastTurn()
	a.answer.Understood = slices.Insert(a.answer.Understood, 0, fmt.Sprintf("following on from %q", last.Question))
	if last.Doubtful {
		const message = "This builds on the last answer, which was in doubt."
		a.answer.Findings = append(a.answer.Findings, finding.Finding{Code: "earlier_part", Severity: finding.Warning, Message: message})
	}
	lead := last.Question
	if !strings.ContainsAny(lead[len(lead)-1:], "?.!") {
		lead += ","
	}
	wording := []rune(lead + " " + a.question.Text)
	return string(wording[max(0, len(wording)-maxWordingRunes):])
}
