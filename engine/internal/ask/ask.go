// Package ask takes a question in plain language to its answer.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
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

// asking is the work on one question.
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
	a := &asking{Asker: asker, question: question, listener: asker.Workspace.Listener(question.Progress), answer: newAnswer(question)}
	err := a.ask(ctx)
	if err != nil {
		a.answer.Status, a.answer.Error = Failed, failure.Of(err)
	}
	a.answer.Usage.Seconds = time.Since(started).Seconds()
	return a.answer, err
}

func (a *asking) ask(ctx context.Context) (err error) {
	text := strings.TrimSpace(a.question.Text)
	if err := workspace.CheckQuestion(text); err != nil {
		return err
	}
	if !slices.Contains(ReturnModes, cmp.Or(a.question.Return, ReturnAuto)) {
		return failure.Invalid("the return mode is auto, rows, text or both, not %q", a.question.Return)
	}
	sqlast.Warm()
	stopLoading := a.loadModelIfSlow(ctx)
	a.view, err = a.Workspace.Acquire(ctx, a.listener)
	if stopLoading(); err != nil {
		return err
	}
	defer a.view.Release()
	if a.verifiedSQL(text) == "" {
		if route := agent.Classify(text, a.view.Graph, len(a.question.History) > 0); route.Kind != agent.Data {
			return a.converse(route)
		}
	}
	a.listener.Say(progress.Linking, "finding.Finding the tables and values")
	conclusion := ""
	if parts := agent.Plan(text, a.link); a.question.Investigate {
		conclusion, err = a.investigate(ctx, text)
	} else if len(parts) > 1 && a.verifiedSQL(text) == "" {
		return a.answerParts(ctx, parts)
	} else {
		err = a.answerOne(ctx, text, a.question.History)
	}
	if err != nil {
		return err
	}
	return a.word(ctx, conclusion)
}

func (a *asking) link(text string) *link.Question { return a.view.Linker().Link(text, a.view.Today()) }

// answerOne answers a question that one query can.
func (a *asking) answerOne(ctx context.Context, text string, history []Turn) (err error) {
	reading := agent.Read(text, history, a.link)
	if a.question.AppendHistory {
		reading = agent.Reading{Question: a.link(text), History: history}
		for _, turn := range history {
			reading.Given, reading.FollowUp = reading.Given+" "+turn.Question+" "+turn.SQL, true
		}
	}
	if a.question.Unverified {
		reading.Examples = slices.DeleteFunc(reading.Examples, func(example kg.Verified) bool { return words.SameQuestion(example.Question, text) })
	}
	var best attempt
	if sql := a.verifiedSQL(reading.Text); sql != "" {
		best = a.runVerified(ctx, sql)
	} else if revised, ok := a.revise(ctx, &reading); ok {
		best = revised
	} else {
		best, err = a.draft(ctx, reading)
		if !reading.FollowUp && reading.English && !a.view.Linker().Grounded(reading.Question) {
			best.ungrounded()
		}
	}
	a.answer.Understood = append(a.answer.Understood, reading.Understood...)
	for _, period := range reading.Periods {
		a.answer.Understood = append(a.answer.Understood, period.String())
	}
	if err != nil {
		return err
	}
	return a.adopt(ctx, best, reading)
}

func (a *asking) verifiedSQL(text string) string {
	knowledge := a.view.Graph.Knowledge
	at := slices.IndexFunc(knowledge.Verified, func(v kg.Verified) bool { return words.SameQuestion(v.Question, text) })
	if at < 0 || a.question.Unverified {
		return ""
	}
	return link.Dated(knowledge.Verified[at], a.view.Today(), knowledge.Calendar).SQL
}

// runVerified still checks the SQL against the data, which may have changed since a person vouched for it.
func (a *asking) runVerified(ctx context.Context, sql string) attempt {
	a.listener.Say(progress.Running, "Running the verified SQL")
	var run attempt
	run.Result, run.ambiguity, run.err = execute.Run(ctx, a.view, execute.Reviewer(a.view, nil), execute.Request{SQL: sql, Limit: a.question.Limit})
	run.Findings = append(run.Findings, finding.Finding{Code: "verified", Severity: finding.Note, Message: "This SQL was verified for this question, so no model was asked."})
	a.answer.Steps = append(a.answer.Steps, Step{Kind: "verified", SQL: sql, Outcome: run.outcome()})
	return run
}

// adopt makes an attempt the answer.
func (a *asking) adopt(ctx context.Context, best attempt, reading agent.Reading) error {
	answer := a.answer
	answer.Turn = Turn{Question: reading.Text, FollowUp: reading.FollowUp}
	if best.declined != "" {
		answer.Status, answer.Text, answer.Result = Declined, best.declined, execute.NewResult("")
		return nil
	}
	if answer.Result = best.Result; best.err != nil {
		if errors.As(best.err, new(*source.QueryError)) && len(answer.Steps) > 0 && answer.Steps[len(answer.Steps)-1].Kind == "draft" {
			return fmt.Errorf("the model wrote no SQL that runs; try other words, or a larger model: %w", best.err)
		}
		return best.err
	}
	if ambiguity := best.ambiguity; ambiguity != nil {
		answer.Status, answer.Result, answer.Text = Clarify, execute.NewResult(""), fmt.Sprintf("Which %s do you mean?", words.Noun(ambiguity.Word))
		for _, column := range ambiguity.Choices {
			answer.Options = append(answer.Options, fmt.Sprintf("%s (using %s)", reading.Text, column.Column))
			answer.Choices = append(answer.Choices, Choice{Word: words.Noun(ambiguity.Word), Column: column})
		}
		return nil
	}
	if reading.Shaky {
		answer.Findings = append(answer.Findings, finding.Finding{Code: "earlier_part", Severity: finding.Warning, Message: "This is about the rows of the last answer, which was in doubt."})
	}
	if answer.Status = Answered; finding.InDoubt(answer.Findings) {
		answer.Status = Doubtful
	}
	answer.Turn = TurnFor(ctx, a.view, reading.Text, answer.Result)
	answer.Turn.FollowUp = reading.FollowUp
	return nil
}

// answerParts answers each part as a follow-up of those before. The answer's rows are the last part's, and Steps hold them all.
func (a *asking) answerParts(ctx context.Context, parts []string) error {
	history := slices.Clone(a.question.History)
	var doubts []finding.Finding
	var sentences []string
	for i, part := range parts {
		a.listener.Send(progress.Event{Stage: progress.Linking, Message: part, Done: i, Total: len(parts)})
		if err := a.answerOne(ctx, part, history); err != nil || a.answer.SQL == "" {
			return err
		}
		result := a.answer.Result
		a.answer.Steps = append(a.answer.Steps, Step{Kind: "part", Detail: part, SQL: result.SQL, Outcome: string(a.answer.Status), Result: &result})
		if a.answer.Status == Doubtful && i < len(parts)-1 {
			doubts = append(doubts, finding.Finding{Code: "earlier_part", Severity: finding.Warning, Message: fmt.Sprintf("The answer to %q is in doubt.", part)})
		}
		if err := a.word(ctx, ""); err != nil {
			return err
		}
		history, sentences, a.answer.Text = append(history, a.answer.Turn), append(sentences, a.answer.Text), ""
	}
	if a.answer.Text = strings.TrimSpace(strings.Join(sentences, " ")); doubts != nil {
		a.answer.Status, a.answer.Findings = Doubtful, append(doubts, a.answer.Findings...)
	}
	return nil
}

// Chat calls the model and counts the cost.
func (a *asking) Chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	reply, err := a.Model.Chat(ctx, request)
	if err == nil {
		a.answer.Usage.Add(reply)
	}
	return reply, err
}
