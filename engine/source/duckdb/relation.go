package duckdb

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// readParquet is the FROM item for a Parquet file, or for a stack of them by column name.
func readParquet(location kg.Location) string {
	read := fmt.Sprintf("read_parquet(%s, union_by_name = %t, hive_partitioning = %t",
		literalList(literalGlobs(location.Files...)), location.Root != "", files.IsPartitioned(location))
	if !files.IsSeries(location) {
		return read + ")"
	}
	root := strings.TrimSuffix(location.Root, string(filepath.Separator))
	name := fmt.Sprintf("substring(%s, %d)", files.FileColumn, utf8.RuneCountInString(root)+2)
	return fmt.Sprintf("(SELECT * REPLACE (%s AS %s) FROM %s, filename = '%[2]s'))", name, files.FileColumn, read)
}

// maxLineBytes bounds one row of a staged file.
const maxLineBytes = 16 << 20

// readStaged is the FROM item for staged rows. It leaves DuckDB nothing to guess.
func readStaged(staged *files.Staged) string {
	columns := make([]string, len(staged.Columns))
	for i, column := range staged.Columns {
		columns[i] = source.SingleQuote(column.Name) + ": " + source.SingleQuote(column.Type)
	}
	dialect := `delim = ',', header = false, new_line = '\n', allow_quoted_nulls = false`
	if staged.Separator != "" {
		dialect = "delim = " + source.SingleQuote(staged.Separator) + ", header = true"
	}
	const noGuessing = `auto_detect = false, hive_partitioning = false, compression = 'none', quote = '"', escape = '"'`
	return fmt.Sprintf("read_csv(%s, %s, %s, max_line_size = %d, buffer_size = %d, columns = {%s})",
		literalList(literalGlobs(staged.Path)), dialect, noGuessing, maxLineBytes, 2*maxLineBytes, strings.Join(columns, ", "))
}
