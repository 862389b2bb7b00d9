package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"joinery/store"
)

// OpenConfig makes the knowledge file's path absolute, and reads it. One that was named must exist.
func OpenConfig(options *Options) (config *store.Config, err error) {
	if options.Config != "" {
		if _, err := os.Stat(options.Config); err != nil {
			return nil, fmt.Errorf("%w: %w", store.ErrConfig, err)
		}
	}
	if options.Config, err = filepath.Abs(cmp.Or(options.Config, store.ConfigName)); err != nil {
		return nil, err
	}
	return ReadConfig(options.Config)
}

// ReadConfig reads a knowledge file. One that does not exist is empty.
func ReadConfig(path string) (*store.Config, error) {
	config, err := store.ReadConfig(path)
	if os.IsNotExist(err) {
		return &store.Config{}, nil
	}
	return config, err
}

// Edit changes the knowledge file. One that is new also gets the sources, so that it works on its own.
func (w *Workspace) Edit(ctx context.Context, change func(*store.Editor)) error {
	unlock, err := w.store.Lock(ctx, "knowledge")
	if err != nil {
		return err
	}
	defer unlock()
	return store.EditConfig(w.options.Config, func(editor *store.Editor) {
		if len(editor.Config.Sources) == 0 {
			editor.Set([]string{"sources"}, w.RelativeSources())
		}
		change(editor)
	})
}

// Init writes a knowledge file that names the sources and explains every kind of entry. It overwrites nothing.
func Init(options Options) (path string, err error) {
	if options.Config, err = filepath.Abs(cmp.Or(options.Config, store.ConfigName)); err != nil {
		return "", err
	}
	w := &Workspace{options: options}
	if len(options.Sources) > 0 {
		if w.options.Sources, _, err = resolveSources(options, nil); err != nil {
			return "", err
		}
	}
	return options.Config, store.CreateConfig(options.Config, w.RelativeSources())
}
