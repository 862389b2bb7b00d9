package duckdb

import (
	"context"
	"database/sql"
	"os"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

const (
	// A database file has three headers, and then blocks that each begin with a checksum of their contents.
	headerBytes   = 3 * 4096
	checksumBytes = 8

	blockSizeQuery = "SELECT block_size FROM pragma_database_size() WHERE database_name = ?"
	// An enum's values are in its type, and a generated column's in the table's SQL.
	definitionsQuery = `SELECT schema_name, table_name, any_value(t.sql), list(c.data_type ORDER BY c.column_index)
		FROM duckdb_tables() t JOIN duckdb_columns() c USING (database_name, schema_name, table_name) WHERE database_name = ? GROUP BY ALL`
	segmentsQuery = `SELECT row_group_id, column_path, segment_id, start, count, compression, stats::VARCHAR, block_offset,
		list_prepend(block_id, additional_block_ids), persistent AND NOT has_updates FROM pragma_storage_info(?) ORDER BY ALL`
)

// fingerprintTables narrows each table's fingerprint from the whole file to the blocks that hold it, so that
// a change to one table does not have the others profiled again. Where that cannot be done, the file's stays.
func fingerprintTables(ctx context.Context, db *sql.DB, file files.File, byName map[string]*kg.Table, digests map[string]string) {
	if log, err := os.Stat(files.RealPath(file.Path) + ".wal"); err == nil && log.Size() > 0 {
		return
	}
	var blockBytes int64
	if db.QueryRowContext(ctx, blockSizeQuery, attachedName(file.Path)).Scan(&blockBytes) != nil {
		return
	}
	blocks, err := os.Open(file.Path)
	if err != nil {
		return
	}
	// Closing it gives up this process's lock on the file. A write in the short time left changes the stamp, and is seen next time.
	defer func() { _ = blocks.Close() }()
	definitions, _ := allRows(ctx, db, definitionsQuery, attachedName(file.Path))
	for _, definition := range definitions {
		table := byName[qualified(source.Text(definition[0]), source.Text(definition[1]))]
		if storage, ok := storageOf(ctx, db, table, blocks, blockBytes); ok {
			table.Fingerprint, digests[table.Name] = fingerprint(definition, storage, table.Meaning, table.Columns), digest(storage)
		}
	}
}

// storageOf gives what decides a table's rows: its segments with their blocks' checksums, and which rows are deleted.
func storageOf(ctx context.Context, db *sql.DB, table *kg.Table, blocks *os.File, blockBytes int64) ([]any, bool) {
	name := attachedTable(table.Location)
	segments, err := allRows(ctx, db, segmentsQuery, name)
	if err != nil || table.Column("rowid") != nil {
		return nil, false
	}
	checksums := map[int64][]byte{}
	for _, segment := range segments {
		ids, _ := segment[8].([]any)
		if segment[9] != true {
			return nil, false
		}
		for _, cell := range ids {
			if id := source.Count(cell); cell != nil && id >= 0 && checksums[id] == nil {
				checksums[id] = make([]byte, checksumBytes)
				if _, err := blocks.ReadAt(checksums[id], headerBytes+id*blockBytes); err != nil {
					return nil, false
				}
			}
		}
	}
	live, err := allRows(ctx, db, "SELECT count(*), bit_xor(hash(rowid)) FROM "+name)
	return []any{segments, checksums, live}, err == nil
}
