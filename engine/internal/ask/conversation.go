package ask

import (
	"cmp"
	"context"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/workspace"
)

// Continue asks a question with a stored conversation as its history, and adds the answer's turn to it.
func (asker Asker) Continue(ctx context.Context, name string, question Question) (*Answer, error) {
	// Bringing the graph up to date first removes the turns that know of a newly hidden column.
	_, err := asker.Workspace.Graph(ctx)
	var conversation workspace.Conversation
	if err == nil {
		conversation, err = asker.Workspace.Conversation(name)
	}
	if err != nil {
		answer := newAnswer(question)
		answer.Status, answer.Error = Failed, failure.Of(err)
		return answer, err
	}
	question.History = conversation.Turns
	answer, err := asker.Ask(ctx, question)
	if answer.SQL == "" && answer.Status != Clarify || err != nil && answer.Error.Code != failure.CodeSQL {
		return answer, err
	}
	// A question that got no SQL that runs is kept too, since "and in May?" may follow it.
	return answer, cmp.Or(err, asker.Workspace.AddTurn(ctx, name, answer.Turn))
}

// TurnFor makes the turn of a question and its result, so that follow-ups can refer to the rows.
func TurnFor(ctx context.Context, v *workspace.View, question string, result execute.Result) Turn {
	turn := Turn{Question: question, SQL: result.SQL, Doubtful: finding.InDoubt(result.Findings)}
	turn.Tables, turn.Focus = focus(ctx, execute.Reviewer(v, nil).Data, result.SQL, result.Rows)
	return turn
}
