package web

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine"
)

type exportRequest struct {
	SQL    string `json:"sql"`
	Format string `json:"format" jsonschema:"csv, xlsx or parquet for the rows; svg or png for their chart"`
}

var contentTypes = map[string]string{
	"csv":     "text/csv; charset=utf-8",
	"xlsx":    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	"parquet": "application/vnd.apache.parquet",
	"svg":     "image/svg+xml",
	"png":     "image/png",
	"html":    "text/html; charset=utf-8",
	"md":      "text/markdown; charset=utf-8",
}

func requireFormat(format string, formats []string) error {
	if !slices.Contains(formats, format) {
		return fail(engine.CodeInvalid, "format is one of %s, not %q", strings.Join(formats, ", "), format)
	}
	return nil
}

func (s *server) export(ctx context.Context, request exportRequest, _ engine.Progress) (*file, error) {
	formats := slices.Concat(engine.RowFormats, engine.PictureFormats)
	if err := cmp.Or(requireFormat(request.Format, formats), requireSQL(request.SQL)); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "joinery-export-")
	if err != nil {
		return nil, err
	}
	content, err := s.exportTo(ctx, request.SQL, filepath.Join(dir, "result."+request.Format))
	remove := func() {
		_ = content.Close()
		_ = os.RemoveAll(dir)
	}
	if err != nil {
		remove()
		return nil, err
	}
	return &file{contentType: contentTypes[request.Format], content: content, remove: remove}, nil
}

func (s *server) exportTo(ctx context.Context, sql, path string) (*os.File, error) {
	if _, err := s.engine.Save(ctx, engine.QueryRequest{SQL: sql, Output: path, Unchecked: true}); err != nil {
		return nil, err
	}
	return os.Open(path)
}
