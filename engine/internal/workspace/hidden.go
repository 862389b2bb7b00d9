package workspace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"joinery/engine/internal/failure"
	"joinery/engine/source"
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
	hidden.dropEmpty()
	return hidden, nil
}

func (h hiddenByConfig) dropEmpty() {
	maps.DeleteFunc(h, func(_ string, patterns []string) bool { return len(patterns) == 0 })
}

func (h hiddenByConfig) patterns() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(h))...))))
}

// selectHidden fills in what a selection hides: by this knowledge file, by those that the store remembers, and by other graphs'.
func (w *Workspace) selectHidden(ctx context.Context, config *store.Config, selection *source.Selection) error {
	own, err := w.readHidden(config)
	if err != nil {
		return err
	}
	others, err := w.inherit(ctx)
	selection.Hidden = hiddenByConfig{"own": own.patterns(), "others": others.hidden.patterns()}.patterns()
	selection.Aliases = others.aliases
	return err
}

const hiddenSpelling = "write it as table.column, or table.column.field"

// checkHidden refuses an entry that hides nothing: its author believes that something is protected.
func checkHidden(config *store.Config, catalog *source.Catalog) error {
	for i, pattern := range config.Hidden {
		if !slices.Contains(catalog.Applied, pattern) {
			return config.Mistake(fmt.Sprintf("$.hidden[%d]", i), fmt.Sprintf("the hidden entry %q matches no column; %s", pattern, hiddenSpelling))
		}
	}
	return nil
}

// Hide makes the columns and fields that match a pattern absent, and purges what the store holds of them.
func (w *Workspace) Hide(ctx context.Context, pattern string) error {
	matches, err := w.With(ctx, func(v *View) (bool, error) { return w.wouldHide(ctx, v, pattern) })
	if err != nil {
		return err
	}
	if !matches {
		return failure.Invalid("%q matches no visible column; %s", pattern, hiddenSpelling)
	}
	if err := w.Edit(ctx, func(editor *store.Editor) { editor.Append([]string{"hidden"}, pattern) }); err != nil {
		// The trial has taken the column out of the imports, which are made again when they are missed.
		return errors.Join(err, os.RemoveAll(w.store.CacheDir()))
	}
	_, err = w.Graph(ctx)
	return err
}

// wouldHide tries a pattern on the source itself, since the keys of JSON and maps are not in the graph.
func (w *Workspace) wouldHide(ctx context.Context, v *View, pattern string) (bool, error) {
	if slices.ContainsFunc(v.config.Hidden, func(entry string) bool { return strings.EqualFold(entry, pattern) }) {
		return false, nil
	}
	request := v.catalogRequest(v.Snapshot)
	request.Selection.Hidden = hiddenByConfig{"own": v.selection.Hidden, "new": {pattern}}.patterns()
	catalog, err := w.catalog(ctx, v.setup, request)
	return err == nil && slices.Contains(catalog.Applied, pattern), err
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
	others, err := w.inherit(ctx)
	if err != nil {
		return err
	}
	for path, patterns := range others.hidden {
		if path != w.options.Config && slices.ContainsFunc(patterns, same) {
			return failure.Invalid("%q is hidden by %s: take it out there", pattern, path)
		}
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
