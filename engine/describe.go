package engine

import (
	"context"
	"maps"
	"slices"

	"joinery/engine/internal/prompt"
	"joinery/kg"
	"joinery/store"
)

// DescribeRequest asks the model to write descriptions.
type DescribeRequest struct {
	// Tables are those to describe; none means all.
	Tables []string
	// Again also describes the tables whose descriptions still hold.
	Again    bool
	Progress Progress
}

// DescribeReport says what was written.
type DescribeReport struct {
	Described []string `json:"described"`
	// Kept are the tables whose earlier descriptions still hold.
	Kept []string `json:"kept"`
	// Failed are those for which the model's reply was of no use.
	Failed []kg.Note `json:"failed"`
	Usage  Usage     `json:"usage"`
}

// Describe has the model write descriptions and synonyms for tables and their columns.
// Each table is saved as it is done, so a stopped run goes on where it left off.
func (e *Engine) Describe(ctx context.Context, request DescribeRequest) (*DescribeReport, error) {
	progress := request.Progress.or(e.options.Progress)
	v, err := e.acquire(ctx, progress)
	if err != nil {
		return nil, err
	}
	defer v.release()
	// Without earlier descriptions, so that the model is not shown its own.
	plain := kg.New(v.snapshot.Schema, nil, v.graph.Knowledge)
	prompts, tables := prompt.NewBuilder(plain, v.source.Dialect(), 0), plain.Tables
	if len(request.Tables) > 0 {
		tables = make([]*kg.Table, len(request.Tables))
	}
	for i, name := range request.Tables {
		if tables[i], err = findTable(plain, name); err != nil {
			return nil, err
		}
	}
	report := &DescribeReport{Described: []string{}, Kept: []string{}, Failed: []kg.Note{}}
	for i, table := range tables {
		if !request.Again && v.written[table.Name].Inputs == table.DescriptionInputs() {
			report.Kept = append(report.Kept, table.Name)
			continue
		}
		progress.send(Event{Describing, "Describing " + table.Name, i, len(tables)})
		if err := e.describeOne(ctx, prompts, table, report); err != nil {
			return nil, err
		}
	}
	return report, nil
}

func (e *Engine) describeOne(ctx context.Context, prompts *prompt.Builder, table *kg.Table, report *DescribeReport) error {
	written := kg.Written{Inputs: table.DescriptionInputs(), TableNotes: kg.TableNotes{Columns: map[string]kg.Notes{}}}
	for columns := range slices.Chunk(table.Columns, prompt.ColumnsPerDescription) {
		reply, err := e.model.Chat(ctx, prompts.Describe(table, columns))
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
	return e.remember(ctx, table.Name, written)
}

func (e *Engine) remember(ctx context.Context, table string, written kg.Written) error {
	unlock, err := e.store.Lock(ctx, writtenDocument)
	if err != nil {
		return err
	}
	defer unlock()
	all := map[string]kg.Written{}
	if err := e.store.Read(store.Memory, writtenDocument, &all); err != nil {
		return err
	}
	all[table] = written
	return e.store.Write(store.Memory, writtenDocument, all)
}
