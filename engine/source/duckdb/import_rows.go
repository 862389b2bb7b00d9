package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// importRows are all the rows and columns of a table that is being imported.
type importRows struct {
	from    string
	columns []source.Column
	// paths are the files that from reads.
	paths []string
	// spellings gives the names that a column or field goes by.
	spellings func(name string) []string
}

// gather gives staged rows, those of Parquet files, or both together by column name.
func (m importer) gather(ctx context.Context, staged *files.Staged, inPlace kg.Location) (*importRows, error) {
	var parts []*importRows
	if staged.Path != "" {
		part, err := m.stagedRows(ctx, staged)
		if err != nil || len(inPlace.Files) == 0 {
			return part, err
		}
		parts = append(parts, part)
	}
	columns, err := describe(ctx, m.db, readParquet(inPlace))
	parquet := &importRows{readParquet(inPlace), columns, inPlace.Files, parquetSpellings(ctx, m.session, inPlace)}
	if err != nil || len(parts) == 0 {
		return parquet, err
	}
	return m.unite(ctx, parts[0], parquet)
}

func (m importer) session() (session, error) { return m.db, nil }

func (m importer) unite(ctx context.Context, a, b *importRows) (*importRows, error) {
	for _, mine := range a.columns {
		at := slices.IndexFunc(b.columns, func(other source.Column) bool { return strings.EqualFold(other.Name, mine.Name) })
		if at >= 0 && !areComparable(mine, b.columns[at]) {
			return nil, fmt.Errorf("%s is %s in some files and %s in others", mine.Name, mine.Type, b.columns[at].Type)
		}
	}
	united := &importRows{
		from:      fmt.Sprintf("(SELECT * FROM %s UNION ALL BY NAME SELECT * FROM %s)", a.from, b.from),
		paths:     slices.Concat(a.paths, b.paths),
		spellings: func(name string) []string { return slices.Concat(a.spellings(name), b.spellings(name)) },
	}
	var err error
	united.columns, err = describe(ctx, m.db, united.from)
	return united, err
}

func areComparable(a, b source.Column) bool {
	one, other := newColumn(a.Name, a.Type).Kind, newColumn(b.Name, b.Type).Kind
	return one == other || one.IsNumber() && other.IsNumber() || one.IsTime() && other.IsTime()
}

// stagedRows gives staged rows, with their JSON as lists and structs where it has one shape.
func (m importer) stagedRows(ctx context.Context, staged *files.Staged) (*importRows, error) {
	rows := &importRows{
		from: readStaged(staged), columns: staged.Columns, paths: []string{staged.Path},
		spellings: func(name string) []string { return append(ownName(name), staged.Written[name]...) },
	}
	structured := map[string]string{}
	for name, shape := range staged.Shapes {
		structured[name] = fmt.Sprintf("json_transform(%s, %s)", source.DoubleQuote(name), source.SingleQuote(shape))
	}
	if len(structured) == 0 {
		return rows, nil
	}
	rows.from = maskedRows(rows.from, columnNames(staged.Columns), structured)
	var err error
	rows.columns, err = describe(ctx, m.db, rows.from)
	return rows, err
}
