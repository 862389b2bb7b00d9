package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/discover"
	"joinery/engine/internal/progress"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/store"
)

// The most that one graph holds.
const (
	MaxTables  = source.MaxTables
	MaxColumns = 5_000
)

const refreshLock = "refresh"

// RefreshRequest asks for the graph to be renewed.
type RefreshRequest struct {
	// Full ignores what is stored, and so also replaces a damaged graph.
	Full     bool
	Progress progress.Listener
}

// Report says what a refresh found.
type Report struct {
	Tables        int `json:"tables"`
	Columns       int `json:"columns"`
	Relationships int `json:"relationships"`
	Candidates    int `json:"candidates"`
	// Profiled are the tables whose rows were read.
	Profiled []string `json:"profiled"`
	// Changes are all since the last refresh, including those that other calls picked up.
	Changes    []kg.Change `json:"changes"`
	Notes      []kg.Note   `json:"notes"`
	Unreadable []kg.Note   `json:"unreadable"`
	// Stale are the entries of the knowledge file that name nothing in the data.
	Stale   []string `json:"stale"`
	Seconds float64  `json:"seconds"`
}

// Refresh discovers the sources, reading only the tables that changed, or all of a server's. If it fails, the previous graph stays.
func (w *Workspace) Refresh(ctx context.Context, request RefreshRequest) (*Report, error) {
	started := time.Now()
	unlock, err := w.store.Lock(ctx, refreshLock)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := w.readSetup(ctx)
	if err != nil {
		return nil, err
	}
	previous, _, err := w.store.Load(ctx, !request.Full)
	if err != nil && (!request.Full || !errors.Is(err, store.ErrDamaged)) {
		return nil, err
	}
	next, profiled, full := previous, []string{}, request.Full || w.server != nil
	// A file that could not be read may have been only locked, so it is always tried again.
	if full || !s.describes(previous) || len(previous.Unreadable) > 0 {
		if next, profiled, err = w.discover(ctx, s, previous, full, request.Progress.Or(w.options.Progress)); err != nil {
			return nil, err
		}
	}
	g := s.graph(next)
	report := &Report{
		Tables: len(g.Tables), Relationships: len(g.Relationships), Candidates: len(g.Candidates), Profiled: profiled,
		Changes: OrEmpty(next.Unreported), Notes: OrEmpty(next.Notes), Unreadable: OrEmpty(next.Unreadable), Stale: OrEmpty(g.Stale),
	}
	for _, table := range g.Tables {
		report.Columns += len(table.Columns)
	}
	if next != previous || len(next.Unreported) > 0 {
		next.Unreported = nil
		_, err = w.store.Save(next)
	}
	report.Seconds = time.Since(started).Seconds()
	return report, err
}

// catchUp discovers on behalf of a call that found the graph missing or out of date.
func (w *Workspace) catchUp(ctx context.Context, s *setup, listener progress.Listener) (*kg.Snapshot, string, error) {
	unlock, err := w.store.Lock(ctx, refreshLock)
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	// The files may have changed again during the wait.
	if s.stamp, err = s.source.Stamp(ctx); err != nil {
		return nil, "", err
	}
	previous, generation, err := w.store.Load(ctx, true)
	if err != nil || s.describes(previous) { // another process got there first
		return previous, generation, err
	}
	next, profiled, err := w.discover(ctx, s, previous, false, listener)
	if err != nil {
		return nil, "", err
	}
	if previous != nil && len(profiled) > 0 {
		listener.Say(progress.Notice, "Brought up to date: "+strings.Join(profiled, ", "))
	}
	for _, note := range slices.Concat(next.Notes, next.Unreadable) {
		if previous == nil || !slices.Contains(previous.Notes, note) && !slices.Contains(previous.Unreadable, note) {
			listener.Say(progress.Notice, note.Subject+": "+note.Message)
		}
	}
	generation, err = w.store.Save(next)
	next.Evidence = nil
	return next, generation, err
}

func (w *Workspace) discover(
	ctx context.Context, s *setup, previous *kg.Snapshot, full bool, listener progress.Listener,
) (*kg.Snapshot, []string, error) {
	before := cmp.Or(previous, &kg.Snapshot{Cutoff: DefaultCutoff})
	request := s.catalogRequest(before)
	request.Full, request.Progress = full, func(message string) { listener.Say(progress.Discovering, message) }
	catalog, err := w.catalog(ctx, s, request)
	if err != nil {
		return nil, nil, err
	}
	if err := errors.Join(checkSize(catalog), checkHidden(s.config, catalog)); err != nil {
		return nil, nil, err
	}
	options := discover.Options{
		Cutoff: cmp.Or(s.cutoff, before.Cutoff), Confirmed: s.config.Relationships.Confirmed,
		Budget: cmp.Or(w.options.DiscoveryBudget, DefaultDiscoveryBudget), Timeout: w.options.Timeout,
		Progress: func(message string, done, total int) {
			listener.Send(progress.Event{Stage: progress.Discovering, Message: message, Done: done, Total: total})
		},
	}
	// A server is never profiled again unasked, so it keeps its profiles from an earlier version too.
	if !full && options.Cutoff == before.Cutoff && (before.Version == discoveryVersion || w.server != nil) {
		options.Reusable = s.inZone(previous)
	}
	next, profiled, err := discover.Run(ctx, s.source, catalog, options)
	if err != nil {
		return nil, nil, err
	}
	if len(next.Tables) == 0 {
		return nil, nil, noTables(next.Unreadable)
	}
	next.Stamp, next.Settings, next.DiscoveredAt = s.stamp, s.settings(next), time.Now().UTC()
	next.Version, next.Digests = discoveryVersion, catalog.Digests
	next.TimeZone = s.config.Zone().String()
	if w.server != nil && len(profiled) < len(next.Tables) {
		next.DiscoveredAt = before.DiscoveredAt // the graph is as old as its oldest table
	}
	if previous != nil && previous.Stamp != "" { // a graph that was emptied has nothing to compare
		next.Unreported = kg.MergeChanges(previous.Unreported, kg.Diff(previous, next))
	}
	return next, profiled, w.purgeHidden(ctx, s, previous, next)
}

func checkSize(catalog *source.Catalog) error {
	if err := source.CheckTableCount(len(catalog.Tables)); err != nil {
		return err
	}
	catalog.Tables = slices.DeleteFunc(catalog.Tables, func(table *kg.Table) bool {
		if len(table.Columns) > MaxColumns {
			catalog.Unreadable = append(catalog.Unreadable, kg.Note{
				Subject: table.Name, Message: fmt.Sprintf("it has %d columns, and the limit is %d", len(table.Columns), MaxColumns),
			})
		}
		return len(table.Columns) > MaxColumns
	})
	return nil
}

func noTables(unreadable []kg.Note) error {
	var causes strings.Builder
	for _, note := range unreadable {
		causes.WriteString("\n" + note.Subject + ": " + note.Message)
	}
	return fmt.Errorf("%w: no table could be read%s", source.ErrUnavailable, causes.String())
}

// OrEmpty makes a nil list encode as [] rather than null.
func OrEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
