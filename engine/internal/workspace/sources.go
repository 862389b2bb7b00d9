package workspace

import (
	"path/filepath"
	"slices"

	"joinery/engine/internal/failure"
	"joinery/engine/source"
	"joinery/engine/source/duckdb"
	"joinery/store"
)

// resolveSources makes paths absolute. Those in the knowledge file are relative to it.
// A server's URL is given back without its credentials, with the source that holds them.
func resolveSources(options Options, config *store.Config) ([]string, serverSource, error) {
	given, base := options.Sources, ""
	if len(given) == 0 {
		given, base = config.Sources, filepath.Dir(options.Config)
	}
	if len(given) == 0 {
		return nil, nil, failure.Invalid("no data: name a file or folder with --data, or list sources in %s", store.ConfigName)
	}
	if slices.ContainsFunc(given, isURL) {
		if len(given) > 1 {
			return nil, nil, failure.Invalid("a server is a graph of its own: it cannot be combined with files or with another server")
		}
		server, err := newServer(given[0])
		if err != nil {
			return nil, nil, failure.Invalid("%v", err)
		}
		return []string{server.Identity()}, server, nil
	}
	resolved := make([]string, len(given))
	for i, path := range given {
		if path == "" {
			return nil, nil, failure.Invalid("a source's path is empty")
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
		var err error
		if resolved[i], err = filepath.Abs(path); err != nil {
			return nil, nil, err
		}
	}
	return resolved, nil, nil
}

func (w *Workspace) newSource(config *store.Config) source.Source {
	if w.server != nil {
		return w.server.In(config.Zone())
	}
	return duckdb.New(duckdb.Options{
		Paths: w.options.Sources, CacheDir: w.store.CacheDir(), Store: w.options.Store, Settings: config.Files,
		MemoryLimit: w.options.MemoryLimit, SpillLimit: w.options.SpillLimit, Zone: config.Zone(),
	})
}

// RelativeSources spells the sources for the knowledge file: relative to it, where they lie beneath it.
func (w *Workspace) RelativeSources() []string {
	spelt := slices.Clone(w.Sources())
	for i, path := range spelt {
		if relative, err := filepath.Rel(filepath.Dir(w.options.Config), path); err == nil && w.server == nil && filepath.IsLocal(relative) {
			spelt[i] = filepath.ToSlash(relative)
		}
	}
	return spelt
}
