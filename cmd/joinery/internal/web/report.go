package web

import (
	"bytes"
	"cmp"
	"context"

	"joinery/engine"
)

// reportRequest has no path in it, so a caller can neither read nor write the server's files.
type reportRequest struct {
	Text         string            `json:"text,omitempty" jsonschema:"the report's Markdown, with sql, why and overview blocks"`
	Conversation string            `json:"conversation,omitempty" jsonschema:"a stored conversation to report, in place of text"`
	Name         string            `json:"name,omitempty" jsonschema:"the report's title, if its text gives none"`
	Period       string            `json:"period,omitempty" jsonschema:"such as 2024-06, 2024-Q2 or last month"`
	Values       map[string]string `json:"values,omitempty" jsonschema:"the value of each parameter"`
	Limit        int               `json:"limit,omitempty" jsonschema:"the most rows in a figure"`
	Block        int               `json:"block,omitempty" jsonschema:"the only block to run, counted from 1"`
}

func (s *server) report(ctx context.Context, request reportRequest, progress engine.Progress) (_ *engine.Document, err error) {
	if (request.Text == "") == (request.Conversation == "") {
		return nil, fail(engine.CodeInvalid, "give text or conversation, but not both")
	}
	if request.Limit, err = s.rowLimit(request.Limit); err != nil {
		return nil, err
	}
	if request.Conversation != "" {
		if request.Text, err = s.engine.ConversationText(ctx, request.Conversation); err != nil {
			return nil, err
		}
	}
	return s.engine.Report(ctx, engine.ReportRequest{
		Text: request.Text, Name: request.Name, Period: request.Period, Values: request.Values,
		Limit: request.Limit, Block: request.Block, Progress: progress,
	})
}

// shownFigure is a figure as the page draws it.
type shownFigure struct {
	engine.Figure
	Display    drawn  `json:"display"`
	ShowsTable bool   `json:"shows_table"`
	Caption    string `json:"caption"`
}

type figuresResponse struct {
	Figures []shownFigure `json:"figures"`
}

func (s *server) figures(ctx context.Context, request reportRequest, _ engine.Progress) (*figuresResponse, error) {
	report, err := s.report(ctx, request, nil)
	if err != nil {
		return nil, err
	}
	response := &figuresResponse{[]shownFigure{}}
	for _, figure := range report.Figures {
		charts := []engine.Chart{}
		if figure.Chart != nil {
			charts = append(charts, *figure.Chart)
		}
		response.Figures = append(response.Figures, shownFigure{*figure, draw(figure.Table(), charts), figure.ShowsTable(), figure.Caption()})
	}
	return response, nil
}

type documentRequest struct {
	reportRequest
	Format string `json:"format" jsonschema:"html, xlsx or md"`
}

func (s *server) document(ctx context.Context, request documentRequest, _ engine.Progress) (*file, error) {
	if err := requireFormat(request.Format, engine.ReportFormats); err != nil {
		return nil, err
	}
	request.Limit = cmp.Or(request.Limit, MaxRows)
	report, err := s.report(ctx, request.reportRequest, nil)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	if err := report.Write(&content, request.Format); err != nil {
		return nil, err
	}
	return &file{contentType: contentTypes[request.Format], status: report.Status, content: &content}, nil
}
