package eval

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine"
	"joinery/kg"
)

// The outcomes of a key.
const (
	keyFound  = "found"
	keyMissed = "missed"
	keyFalse  = "false"
)

// keys holds the relationships in use against the declared keys that hold, direction ignored.
func (r *runner) keys(ctx context.Context, db *database, e *engine.Engine) error {
	if db.keys == nil || len(db.keys.ForeignKeys) == 0 {
		return nil
	}
	named := naming{"named", unchanged, func(column, _ string) string { return column }}
	if err := r.scoreKeys(ctx, db, e, named); err != nil || !r.Scramble {
		return err
	}
	for _, arm := range []naming{{"folded", strings.ToLower, folded}, {"scrambled", unchanged, meaningless}} {
		dir := filepath.Join(r.scratch, arm.name, db.set, db.name, "data")
		if err := arm.copyTables(ctx, e, dir); err != nil {
			return err
		}
		if err := r.with(dir, func(e *engine.Engine) error { return r.scoreKeys(ctx, db, e, arm) }); err != nil {
			return err
		}
	}
	return nil
}

// naming is an arm of the suite: a way to rename tables and columns.
type naming struct {
	name   string
	table  func(table string) string
	column func(column, table string) string
}

func unchanged(name string) string { return name }

// folded is a name as PostgreSQL keeps it when it is not quoted.
func folded(column, _ string) string { return strings.ToLower(column) }

func (r *runner) scoreKeys(ctx context.Context, db *database, e *engine.Engine, arm naming) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	outcomes, names := map[string]string{}, map[string]string{}
	for _, key := range db.keys.ForeignKeys {
		link := kg.Link{Table: key.Table, RefTable: key.RefTable}
		for i := range min(len(key.Columns), len(key.RefColumns)) {
			link.Columns = append(link.Columns, arm.column(key.Columns[i], key.Table))
			link.RefColumns = append(link.RefColumns, arm.column(key.RefColumns[i], key.RefTable))
		}
		names[pairs(link)] = key.String()
		if key.Holds {
			outcomes[pairs(link)] = keyMissed
		}
	}
	for _, found := range g.Relationships {
		if id := pairs(found.Link); outcomes[id] != "" {
			outcomes[id] = keyFound
		} else {
			outcomes[id], names[id] = keyFalse, found.String()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(outcomes)) {
		score := func(record *Record) error { record.Outcome = outcomes[id]; return nil }
		if err := r.journal.once(db.record(Keys, arm.name, names[id]), score); err != nil {
			return err
		}
	}
	return nil
}

// pairs identifies a link whatever its direction and the order of its columns.
func pairs(link kg.Link) string {
	var ids []string
	for i := range link.Columns {
		pair := kg.Link{Table: link.Table, Columns: link.Columns[i : i+1], RefTable: link.RefTable, RefColumns: link.RefColumns[i : i+1]}
		ids = append(ids, pair.ID())
	}
	slices.Sort(ids)
	return strings.Join(ids, ",")
}

func meaningless(column, table string) string {
	hash := sha256.Sum256([]byte(strings.ToLower(table + "." + column)))
	return fmt.Sprintf("c%d", int(hash[0])<<16|int(hash[1])<<8|int(hash[2]))
}

// copyTables writes every table to a folder under its new names.
func (n naming) copyTables(ctx context.Context, e *engine.Engine, dir string) error {
	g, err := e.Graph(ctx)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return err
	}
	for _, table := range g.Tables {
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, engine.QuoteName(column.Name)+" AS "+engine.QuoteName(n.column(column.Name, table.Name)))
		}
		sql := "SELECT " + strings.Join(columns, ", ") + " FROM " + engine.QuoteName(table.Path()...)
		if _, err := e.Export(ctx, sql, filepath.Join(dir, n.table(table.Name)+".parquet")); err != nil {
			return err
		}
	}
	return nil
}
