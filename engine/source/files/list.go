package files

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"

	"joinery/kg"
)

// Listing is the tables of one file. Their names are the ones they would like, and only a database's have types yet.
type Listing struct {
	Tables      []*kg.Table
	ForeignKeys []kg.Link
	// Mentions are the words in the SQL of each view or macro, in lower case.
	Mentions   map[string][]string
	Unreadable []kg.Note
	// Digests sum up the contents of the tables that are read in place, by name.
	Digests map[string]string
}

// Identify gives a file's format, looking inside a database, whose extension proves nothing.
func Identify(file File) (string, error) {
	if !file.IsDatabase() {
		return file.Format, nil
	}
	start, err := firstBytes(file.Path, 16)
	switch {
	case err != nil:
		return "", err
	case string(start) == "SQLite format 3\x00":
		return SQLite, nil
	case len(start) == 16 && string(start[8:12]) == "DUCK":
		return DuckDB, nil
	}
	return "", errors.New("it is not a DuckDB or SQLite database, or is encrypted")
}

func firstBytes(path string, count int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, count))
}

// List finds the tables and column names of a file in a format that is staged.
func List(ctx context.Context, format, path string, settings Settings) (*Listing, error) {
	switch format {
	case SQLite:
		return listSQLite(ctx, path)
	case Workbook:
		return listWorkbook(path, settings)
	case JSON:
		return listJSON(ctx, path, settings)
	}
	s, err := openDelimited(path, settings.For(path, nil))
	if err != nil {
		return nil, err
	}
	return &Listing{Tables: []*kg.Table{s.table(format, nil, true)}}, nil
}

func openSheet(ctx context.Context, format, path string, object []string, all Settings) (*sheet, error) {
	settings := all.For(path, object)
	if format != SQLite {
		format = formatOf(path) // the files of a series may differ
	}
	switch format {
	case SQLite:
		return openSQLiteTable(ctx, path, object[0], settings)
	case Workbook:
		return openWorksheet(path, object, all)
	case JSON:
		return openJSON(ctx, path, object, settings)
	}
	return openDelimited(path, settings)
}

var blandName = regexp.MustCompile(`(?i)^(sheet|tabelle|feuil|hoja|foglio|blad|planilha|лист) ?\d*$`)

// table is named after the file if it is the main one there, and else after its sheet.
func (s *sheet) table(format string, object []string, main bool) *kg.Table {
	table := &kg.Table{Name: Stem(s.path), Location: kg.Location{Format: format, Files: []string{s.path}, Object: object}}
	if !main && blandName.MatchString(object[0]) {
		table.Name += "_" + object[0]
	} else if !main {
		table.Name = object[0]
	}
	for i, name := range s.names {
		if s.header == nil || !s.unnamed[i] {
			table.Columns = append(table.Columns, &kg.Column{Name: name, Nullable: true})
		}
	}
	return table
}
