package engine

import (
	"context"
	"io"
	"slices"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/report"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
)

type (
	// ReportRequest is a report to run.
	ReportRequest = report.Request
	// Document is a report that has been run. Its Write gives html, xlsx or md.
	Document = report.Report
	// Figure is one result in a report.
	Figure = report.Figure
)

// CodeStale is the failure of a change to a report whose file is no longer as it was read.
const CodeStale = report.CodeStale

// MaxReportBytes is the size of the largest report file.
const MaxReportBytes = report.MaxBytes

// The extensions, less their dots, of the files that can be written: of a query's rows, of a chart, and of a report.
var (
	RowFormats     = execute.ExportFormats
	PictureFormats = report.PictureFormats
	ReportFormats  = report.Formats
)

// Report runs the blocks of a Markdown text, for a period and with values. It calls no model. If a block fails, so does the report.
func (e *Engine) Report(ctx context.Context, request ReportRequest) (*Document, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) (*Document, error) { return report.Run(ctx, v, request) })
}

// ReportOfWhy makes a report of an explanation.
func (e *Engine) ReportOfWhy(ctx context.Context, explanation *Explanation) (*Document, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Document, error) { return report.OfExplanation(ctx, v, explanation) })
}

// WaterfallOf is the chart of an explanation. It is nil if the metric has no value in one of the periods.
func WaterfallOf(explanation *Explanation) *Chart {
	return report.Waterfall(explanation, explanation.Steps)
}

// ReportOfOverview makes a report of an overview.
func (e *Engine) ReportOfOverview(ctx context.Context, overview *Overview) (*Document, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Document, error) { return report.OfOverview(ctx, v, overview) })
}

// ConversationText is the text of a report that has a stored conversation's questions, each with the query that answered it.
func (e *Engine) ConversationText(ctx context.Context, name string) (string, error) {
	// Bringing the graph up to date first removes the turns that know of a newly hidden column.
	return e.workspace.With(ctx, func(*workspace.View) (string, error) {
		conversation, err := e.workspace.Conversation(name)
		if err != nil {
			return "", err
		}
		return report.OfConversation(conversation)
	})
}

// CheckPath says why a file of one of some formats would not be written to a path, so that a caller can find out before slow work.
func (e *Engine) CheckPath(path string, formats []string) error {
	return execute.CheckPath(e.Sources(), path, formats)
}

// IsPicture reports whether a path ends in .svg or .png.
func IsPicture(path string) bool { return slices.Contains(PictureFormats, execute.FormatOf(path)) }

// SaveReport writes a report to a .html, .xlsx or .md file, or its first chart to a .svg or .png file.
// The file appears complete or not at all, and is never a source.
func (e *Engine) SaveReport(r *Document, path string) error {
	if !IsPicture(path) {
		return report.Save(e.Sources(), path, ReportFormats, r.Write)
	}
	for _, figure := range r.Figures {
		if figure.Chart != nil {
			return e.SaveChart(*figure.Chart, path)
		}
	}
	return failure.Invalid("there is no chart to draw in %s", path)
}

// SaveChart draws a chart in a .svg or .png file, with the promises of SaveReport.
func (e *Engine) SaveChart(chart Chart, path string) error {
	return report.Save(e.Sources(), path, PictureFormats, func(w io.Writer, format string) error {
		picture, err := chart.Draw(format)
		if err == nil {
			_, err = w.Write(picture)
		}
		return err
	})
}

// Save is Query, but its Output may also be a .svg or .png file, which gets the result's chart.
func (e *Engine) Save(ctx context.Context, request QueryRequest) (*Result, error) {
	path := request.Output
	if !IsPicture(path) {
		return e.Query(ctx, request)
	}
	if request.Output = ""; request.Limit <= 0 {
		request.Limit = report.MaxRows
	}
	result, err := e.Query(ctx, request)
	if err != nil {
		return result, err
	}
	charts := ChartsOf(TableOf(*result))
	if len(charts) == 0 {
		return nil, failure.Invalid("these rows make no chart: select a figure, and a period or a group to show it by")
	}
	result.Written, result.Rows.Rows = int64(len(result.Rows.Rows)), [][]any{}
	return result, e.SaveChart(charts[0], path)
}
