package postgres

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

const (
	// A partitioned table stands for its partitions.
	tablesQuery = `SELECT c.oid, n.nspname::text, c.relname::text, c.relkind IN ('v', 'f'),
			coalesce(obj_description(c.oid, 'pg_class'), ''),
			CASE WHEN c.relkind = 'p' THEN (
					SELECT coalesce(sum(greatest(l.reltuples, 0)), 0)
					FROM pg_partition_tree(c.oid) t JOIN pg_class l ON l.oid = t.relid WHERE t.isleaf)
				ELSE greatest(c.reltuples, 0) END::bigint,
			c.relkind <> 'p' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
			c.oid IN (` + restrictedQuery + `)
		FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
			AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
			AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
			AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
		ORDER BY n.nspname <> current_schema(), n.nspname, c.relname <> lower(c.relname), c.relname`
	// The tables whose row-level security applies to this role, and the views that read them as this role.
	restrictedQuery = `WITH RECURSIVE restricted(id) AS (
			SELECT oid FROM pg_class WHERE relrowsecurity AND row_security_active(oid)
			UNION
			SELECT v.oid FROM restricted
				JOIN pg_depend d ON d.refobjid = id AND d.refclassid = 'pg_class'::regclass AND d.classid = 'pg_rewrite'::regclass
				JOIN pg_rewrite r ON r.oid = d.objid JOIN pg_class v ON v.oid = r.ev_class
			WHERE (SELECT option_value FROM pg_options_to_table(v.reloptions) WHERE option_name = 'security_invoker')::boolean)
		SELECT id FROM restricted`
	// The columns of the tables, and the fields of every composite type. A domain counts as its base type.
	columnsQuery = `SELECT a.attrelid, a.attname::text, format_type(b.oid, CASE WHEN t.typtype = 'd' THEN t.typtypmod ELSE a.atttypmod END),
			b.typname::text, b.typcategory::text, coalesce(e.typrelid, b.typrelid), NOT a.attnotnull,
			coalesce(col_description(a.attrelid, a.attnum), '')
		FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_type t ON t.oid = a.atttypid
			JOIN pg_type b ON b.oid = CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.oid END
			LEFT JOIN pg_type e ON e.oid = b.typelem AND b.typcategory = 'A'
		WHERE a.attnum > 0 AND NOT a.attisdropped
			AND (c.relkind = 'c' OR c.oid = ANY ($1::oid[]) AND has_column_privilege(c.oid, a.attnum, 'SELECT'))
		ORDER BY a.attrelid, a.attnum`
	keysQuery = `SELECT conrelid, confrelid,
			ARRAY(SELECT attname::text FROM unnest(conkey) WITH ORDINALITY k(n, i)
				JOIN pg_attribute ON attrelid = conrelid AND attnum = n ORDER BY i),
			ARRAY(SELECT attname::text FROM unnest(confkey) WITH ORDINALITY k(n, i)
				JOIN pg_attribute ON attrelid = confrelid AND attnum = n ORDER BY i)
		FROM pg_constraint WHERE contype IN ('p', 'f') AND conrelid = ANY ($1::oid[]) ORDER BY conrelid, conname`
)

type tableRow struct {
	ID           uint32
	Schema, Name string
	View         bool
	Comment      string
	Rows         int64
	// Inherited says that reading the table also reads the tables that inherit from it.
	Inherited  bool
	Restricted bool
}

type columnRow struct {
	Owner                      uint32
	Name, Type, Base, Category string
	// Composite owns the fields of the column, or of its elements.
	Composite uint32
	Nullable  bool
	Comment   string
}

type keyRow struct {
	Table, Parent       uint32
	Columns, RefColumns []string
}

// Catalog lists the tables and views that the role may read, with their comments and declared keys.
func (s *Source) Catalog(ctx context.Context, request source.CatalogRequest) (*source.Catalog, error) {
	r := s.newReader(nil)
	defer func() { _ = r.Close() }()
	listing := &server.Listing{Format: "postgres", Selection: request.Selection}
	return &listing.Catalog, r.readOnly(ctx, func(tx pgx.Tx) error { return list(ctx, tx, listing) })
}

func list(ctx context.Context, tx pgx.Tx, listing *server.Listing) error {
	if err := tx.QueryRow(ctx, "SELECT coalesce(current_schema(), 'public')::text").Scan(&listing.DefaultSchema); err != nil {
		return err
	}
	found, err := collect[tableRow](ctx, tx, tablesQuery)
	if err != nil {
		return err
	}
	var ids []uint32
	tables, inherited := map[uint32]*kg.Table{}, map[uint32]bool{}
	for _, row := range found {
		if listing.Wants(row.Schema, row.Name) {
			ids, tables[row.ID], inherited[row.ID] = append(ids, row.ID), newTable(row, listing), row.Inherited
		}
	}
	if err := readColumns(ctx, tx, ids, tables); err != nil {
		return err
	}
	keys, err := collect[keyRow](ctx, tx, keysQuery, ids)
	for _, key := range keys {
		// A key is unique only among a table's own rows, so with children it is left to be measured.
		if !inherited[cmp.Or(key.Parent, key.Table)] {
			declare(key, tables, listing)
		}
	}
	for _, id := range ids {
		listing.Keep(tables[id])
	}
	return err
}

func newTable(row tableRow, listing *server.Listing) *kg.Table {
	table := listing.NewTable(row.Schema, row.Name)
	table.View, table.Meaning, table.Rows, table.Restricted = row.View, source.Comment(row.Comment), row.Rows, row.Restricted
	if row.Inherited {
		listing.Note(table, "it includes the rows of the tables that inherit from it, so its keys are measured and not taken as declared")
	}
	if row.Restricted {
		listing.Note(table, "row-level security applies, so its profile is of the rows that this role may see")
	}
	return table
}

func declare(key keyRow, tables map[uint32]*kg.Table, listing *server.Listing) {
	table, parent := tables[key.Table], tables[key.Parent]
	isUnreadable := func(name string) bool { return table.Column(name) == nil }
	switch {
	case parent != nil:
		link := kg.Link{Table: table.Name, Columns: key.Columns, RefTable: parent.Name, RefColumns: key.RefColumns}
		listing.ForeignKeys = append(listing.ForeignKeys, link)
	case key.Parent == 0 && !slices.ContainsFunc(key.Columns, isUnreadable):
		table.PrimaryKey, table.KeyOrigin = key.Columns, kg.Declared
	}
}

func readColumns(ctx context.Context, tx pgx.Tx, ids []uint32, tables map[uint32]*kg.Table) error {
	rows, err := collect[columnRow](ctx, tx, columnsQuery, ids)
	byOwner := map[uint32][]columnRow{}
	for _, row := range rows {
		byOwner[row.Owner] = append(byOwner[row.Owner], row)
	}
	for id, table := range tables {
		for _, row := range byOwner[id] {
			table.Columns = append(table.Columns, &kg.Column{
				Name: row.Name, Type: row.Type, Kind: row.kind(), Nullable: row.Nullable,
				Meaning: source.Comment(row.Comment), Fields: fields(row.Composite, byOwner),
			})
		}
	}
	return err
}

func fields(composite uint32, byOwner map[uint32][]columnRow) []kg.Field {
	var list []kg.Field
	for _, row := range byOwner[composite] {
		list = append(list, kg.Field{Name: row.Name, Type: row.Type, Kind: row.kind(), Fields: fields(row.Composite, byOwner)})
	}
	return list
}

var (
	kindByType = map[string]kg.Kind{
		"int2": kg.Integer, "int4": kg.Integer, "int8": kg.Integer, "numeric": kg.Decimal, "float4": kg.Decimal, "float8": kg.Decimal,
		"date": kg.Date, "timestamp": kg.Timestamp, "timestamptz": kg.Timestamp, "uuid": kg.UUID,
	}
	kindByCategory = map[string]kg.Kind{"S": kg.Text, "E": kg.Text, "B": kg.Boolean, "A": kg.List, "C": kg.Struct}
)

func (c columnRow) kind() kg.Kind {
	return cmp.Or(kindByType[c.Base], kindByCategory[c.Category], kg.Other)
}
