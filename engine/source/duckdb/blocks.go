package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"os"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

const (
	// A database file has three headers, and then blocks that each begin with a checksum of their contents.
	headerBytes   = 3 * 4096
	checksumBytes = 8

	segmentsQuery = `SELECT row_group_id, column_path, segment_id, start, count, compression, stats, block_offset, segment_info,
		list_prepend(block_id, additional_block_ids), persistent AND NOT has_updates FROM pragma_storage_info(?) ORDER BY ALL`
)

// fingerprintTables narrows each table's fingerprint from the whole file to the blocks that hold it, so that
// a change to one table does not have the others profiled again. Where that cannot be done, the file's stays.
func fingerprintTables(ctx context.Context, db *sql.DB, file files.File, tables []*kg.Table) {
	if log, err := os.Stat(file.Path + ".wal"); err == nil && log.Size() > 0 {
		return
	}
	var blockBytes int64
	if db.QueryRowContext(ctx, "SELECT block_size FROM pragma_database_size() WHERE database_name = ?", attachedName(file.Path)).Scan(&blockBytes) != nil {
		return
	}
	blocks, err := os.Open(file.Path)
	if err != nil {
		return
	}
	// Closing it gives up this process's lock on the file. A write in the short time left changes the stamp, and is seen next time.
	defer func() { _ = blocks.Close() }()
	for _, table := range tables {
		if table.View {
			continue
		}
		if parts, ok := storageOf(ctx, db, table, blocks, blockBytes); ok {
			table.Fingerprint = fingerprint(parts...)
		}
	}
}

// storageOf gives all that decides a table's rows: its definition, its segments with their blocks' checksums, and which rows are deleted.
func storageOf(ctx context.Context, db *sql.DB, table *kg.Table, blocks *os.File, blockBytes int64) ([]any, bool) {
	database, object := attachedName(table.Location.Files[0]), table.Location.Object
	name := database + "." + quotePath(object...)
	segments, err := allRows(ctx, db, segmentsQuery, name)
	if err != nil || table.Column("rowid") != nil {
		return nil, false
	}
	checksums := map[int64][]byte{}
	for _, segment := range segments {
		ids, _ := segment[9].([]any)
		if segment[10] != true {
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
	live, err := allRows(ctx, db, fmt.Sprintf(`SELECT count(*), bit_xor(hash(rowid)), (
		SELECT sql FROM duckdb_tables() WHERE database_name = ? AND schema_name = ? AND table_name = ?) FROM %s`, name), database, object[0], object[1])
	// An enum's values are in its type, not in the blocks.
	types, typesErr := describe(ctx, db, name)
	return []any{segments, checksums, live, types, table.Meaning, table.Columns}, err == nil && typesErr == nil
}
