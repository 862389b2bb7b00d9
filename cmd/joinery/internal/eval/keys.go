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
	if err := r.scoreKeys(ctx, db, e, "named", func(name string, _ string) string { return name }); err != nil || !r.Scramble {
		return err
	}
	scrambled := filepath.Join(r.scratch, "scrambled", db.set, db.name, "data")
	if err := scramble(ctx, e, scrambled); err != nil {
		return err
	}
	return r.with(scrambled, func(e *engine.Engine) error { return r.scoreKeys(ctx, db, e, "scrambled", meaningless) })
}

func (r *runner) scoreKeys(ctx context.Context, db *database, e *engine.Engine, arm string, rename func(column, table string) string) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	outcomes, names := map[string]string{}, map[string]string{}
	for _, key := range db.keys.ForeignKeys {
		link := kg.Link{Table: key.Table, RefTable: key.RefTable}
		for i := range min(len(key.Columns), len(key.RefColumns)) {
			link.Columns, link.RefColumns = append(link.Columns, rename(key.Columns[i], key.Table)), append(link.RefColumns, rename(key.RefColumns[i], key.RefTable))
		}
		if names[pairs(link)] = key.String(); key.Holds {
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
		if err := r.journal.once(db.record(Keys, arm, names[id]), func(record *Record) error { record.Outcome = outcomes[id]; return nil }); err != nil {
			return err
		}
	}
	return nil
}

// pairs identifies a link whatever its direction and the order of its columns.
func pairs(link kg.Link) string {
	var ids []string
	for i := range link.Columns {
		ids = append(ids, kg.Link{Table: link.Table, Columns: link.Columns[i : i+1], RefTable: link.RefTable, RefColumns: link.RefColumns[i : i+1]}.ID())
	}
	slices.Sort(ids)
	return strings.Join(ids, ",")
}

func meaningless(column, table string) string {
	hash := sha256.Sum256([]byte(strings.ToLower(table + "." + column)))
	return fmt.Sprintf("c%d", int(hash[0])<<16|int(hash[1])<<8|int(hash[2]))
}

// scramble copies every table with meaningless column names.
func scramble(ctx context.Context, e *engine.Engine, dir string) error {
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
			columns = append(columns, engine.QuoteName(column.Name)+" AS "+meaningless(column.Name, table.Name))
		}
		if _, err := e.Export(ctx, "SELECT "+strings.Join(columns, ", ")+" FROM "+engine.QuoteName(table.Path()...), filepath.Join(dir, table.Name+".parquet")); err != nil {
			return err
		}
	}
	return nil
}
