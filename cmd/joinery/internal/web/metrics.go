package web

import (
	"context"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

type metricsResponse struct {
	Metrics []engine.Metric   `json:"metrics" jsonschema:"the first 200 have their values"`
	Shown   map[string]string `json:"shown" jsonschema:"each metric's value as people read it, by its name"`
}

func (s *server) metrics(ctx context.Context) (*metricsResponse, error) {
	return s.listMetrics(ctx, engine.MetricsRequest{})
}

// formulas reads no data, so it is quick however much there is.
func (s *server) formulas(ctx context.Context) (*metricsResponse, error) {
	return s.listMetrics(ctx, engine.MetricsRequest{Values: -1})
}

func (s *server) listMetrics(ctx context.Context, request engine.MetricsRequest) (*metricsResponse, error) {
	metrics, err := s.engine.Metrics(ctx, request)
	if err != nil {
		return nil, err
	}
	shown := map[string]string{}
	for _, metric := range metrics {
		shown[metric.Name] = render.MetricValue(metric)
	}
	return &metricsResponse{metrics, shown}, nil
}

type nameRequest struct {
	Name string `json:"name"`
}

type defineRequest struct {
	nameRequest
	SQL      string   `json:"sql,omitempty" jsonschema:"an expression of a short query; what is left out stays as it is"`
	Table    string   `json:"table,omitempty" jsonschema:"where bare column names are looked for first"`
	Meaning  string   `json:"meaning,omitempty"`
	Synonyms []string `json:"synonyms,omitempty"`
	Whole    bool     `json:"whole,omitempty" jsonschema:"this is all of the term, so what is left out is dropped"`
}

func (s *server) define(ctx context.Context, request defineRequest, _ engine.Progress) (*savedResponse, error) {
	change := kg.Term{Name: request.Name, SQL: request.SQL, Table: request.Table, Meaning: request.Meaning, Synonyms: request.Synonyms}
	if request.Whole {
		return s.saved(s.engine.Define(ctx, change))
	}
	return s.saved(s.engine.Amend(ctx, change))
}

type removedResponse struct {
	savedResponse
	Removed []string `json:"removed" jsonschema:"the term, and the proposed metrics that were built on it"`
}

func (s *server) remove(ctx context.Context, request nameRequest, _ engine.Progress) (*removedResponse, error) {
	removed, err := s.engine.RemoveTerm(ctx, request.Name)
	if err != nil {
		return nil, err
	}
	return &removedResponse{savedResponse{s.engine.ConfigPath()}, removed}, nil
}
