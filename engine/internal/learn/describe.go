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
	// Failed are those for which the model's reply was of no use.
	Failed []kg.Note `json:"failed"`
	Usage  llm.Usage `json:"usage"`
}

// Describe has the model write descriptions and synonyms for tables and their columns.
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
	report := &DescribeReport{Described: []string{}, Kept: []string{}, Failed: []kg.Note{}}
	for i, table := range tables {
		if !request.Again && v.Written[table.Name].Inputs == table.DescriptionInputs() {
			report.Kept = append(report.Kept, table.Name)
			continue
		}
		listener.Send(progress.Event{Stage: progress.Describing, Message: "Describing " + table.Name, Done: i, Total: len(tables)})
		if err := describeOne(ctx, w, model, prompts, table, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

func describeOne(ctx context.Context, w *workspace.Workspace, model llm.Model, prompts *prompt.Builder, table *kg.Table, report *DescribeReport) error {
	written := kg.Written{Inputs: table.DescriptionInputs(), Columns: map[string]kg.Notes{}}
	for columns := range slices.Chunk(table.Columns, prompt.ColumnsPerDescription) {
		reply, err := model.Chat(ctx, prompts.Describe(table, columns))
		if err != nil {
			return err
		}
		report.Usage.Add(reply)
		notes, err := prompt.ReadNotes(reply.Text)
		if err != nil {
			report.Failed = append(report.Failed, kg.Note{Subject: table.Name, Message: err.Error()})
			return nil //nolint:nilerr // reported, and the other tables go on
		}
		if maps.Copy(written.Columns, notes.Columns); written.Description == "" {
			written.Notes = notes.Notes
		}
	}
	report.Described = append(report.Described, table.Name)
	return w.RememberWritten(ctx, table.Name, written)
}
