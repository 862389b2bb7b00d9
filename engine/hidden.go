package engine

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/store"
)

// hiddenByConfig is what each knowledge file last hid. The store remembers it,
// so that a run from another directory does not show the columns again.
type hiddenByConfig map[string][]string

func (e *Engine) readHidden(config *store.Config) (hiddenByConfig, error) {
	hidden := hiddenByConfig{}
	if err := e.store.Read(store.Memory, hiddenDocument, &hidden); err != nil {
		return nil, err
	}
	if _, err := os.Stat(e.options.Config); err == nil {
		hidden[e.options.Config] = config.Hidden
	}
	maps.DeleteFunc(hidden, func(_ string, patterns []string) bool { return len(patterns) == 0 })
	return hidden, nil
}

func (e *Engine) hiddenPatterns(config *store.Config) ([]string, error) {
	hidden, err := e.readHidden(config)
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
func (e *Engine) purgeHidden(s *setup, previous, next *kg.Snapshot) error {
	hidden, err := e.readHidden(s.config)
	if err != nil {
		return err
	}
	if len(hidden) > 0 || previous != nil && len(previous.Hidden) > 0 {
		if err := e.store.Write(store.Memory, hiddenDocument, hidden); err != nil {
			return err
		}
	}
	next.Unreported = slices.DeleteFunc(next.Unreported, func(change kg.Change) bool {
		return slices.Contains(next.Hidden, kg.ColumnRef{Table: change.Table, Column: change.Column})
	})
	for _, column := range next.Hidden {
		if previous != nil && slices.Contains(previous.Hidden, column) {
			continue
		}
		if _, described := s.written[column.Table]; described {
			delete(s.written, column.Table)
			if err := e.store.Write(store.Memory, writtenDocument, s.written); err != nil {
				return err
			}
		}
	}
	return nil
}
