package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

// formulaStart matches text that a spreadsheet would evaluate. A signed number or a telephone number is left alone.
const formulaStart = `^\s*([=@]|[+-].*[^0-9 ().,-])`

// Export writes the result of a query of any source to a new file, and returns the number of rows.
func Export(ctx context.Context, from source.Reader, request source.Request, format, path string) (int64, error) {
	if local, ok := from.(*reader); ok && format != files.Workbook {
		return local.export(ctx, request, format, path)
	}
	limited := request.MaxRows > 0 && request.MaxRows <= files.MaxSheetRows
	if format == files.Workbook && !limited {
		request.MaxRows = files.MaxSheetRows
	}
	rows, err := from.Query(ctx, request)
	switch {
	case err != nil:
		return 0, err
	case format != files.Workbook:
		return exportRows(ctx, rows, format, path)
	case rows.Truncated && !limited:
		return 0, fmt.Errorf("a sheet holds %d rows, and the result has more: write it as .csv or .parquet", files.MaxSheetRows)
	}
	return int64(len(rows.Rows)), files.WriteWorkbook(path, rows)
}

// export streams a result through an instance of its own, the only one that may write the path.
func (r *reader) export(ctx context.Context, request source.Request, format, path string) (int64, error) {
	writer := newReader(r.options, slices.Collect(maps.Values(r.tables)), path)
	defer func() { _ = writer.Close() }()
	var written int64
	err := writer.withTables(ctx, request, func(conn *sql.Conn) error {
		columns, err := describe(ctx, conn, "query(?)", request.SQL)
		if err == nil {
			written, err = copyOut(ctx, conn, columns, "query(?)"+limitClause(request.MaxRows), format, path, request.SQL)
		}
		return err
	})
	return written, err
}

// exportRows writes rows that came from a server, by way of a staged copy.
func exportRows(ctx context.Context, rows *source.Rows, format, path string) (int64, error) {
	staged, err := files.StageRows(path+".rows", rows)
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.Remove(staged.Path) }()
	db, err := startConfined(ctx, Options{}, []string{staged.Path, path})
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
		if format == files.CSV && strings.IndexAny(column.Name, "=@+-") == 0 {
			selected[i] = exported(name, column.Type, format) + " AS " + source.DoubleQuote("'"+column.Name)
		}
	}
	var written int64
	err := db.QueryRowContext(ctx, fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (FORMAT %s, USE_TMP_FILE false)",
		strings.Join(selected, ", "), from, source.SingleQuote(path), format), args...).Scan(&written)
	return written, err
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
		return fmt.Sprintf(`CASE WHEN %[1]s < 'A' AND regexp_matches(%[1]s, %[2]s, 's') THEN '''' || %[1]s ELSE %[1]s END`, name+"::VARCHAR", source.SingleQuote(formulaStart))
	}
	return name
}
