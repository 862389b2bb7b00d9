package ask

import (
	"context"
	"errors"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/revise"
	"joinery/engine/source"
)

// revise answers a follow-up by an edit of the last answer's SQL, if there is one that runs.
func (a *asking) revise(ctx context.Context, reading *agent.Reading) (run attempt, ok bool) {
	reviser := revise.Reviser{Graph: a.view.Graph, Dialect: a.view.Dialect, Question: reading.Question}
	sql := reviser.Revise(ctx, reading.Revisable)
	if sql == "" {
		return run, false
	}
	a.listener.Say(progress.Running, "Adjusting the last answer")
	// The edit has accounted for every word, so only the SQL is left to check.
	run.Result, run.ambiguity, run.err = execute.Run(ctx, a.view, execute.Reviewer(a.view, nil), execute.Request{SQL: sql, Limit: a.question.Limit, Repair: true})
	a.answer.Steps = append(a.answer.Steps, Step{Kind: "revision", SQL: sql, Outcome: run.outcome()})
	if errors.As(run.err, new(*source.QueryError)) {
		return run, false
	}
	reading.Revised()
	return run, true
}
