package web

import (
	"context"

	"joinery/engine"
)

type reportsResponse struct {
	Folder  string                `json:"folder"`
	Reports []engine.ListedReport `json:"reports" jsonschema:"the latest changed first"`
}

// inReports chooses the folder afresh for each call, since what a source's glob takes in can change.
func inReports[T any](s *server, do func(*engine.Reports) (*T, error)) (*T, error) {
	reports, err := s.engine.Reports(s.options.Reports)
	if err != nil {
		return nil, err
	}
	return do(reports)
}

func (s *server) listReports(context.Context) (*reportsResponse, error) {
	return inReports(s, func(reports *engine.Reports) (*reportsResponse, error) {
		listed, err := reports.List()
		if err != nil {
			return nil, err
		}
		return &reportsResponse{reports.Path(), listed}, nil
	})
}

func (s *server) openReport(ctx context.Context, request nameRequest, _ engine.Progress) (*engine.Draft, error) {
	return inReports(s, func(reports *engine.Reports) (*engine.Draft, error) { return reports.Open(ctx, request.Name) })
}

func (s *server) changeReport(ctx context.Context, change engine.ReportChange, _ engine.Progress) (*engine.Draft, error) {
	return inReports(s, func(reports *engine.Reports) (*engine.Draft, error) { return reports.Change(ctx, change) })
}

func (s *server) pin(ctx context.Context, pin engine.Pin, _ engine.Progress) (*engine.Pinned, error) {
	return inReports(s, func(reports *engine.Reports) (*engine.Pinned, error) { return reports.Pin(ctx, pin) })
}

type questionsRequest struct {
	Period string `json:"period,omitempty" jsonschema:"by default the data's last whole month"`
}

type questionsResponse struct {
	Questions []engine.SuggestedQuestion `json:"questions"`
}

func (s *server) questions(ctx context.Context, request questionsRequest, _ engine.Progress) (*questionsResponse, error) {
	questions, err := s.engine.Questions(ctx, request.Period)
	if err != nil {
		return nil, err
	}
	return &questionsResponse{questions}, nil
}
