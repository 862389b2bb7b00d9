// Package ask takes a question in plain language to its answer.
package ask

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/review"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
	"joinery/llm"
)

// Asker answers questions about a workspace with a model.
type Asker struct {
	Workspace *workspace.Workspace
	Model     llm.Model
}

// asking is the work on one question. The answer gathers the steps and the cost as they come.
type asking struct {
	Asker
	view     *workspace.View
	question Question
	listener progress.Listener
	answer   *Answer
}

// Ask answers a question. It always returns an answer; if its status is Failed, it also returns the error.
func (asker Asker) Ask(ctx context.Context, question Question) (*Answer, error) {
	started := time.Now()
	question.Text = strings.TrimSpace(question.Text)
	a := &asking{Asker: asker, question: question, listener: asker.Workspace.Listener(question.Progress), answer: newAnswer(question)}
	err := a.open(ctx)
	if err == nil {
		defer a.view.Release()
		err = a.ask(ctx)
	}
	if err != nil {
		a.answer.Status, a.answer.Error = Failed, failure.Of(err)
	}
	a.answer.Usage.Seconds = time.Since(started).Seconds()
	return a.answer, err
}

func (a *asking) open(ctx context.Context) (err error) {
	if err := workspace.CheckQuestion(a.question.Text); err != nil {
		return err
	}
	if !slices.Contains(ReturnModes, cmp.Or(a.question.Return, ReturnAuto)) {
		return failure.Invalid("the return mode is auto, rows, text or both, not %q", a.question.Return)
	}
	sqlast.Warm()
	defer a.loadModelIfSlow(ctx)()
	a.view, err = a.Workspace.Acquire(ctx, a.listener)
	return err
}

// ask is a question's whole path. The model is asked only if nothing surer answers it.
func (a *asking) ask(ctx context.Context) (err error) {
	a.listener.Say(progress.Linking, "Finding the tables and values")
	q := a.view.Linker().Link(a.question.Text, a.view.Today())
	best, answered := a.verified(ctx, q)
	if !answered && !a.question.Investigate {
		if isExplained, err := a.explained(ctx); isExplained {
			return err
		}
	}
	if route := agent.Classify(q.Text, a.view.Graph, len(a.question.History) > 0); !answered && route.Kind != agent.Data {
		return a.converse(route)
	}
	if !answered && !a.question.Investigate {
		best, answered = a.phrase(ctx, q)
	}
	conclusion := ""
	if !answered && a.question.Investigate {
		best, conclusion, err = a.investigate(ctx, q)
	} else if !answered {
		best, err = a.write(ctx, q)
	}
	if err != nil {
		return withUndefinedMetric(err, a.view.Graph, q.Text)
	}
	if err := a.adopt(ctx, best); err != nil {
		return withUndefinedMetric(err, a.view.Graph, q.Text)
	}
	return a.word(ctx, conclusion)
}

// write has the model answer, and adds what must be said about its answer.
func (a *asking) write(ctx context.Context, q *link.Question) (attempt, error) {
	if a.question.Unverified {
		q.Examples = slices.DeleteFunc(q.Examples, func(example kg.Verified) bool { return words.SameQuestion(example.Question, q.Text) })
	}
	grounded := !q.English || len(a.question.History) > 0 || a.view.Linker().Grounded(q)
	best, err := a.draft(ctx, a.inConversation(q))
	// A question with a period or a figure is about the data's events, in whatever words, unless the model too was at a loss.
	isAnchored := best.Compiled != nil && (len(q.Periods)+len(q.Numbers) > 0 || grainAsked.MatchString(q.Text))
	if !grounded && (!isAnchored || best.wavered()) {
		best.ungrounded()
	}
	best.periods = q.Periods
	a.stateAssumption(q, &best)
	return best, err
}

// adopt makes an attempt the answer.
func (a *asking) adopt(ctx context.Context, best attempt) error {
	answer := a.answer
	for _, period := range best.periods {
		answer.Understood = append(answer.Understood, period.String())
	}
	switch {
	case best.declined != "":
		answer.Status, answer.Text = Declined, best.declined
		return nil
	case best.choices != nil:
		answer.Status, answer.Text, answer.Choices = Clarify, fmt.Sprintf("Which %s do you mean?", best.choices[0].Word), best.choices
		for _, choice := range best.choices {
			answer.Options = append(answer.Options, a.question.Text+usingPrefix+cmp.Or(choice.SQL, choice.Column.Column)+")")
		}
		return nil
	case review.IsRejection(best.err) && answer.Usage.ModelCalls > 0:
		best.err = fmt.Errorf("the model wrote no query that runs; try other words, or a larger model: %w", best.err)
	}
	if answer.Result = best.Result; best.err != nil {
		return best.err
	}
	wording := a.question.Text
	if best.followsOn {
		wording = a.followOn()
	}
	answer.Status = Answered
	if finding.InDoubt(answer.Findings) {
		answer.Status = Doubtful
	}
	answer.Turn = TurnFor(ctx, a.view, wording, answer.Result)
	answer.Turn.FollowUp = best.followsOn
	return nil
}

// run runs a query that no model wrote. It is still checked against the data, which may have changed.
func (a *asking) run(ctx context.Context, kind, query string) attempt {
	a.listener.Say(progress.Running, "Running it")
	var ran attempt
	ran.Result, _, ran.err = execute.Run(ctx, a.view, execute.Reviewer(a.view, nil), execute.Request{SQL: query, Limit: a.question.Limit})
	a.answer.Steps = append(a.answer.Steps, Step{Kind: kind, SQL: query, Outcome: ran.outcome()})
	return ran
}

// Chat calls the model and counts the cost.
func (a *asking) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	reply, err := a.Model.Chat(ctx, request)
	if err == nil {
		a.answer.Usage.Add(reply)
	}
	return reply, err
}
