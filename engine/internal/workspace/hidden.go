package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"joinery/engine/internal/failure"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/store"
)

// hiddenByConfig is what each knowledge file last hid. The store remembers it,
// so that a run from another directory does not show the columns again.
type hiddenByConfig map[string][]string

func (w *Workspace) readHidden(config *store.Config) (hiddenByConfig, error) {
	hidden := hiddenByConfig{}
	if err := w.store.Read(store.Memory, hiddenDocument, &hidden); err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.options.Config); err == nil {
		hidden[w.options.Config] = config.Hidden
	}
	maps.DeleteFunc(hidden, func(_ string, patterns []string) bool { return len(patterns) == 0 })
	return hidden, nil
}

func (w *Workspace) hiddenPatterns(config *store.Config) ([]string, error) {
	hidden, err := w.readHidden(config)
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(hidden))...)))), err
}

// checkHidden refuses an entry that hides nothing: its author believes that something is protected.
func checkHidden(config *store.Config, catalog *source.Catalog) error {
	for i, pattern := range config.Hidden {
		if !slices.ContainsFunc(catalog.Hidden, func(column kg.ColumnRef) bool { return source.Matches(column.String(), pattern) }) {
			return config.Mistake(fmt.Sprintf("$.hidden[%d]", i), fmt.Sprintf("the hidden entry %q matches no column; write it as table.column", pattern))
		}
	}
	return nil
}

// purgeHidden remembers what is hidden, and removes what the store's documents hold of the tables that lost a column.
func (w *Workspace) purgeHidden(ctx context.Context, s *setup, previous, next *kg.Snapshot) error {
	hidden, err := w.readHidden(s.config)
	if err != nil {
		return err
	}
	// When a damaged graph is rebuilt, only this says which columns were purged before. It is written last, so that it is true.
	var remembered hiddenByConfig
	if err := w.store.Read(store.Memory, hiddenDocument, &remembered); err != nil {
		return err
	}
	purged := slices.Concat(slices.Collect(maps.Values(remembered))...)
	next.Unreported = slices.DeleteFunc(next.Unreported, func(change kg.Change) bool {
		return slices.Contains(next.Hidden, kg.ColumnRef{Table: change.Table, Column: change.Column})
	})
	for _, column := range next.Hidden {
		if previous != nil && slices.Contains(previous.Hidden, column) || previous == nil && source.Matches(column.String(), purged...) {
			continue
		}
		for _, name := range w.store.List(store.Conversations) {
			// A turn's question, SQL and focus may all quote the column's values.
			if err := w.rewriteConversation(ctx, name, func(turns []Turn) []Turn {
				return slices.DeleteFunc(turns, func(turn Turn) bool { return slices.Contains(turn.Tables, column.Table) || turn.Tables == nil })
			}); err != nil {
				return err
			}
		}
		if _, described := s.Written[column.Table]; described {
			delete(s.Written, column.Table)
			if err := w.store.Write(store.Memory, writtenDocument, s.Written); err != nil {
				return err
			}
		}
	}
	if len(hidden) > 0 || previous != nil && len(previous.Hidden) > 0 {
		return w.store.Write(store.Memory, hiddenDocument, hidden)
	}
	return nil
}

// Hide makes the columns that match a table.column pattern absent, and purges what the store holds of them.
func (w *Workspace) Hide(ctx context.Context, pattern string) error {
	g, err := w.Graph(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(g.Tables, func(table *kg.Table) bool {
		return slices.ContainsFunc(table.Columns, func(column *kg.Column) bool { return source.Matches(table.Name+"."+column.Name, pattern) })
	}) {
		return failure.Invalid("%q matches no visible column; write it as table.column", pattern)
	}
	if err := w.Edit(ctx, func(editor *store.Editor) { editor.Append([]string{"hidden"}, pattern) }); err != nil {
		return err
	}
	_, err = w.Graph(ctx)
	return err
}

// Unhide takes a pattern out of the knowledge file, and out of what the store remembers from any other.
func (w *Workspace) Unhide(ctx context.Context, pattern string) error {
	config, err := ReadConfig(w.options.Config)
	if err != nil {
		return err
	}
	hidden, err := w.readHidden(config)
	if err != nil {
		return err
	}
	same, found := func(other string) bool { return strings.EqualFold(other, pattern) }, false
	for path, patterns := range hidden {
		found = found || slices.ContainsFunc(patterns, same)
		hidden[path] = slices.DeleteFunc(slices.Clone(patterns), same)
	}
	if !found {
		return failure.Invalid("%q is not a hidden entry", pattern)
	}
	if at := slices.IndexFunc(config.Hidden, same); at >= 0 {
		if err := w.Edit(ctx, func(editor *store.Editor) { editor.Remove([]string{"hidden"}, at) }); err != nil {
			return err
		}
	}
	return w.store.Write(store.Memory, hiddenDocument, hidden)
}
