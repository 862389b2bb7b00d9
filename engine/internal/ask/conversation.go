package ask

import (
	"cmp"
	"context"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg/link"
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

// A longer list of names is not something that "they" can be spelt out as.
const maxFocus = 10

// TurnFor makes the turn of a question and its result, so that follow-ups can refer to the rows.
func TurnFor(ctx context.Context, v *workspace.View, question string, result execute.Result) Turn {
	turn := Turn{Question: question, SQL: result.SQL, Query: result.Query, Doubtful: finding.InDoubt(result.Findings)}
	analysis, err := execute.Reviewer(v, nil).Analyse(ctx, result.SQL)
	if err != nil {
		return turn
	}
	turn.Tables = analysis.TableNames()
	root, rows := analysis.Root, result.Rows.Rows
	if root.Limit == nil || len(rows) == 0 || len(rows) > maxFocus || len(root.Select) == 0 || analysis.Stored(root.Select[0]) == nil {
		return turn
	}
	// A ranking's things are in its rows alone, and not in its query.
	ranked := analysis.Stored(root.Select[0])
	literals := make([]string, len(rows))
	for i, row := range rows {
		literals[i] = v.Dialect.Value(ranked.Column, source.Text(row[0]))
	}
	among := v.Dialect.Ident(ranked.Table.BareName(), ranked.Column.Name) + " IN (" + strings.Join(literals, ", ") + ")"
	turn.Focus = []link.Condition{{Table: ranked.Table.Name, Column: ranked.Column.Name, SQL: among}}
	return turn
}
