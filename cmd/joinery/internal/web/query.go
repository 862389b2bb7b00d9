package web

import (
	"cmp"
	"context"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// MaxRows is the most rows in a JSON response. An export has no limit.
const MaxRows = 100_000

func (s *server) rowLimit(asked int) (int, error) {
	if asked < 0 || asked > MaxRows {
		return 0, fail(engine.CodeInvalid, "limit is from 1 to %d; /api/export gives all the rows", MaxRows)
	}
	return cmp.Or(asked, s.options.Limit, engine.DefaultLimit), nil
}

func requireSQL(sql string) error {
	if strings.TrimSpace(sql) == "" {
		return fail(engine.CodeInvalid, "sql is missing or empty")
	}
	return nil
}

type questionRequest struct {
	Question string `json:"question"`
}

func (s *server) context(ctx context.Context, request questionRequest, _ engine.Progress) (*engine.Context, error) {
	return s.engine.Context(ctx, request.Question)
}

type checkRequest struct {
	SQL      string `json:"sql"`
	Question string `json:"question,omitempty" jsonschema:"what the SQL should answer"`
}

type checkResponse struct {
	Findings []engine.Finding `json:"findings"`
}

func (s *server) check(ctx context.Context, request checkRequest, _ engine.Progress) (*checkResponse, error) {
	if err := requireSQL(request.SQL); err != nil {
		return nil, err
	}
	findings, err := s.engine.Check(ctx, request.SQL, request.Question)
	if err != nil {
		return nil, err
	}
	return &checkResponse{findings}, nil
}

type sqlRequest struct {
	checkRequest
	Limit   int  `json:"limit,omitempty" jsonschema:"the most rows returned"`
	Repair  bool `json:"repair,omitempty" jsonschema:"first mend what the graph can mend"`
	Turn    bool `json:"turn,omitempty" jsonschema:"also give a turn, so that a follow-up can build on this SQL"`
	Display bool `json:"display,omitempty" jsonschema:"also give the cells as people read them, and charts"`
}

type sqlResponse struct {
	render.Outcome
	Turn    *engine.Turn `json:"turn,omitempty"`
	Display *display     `json:"display,omitempty"`
}

func (s *server) sql(ctx context.Context, request sqlRequest, _ engine.Progress) (*sqlResponse, error) {
	limit, err := s.rowLimit(request.Limit)
	if err := cmp.Or(err, requireSQL(request.SQL)); err != nil {
		return nil, err
	}
	result, err := s.engine.Query(ctx, engine.QueryRequest{SQL: request.SQL, Limit: limit, Repair: request.Repair, Question: request.Question})
	if result == nil {
		return nil, err
	}
	response := &sqlResponse{Outcome: *render.OutcomeOf(result, err)}
	if request.Display {
		response.Display = displayOf(*result)
	}
	if err != nil || !request.Turn {
		return response, err
	}
	turn, err := s.engine.TurnFor(ctx, cmp.Or(request.Question, "Run my own query"), result)
	if err != nil {
		return nil, err
	}
	response.Turn = &turn
	return response, nil
}
