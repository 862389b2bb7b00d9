package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// Catalog reads every file's schema. A file that cannot be read is reported and left out.
func (s *Source) Catalog(ctx context.Context, request source.CatalogRequest) (*source.Catalog, error) {
	found, err := files.Scan(s.options.Paths)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", source.ErrUnavailable, err)
	}
	var paths []string
	for _, file := range found {
		paths = append(paths, readablePaths(kg.Location{Format: file.Format, Files: []string{file.Path}})...)
	}
	db, err := startConfined(ctx, s.options, paths)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	catalog := &source.Catalog{}
	taken := map[string]bool{}
	for _, file := range found {
		tables, keys, err := readFile(ctx, db, file)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			catalog.Unreadable = append(catalog.Unreadable, kg.Note{Subject: file.Path, Message: classify(ctx, err).Error()})
			continue
		}
		for _, table := range tables {
			for taken[strings.ToLower(table.Name)] {
				table.Name, table.Schema = filepath.Base(filepath.Dir(file.Path))+"_"+table.Name, ""
			}
			taken[strings.ToLower(table.Name)] = true
			table.Fingerprint = file.Stamp
			catalog.Add(table, request.Selection)
		}
		catalog.ForeignKeys = append(catalog.ForeignKeys, keys...)
	}
	return catalog, nil
}

func readFile(ctx context.Context, db *sql.DB, file files.File) ([]*kg.Table, []kg.Link, error) {
	if file.Format == files.DuckDB {
		return readDatabase(ctx, db, file.Path)
	}
	table := &kg.Table{Name: file.Stem(), Location: kg.Location{Format: file.Format, Files: []string{file.Path}}}
	err := eachRow(ctx, db, "DESCRIBE FROM "+relation(table.Location), func(row []any) {
		table.Columns = append(table.Columns, newColumn(source.Text(row[0]), source.Text(row[1])))
	})
	return []*kg.Table{table}, nil, err
}

func eachRow(ctx context.Context, db *sql.DB, query string, visit func(row []any)) error {
	rows, err := allRows(ctx, db, query)
	for _, row := range rows {
		visit(row)
	}
	return err
}

func readStaged(staged *files.Staged) string {
	columns := make([]string, len(staged.Columns))
	for i, column := range staged.Columns {
		columns[i] = source.SingleQuote(column.Name) + ": " + source.SingleQuote(column.Type)
	}
	return fmt.Sprintf(`read_csv(%s, auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', allow_quoted_nulls = false, columns = {%s})`,
		source.SingleQuote(staged.Path), strings.Join(columns, ", "))
}
