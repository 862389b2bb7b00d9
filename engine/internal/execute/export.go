package execute

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/internal/failure"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/engine/source/duckdb"
	"joinery/engine/source/files"
)

var exportFormats = []string{files.CSV, files.Parquet, files.Workbook}

// startExport writes a request's output, if it has one, while the caller checks the SQL.
func startExport(ctx context.Context, v *workspace.View, sql string, request Request) (finish func() (rows int64, err error)) {
	var work errgroup.Group
	var rows int64
	if request.Output != "" {
		work.Go(func() (err error) {
			rows, err = export(ctx, v, source.Request{SQL: sql, MaxRows: max(0, request.Limit)}, request.Output)
			return err
		})
	}
	return func() (int64, error) {
		err := work.Wait()
		return rows, err
	}
}

func export(ctx context.Context, v *workspace.View, request source.Request, path string) (rows int64, err error) {
	if err := CheckExportPath(v.Sources(), path); err != nil {
		return 0, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".joinery-export-")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	draft, err := filepath.Abs(filepath.Join(scratch, "result"))
	if err != nil {
		return 0, err
	}
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	if request.SQL, err = v.ExpandPivots(ctx, request.SQL); err != nil {
		return 0, err
	}
	if rows, err = duckdb.Export(ctx, v.Reader, request, exportFormat(path), draft, v.Zone); err != nil {
		return 0, err
	}
	if replaced, err := os.Stat(path); err == nil {
		if err := os.Chmod(draft, replaced.Mode().Perm()); err != nil {
			return 0, err
		}
	}
	return rows, os.Rename(draft, path)
}

// CheckExportPath says why Export would not write to a path, so that a caller can find out before slow work.
func CheckExportPath(sources []string, path string) error {
	if !slices.Contains(exportFormats, exportFormat(path)) {
		return failure.Invalid("cannot write %s: its name must end in .%s", path, strings.Join(exportFormats, ", ."))
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if target, err := os.Stat(path); err == nil && !target.Mode().IsRegular() {
		return failure.Invalid("cannot write %s: it is not an ordinary file", path)
	}
	if files.Contains(sources, path) {
		return source.Refuse("%s is one of the sources, which are never written: choose another path", path)
	}
	return nil
}

func exportFormat(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}
