package web

import (
	"context"

	"joinery/engine"
	"joinery/kg"
)

type savedResponse struct {
	Config string `json:"config" jsonschema:"the knowledge file that was written"`
}

func (s *server) saved(err error) (*savedResponse, error) {
	if err != nil {
		return nil, err
	}
	return &savedResponse{s.engine.ConfigPath()}, nil
}

type annotateRequest struct {
	Table  string `json:"table"`
	Column string `json:"column,omitempty"`
	kg.Notes
}

func (s *server) annotate(ctx context.Context, request annotateRequest, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Annotate(ctx, kg.ColumnRef{Table: request.Table, Column: request.Column}, request.Notes))
}

func (s *server) confirm(ctx context.Context, link kg.Link, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Confirm(ctx, link))
}

func (s *server) reject(ctx context.Context, link kg.Link, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Reject(ctx, link))
}

func (s *server) remember(ctx context.Context, choice engine.Choice, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Remember(ctx, choice))
}

func (s *server) verify(ctx context.Context, request kg.Verified, _ engine.Progress) (*savedResponse, error) {
	if err := requireSQL(request.SQL); err != nil {
		return nil, err
	}
	return s.saved(s.engine.Verify(ctx, request.Question, request.SQL))
}

func (s *server) unverify(ctx context.Context, request questionRequest, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Unverify(ctx, request.Question))
}
