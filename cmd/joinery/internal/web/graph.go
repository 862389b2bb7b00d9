package web

import (
	"context"

	"joinery/engine"
	"joinery/kg"
)

type overviewResponse struct {
	Sources        []string      `json:"sources"`
	Config         string        `json:"config" jsonschema:"the knowledge file that edits go to"`
	Starters       []string      `json:"starters"`
	Verified       []kg.Verified `json:"verified"`
	Rejected       []kg.Link     `json:"rejected"`
	Notes          []kg.Noted    `json:"notes" jsonschema:"people's own descriptions, synonyms and dates"`
	RemovedMetrics []string      `json:"removed_metrics"`
}

func (s *server) overview(ctx context.Context) (*overviewResponse, error) {
	g, err := s.engine.Graph(ctx)
	if err != nil {
		return nil, err
	}
	starters, err := s.engine.Starters(ctx)
	if err != nil {
		return nil, err
	}
	verified, err := s.engine.Verified(ctx)
	if err != nil {
		return nil, err
	}
	return &overviewResponse{
		Sources: s.engine.Sources(), Config: s.engine.ConfigPath(), Starters: starters,
		Verified: verified, Rejected: append([]kg.Link{}, g.Knowledge.Rejected...),
		Notes: g.Noted(), RemovedMetrics: append([]string{}, g.Knowledge.RemovedMetrics...),
	}, nil
}

type pathRequest struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type pathResponse struct {
	Routes []engine.Route `json:"routes"`
}

func (s *server) path(ctx context.Context, request pathRequest, _ engine.Progress) (*pathResponse, error) {
	routes, err := s.engine.Routes(ctx, request.From, request.To)
	if err != nil {
		return nil, err
	}
	return &pathResponse{routes}, nil
}

type valuesRequest struct {
	kg.ColumnRef
	Limit int `json:"limit,omitempty"`
}

func (s *server) values(ctx context.Context, request valuesRequest, _ engine.Progress) (*engine.Rows, error) {
	limit, err := s.rowLimit(request.Limit)
	if err != nil {
		return nil, err
	}
	return s.engine.TopValues(ctx, request.ColumnRef, limit)
}

type findRequest struct {
	Text string `json:"text"`
}

type findResponse struct {
	Values []kg.Value `json:"values"`
}

func (s *server) find(ctx context.Context, request findRequest, _ engine.Progress) (*findResponse, error) {
	values, err := s.engine.FindValue(ctx, request.Text)
	if err != nil {
		return nil, err
	}
	return &findResponse{values}, nil
}

type refreshRequest struct {
	Full bool `json:"full,omitempty" jsonschema:"read every table again"`
}

func (s *server) refresh(ctx context.Context, request refreshRequest, progress engine.Progress) (*engine.Report, error) {
	report, err := s.engine.Refresh(ctx, engine.RefreshRequest{Full: request.Full, Progress: progress})
	if err != nil {
		return nil, err
	}
	return report, nil
}
