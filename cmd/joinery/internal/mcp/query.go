package mcp

import (
	"cmp"
	"context"
	"fmt"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

const (
	maxRows          = 1000
	defaultTopValues = 20
)

func rowLimit(asked, fallback int) (int, error) {
	if asked < 0 || asked > maxRows {
		return 0, &engine.Failure{Code: engine.CodeInvalid, Message: fmt.Sprintf("limit is from 1 to %d", maxRows)}
	}
	return cmp.Or(asked, fallback), nil
}

// dropRows shortens a result by whole rows, so that every cell sent is exact.
func dropRows(rows *engine.Rows) bool {
	dropped := dropLast(&rows.Rows)
	rows.Truncated = rows.Truncated || dropped
	return dropped
}

type topValuesInput struct {
	kg.ColumnRef
	Limit int `json:"limit,omitempty" jsonschema:"the most values returned; 20 by default"`
}

type valueCounts struct{ engine.Rows }

func (v *valueCounts) shorten() bool { return dropRows(&v.Rows) }

func (t *tools) topValues(ctx context.Context, in topValuesInput, _ engine.Progress) (*valueCounts, error) {
	limit, err := rowLimit(in.Limit, defaultTopValues)
	if err != nil {
		return nil, err
	}
	rows, err := t.engine.TopValues(ctx, in.ColumnRef, limit)
	if err != nil {
		return nil, err
	}
	return &valueCounts{*rows}, nil
}

type checkInput struct {
	SQL      string `json:"sql" jsonschema:"one SELECT: a short query, or full SQL"`
	Question string `json:"question,omitempty" jsonschema:"what the SQL should answer, which allows more checks"`
}

type verdict struct {
	Findings []engine.Finding `json:"findings"`
}

func (t *tools) checkSQL(ctx context.Context, in checkInput, _ engine.Progress) (*verdict, error) {
	findings, err := t.engine.Check(ctx, in.SQL, in.Question)
	return &verdict{findings}, err
}

type runInput struct {
	checkInput
	Limit  int  `json:"limit,omitempty" jsonschema:"the most rows returned, up to 1000"`
	Repair bool `json:"repair,omitempty" jsonschema:"first mend joins, names and values from the graph"`
}

type queryResult struct{ render.Outcome }

func (q *queryResult) shorten() bool { return dropRows(&q.Rows) }
func (q *queryResult) failed() bool  { return q.Error != nil }

func (t *tools) runSQL(ctx context.Context, in runInput, _ engine.Progress) (*queryResult, error) {
	limit, err := rowLimit(in.Limit, t.options.Limit)
	if err != nil {
		return nil, err
	}
	result, err := t.engine.Query(ctx, engine.QueryRequest{SQL: in.SQL, Question: in.Question, Limit: limit, Repair: in.Repair})
	if result == nil {
		return nil, err
	}
	return &queryResult{*render.OutcomeOf(result, err)}, nil
}

type askInput struct {
	Question string        `json:"question"`
	History  []engine.Turn `json:"history,omitempty" jsonschema:"for a follow-up, the turn of each earlier answer, oldest first"`
	Limit    int           `json:"limit,omitempty" jsonschema:"the most rows returned, up to 1000"`
}

type answer struct{ engine.Answer }

func (a *answer) failed() bool { return a.Status == engine.Failed }

func (a *answer) shorten() bool { return dropRows(&a.Rows) }

func (t *tools) ask(ctx context.Context, in askInput, progress engine.Progress) (*answer, error) {
	limit, err := rowLimit(in.Limit, t.options.Limit)
	if err != nil {
		return nil, err
	}
	reply, err := t.engine.Ask(ctx, engine.Question{Text: in.Question, History: in.History, Limit: limit, Progress: progress})
	if reply == nil {
		return nil, err
	}
	return &answer{*reply}, nil
}
