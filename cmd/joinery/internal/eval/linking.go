package eval

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine"
)

// linking counts a question right if its prompt shows all the tables that its expected SQL reads.
func (r *runner) linking(ctx context.Context, db *database, e *engine.Engine) error {
	return r.scoreLinking(ctx, db, e, "own schema", "")
}

func (r *runner) scoreLinking(ctx context.Context, db *database, e *engine.Engine, arm, prefix string) error {
	for _, q := range db.questions {
		err := r.journal.once(db.record(Linking, arm, q.ID), func(record *Record) error {
			linked, err := e.Context(ctx, q.text())
			if err != nil || len(q.Tables) == 0 {
				return err
			}
			missing := slices.DeleteFunc(slices.Clone(q.Tables), func(table string) bool {
				return slices.ContainsFunc(linked.Tables, func(shown string) bool { return strings.EqualFold(shown, prefix+table) })
			})
			record.Outcome, record.Question, record.Usage.PromptTokens = right, q.text(), linked.Tokens
			if len(missing) > 0 {
				record.Outcome, record.Expected = failed, strings.Join(missing, ", ")
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// mergedLinking scores linking on one schema, in which each table is named <database>__<table>.
func (r *runner) mergedLinking(ctx context.Context) error {
	merged := filepath.Join(r.scratch, "merged", "data")
	if err := os.MkdirAll(merged, 0o700); err != nil {
		return err
	}
	for _, db := range r.databases {
		entries, err := os.ReadDir(db.data)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if err := os.Symlink(filepath.Join(db.data, entry.Name()), filepath.Join(merged, db.name+"__"+entry.Name())); err != nil {
				return err
			}
		}
	}
	return r.with(merged, func(e *engine.Engine) error {
		for _, db := range r.databases {
			if err := r.scoreLinking(ctx, db, e, "merged schema", db.name+"__"); err != nil {
				return err
			}
		}
		return nil
	})
}
