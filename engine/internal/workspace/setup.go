package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/store"
)

// The documents that the store remembers beside the graph.
const (
	hiddenDocument  = "hidden"
	reachDocument   = "hidden-reach"
	writtenDocument = "descriptions"
)

// discoveryVersion changes whenever discovery would learn more, or other things, from the same tables. An earlier graph is then made again.
const discoveryVersion = 1

// setup is everything outside the stored graph that decides what the graph should be.
type setup struct {
	config         *store.Config
	source         source.Source
	selection      source.Selection
	Written        map[string]kg.Written
	cutoff         int
	memoryLimit    string
	stamp          string
	knowledgeStamp string
}

func (w *Workspace) readSetup(ctx context.Context) (*setup, error) {
	s := &setup{cutoff: w.options.Cutoff, memoryLimit: w.options.MemoryLimit, knowledgeStamp: w.knowledgeStamp()}
	var err error
	if s.config, err = ReadConfig(w.options.Config); err != nil {
		return nil, err
	}
	s.source = w.newSource(s.config)
	if s.stamp, err = s.source.Stamp(ctx); err != nil {
		return nil, err
	}
	s.selection = source.Selection{Include: s.config.Include, Exclude: s.config.Exclude}
	if err := w.selectHidden(ctx, s.config, &s.selection); err != nil {
		return nil, err
	}
	if len(w.options.Include) > 0 {
		s.selection.Include = w.options.Include
	}
	s.selection.Exclude = slices.Concat(s.selection.Exclude, w.options.Exclude)
	return s, w.store.Read(store.Memory, writtenDocument, &s.Written)
}

// catalogRequest asks for the tables that follow those of a snapshot.
func (s *setup) catalogRequest(previous *kg.Snapshot) source.CatalogRequest {
	knowledge := s.config.Knowledge()
	named := slices.Collect(maps.Keys(knowledge.Tables))
	for _, term := range knowledge.Terms {
		named = append(named, term.Table)
	}
	for _, link := range slices.Concat(knowledge.Confirmed, knowledge.Rejected) {
		named = append(named, link.Table, link.RefTable)
	}
	return source.CatalogRequest{Previous: previous.Tables, Named: named, Selection: s.selection}
}

// settings sums up the choices that change what discovery finds. The memory limit is one only if the snapshot ran into it.
func (s *setup) settings(snapshot *kg.Snapshot) string {
	choices := []any{s.config.Files, s.selection}
	isStarved := func(note kg.Note) bool { return strings.Contains(note.Message, source.MemoryAdvice) }
	if slices.ContainsFunc(snapshot.Unreadable, isStarved) || slices.ContainsFunc(snapshot.Notes, isStarved) {
		choices = append(choices, s.memoryLimit)
	}
	encoded, _ := json.Marshal(choices)
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// describes reports whether a stored snapshot is of the data as it is now, with these choices.
func (s *setup) describes(snapshot *kg.Snapshot) bool {
	if snapshot == nil || snapshot.Version != discoveryVersion || snapshot.Stamp != s.stamp {
		return false
	}
	sameChoices := snapshot.Settings == s.settings(snapshot) && (s.cutoff == 0 || s.cutoff == snapshot.Cutoff)
	return sameChoices && !s.hasUnmeasuredLink(snapshot) && s.fitsZone(snapshot)
}

func (s *setup) hasUnmeasuredLink(snapshot *kg.Snapshot) bool {
	if len(s.config.Relationships.Confirmed) == 0 {
		return false
	}
	measured := slices.Concat(snapshot.Relationships, snapshot.Candidates)
	return slices.ContainsFunc(s.graph(snapshot).Relationships, func(r *kg.Relationship) bool {
		return r.Origin == kg.User && !slices.ContainsFunc(measured, func(m *kg.Relationship) bool { return m.ID() == r.ID() })
	})
}

func (s *setup) graph(snapshot *kg.Snapshot) *kg.Graph {
	return kg.New(snapshot.Schema, s.Written, s.config.Knowledge())
}

// RememberWritten keeps what a model wrote about a table.
func (w *Workspace) RememberWritten(ctx context.Context, table string, written kg.Written) error {
	unlock, err := w.store.Lock(ctx, writtenDocument)
	if err != nil {
		return err
	}
	defer unlock()
	all := map[string]kg.Written{}
	if err := w.store.Read(store.Memory, writtenDocument, &all); err != nil {
		return err
	}
	all[table] = written
	return w.store.Write(store.Memory, writtenDocument, all)
}
