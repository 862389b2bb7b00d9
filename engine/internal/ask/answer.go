package ask

import (
	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/llm"
)

// Status is how a question ended.
type Status string

// The statuses.
const (
	Answered Status = "answered"
	// Doubtful has rows, but an error or warning remains.
	Doubtful Status = "doubtful"
	// Clarify has Options to choose from.
	Clarify  Status = "clarify"
	Declined Status = "declined"
	// Chat is a reply that needed no query.
	Chat   Status = "chat"
	Failed Status = "failed"
)

// Return says whether an answer is rows, a sentence, or both.
type Return string

// The return modes. ReturnAuto, the default, words the rows only if the question asks why, or to compare or summarise.
const (
	ReturnAuto Return = "auto"
	ReturnRows Return = "rows"
	ReturnText Return = "text"
	ReturnBoth Return = "both"
)

// ReturnModes lists the return modes.
var ReturnModes = []Return{ReturnAuto, ReturnRows, ReturnText, ReturnBoth}

// Question is a question in plain language.
type Question struct {
	Text string
	// History holds the Turn of each earlier answer in the conversation, oldest first.
	History []Turn
	Return  Return
	// Limit is the most rows returned: DefaultLimit if 0, or AllRows.
	Limit int
	// Investigate lets the model explore with tools before it answers. It suits stronger models.
	Investigate bool
	// Unverified asks the model even if the question has verified SQL, which it is then not shown.
	Unverified bool
	// AppendHistory only shows the model the earlier turns, and has it answer every follow-up. It is the baseline for them.
	AppendHistory bool
	Progress      progress.Listener
}

// Answer is the reply to a question.
type Answer struct {
	Status Status `json:"status"`
	execute.Result
	Text string `json:"text"`
	// Understood says how a follow-up or a period such as "last month" was read.
	Understood []string `json:"understood"`
	// Options are the readings to choose from. Each is a question to ask in place of this one.
	Options []string `json:"options"`
	// Choices are what the Options mean, for Remember.
	Choices []Choice `json:"choices,omitempty"`
	// Assumed is what the model took a word to mean that nothing defines, for Remember.
	Assumed *Choice `json:"assumed,omitempty"`
	// Why and Overview are the whole result, if the question asked for one of those.
	Why      *explain.Explanation `json:"why,omitempty"`
	Overview *explain.Overview    `json:"overview,omitempty"`
	Steps    []Step               `json:"steps"`
	Usage    llm.Usage            `json:"usage"`
	// Farewell says that the person took their leave.
	Farewell bool `json:"farewell,omitempty"`
	// Turn is what a later question needs to know of this one.
	Turn  Turn             `json:"turn"`
	Error *failure.Failure `json:"error,omitempty"`
}

// Step is one thing tried on the way to an answer.
type Step struct {
	// Kind is verified, explain, phrase, draft or tool.
	Kind   string `json:"kind"`
	Detail string `json:"detail"`
	SQL    string `json:"sql,omitempty"`
	// Outcome says what came of it.
	Outcome string `json:"outcome"`
}

// Turn is an earlier question of a conversation, with what a follow-up may refer to.
type Turn = workspace.Turn

// Choice is what a word means: a column, or else an expression of a short query.
type Choice struct {
	Word   string       `json:"word"`
	Column kg.ColumnRef `json:"column,omitzero"`
	SQL    string       `json:"sql,omitempty"`
}

func newAnswer(question Question) *Answer {
	return &Answer{
		Result: execute.NewResult(""), Understood: []string{}, Options: []string{}, Steps: []Step{}, Turn: Turn{Question: question.Text},
	}
}
