package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/kg/link"
	"joinery/kg/words"
	"joinery/llm"
)

// maxDrafts bounds the model calls for one query. If none of them runs, there is one more, in plain SQL.
const maxDrafts = 3

// attempt is one draft after its repairs, run and checked.
type attempt struct {
	execute.Result
	retry prompt.Retry
	reply llm.Reply
	err   error
	// declined is why the question should not be answered at all.
	declined string
	// choices are set if only the person asking can say what a word means.
	choices []Choice
	// fix is a query that would meet its doubts, if one is known.
	fix string
	// periods are those that were worked out for it.
	periods   []link.Period
	followsOn bool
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
	case t.choices != nil:
		return "needs a choice"
	case t.err != nil:
		return "failed: " + t.err.Error()
	case len(t.doubts()) > 0:
		return "in doubt: " + t.doubts()[0].Message
	}
	return fmt.Sprintf("%d rows", len(t.Rows.Rows))
}

// draft has the model write SQL until a draft passes the checks, and otherwise gives the best of them.
func (a *asking) draft(ctx context.Context, input prompt.Input) (attempt, error) {
	reviewer := execute.Reviewer(a.view, input.Question)
	var attempts []attempt
	for again := true; again; input.Retry, again = nextRetry(attempts) {
		a.listener.Say(progress.Writing, "Writing the query")
		reply, err := a.chatWithProgress(ctx, a.view.Prompts().Build(input).Request())
		if errors.Is(err, llm.ErrPromptTooLong) && len(attempts) > 0 {
			break
		} else if err != nil {
			return attempt{}, err
		}
		a.listener.Say(progress.Running, "Checking and running it")
		current := a.try(ctx, reviewer, reply)
		current.retry, current.followsOn = input.Retry, a.followsOn(input.Question, current)
		current.weigh(attempts)
		step := Step{Kind: "draft", Detail: input.Retry.String(), SQL: prompt.ReadSQL(reply.Text), Outcome: current.outcome()}
		a.answer.Steps = append(a.answer.Steps, step)
		if len(attempts) == 1 && current.confirms(attempts[0]) {
			return fuller(attempts[0], current).confirmed(), nil
		}
		// A later draft that runs too long is no reason to lose one that ran.
		if current.err != nil && ctx.Err() == nil && !review.IsRejection(current.err) && anyRuns(attempts) {
			break
		}
		if current.isFinal() || current.declined != "" && len(attempts) == 0 {
			return current, nil
		}
		attempts = append(attempts, current)
	}
	return bestOf(attempts), nil
}

// isFinal reports whether another draft could do no better.
func (t attempt) isFinal() bool {
	if t.err != nil {
		return !review.IsRejection(t.err) && t.declined == ""
	}
	return t.choices != nil || t.declined == "" && len(t.doubts()) == 0
}

// nextRetry sends back the engine's error, or what the rules found. The findings go back only once, since drawing until the checks
// pass would favour errors that they cannot see. It asks for plain SQL if the model is stuck, ran on, or was merely unsure.
func nextRetry(attempts []attempt) (retry prompt.Retry, isWorthwhile bool) {
	last, isFirst := attempts[len(attempts)-1], len(attempts) == 1
	wasPlain := slices.ContainsFunc(attempts, func(t attempt) bool { return t.retry.Plain })
	isStuck := !isFirst && attempts[len(attempts)-2].AsWritten() == last.AsWritten()
	noneRuns := !anyRuns(attempts)
	if len(attempts) >= maxDrafts {
		return prompt.Retry{Plain: true}, noneRuns && !wasPlain
	}
	if last.err != nil && noneRuns && !isStuck && !last.reply.Cut {
		return prompt.Retry{Failed: cmp.Or(last.AsWritten(), last.reply.Text), Error: last.err.Error()}, true
	}
	for _, doubt := range last.doubts() {
		if last.err == nil && doubt.Rule != "" && (isFirst || last.retry.Error != "") {
			retry.Failed, retry.Doubts, retry.Fix = last.AsWritten(), append(retry.Doubts, doubt.Message), last.fix
		}
	}
	if retry.Doubts != nil {
		return retry, true
	}
	return prompt.Retry{Plain: true}, isFirst || noneRuns && !wasPlain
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
		if sql, current.choices = a.withRoute(ctx, reviewer.Question, a.withoutFrom(ctx, sql)); current.choices != nil {
			return current
		}
		request := execute.Request{SQL: a.withLabels(ctx, sql), Limit: a.question.Limit, Repair: true}
		var ambiguity *rule.Ambiguity
		current.Result, ambiguity, current.err = execute.Run(ctx, a.view, reviewer, request)
		if current.err == nil {
			parsed, _ := short.Parse(current.Query)
			current.compare(coverage{a.view.Graph, reviewer.Question, a.followed(reviewer.Question), parsed, current.Compiled})
		}
		for _, column := range cmp.Or(ambiguity, &rule.Ambiguity{}).Choices {
			current.choices = append(current.choices, Choice{Word: words.Noun(ambiguity.Word), Column: column})
		}
		if errors.Is(current.err, source.ErrRefused) {
			current.declined = "The model wrote SQL that was " + current.err.Error()
		}
	}
	return current
}

// compare adds what a short query leaves out of the question, and finds the fix for its doubts.
func (t *attempt) compare(c coverage) {
	if c.Result != nil && !c.Nested {
		t.Findings = append(t.Findings, c.gaps()...)
		if doubts := t.doubts(); len(doubts) > 0 {
			t.fix = c.suggestion(doubts)
		}
		return
	}
	for _, doubt := range t.doubts() {
		t.fix = cmp.Or(t.fix, doubt.Fix)
	}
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
