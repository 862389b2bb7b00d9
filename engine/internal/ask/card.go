package ask

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

// Card is one question or query of a stored conversation, and what came of it.
type Card struct {
	ID string `json:"id"`
	// Question is as it was typed. For a person's own query it is a title, and may be empty.
	Question string `json:"question"`
	// Wording is the question together with those that it follows on from.
	Wording string `json:"wording"`
	// Own says that it began as a person's query, and Edited that its query has been changed since.
	Own    bool `json:"own,omitempty"`
	Edited bool `json:"edited,omitempty"`
	// NeedsRun says that the answer is as it was saved, and lacks its figures.
	NeedsRun bool    `json:"needs_run,omitempty"`
	Answer   *Answer `json:"answer"`
}

const maxCardID = 60

func checkCardID(id string) error {
	if len(id) > maxCardID {
		return failure.Invalid("a card's id has at most %d bytes", maxCardID)
	}
	return nil
}

// record is what the store keeps of a card. Its answers have no rows.
type record struct {
	id     string
	turn   *Turn
	tables []string

	Question string              `json:"question,omitempty"`
	Own      bool                `json:"own,omitempty"`
	Why      *explain.WhyRequest `json:"why,omitempty"`
	// Given is the first answer, and Edit what a changed query gave. Given stays, so that its doubts return with its query.
	Given *Answer `json:"given"`
	Edit  *Answer `json:"edit,omitempty"`
	// Doubts are Given's findings that came from the question or the model, which running its query cannot find again.
	Doubts []finding.Finding `json:"doubts,omitempty"`
	// Computed says that Given was worked out from the question with no model, words and all, and so can be again.
	Computed bool `json:"computed,omitempty"`
	// Worded identifies the rows that Given's text is about.
	Worded digest `json:"worded,omitzero"`
}

func recordOf(stored workspace.StoredCard) (*record, error) {
	r := &record{id: stored.ID, turn: stored.Turn, tables: stored.Tables}
	if stored.Content == nil && stored.Turn != nil {
		r.keepTurn(*stored.Turn)
		return r, nil
	}
	if err := json.Unmarshal(stored.Content, r); err != nil || r.Given == nil {
		return nil, fmt.Errorf("the card %q is damaged: remove it, or its conversation", stored.ID)
	}
	return r, nil
}

// keepTurn makes the most of a card of which only the turn was stored.
func (r *record) keepTurn(turn Turn) {
	r.Question, r.Given = turn.Question, newAnswer(Question{})
	r.Given.Status, r.Given.SQL, r.Given.Query, r.Given.Turn = Answered, turn.SQL, turn.Query, turn
	if turn.SQL == "" {
		r.Given.Status, r.Given.Error = Failed, &failure.Failure{Code: errUnfinished.Code, Message: "No query was saved for this question."}
	} else if turn.Doubtful {
		const message = "This answer came with a warning, whose words were not saved."
		r.Doubts = []finding.Finding{{Code: "was_doubtful", Severity: finding.Warning, Message: message}}
		r.Given.Status, r.Given.Findings = Doubtful, r.Doubts
	}
}

func (r *record) save(ctx context.Context, name string, write func(context.Context, string, workspace.StoredCard) error) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return write(ctx, name, workspace.StoredCard{ID: r.id, Title: r.title(), Turn: r.turn, Tables: r.tables, Content: content})
}

// title stands for the card in a list.
func (r *record) title() string {
	if answer := r.current(); answer.Query != "" {
		return cmp.Or(r.Question, answer.Turn.Question, answer.Query)
	}
	return cmp.Or(r.Question, r.current().SQL)
}

func (r *record) card(answer *Answer) *Card {
	card := &Card{ID: r.id, Question: r.Question, Wording: r.Given.Turn.Question, Own: r.Own, Edited: r.Edit != nil, Answer: answer}
	if r.Own {
		card.Wording = r.Question
	}
	return card
}

func (r *record) current() *Answer { return cmp.Or(r.Edit, r.Given) }

// hasFigures reports whether showing the card means running something. What the model failed to write is not run again.
func (r *record) hasFigures() bool {
	return r.Edit != nil || r.Own || r.Why != nil || r.Computed || r.Given.SQL != "" && r.Given.Error == nil
}

func (r *record) keepGiven(answer *Answer) {
	r.Given, r.tables = withoutRows(answer), answer.Turn.Tables
	if answer.Error != nil && answer.Error.Code == failure.CodeCancelled {
		r.Given.Error = &failure.Failure{Code: failure.CodeCancelled, Message: "Stopped."}
	}
	isOfSchema := answer.Status == Answered && answer.SQL == "" && answer.Usage.ModelCalls == 0
	r.Computed = isOfSchema || answer.Why != nil || answer.Overview != nil
	switch {
	case r.Computed: // an explanation reads more tables than its query does
		r.Given.Text, r.tables = "", nil
	case answer.Text != "" && answer.SQL != "":
		r.Worded = digestOf(answer.Rows.Rows, answer.Truncated)
	}
	r.Doubts = slices.DeleteFunc(slices.Clone(answer.Findings), func(f finding.Finding) bool { return r.Own || isOfData(f, answer) })
	// A question that got no SQL that runs has a turn too, since "and in May?" may follow it.
	isBadSQL := answer.Error != nil && answer.Error.Code == failure.CodeSQL && !r.Own
	if answer.Status == Clarify || answer.SQL != "" && (answer.Error == nil || isBadSQL) {
		r.turn = &answer.Turn
	}
}

// keepEdit leaves follow-ups with the last query that ran, if this one did not.
func (r *record) keepEdit(answer *Answer) {
	r.Edit = withoutRows(answer)
	r.mayQuote(answer.Turn.Tables)
	if answer.Error == nil {
		r.turn = &answer.Turn
	}
}

// inherit records that the card repeats the wording of the last turn.
func (r *record) inherit(earlier []workspace.StoredCard) {
	for _, card := range slices.Backward(earlier) {
		if card.Turn != nil {
			r.mayQuote(card.Tables)
			return
		}
	}
}

// mayQuote adds tables whose values the card may hold. Nil stands for any.
func (r *record) mayQuote(tables []string) {
	if r.tables == nil || tables == nil {
		r.tables = nil
		return
	}
	r.tables = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.tables, tables))))
}

func withoutRows(answer *Answer) *Answer {
	bare, empty := *answer, execute.NewResult("")
	bare.Rows, bare.Joins, bare.Why, bare.Overview = empty.Rows, empty.Joins, nil, nil
	return &bare
}

// isOfData reports whether running the query finds the same again for as long as it is true.
func isOfData(f finding.Finding, answer *Answer) bool {
	byRule := slices.ContainsFunc(review.Rules, func(r *rule.Rule) bool { return r.Name == f.Rule && r.Class != rule.ReadsQuestion })
	byCompiler := answer.Compiled != nil && slices.Contains(answer.Compiled.Findings, f)
	bySource := slices.Contains([]string{workspace.CodeFileReading, workspace.CodeTimeZone, workspace.CodeRowSecurity}, f.Code)
	return byRule || byCompiler || bySource
}

// digest tells whether rows are the same as earlier ones, without keeping them.
type digest struct {
	Rows      int    `json:"rows"`
	Truncated bool   `json:"truncated,omitempty"`
	Hash      string `json:"hash"`
}

// digestOf overlooks the order of rows and the last digits of floats, which vary between runs of one query.
func digestOf(rows [][]any, truncated bool) digest {
	lines := make([]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			if number, isFloat := cell.(float64); isFloat {
				cell = fmt.Sprintf("%.10g", number)
			}
			lines[i] += source.Text(cell) + "\x00"
		}
	}
	slices.Sort(lines)
	return digest{len(rows), truncated, fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, lines)))}
}

// matches allows for more rows being shown of a result that was cut.
func (d digest) matches(rows source.Rows) bool {
	first := rows.Rows[:min(d.Rows, len(rows.Rows))]
	return d == digestOf(first, rows.Truncated || len(first) < len(rows.Rows))
}
