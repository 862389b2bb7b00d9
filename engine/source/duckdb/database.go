package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

const (
	columnsQuery = `SELECT schema_name, table_name, t.comment, t.is_view, c.column_name, c.data_type, c.is_nullable, c.comment
		FROM (
			SELECT database_name, schema_name, table_name, comment, false AS is_view FROM duckdb_tables()
			UNION ALL SELECT database_name, schema_name, view_name, comment, true FROM duckdb_views() WHERE NOT internal
		) t LEFT JOIN duckdb_columns() c USING (database_name, schema_name, table_name)
		WHERE database_name = $1 ORDER BY schema_name <> 'main', schema_name, table_name, c.column_index`
	keysQuery = `SELECT schema_name, table_name, constraint_column_names, referenced_table, referenced_column_names
		FROM duckdb_constraints() WHERE database_name = $1 AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')
		ORDER BY schema_name, table_name, constraint_index`
	viewsQuery  = `SELECT view_name, sql FROM duckdb_views() WHERE database_name = $1 AND NOT internal`
	macrosQuery = `SELECT function_name, macro_definition FROM duckdb_functions() WHERE database_name = $1 AND NOT internal`
)

// listDatabase lists the tables and views of a DuckDB file, with their comments and declared keys.
func listDatabase(ctx context.Context, options Options, file files.File) (*files.Listing, error) {
	listing := &files.Listing{Mentions: map[string][]string{}, Digests: map[string]string{}}
	return listing, withDatabase(ctx, options, file.Path, func(db *sql.DB) error {
		byName, err := listTables(ctx, db, file, listing)
		if err != nil {
			return err
		}
		keys, err := allRows(ctx, db, keysQuery, attachedName(file.Path))
		for _, row := range keys {
			schema := source.Text(row[0])
			table := byName[qualified(schema, source.Text(row[1]))]
			if parent := source.Text(row[3]); parent != "" {
				link := kg.Link{Table: table.Name, Columns: texts(row[2]), RefTable: qualified(schema, parent), RefColumns: texts(row[4])}
				listing.ForeignKeys = append(listing.ForeignKeys, link)
			} else {
				table.PrimaryKey, table.KeyOrigin = texts(row[2]), kg.Declared
			}
		}
		fingerprintTables(ctx, db, file, byName, listing.Digests)
		return errors.Join(err, bindViews(ctx, db, file.Path, listing))
	})
}

func listTables(ctx context.Context, db *sql.DB, file files.File, listing *files.Listing) (map[string]*kg.Table, error) {
	byName := map[string]*kg.Table{}
	rows, err := allRows(ctx, db, columnsQuery, attachedName(file.Path))
	for _, row := range rows {
		schema, name := source.Text(row[0]), source.Text(row[1])
		table := byName[qualified(schema, name)]
		if table == nil {
			table = &kg.Table{
				Name: qualified(schema, name), Meaning: source.Comment(source.Text(row[2])), View: row[3] == true, Fingerprint: fingerprint(file),
				Location: kg.Location{Format: files.DuckDB, Files: []string{file.Path}, Object: []string{schema, name}},
			}
			if schema != "main" {
				table.Schema = schema
			}
			listing.Tables, byName[table.Name] = append(listing.Tables, table), table
		}
		column := newColumn(source.Text(row[4]), source.Text(row[5]))
		column.Nullable, column.Meaning = row[6] == true, source.Comment(source.Text(row[7]))
		table.Columns = append(table.Columns, column)
	}
	return byName, err
}

// bindViews gives each view the columns that it has now, and leaves out one that reads a missing table or another file.
func bindViews(ctx context.Context, db *sql.DB, path string, listing *files.Listing) error {
	if !slices.ContainsFunc(listing.Tables, func(table *kg.Table) bool { return table.View }) {
		return nil
	}
	listing.Tables = slices.DeleteFunc(listing.Tables, func(table *kg.Table) bool {
		if !table.View {
			return false
		}
		columns, err := describe(ctx, db, attachedTable(table.Location))
		if setColumns(table, columns); err == nil {
			return false
		}
		message := "this view cannot be read: " + cause(ctx, err)
		if errors.Is(classify(ctx, err), source.ErrRefused) {
			message = "this view reads files outside its database; name those as sources instead"
		}
		listing.Unreadable = append(listing.Unreadable, kg.Note{Subject: table.Name, Message: message})
		return true
	})
	for _, query := range []string{viewsQuery, macrosQuery} {
		rows, err := allRows(ctx, db, query, attachedName(path))
		if err != nil {
			return err
		}
		for _, row := range rows {
			name := source.Text(row[0])
			listing.Mentions[name] = append(listing.Mentions[name], files.Words(source.Text(row[1]))...)
		}
	}
	return nil
}

func texts(cell any) []string {
	items, _ := cell.([]any)
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = source.Text(item)
	}
	return list
}
