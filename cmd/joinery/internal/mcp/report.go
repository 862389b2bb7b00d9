package mcp

import (
	"cmp"
	"context"
	"strings"

	"joinery/engine"
)

const aboutReports = "Run a report, and get it as Markdown with each figure's reading, SQL, findings and the data's date. " +
	"The text is Markdown whose sql code blocks are run. In them '{start}' and '{end}' are the period's first day and the day after it, " +
	"and '{name}' is one of the values. A why block holds a metric to explain, and an overview block is empty. No file is read or written."

type reportInput struct {
	Text   string            `json:"text" jsonschema:"the report's Markdown"`
	Period string            `json:"period,omitempty" jsonschema:"such as 2024-06, 2024-Q2 or last month"`
	Values map[string]string `json:"values,omitempty" jsonschema:"the value of each parameter"`
	Limit  int               `json:"limit,omitempty" jsonschema:"the most rows in a figure, up to 1000"`
}

type reportResult struct {
	Status   string `json:"status" jsonschema:"answered, or doubtful if a figure has an error or warning"`
	Markdown string `json:"markdown"`
}

func (t *tools) runReport(ctx context.Context, in reportInput, progress engine.Progress) (*reportResult, error) {
	limit, err := rowLimit(in.Limit, cmp.Or(t.options.Limit, engine.DefaultLimit))
	if err != nil {
		return nil, err
	}
	request := engine.ReportRequest{Text: in.Text, Period: in.Period, Values: in.Values, Limit: limit, Progress: progress}
	report, err := t.engine.Report(ctx, request)
	if err != nil {
		return nil, err
	}
	var markdown strings.Builder
	err = report.Write(&markdown, "md")
	return &reportResult{report.Status, markdown.String()}, err
}
