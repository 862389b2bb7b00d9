package workspace

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
	"joinery/store"
)

// Each set of sources has a graph of its own, but a file is the same by whatever path it is reached.
// So what one graph hides is hidden in every graph of the store that shares a file with it.

// reach says which data a graph's hidden entries are about.
type reach struct {
	Sources []string `json:"sources"`
	// Places are the tables that lost something. They say what the entries call a file that another path names differently.
	Places []place `json:"places"`
}

type place struct {
	// Paths are files, or the folder of a table in partitions or parts.
	Paths  []string `json:"paths"`
	Object []string `json:"object,omitempty"`
	Names  []string `json:"names"`
}

func reachOf(sources []string, snapshot *kg.Snapshot, hidden hiddenByConfig) reach {
	r := reach{Sources: sources}
	for _, table := range snapshot.Tables {
		if !slices.ContainsFunc(snapshot.Hidden, func(column kg.ColumnRef) bool { return column.Table == table.Name }) {
			continue
		}
		p := place{Paths: pathsOf(table), Object: table.Location.Object, Names: []string{table.Name}}
		for _, path := range p.Paths {
			namesFile := func(entry string) bool { return source.Matches(entry, files.Stem(path)+".*") }
			if slices.ContainsFunc(hidden.patterns(), namesFile) && files.Stem(path) != table.Name {
				p.Names = append(p.Names, files.Stem(path))
			}
		}
		r.Places = append(r.Places, p)
	}
	return r
}

func pathsOf(table *kg.Table) []string {
	if location := table.Location; location.Root != "" && !files.IsSeries(location) {
		return []string{location.Root}
	}
	return table.Location.Files
}

// inherited is what other graphs hide of this one's data.
type inherited struct {
	hidden  hiddenByConfig
	aliases map[string][]source.Alias
}

func (w *Workspace) inherit(ctx context.Context) (inherited, error) {
	all := inherited{hiddenByConfig{}, map[string][]source.Alias{}}
	var own fileIndex
	for _, neighbour := range w.store.Neighbours() {
		hidden, r, err := readNeighbour(ctx, neighbour)
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			return all, err
		}
		if len(hidden) == 0 {
			continue
		}
		if own == nil && w.server == nil {
			found, _ := files.Scan(w.options.Sources, w.options.Store)
			own = newFileIndex(found)
		}
		aliases := own.aliases(r.Places)
		if len(aliases) > 0 || slices.ContainsFunc(r.Sources, own.overlaps) || slices.ContainsFunc(r.Sources, w.isSameDatabase) {
			maps.Copy(all.hidden, hidden)
		}
		for path, names := range aliases {
			all.aliases[path] = append(all.aliases[path], names...)
		}
	}
	return all, nil
}

// readNeighbour gives what another graph hides, as its knowledge files say now or, if one cannot be read, as it last said.
func readNeighbour(ctx context.Context, neighbour *store.Store) (hidden hiddenByConfig, r reach, err error) {
	if err := neighbour.Read(store.Memory, hiddenDocument, &hidden); err != nil {
		return nil, r, err
	}
	hidden.dropEmpty()
	for path := range hidden {
		if config, err := store.ReadConfig(path); err == nil {
			hidden[path] = config.Hidden
		}
	}
	if hidden.dropEmpty(); len(hidden) == 0 {
		return nil, r, nil
	}
	if _, err := os.Stat(neighbour.Path(store.Memory, reachDocument)); err == nil {
		return hidden, r, neighbour.Read(store.Memory, reachDocument, &r)
	}
	// The graph was written before its reach was kept beside it.
	if snapshot, _, _ := neighbour.Load(ctx, false); snapshot != nil {
		r = reachOf(nil, snapshot, hidden)
	}
	return hidden, r, nil
}

// isSameDatabase reports whether a URL leads to this workspace's server, as whichever user and with whatever options.
func (w *Workspace) isSameDatabase(other string) bool {
	if w.server == nil {
		return false
	}
	address := func(text string) string {
		text, _, _ = strings.Cut(text, ";")
		parsed, err := url.Parse(text)
		if err != nil {
			return text
		}
		return strings.ToLower(parsed.Host) + strings.TrimSuffix(parsed.Path, "/")
	}
	return isURL(other) && address(other) == address(w.server.Identity())
}

// fileIndex lists some files under the identity of each, and of every folder above it.
type fileIndex map[string][]string

func newFileIndex(found []files.File) fileIndex {
	index, identities := fileIndex{}, map[string]string{}
	for _, file := range found {
		for at, below := files.RealPath(file.Path), ""; at != below; at, below = filepath.Dir(at), at {
			if identities[at] == "" {
				identities[at] = files.Identity(at)
			}
			index[identities[at]] = append(index[identities[at]], file.Path)
		}
	}
	delete(index, "")
	return index
}

// overlaps reports whether a file, folder or glob leads to any of the files.
func (index fileIndex) overlaps(path string) bool {
	matches, _ := filepath.Glob(path)
	return slices.ContainsFunc(append(matches, path), func(match string) bool { return index[files.Identity(match)] != nil })
}

// aliases gives the names that the places have for the files.
func (index fileIndex) aliases(places []place) map[string][]source.Alias {
	aliases := map[string][]source.Alias{}
	for _, p := range places {
		for _, path := range p.Paths {
			for _, own := range index[files.Identity(path)] {
				for _, name := range p.Names {
					aliases[own] = append(aliases[own], source.Alias{Object: p.Object, Name: name})
				}
			}
		}
	}
	return aliases
}

// neighboursStamp changes when another graph starts or stops hiding something.
func (w *Workspace) neighboursStamp() string {
	var stamp strings.Builder
	for _, neighbour := range w.store.Neighbours() {
		stamp.WriteString(files.Stamp(neighbour.Path(store.Memory, hiddenDocument)))
	}
	return stamp.String()
}
