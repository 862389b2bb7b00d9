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

// ExportFormats are the formats that rows can be written in.
var ExportFormats = []string{files.CSV, files.Parquet, files.Workbook}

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
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	if request.SQL, err = v.ExpandPivots(ctx, request.SQL); err != nil {
		return 0, err
	}
	err = WriteWhole(path, func(draft string) (err error) {
		rows, err = duckdb.Export(ctx, v.Reader, request, FormatOf(path), draft, v.Zone)
		return err
	})
	return rows, err
}

// WriteWhole has a draft written beside a path, and then puts it in the path's place, so that no one sees half a file.
func WriteWhole(path string, write func(draft string) error) error {
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".joinery-export-")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	draft, err := filepath.Abs(filepath.Join(scratch, "result"))
	if err != nil {
		return err
	}
	if err := write(draft); err != nil {
		return err
	}
	if replaced, err := os.Stat(path); err == nil {
		if err := os.Chmod(draft, replaced.Mode().Perm()); err != nil {
			return err
		}
	}
	return os.Rename(draft, path)
}

// CheckExportPath says why Export would not write to a path, so that a caller can find out before slow work.
func CheckExportPath(sources []string, path string) error {
	return CheckPath(sources, path, ExportFormats)
}

// CheckPath says why a file of one of some formats may not be written to a path.
func CheckPath(sources []string, path string, formats []string) error {
	if !slices.Contains(formats, FormatOf(path)) {
		return failure.Invalid("cannot write %s: its name must end in .%s", path, strings.Join(formats, ", ."))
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

// FormatOf is the extension of a path, in lower case and less its dot.
func FormatOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}
