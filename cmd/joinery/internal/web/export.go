package web

import (
	"context"
	"os"
	"path/filepath"

	"joinery/engine"
)

type exportRequest struct {
	SQL    string `json:"sql"`
	Format string `json:"format" jsonschema:"csv, xlsx or parquet"`
}

var exportTypes = map[string]string{
	"csv":     "text/csv; charset=utf-8",
	"xlsx":    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	"parquet": "application/vnd.apache.parquet",
}

func (s *server) export(ctx context.Context, request exportRequest, _ engine.Progress) (*file, error) {
	contentType, known := exportTypes[request.Format]
	if !known {
		return nil, fail(engine.CodeInvalid, "format is csv, xlsx or parquet, not %q", request.Format)
	}
	if err := requireSQL(request.SQL); err != nil {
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
	return &file{contentType: contentType, content: content, remove: remove}, nil
}

func (s *server) exportTo(ctx context.Context, sql, path string) (*os.File, error) {
	if _, err := s.engine.Export(ctx, sql, path); err != nil {
		return nil, err
	}
	return os.Open(path)
}
