package web

import (
	"context"
	"slices"

	"joinery/engine"
	"joinery/kg"
)

// codeConflict is the failure of an edit that would overwrite a newer one.
const codeConflict = "conflict"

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
	Clear []string  `json:"clear,omitempty" jsonschema:"what to return to what was inferred: description, synonyms, or a table's date"`
	Was   *kg.Notes `json:"was,omitempty" jsonschema:"people's notes as the caller last saw them; a part that differs now is not overwritten"`
}

func (s *server) annotate(ctx context.Context, request annotateRequest, _ engine.Progress) (*savedResponse, error) {
	subject := kg.ColumnRef{Table: request.Table, Column: request.Column}
	g, err := s.engine.Graph(ctx)
	if err != nil {
		return nil, err
	}
	if request.overwrites(g.NotesOn(subject)) {
		return nil, fail(codeConflict, "This was changed elsewhere meanwhile, so nothing was saved.")
	}
	if len(request.Clear) > 0 {
		if err := s.engine.Clear(ctx, subject, request.Clear...); err != nil {
			return nil, err
		}
	}
	return s.saved(s.engine.Annotate(ctx, subject, request.Notes))
}

// overwrites reports whether the request changes a part of the notes that its caller has not seen as it is now.
func (r annotateRequest) overwrites(now kg.Notes) bool {
	if r.Was == nil {
		return false
	}
	describes := r.Description != "" || slices.Contains(r.Clear, "description")
	renames := r.Synonyms != nil || slices.Contains(r.Clear, "synonyms")
	return describes && r.Was.Description != now.Description || renames && !slices.Equal(r.Was.Synonyms, now.Synonyms)
}

type confirmedResponse struct {
	savedResponse
	Warnings []string `json:"warnings" jsonschema:"that few rows match, or that it displaced a relationship in use"`
}

func (s *server) confirm(ctx context.Context, link kg.Link, _ engine.Progress) (*confirmedResponse, error) {
	saved, err := s.saved(s.engine.Confirm(ctx, link))
	if err != nil {
		return nil, err
	}
	warnings, err := s.engine.Cautions(ctx, link)
	if err != nil {
		return nil, err
	}
	return &confirmedResponse{*saved, warnings}, nil
}

func (s *server) reset(ctx context.Context, link kg.Link, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Reset(ctx, link))
}

type wordRequest struct {
	Word string `json:"word"`
}

func (s *server) forget(ctx context.Context, request wordRequest, _ engine.Progress) (*savedResponse, error) {
	return s.saved(s.engine.Forget(ctx, request.Word))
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
