package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/llm"
)

const (
	// maxDrafts bounds the model calls for one query: a first draft, and two more if the engine rejects them.
	maxDrafts = 3
	// Once SQL runs, the model is shown the findings once. Drawing until the checks pass
	// would favour errors that they cannot see.
	maxDoubtfulDrafts = 2
)

// attempt is one draft after its repairs, run and checked.
type attempt struct {
	execute.Result
	ambiguity *rule.Ambiguity
	reply     llm.Reply
	err       error
	// declined is why the question should not be answered at all.
	declined string
}

// doubts are the errors and warnings that other SQL might avoid, which those about how the data was read are not.
func (t attempt) doubts() []finding.Finding {
	return slices.DeleteFunc(slices.Clone(t.Findings), func(f finding.Finding) bool {
		return f.Severity == finding.Note || f.Rule == "" && f.Code != review.CodeGuess && f.Code != codeUnsure
	})
}

func (t attempt) outcome() string {
	switch {
	case t.declined != "":
		return "declined"
	case t.err != nil:
		return "failed: " + t.err.Error()
	case len(t.doubts()) > 0:
		return "in doubt: " + t.doubts()[0].Message
	}
	return fmt.Sprintf("%d rows", len(t.Rows.Rows))
}

// draft has the model write SQL until a draft passes the checks, and otherwise gives the best of them.
func (a *asking) draft(ctx context.Context, reading agent.Reading) (attempt, error) {
	reviewer := execute.Reviewer(a.view, reading.Question)
	input := prompt.Input{Question: reading.Question}
	for _, turn := range reading.History {
		input.History = append(input.History, kg.Verified{Question: turn.Question, SQL: turn.SQL})
	}
	var attempts []attempt
	for len(attempts) < maxDrafts {
		a.listener.Say(progress.Writing, "Writing SQL")
		reply, err := a.Chat(ctx, a.view.Prompts().Build(input).Request())
		if errors.Is(err, llm.ErrPromptTooLong) && len(attempts) > 0 {
			break
		} else if err != nil {
			return attempt{}, err
		}
		a.listener.Say(progress.Running, "Checking and running it")
		current := a.try(ctx, reviewer, reply)
		current.weigh(attempts)
		step := Step{Kind: "draft", Detail: input.Retry.String(), SQL: prompt.ReadSQL(reply.Text), Outcome: current.outcome()}
		a.answer.Steps = append(a.answer.Steps, step)
		if current.isFinal() || current.declined != "" && len(attempts) == 0 {
			return current, nil
		}
		attempts = append(attempts, current)
		if len(attempts) >= maxDoubtfulDrafts && bestOf(attempts).err == nil {
			break
		}
		input.Retry = nextRetry(attempts)
	}
	return bestOf(attempts), nil
}

// isFinal reports whether another draft could do no better.
func (t attempt) isFinal() bool {
	if t.err != nil {
		return !review.IsRejection(t.err) && t.declined == ""
	}
	return t.ambiguity != nil || t.declined == "" && len(t.doubts()) == 0
}

// nextRetry sends back the engine's error, or what the rules found. It asks afresh if the
// model has just ignored an error, would only copy a reply that ran away, or was merely unsure.
func nextRetry(attempts []attempt) prompt.Retry {
	last, retry := attempts[len(attempts)-1], prompt.Retry{Number: len(attempts)}
	stuck := len(attempts) > 1 && attempts[len(attempts)-2].SQL == last.SQL
	if last.err != nil && !stuck && !last.reply.Cut {
		retry.Failed, retry.Error = cmp.Or(last.SQL, last.reply.Text), last.err.Error()
	}
	for _, doubt := range last.doubts() {
		if last.err == nil && doubt.Rule != "" {
			retry.Failed, retry.Doubts, retry.Fix = last.SQL, append(retry.Doubts, doubt.Message), cmp.Or(retry.Fix, doubt.Fix)
		}
	}
	return retry
}

func (a *asking) try(ctx context.Context, reviewer review.Reviewer, reply llm.Reply) attempt {
	sql := prompt.ReadSQL(reply.Text)
	current := attempt{Result: execute.NewResult(sql), reply: reply}
	switch reason := prompt.ReadRefusal(reply.Text); {
	case sql == "" && reason != "":
		current.declined = "The data cannot answer this. " + reason
	case reply.Cut:
		// What there is might run, and give the answer to half the question.
		current.err = &source.QueryError{Message: "the model's reply was cut off before its end"}
	case sql == "":
		current.err = &source.QueryError{Message: "the model's reply had no SQL query"}
	default:
		request := execute.Request{SQL: sql, Limit: a.question.Limit, Repair: true}
		current.Result, current.ambiguity, current.err = execute.Run(ctx, a.view, reviewer, request)
		if errors.Is(current.err, source.ErrRefused) {
			current.declined = "The model wrote SQL that was " + current.err.Error()
		}
	}
	return current
}

// ungrounded handles a question none of whose words is in the data. The model may know a synonym,
// or work the figure out, so a draft that runs stands, in doubt. If none runs, the question is declined.
func (t *attempt) ungrounded() {
	const reason = "No table, column or value matches the question's words"
	if review.IsRejection(t.err) {
		t.declined = reason + ", and the model found no way to answer it from the data."
	}
	message := reason + ", so the model chose the tables alone."
	t.Findings = append(t.Findings, finding.Finding{Code: "ungrounded", Severity: finding.Warning, Message: message})
}

// bestOf votes on the results of doubtful drafts, and prefers fewer doubts, and then the earlier.
func bestOf(attempts []attempt) attempt {
	merit := func(t attempt) int {
		if t.err != nil || t.declined != "" {
			return -1000
		}
		merit := -2 * len(t.doubts())
		for _, other := range attempts {
			if t.sameRows(other) {
				merit++
			}
		}
		return merit
	}
	return slices.MaxFunc(attempts, func(x, y attempt) int { return merit(x) - merit(y) })
}

// A reply that the model itself found less likely than this (as a natural logarithm, about 1 in 400) is more often wrong than right.
const unsureBelow = -6.0

const codeUnsure = "model_unsure"

// weigh doubts a draft that passed the checks but that the model was unsure of, unless an earlier draft gave the same rows.
func (t *attempt) weigh(earlier []attempt) {
	agreed := slices.ContainsFunc(earlier, func(other attempt) bool { return other.err == nil && t.sameRows(other) })
	if t.err == nil && !agreed && prompt.Likelihood(t.reply) < unsureBelow {
		unsure := finding.Finding{Code: codeUnsure, Severity: finding.Warning, Message: "The model was unsure of this SQL."}
		t.Findings = append(t.Findings, unsure)
	}
}

func (t attempt) sameRows(other attempt) bool {
	return len(t.Rows.Rows) > 0 && reflect.DeepEqual(other.Rows.Rows, t.Rows.Rows)
}
