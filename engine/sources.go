package engine

import (
	"path/filepath"
	"slices"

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
		return nil, nil, invalid("no data: name a file or folder with --data, or list sources in %s", store.ConfigName)
	}
	if slices.ContainsFunc(given, isURL) {
		if len(given) > 1 {
			return nil, nil, invalid("a server is a graph of its own: it cannot be combined with files or with another server")
		}
		server, err := newServer(given[0])
		if err != nil {
			return nil, nil, invalid("%v", err)
		}
		return []string{server.Identity()}, server, nil
	}
	resolved := make([]string, len(given))
	for i, path := range given {
		if path == "" {
			return nil, nil, invalid("a source's path is empty")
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

func (e *Engine) newSource(config *store.Config) source.Source {
	if e.server != nil {
		return e.server
	}
	return duckdb.New(duckdb.Options{
		Paths: e.options.Sources, CacheDir: e.store.CacheDir(), Store: e.options.Store, Settings: config.Files,
		MemoryLimit: e.options.MemoryLimit, SpillLimit: e.options.SpillLimit,
	})
}

// relativeSources spells the sources for the knowledge file: relative to it, where they lie beneath it.
func (e *Engine) relativeSources() []string {
	spelt := slices.Clone(e.Sources())
	for i, path := range spelt {
		if relative, err := filepath.Rel(filepath.Dir(e.options.Config), path); err == nil && e.server == nil && filepath.IsLocal(relative) {
			spelt[i] = filepath.ToSlash(relative)
		}
	}
	return spelt
}
