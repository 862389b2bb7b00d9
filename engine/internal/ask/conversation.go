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

// Continue asks a question with a stored conversation as its history, and adds it as a card. An empty ID gets a new one.
// The question is saved first, so that it outlasts a crash. It always returns a card.
func (asker Asker) Continue(ctx context.Context, name, id string, question Question) (*Card, error) {
	question.Text = strings.TrimSpace(question.Text)
	r := &record{id: cmp.Or(id, workspace.NewCardID()), Question: question.Text}
	r.Given = failed(question, errUnfinished)
	refuse := func(err error) (*Card, error) { return r.card(failed(question, err)), err }
	if err := cmp.Or(workspace.CheckQuestion(question.Text), checkCardID(r.id)); err != nil {
		return refuse(err)
	}
	earlier, err := asker.Workspace.Cards(ctx, name)
	// A question that is stopped is saved as stopped.
	lasting := context.WithoutCancel(ctx)
	if err := r.save(lasting, name, asker.Workspace.AddCard); err != nil {
		return refuse(err)
	}
	question.History = workspace.TurnsOf(earlier)
	var answer *Answer
	if err == nil {
		answer, err = asker.Ask(ctx, question)
	} else {
		answer = failed(question, err)
	}
	r.keepGiven(answer)
	if answer.Turn.FollowUp {
		r.inherit(earlier)
	}
	return r.card(answer), cmp.Or(err, r.save(lasting, name, asker.Workspace.ReplaceCard))
}

var errUnfinished = &failure.Failure{
	Code: "unfinished", Message: "No answer has been saved. It is still on its way elsewhere, or joinery was stopped before it came.",
}

func failed(question Question, err error) *Answer {
	answer := newAnswer(question)
	answer.Status, answer.Error = Failed, failure.Of(err)
	return answer
}

// Cards gives a conversation's cards as they were saved, without rows. RunCard gives one its figures.
func (asker Asker) Cards(ctx context.Context, name string) ([]*Card, error) {
	stored, err := asker.Workspace.Cards(ctx, name)
	if err != nil {
		return nil, err
	}
	cards := make([]*Card, len(stored))
	for i := range stored {
		r, err := recordOf(stored[i])
		if err != nil {
			return nil, err
		}
		saved := *r.current()
		if r.hasFigures() {
			saved.Text = "" // its figures may be stale
		}
		cards[i] = r.card(&saved)
		cards[i].NeedsRun = r.hasFigures()
	}
	return cards, nil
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
