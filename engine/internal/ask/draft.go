package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/check"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/llm"
)

const (
	// maxDrafts bounds the model calls for one query: a first draft, and two more if the engine rejects them.
	maxDrafts = 3
	// Once SQL runs, it gets one second opinion. Drawing until the checks pass would favour errors that they cannot see.
	maxDoubtfulDrafts = 2
)

// attempt is one draft after its repairs, run and checked.
type attempt struct {
	execute.Result
	report check.Report
	reply  llm.Reply
	err    error
	// declined is why the question should not be answered at all.
	declined string
}

func (t attempt) doubts() []finding.Finding {
	return slices.DeleteFunc(slices.Clone(t.Findings), func(f finding.Finding) bool { return f.Severity == finding.Note })
}

func (t attempt) outcome() string {
	switch {
	case t.declined != "":
		return "declined"
	case t.err != nil:
		return "failed: " + t.err.Error()
	case finding.InDoubt(t.Findings):
		return "in doubt: " + t.doubts()[0].Message
	}
	return fmt.Sprintf("%d rows", len(t.Rows.Rows))
}

// draft has the model write SQL until a draft passes the checks, and otherwise gives the best of them.
func (a *asking) draft(ctx context.Context, reading agent.Reading) (attempt, error) {
	checker := execute.Checker(a.view, reading.Question)
	input := prompt.Input{Question: reading.Question}
	for _, turn := range reading.History {
		input.History = append(input.History, kg.Verified{Question: turn.Question, SQL: turn.SQL})
	}
	grounded := reading.FollowUp || !reading.English || a.view.Linker().Grounded(reading.Question)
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
		current := a.try(ctx, checker, reply)
		current.weigh(attempts)
		a.answer.Steps = append(a.answer.Steps, Step{Kind: "draft", Detail: input.Retry.String(), SQL: prompt.ReadSQL(reply.Text), Outcome: current.outcome()})
		if !grounded {
			current.ungrounded()
		}
		var rejected *source.QueryError
		if current.err != nil && !errors.As(current.err, &rejected) || current.declined != "" && len(attempts) == 0 || !grounded || current.report.Ambiguity != nil {
			return current, nil
		}
		if current.err == nil && current.declined == "" && !finding.InDoubt(current.Findings) {
			return current, nil
		}
		if attempts = append(attempts, current); len(attempts) >= maxDoubtfulDrafts && bestOf(attempts).err == nil {
			break
		}
		input.Retry = nextRetry(attempts)
	}
	return bestOf(attempts), nil
}

// nextRetry sends the engine's error back, unless the model has just ignored one, or would only copy a reply that ran away. Then, and for doubts, it asks afresh.
func nextRetry(attempts []attempt) prompt.Retry {
	last := attempts[len(attempts)-1]
	stuck := len(attempts) > 1 && attempts[len(attempts)-2].SQL == last.SQL
	if last.err != nil && !stuck && !last.reply.Cut {
		return prompt.Retry{Number: len(attempts), Failed: cmp.Or(last.SQL, last.reply.Text), Error: last.err.Error()}
	}
	return prompt.Retry{Number: len(attempts)}
}

func (a *asking) try(ctx context.Context, checker *check.Checker, reply llm.Reply) attempt {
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
		current.Result, current.report, current.err = execute.Run(ctx, a.view, checker, execute.Request{SQL: sql, Limit: a.question.Limit, Repair: true})
		if errors.Is(current.err, source.ErrRefused) {
			current.declined = "The model wrote SQL that was " + current.err.Error()
		}
	}
	return current
}

// ungrounded handles a question none of whose words is in the data. The model may know a
// synonym, so a draft that runs as written stands, in doubt. One that had to invent names does not.
func (t *attempt) ungrounded() {
	const reason = "No table, column or value matches the question's words"
	var rejected *source.QueryError
	if errors.As(t.err, &rejected) || len(t.Repairs) > 0 || finding.InDoubt(t.Findings) {
		t.declined = reason + ", so the data does not seem to answer it."
	}
	t.Findings = append(t.Findings, finding.Finding{Code: "ungrounded", Severity: finding.Warning, Message: reason + ", so the model chose the tables alone."})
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

// weigh doubts a draft that passed the checks but that the model was unsure of, unless an earlier draft gave the same rows.
func (t *attempt) weigh(earlier []attempt) {
	agreed := slices.ContainsFunc(earlier, func(other attempt) bool { return other.err == nil && t.sameRows(other) })
	if t.err == nil && !agreed && prompt.Likelihood(t.reply) < unsureBelow {
		t.Findings = append(t.Findings, finding.Finding{Code: "model_unsure", Severity: finding.Warning, Message: "The model was unsure of this SQL."})
	}
}

func (t attempt) sameRows(other attempt) bool {
	return len(t.Rows.Rows) > 0 && reflect.DeepEqual(other.Rows.Rows, t.Rows.Rows)
}
