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
	command.Flags().StringVarP(&o.path, "output", "o", "", "write the whole result to this .csv, .parquet or .xlsx file")
	_ = command.MarkFlagFilename("output", "csv", "parquet", "xlsx")
}

// check refuses a bad path before the slow work.
func (o *outputFlag) check(e *engine.Engine) error {
	if o.path == "" {
		return nil
	}
	return e.CheckExportPath(o.path)
}

// rowLimit is the limit to ask for. With a file, the engine's default gives a preview of an answer, and the file gets all rows.
func (o *outputFlag) rowLimit(a *app) int {
	if o.path != "" {
		return a.flags.limit
	}
	return a.flags.rowLimit()
}

// write exports an answer's SQL, if a file was asked for.
func (o *outputFlag) write(ctx context.Context, a *app, e *engine.Engine, result *engine.Result) error {
	if o.path == "" || len(result.Columns) == 0 {
		return nil
	}
	exported, err := e.Query(ctx, engine.QueryRequest{SQL: result.SQL, Limit: a.flags.limit, Unchecked: true, Output: o.path})
	if err != nil {
		return err
	}
	if a.flags.format != formatJSON && a.flags.limit == 0 {
		result.Truncated = false // the advice would be to use --output
	}
	result.Written = exported.Written
	a.sayWritten(o.path, result.Written, int64(len(result.Rows.Rows)))
	return nil
}

func (a *app) sayWritten(path string, rows, shown int64) {
	a.progress.Show(engine.Event{Stage: engine.Notice, Message: render.Written(path, rows, shown)})
}
