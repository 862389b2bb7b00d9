package duckdb

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

// formulaStart matches text that a spreadsheet would evaluate. A signed number or a telephone number is left alone.
const formulaStart = `^\s*([=@]|[+-].*[^0-9 ().,-])`

// Export streams the result of a query of any source to a new file, and returns the number of rows. Zoned times are written in the zone.
func Export(ctx context.Context, from source.Reader, request source.Request, format, path string, zone *time.Location) (int64, error) {
	streamer, canStream := from.(source.Streamer)
	local, isLocal := from.(*reader)
	switch {
	case !canStream:
		return 0, errors.New("this source cannot export")
	case format == files.Workbook:
		return files.WriteWorkbook(ctx, streamer, request, path)
	case isLocal:
		return local.export(ctx, request, format, path)
	}
	staged, err := files.StageResult(ctx, streamer, request, path+".rows")
	defer func() { _ = os.Remove(path + ".rows") }()
	if err != nil {
		return 0, err
	}
	return exportStaged(ctx, staged, format, path, zone)
}

// export streams a result through an instance of its own, the only one that may write the path.
func (r *reader) export(ctx context.Context, request source.Request, format, path string) (int64, error) {
	writer := newReader(r.options, slices.Collect(maps.Values(r.tables)), path)
	defer func() { _ = writer.Close() }()
	var written int64
	err := writer.withTables(ctx, request, func(conn *sql.Conn) error {
		columns, err := describe(ctx, conn, "query(?)", request.SQL)
		if err == nil {
			written, err = copyOut(ctx, conn, columns, "query(?)"+request.Limit(), format, path, request.SQL)
		}
		return err
	})
	return written, err
}

// exportStaged writes rows that came from a server. They are staged first, since their types are known only after the last.
func exportStaged(ctx context.Context, staged *files.Staged, format, path string, zone *time.Location) (int64, error) {
	db, err := startConfined(ctx, Options{Zone: zone}, []string{staged.Path, path})
	if err != nil {
		return 0, err
	}
	defer func() { _ = db.Close() }()
	written, err := copyOut(ctx, db, staged.Columns, readStaged(staged), format, path)
	return written, classify(ctx, err)
}

func copyOut(ctx context.Context, db session, columns []source.Column, from, format, path string, args ...any) (int64, error) {
	selected := make([]string, len(columns))
	for i, column := range columns {
		name := source.DoubleQuote(column.Name)
		selected[i] = exported(name, column.Type, format) + " AS " + name
	}
	options := "FORMAT " + format + ", USE_TMP_FILE false"
	if format == files.CSV {
		options += ", HEADER false, PREFIX " + source.SingleQuote(csvHead(columns)) + ", SUFFIX '\n'"
	}
	statement := fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (%s)", strings.Join(selected, ", "), from, source.SingleQuote(path), options)
	var written int64
	err := db.QueryRowContext(ctx, statement, args...).Scan(&written)
	if err == nil && written == 0 && format == files.CSV {
		err = os.Truncate(path, int64(len(csvHead(columns)))) // the suffix would read as an empty row
	}
	return written, err
}

// csvHead is a byte order mark, without which Excel does not read the file as UTF-8, and the line of column names.
func csvHead(columns []source.Column) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
		if strings.IndexAny(column.Name, "=@+-") == 0 {
			names[i] = "'" + column.Name
		}
	}
	head := bytes.NewBufferString("\uFEFF")
	_ = csv.NewWriter(head).WriteAll([][]string{names}) // a buffer takes any write
	return head.String()
}

// exported spells a column so that the file keeps it exactly, and a spreadsheet runs none of it.
func exported(name, sqlType, format string) string {
	if format == files.Parquet {
		// Left to itself, DuckDB writes these as doubles.
		if exact := respellType(parseType(sqlType), isHugeInteger, "DECIMAL(38,0)"); exact != sqlType {
			return fmt.Sprintf("CAST(%s AS %s)", name, exact)
		}
		return name
	}
	switch base, _, _ := strings.Cut(sqlType, "("); {
	case strings.HasSuffix(sqlType, "]") || base == "STRUCT" || base == "MAP":
		return "to_json(" + name + ")"
	case slices.Contains([]string{"VARCHAR", "ENUM", "BLOB", "UNION", "VARIANT"}, base):
		// All that starts a formula sorts before the letters, and comparing is far cheaper than matching.
		const defused = `CASE WHEN %[1]s < 'A' AND regexp_matches(%[1]s, %[2]s, 's') THEN '''' || %[1]s ELSE %[1]s END`
		return fmt.Sprintf(defused, name+"::VARCHAR", source.SingleQuote(formulaStart))
	}
	return name
}
