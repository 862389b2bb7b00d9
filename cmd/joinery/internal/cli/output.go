package cli

import (
	"context"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// outputFlag is --output, which sql and ask share.
type outputFlag struct{ path string }

func (o *outputFlag) register(command *cobra.Command) {
	command.Flags().StringVarP(&o.path, "output", "o", "", "also write the whole result to this .csv, .parquet or .xlsx file")
	_ = command.MarkFlagFilename("output", "csv", "parquet", "xlsx")
}

// check refuses a bad path before the slow work.
func (o *outputFlag) check(e *engine.Engine) error {
	if o.path == "" {
		return nil
	}
	return e.CheckExportPath(o.path)
}

// rowLimit is the most rows to print. Beside a file they are only a preview.
func (o *outputFlag) rowLimit(a *app) int {
	if o.path != "" {
		return a.flags.limit
	}
	return a.flags.rowLimit()
}

// write exports a result's SQL, if a file was asked for.
func (o *outputFlag) write(ctx context.Context, a *app, e *engine.Engine, result *engine.Result) error {
	if o.path == "" || len(result.Columns) == 0 {
		return nil
	}
	rows, err := e.ExportFirst(ctx, result.SQL, o.path, a.flags.limit)
	if err != nil {
		return err
	}
	if a.flags.format != formatJSON && a.flags.limit == 0 {
		result.Truncated = false // the advice would be to use --output
	}
	a.progress.Show(engine.Event{Stage: engine.Notice, Message: render.Written(o.path, rows, len(result.Rows.Rows))})
	return nil
}
