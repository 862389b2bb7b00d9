package engine

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/store"
)

// The documents that the store remembers beside the graph.
const (
	hiddenDocument  = "hidden"
	writtenDocument = "descriptions"
)

// setup is everything outside the stored graph that decides what the graph should be.
type setup struct {
	config         *store.Config
	source         source.Source
	selection      source.Selection
	written        map[string]kg.Written
	cutoff         int
	stamp          string
	knowledgeStamp string
}

func (e *Engine) readSetup(ctx context.Context) (*setup, error) {
	s := &setup{cutoff: e.options.Cutoff, knowledgeStamp: e.knowledgeStamp()}
	var err error
	if s.config, err = readConfig(e.options.Config); err != nil {
		return nil, err
	}
	s.source = e.newSource(s.config)
	if s.stamp, err = s.source.Stamp(ctx); err != nil {
		return nil, err
	}
	hidden, err := e.hiddenPatterns(s.config)
	if err != nil {
		return nil, err
	}
	s.selection = source.Selection{Include: s.config.Include, Exclude: s.config.Exclude, Hidden: hidden}
	if len(e.options.Include) > 0 {
		s.selection.Include = e.options.Include
	}
	s.selection.Exclude = slices.Concat(s.selection.Exclude, e.options.Exclude)
	return s, e.store.Read(store.Memory, writtenDocument, &s.written)
}

// settings sums up the choices that change what discovery finds.
func (s *setup) settings() string {
	encoded, _ := json.Marshal([]any{s.config.Files, s.selection})
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// describes reports whether a stored snapshot is of the data as it is now, with these choices.
func (s *setup) describes(snapshot *kg.Snapshot) bool {
	return snapshot != nil && snapshot.Stamp == s.stamp && snapshot.Settings == s.settings() &&
		(s.cutoff == 0 || s.cutoff == snapshot.Cutoff) && !s.hasUnmeasuredLink(snapshot)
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
	return kg.New(snapshot.Schema, s.written, s.config.Knowledge())
}
