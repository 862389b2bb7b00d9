package engine

import (
	"context"

	"joinery/engine/internal/ask"
	"joinery/engine/internal/workspace"
	"joinery/llm"
)

type (
	// Question is a question in plain language.
	Question = ask.Question
	// Answer is the reply to a question.
	Answer = ask.Answer
	// Status is how a question ended.
	Status = ask.Status
	// Return says whether an answer is rows, a sentence, or both.
	Return = ask.Return
	// Step is one thing tried on the way to an answer.
	Step = ask.Step
	// Choice is what an option of a clarification means.
	Choice = ask.Choice
	// Usage is what an answer cost.
	Usage = llm.Usage
	// Turn is an earlier question of a conversation, with what a follow-up may refer to.
	Turn = workspace.Turn
)

// The statuses. Doubtful has rows, but an error or warning remains. Clarify has Options to choose from. Chat needed no query.
const (
	Answered = ask.Answered
	Doubtful = ask.Doubtful
	Clarify  = ask.Clarify
	Declined = ask.Declined
	Chat     = ask.Chat
	Failed   = ask.Failed
)

// The return modes. ReturnAuto, the default, words the rows only if the question asks why, or to compare or summarise.
const (
	ReturnAuto = ask.ReturnAuto
	ReturnRows = ask.ReturnRows
	ReturnText = ask.ReturnText
	ReturnBoth = ask.ReturnBoth
)

// ReturnModes lists the return modes.
var ReturnModes = ask.ReturnModes

// MaxQuestionLength is the most characters in a question.
const MaxQuestionLength = workspace.MaxQuestionLength

func (e *Engine) asker() ask.Asker { return ask.Asker{Workspace: e.workspace, Model: e.model} }

// Ask answers a question. It always returns an answer; if its status is Failed, it also returns the error.
func (e *Engine) Ask(ctx context.Context, question Question) (*Answer, error) {
	return e.asker().Ask(ctx, question)
}

// Warm has the model read the part of the prompt that every question shares, so that
// the first answer is as quick as later ones. Call it while the person is still typing.
func (e *Engine) Warm(ctx context.Context) error { return e.asker().Warm(ctx) }

// TurnFor makes a turn of SQL that a person wrote or corrected, so that follow-ups can refer to its rows.
func (e *Engine) TurnFor(ctx context.Context, question string, result *Result) (Turn, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (Turn, error) { return ask.TurnFor(ctx, v, question, *result), nil })
}
