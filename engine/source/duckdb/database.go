package duckdb

import (
	"context"
	"database/sql"
	"fmt"

	"joinery/engine/source"
	"joinery/kg"
)

const (
	columnsQuery = `SELECT schema_name, table_name, t.comment, t.is_view, c.column_name, c.data_type, c.is_nullable, c.comment
		FROM duckdb_columns() c JOIN (
			SELECT database_name, schema_name, table_name, comment, false AS is_view FROM duckdb_tables()
			UNION ALL SELECT database_name, schema_name, view_name, comment, true FROM duckdb_views() WHERE NOT internal
		) t USING (database_name, schema_name, table_name)
		WHERE database_name = '%s' ORDER BY schema_name <> 'main', schema_name, table_name, c.column_index`
	keysQuery = `SELECT schema_name, table_name, constraint_column_names, referenced_table, referenced_column_names
		FROM duckdb_constraints() WHERE database_name = '%s' AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')
		ORDER BY schema_name, table_name, constraint_index`
)

// readDatabase lists the tables and views of a DuckDB file, with their comments and declared keys.
func readDatabase(ctx context.Context, db *sql.DB, path string) (tables []*kg.Table, keys []kg.Link, err error) {
	release, err := (&attachments{db: db}).hold(ctx, []string{path})
	if err != nil {
		return nil, nil, err
	}
	defer release()
	byName := map[string]*kg.Table{}
	err = eachRow(ctx, db, fmt.Sprintf(columnsQuery, attachedName(path)), func(row []any) {
		schema, name := source.Text(row[0]), source.Text(row[1])
		table := byName[qualified(schema, name)]
		if table == nil {
			table = &kg.Table{
				Name: qualified(schema, name), Meaning: comment(row[2]), View: row[3] == true,
				Location: kg.Location{Format: "duckdb", Files: []string{path}, Object: []string{schema, name}},
			}
			if schema != "main" {
				table.Schema = schema
			}
			tables, byName[table.Name] = append(tables, table), table
		}
		column := newColumn(source.Text(row[4]), source.Text(row[5]))
		column.Nullable, column.Meaning = row[6] == true, comment(row[7])
		table.Columns = append(table.Columns, column)
	})
	if err != nil {
		return nil, nil, err
	}
	err = eachRow(ctx, db, fmt.Sprintf(keysQuery, attachedName(path)), func(row []any) {
		schema := source.Text(row[0])
		table := byName[qualified(schema, source.Text(row[1]))]
		if parent := source.Text(row[3]); parent != "" {
			keys = append(keys, kg.Link{Table: table.Name, Columns: texts(row[2]), RefTable: qualified(schema, parent), RefColumns: texts(row[4])})
		} else {
			table.PrimaryKey, table.KeyOrigin = texts(row[2]), kg.Declared
		}
	})
	return tables, keys, err
}

func qualified(schema, name string) string {
	if schema == "main" {
		return name
	}
	return schema + "." + name
}

func comment(cell any) kg.Meaning {
	if text := source.Text(cell); text != "" {
		return kg.Meaning{Description: text, DescribedBy: kg.Declared}
	}
	return kg.Meaning{}
}

func texts(cell any) []string {
	items, _ := cell.([]any)
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = source.Text(item)
	}
	return list
}
