package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// outputFlag is --output, which the commands that write a file share.
type outputFlag struct {
	path    string
	formats []string
}

func (o *outputFlag) register(command *cobra.Command, what string, formats ...[]string) {
	o.formats = slices.Concat(formats...)
	command.Flags().StringVarP(&o.path, "output", "o", "", "write "+what+" to this file: ."+strings.Join(o.formats, ", ."))
	_ = command.MarkFlagFilename("output", o.formats...)
}

// check refuses a bad path before the slow work.
func (o *outputFlag) check(e *engine.Engine) error {
	if o.path == "" {
		return nil
	}
	return e.CheckPath(o.path, o.formats)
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
	request := engine.QueryRequest{SQL: render.QueryFor(o.path, *result), Limit: a.flags.limit, Unchecked: true, Output: o.path}
	exported, err := e.Save(ctx, request)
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
