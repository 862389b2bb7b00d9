package engine

import (
	"context"

	"joinery/engine/internal/report"
	"joinery/engine/internal/workspace"
)

type (
	// ListedReport is a report in a folder.
	ListedReport = report.Listed
	// Draft is a report file, taken apart for a person to arrange.
	Draft = report.Draft
	// ReportChange is one change to a report file.
	ReportChange = report.Change
	// Pin is an answer to add to a report.
	Pin = report.Pin
	// Pinned says whether a pinned answer follows the report's period.
	Pinned = report.Pinned
)

// Reports is a folder of report files. No name reaches outside it.
type Reports struct {
	engine *Engine
	folder report.Folder
}

// Reports opens a folder, which is by default joinery-reports beside the knowledge file. It is never among the sources.
func (e *Engine) Reports(path string) (*Reports, error) {
	folder, err := report.ChooseFolder(path, e.ConfigPath(), e.Sources())
	if err != nil {
		return nil, err
	}
	return &Reports{e, folder}, nil
}

// Path is the folder, which may not exist yet.
func (r *Reports) Path() string { return r.folder.Path }

// List gives the reports, with the latest changed first.
func (r *Reports) List() ([]ListedReport, error) { return r.folder.List() }

// Open reads a report, and runs none of it.
func (r *Reports) Open(ctx context.Context, name string) (*Draft, error) {
	return r.engine.workspace.With(ctx, func(v *workspace.View) (*Draft, error) { return r.folder.Open(v, name) })
}

// Change changes a report. If its file has changed since it was read, this fails with CodeStale.
func (r *Reports) Change(ctx context.Context, change ReportChange) (*Draft, error) {
	return r.engine.workspace.With(ctx, func(v *workspace.View) (*Draft, error) { return r.folder.Change(v, change) })
}

// Pin adds an answer to the end of a report, which is made if there is none.
func (r *Reports) Pin(ctx context.Context, pin Pin) (*Pinned, error) {
	return r.engine.workspace.With(ctx, func(v *workspace.View) (*Pinned, error) { return r.folder.Pin(ctx, v, pin) })
}
