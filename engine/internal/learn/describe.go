package learn

import (
	"context"
	"maps"
	"slices"

	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/llm"
)

// DescribeRequest asks the model to write descriptions.
type DescribeRequest struct {
	// Tables are those to describe; none means all.
	Tables []string
	// Again also describes the tables whose descriptions still hold.
	Again    bool
	Progress progress.Listener
}

// DescribeReport says what was written.
type DescribeReport struct {
	Described []string `json:"described"`
	// Kept are the tables whose earlier descriptions still hold.
	Kept []string `json:"kept"`
	// Metrics are those that the model proposed, and that passed their tests. One without SQL is more synonyms for a metric.
	Metrics []kg.Term `json:"metrics"`
	// Rejected are its metrics and their synonyms that did not pass.
	Rejected []kg.Note `json:"rejected"`
	// Failed are those for which the model's reply was of no use.
	Failed []kg.Note `json:"failed"`
	Usage  llm.Usage `json:"usage"`
}

// Describe has the model write descriptions and synonyms for tables and their columns, and propose metrics.
// Each table is saved as it is done, so a stopped run goes on where it left off.
func Describe(ctx context.Context, w *workspace.Workspace, model llm.Model, request DescribeRequest) (*DescribeReport, error) {
	listener := w.Listener(request.Progress)
	v, err := w.Acquire(ctx, listener)
	if err != nil {
		return nil, err
	}
	defer v.Release()
	// Without earlier descriptions, so that the model is not shown its own.
	plain := kg.New(v.Snapshot.Schema, nil, v.Graph.Knowledge)
	prompts, tables := prompt.NewBuilder(plain, v.Dialect, 0), plain.Tables
	if len(request.Tables) > 0 {
		tables = make([]*kg.Table, len(request.Tables))
	}
	for i, name := range request.Tables {
		if tables[i], err = workspace.FindTable(plain, name); err != nil {
			return nil, err
		}
	}
	report := &DescribeReport{Described: []string{}, Kept: []string{}, Failed: []kg.Note{}, Metrics: []kg.Term{}, Rejected: []kg.Note{}}
	d := describer{workspace: w, model: model, prompts: prompts, report: report}
	for i, table := range tables {
		if !request.Again && v.Written[table.Name].Inputs == table.DescriptionInputs() {
			report.Kept = append(report.Kept, table.Name)
			continue
		}
		listener.Send(progress.Event{Stage: progress.Describing, Message: "Describing " + table.Name, Done: i, Total: len(tables)})
		if err := d.describe(ctx, v, table); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// describer is one run of Describe.
type describer struct {
	workspace *workspace.Workspace
	model     llm.Model
	prompts   *prompt.Builder
	report    *DescribeReport
}

func (d describer) describe(ctx context.Context, v *workspace.View, table *kg.Table) error {
	written := kg.Written{Inputs: table.DescriptionInputs(), Columns: map[string]kg.Notes{}}
	var suggested []kg.Term
	for columns := range slices.Chunk(table.Columns, prompt.ColumnsPerDescription) {
		reply, err := d.model.Chat(ctx, d.prompts.Describe(table, columns))
		if err != nil {
			return err
		}
		d.report.Usage.Add(reply)
		notes, metrics, err := prompt.ReadDescription(reply.Text)
		if err != nil {
			d.report.Failed = append(d.report.Failed, kg.Note{Subject: table.Name, Message: err.Error()})
			return nil //nolint:nilerr // reported, and the other tables go on
		}
		maps.Copy(written.Columns, notes.Columns)
		if written.Description == "" {
			written.Notes = notes.Notes
		}
		suggested = append(suggested, metrics...)
	}
	if len(suggested) > 0 {
		vetted, err := vet(ctx, v, table, suggested, d.report.Metrics)
		if err != nil {
			return err
		}
		written.Metrics = vetted.kept
		d.report.Metrics, d.report.Rejected = append(d.report.Metrics, vetted.kept...), append(d.report.Rejected, vetted.rejected...)
	}
	d.report.Described = append(d.report.Described, table.Name)
	return d.workspace.RememberWritten(ctx, table.Name, written)
}
