package files

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	_ "modernc.org/sqlite" // the driver

	"joinery/engine/source"
	"joinery/kg"
)

func withSQLite(path string, use func(*sql.DB) error) error {
	path = RealPath(path) // the log lies beside the file itself
	options := "mode=ro&_pragma=busy_timeout(2000)&_pragma=trusted_schema(0)"
	// Even a reader would create a log beside a database in WAL mode. With no log there, the file is the whole of it.
	const writeVersion = 18
	if header, _ := firstBytes(path, writeVersion+1); len(header) > writeVersion && header[writeVersion] == 2 {
		if _, err := os.Stat(path + "-wal"); err != nil {
			options += "&immutable=1"
		}
	}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+"?"+options)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return use(db)
}

func eachSQLiteRow(ctx context.Context, db *sql.DB, visit func(values []any) error, query string, args ...any) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := visit(values); err != nil {
			return err
		}
	}
	return rows.Err()
}

func sqliteTexts(ctx context.Context, db *sql.DB, query string, args ...any) (rows [][]string, err error) {
	err = eachSQLiteRow(ctx, db, func(values []any) error {
		texts := make([]string, len(values))
		for i, value := range values {
			texts[i] = source.Text(value)
		}
		rows = append(rows, texts)
		return nil
	}, query, args...)
	return rows, err
}

const (
	sqliteTables = `SELECT l.name, l.type, s.sql FROM pragma_table_list l JOIN sqlite_schema s ON s.name = l.name AND s.type <> 'trigger'
		WHERE l.schema = 'main' AND l.type <> 'shadow' AND substr(l.name, 1, 7) <> 'sqlite_' ORDER BY l.name`
	sqliteColumns    = `SELECT name, upper(type), "notnull" FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid`
	sqlitePrimaryKey = `SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk`
	sqliteForeignKey = `SELECT seq, "from", "table", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq`
)

// listSQLite finds a database's tables and views, with their declared keys.
func listSQLite(ctx context.Context, path string) (*Listing, error) {
	listing := &Listing{Mentions: map[string][]string{}}
	err := withSQLite(path, func(db *sql.DB) error {
		found, err := sqliteTexts(ctx, db, sqliteTables)
		for _, entry := range found {
			location := kg.Location{Format: SQLite, Files: []string{path}, Object: entry[:1]}
			table := &kg.Table{Name: entry[0], View: entry[1] == "view", Location: location}
			if entry[1] != "table" {
				listing.Mentions[table.Name] = Words(entry[2])
			}
			if err := listing.addSQLiteTable(ctx, db, table); err != nil {
				listing.Unreadable = append(listing.Unreadable, kg.Note{Subject: table.Name, Message: err.Error()})
			}
		}
		return err
	})
	listing.ForeignKeys = slices.DeleteFunc(listing.ForeignKeys, func(key kg.Link) bool { return listing.table(key.RefTable) == nil })
	for i := range listing.ForeignKeys {
		key := &listing.ForeignKeys[i]
		parent := listing.table(key.RefTable)
		// A key may spell its parent in any case, and may leave out the columns to mean the primary key.
		if key.RefTable = parent.Name; key.RefColumns[0] == "" && len(parent.PrimaryKey) == len(key.Columns) {
			key.RefColumns = slices.Clone(parent.PrimaryKey)
		}
		for j, name := range key.RefColumns {
			if column := parent.Column(name); column != nil {
				key.RefColumns[j] = column.Name
			}
		}
	}
	return listing, err
}

func (l *Listing) table(name string) *kg.Table {
	if at := slices.IndexFunc(l.Tables, func(table *kg.Table) bool { return strings.EqualFold(table.Name, name) }); at >= 0 {
		return l.Tables[at]
	}
	return nil
}

func (l *Listing) addSQLiteTable(ctx context.Context, db *sql.DB, table *kg.Table) error {
	var answers [3][][]string
	for i, query := range []string{sqliteColumns, sqlitePrimaryKey, sqliteForeignKey} {
		var err error
		if answers[i], err = sqliteTexts(ctx, db, query, table.Name); err != nil {
			return err
		}
	}
	for _, column := range answers[0] {
		table.Columns = append(table.Columns, &kg.Column{Name: column[0], Nullable: column[2] == "0"})
	}
	for _, column := range answers[1] {
		table.PrimaryKey, table.KeyOrigin = append(table.PrimaryKey, column[0]), kg.Declared
	}
	for _, pair := range answers[2] {
		if pair[0] == "0" {
			l.ForeignKeys = append(l.ForeignKeys, kg.Link{Table: table.Name, RefTable: pair[2]})
		}
		key := &l.ForeignKeys[len(l.ForeignKeys)-1]
		key.Columns, key.RefColumns = append(key.Columns, pair[1]), append(key.RefColumns, pair[3])
	}
	l.Tables = append(l.Tables, table)
	return nil
}

func openSQLiteTable(ctx context.Context, path, name string, settings kg.FileSettings) (*sheet, error) {
	s := &sheet{path: path, settings: settings}
	var selected []string
	err := withSQLite(path, func(db *sql.DB) error {
		columns, err := sqliteTexts(ctx, db, sqliteColumns, name)
		for _, column := range columns {
			// The plus keeps the driver from converting, and losing, what a column declared DATE holds.
			s.names, selected = append(s.names, column[0]), append(selected, "+"+source.DoubleQuote(column[0]))
			s.declared = append(s.declared, declaredType(column[1]))
		}
		return err
	})
	s.written, s.names = s.names, distinctNames(s.names)
	s.each = func(visit func(row) error) error {
		return withSQLite(path, func(db *sql.DB) error {
			line := 0
			return eachSQLiteRow(ctx, db, func(values []any) error {
				cells := make([]cell, len(values))
				for i, value := range values {
					cells[i] = sqliteCell(value, s.declared[i])
				}
				line++
				return visit(row{line, cells})
			}, fmt.Sprintf("SELECT %s FROM %s", strings.Join(selected, ", "), source.DoubleQuote(name)))
		})
	}
	return s, err
}

// declaredType is what a declaration means its column to hold. SQLite lets it hold anything.
func declaredType(declaration string) string {
	for _, rule := range [][2]string{
		{"BOOL", "BOOLEAN"}, {"DATETIME", "TIMESTAMP"}, {"TIMESTAMP", "TIMESTAMP"}, {"DATE", "DATE"}, {"INT", "BIGINT"}, {"BLOB", "BLOB"},
		{"REAL", "DOUBLE"}, {"FLOAT", "DOUBLE"}, {"DOUBLE", "DOUBLE"}, {"NUM", "DOUBLE"}, {"DEC", "DOUBLE"},
	} {
		if strings.Contains(declaration, rule[0]) {
			return rule[1]
		}
	}
	return ""
}

func sqliteCell(value any, declared string) cell {
	switch value := value.(type) {
	case int64:
		if declared == "BOOLEAN" && (value == 0 || value == 1) {
			return cell{strconv.FormatInt(value, 10), flag}
		}
		return cell{strconv.FormatInt(value, 10), exactNumber}
	case float64:
		if math.IsInf(value, 0) {
			return cell{fmt.Sprint(value), exactNumber}
		}
		return numberCell(strconv.FormatFloat(value, 'g', -1, 64))
	case []byte:
		return cell{BlobText(value), blob}
	case string:
		if !utf8.ValidString(value) {
			return cell{BlobText([]byte(value)), verbatim}
		}
		if declared == "DATE" || declared == "TIMESTAMP" {
			return cell{value, dateOrText}
		}
		return cell{value, verbatim}
	}
	return cell{}
}
