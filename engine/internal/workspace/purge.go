package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
	"joinery/kg/words"
	"joinery/store"
)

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
	next.Unreported = slices.DeleteFunc(next.Unreported, func(change kg.Change) bool {
		return slices.Contains(next.Hidden, kg.ColumnRef{Table: change.Table, Column: change.Column})
	})
	newly := slices.DeleteFunc(slices.Clone(next.Hidden), func(column kg.ColumnRef) bool {
		if previous == nil {
			return source.NewHiding(remembered.patterns()...).Hides(column.String())
		}
		return slices.Contains(previous.Hidden, column)
	})
	for _, column := range newly {
		delete(s.Written, column.Table)
		if err := w.forgetTable(ctx, column.Table, column.Column); err != nil {
			return err
		}
	}
	if len(hidden) == 0 && len(remembered) == 0 {
		return nil
	}
	if err := w.store.Write(store.Memory, reachDocument, reachOf(w.options.Sources, next, hidden)); err != nil {
		return err
	}
	if err := w.store.Write(store.Memory, hiddenDocument, hidden); err != nil {
		return err
	}
	return w.purgeNeighbours(ctx, next, newly)
}

// forgetTable removes the model's description of a table, and the cards that read it or name one of its hidden columns:
// their question, SQL, words and findings may quote its values.
func (w *Workspace) forgetTable(ctx context.Context, table string, hidden ...string) error {
	mayQuote := func(card StoredCard) bool {
		return card.Tables == nil || slices.Contains(card.Tables, table) || namesAny(card.Content, hidden)
	}
	for _, name := range w.store.List(store.Conversations) {
		err := w.rewriteConversation(ctx, name, func(file *conversationFile) error {
			file.Cards = slices.DeleteFunc(file.Cards, mayQuote)
			return nil
		})
		if err != nil {
			return err
		}
	}
	var written map[string]kg.Written
	err := w.store.Read(store.Memory, writtenDocument, &written)
	if _, described := written[table]; !described {
		return err
	}
	delete(written, table)
	return w.store.Write(store.Memory, writtenDocument, written)
}

// namesAny reports whether one of the names is among the words of a JSON value's texts. Its keys do not count.
func namesAny(content json.RawMessage, names []string) bool {
	var holds func(value any) bool
	holds = func(value any) bool {
		switch value := value.(type) {
		case string:
			text := " " + words.Fold(value) + " "
			return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, " "+words.Fold(name)+" ") })
		case []any:
			return slices.ContainsFunc(value, holds)
		case map[string]any:
			return slices.ContainsFunc(slices.Collect(maps.Values(value)), holds)
		}
		return false
	}
	var value any
	return json.Unmarshal(content, &value) == nil && holds(value)
}

// purgeNeighbours empties the other graphs that hold values of columns which were just hidden.
func (w *Workspace) purgeNeighbours(ctx context.Context, snapshot *kg.Snapshot, newly []kg.ColumnRef) error {
	if len(newly) == 0 || w.server != nil {
		return nil
	}
	for _, neighbour := range w.store.Neighbours() {
		theirs, _, _ := neighbour.Load(ctx, false)
		if theirs == nil {
			continue
		}
		if exposed := tablesShowing(theirs, snapshot, newly); len(exposed) > 0 {
			if err := (&Workspace{store: neighbour}).empty(ctx, theirs, exposed); err != nil {
				return err
			}
		}
	}
	return nil
}

// tablesShowing gives the tables of another snapshot that read the files of hidden columns, each with the columns that it does not hide.
func tablesShowing(theirs, ours *kg.Snapshot, hidden []kg.ColumnRef) map[*kg.Table][]string {
	exposed := map[*kg.Table][]string{}
	for _, table := range theirs.Tables {
		found := make([]files.File, len(table.Location.Files))
		for i, path := range table.Location.Files {
			found[i].Path = path
		}
		index := newFileIndex(found)
		for _, column := range hidden {
			at := slices.IndexFunc(ours.Tables, func(own *kg.Table) bool { return own.Name == column.Table })
			isHiddenThere := slices.Contains(theirs.Hidden, kg.ColumnRef{Table: table.Name, Column: column.Column})
			if at >= 0 && !isHiddenThere && len(table.Columns) > 0 && slices.ContainsFunc(pathsOf(ours.Tables[at]), index.overlaps) &&
				slices.Equal(table.Location.Object, ours.Tables[at].Location.Object) {
				exposed[table] = append(exposed[table], column.Column)
			}
		}
	}
	return exposed
}

// neighbourWait bounds the wait for another graph's refresh, which may itself be waiting for this one.
const neighbourWait = 10 * time.Second

// empty leaves nothing of a graph but its tables' names, so that its next use reads them again. A graph that stays busy purges itself then.
func (w *Workspace) empty(ctx context.Context, snapshot *kg.Snapshot, exposed map[*kg.Table][]string) error {
	waiting, stop := context.WithTimeout(ctx, neighbourWait)
	defer stop()
	unlock, err := w.store.Lock(waiting, refreshLock)
	if err != nil {
		return ctx.Err()
	}
	defer unlock()
	bare := &kg.Snapshot{Cutoff: snapshot.Cutoff, Hidden: snapshot.Hidden, Values: &kg.ValueIndex{}, Evidence: &kg.Evidence{}}
	for _, table := range snapshot.Tables {
		for i, path := range table.Location.Files {
			table.Location.Files[i] = files.Veil(path, exposed[table])
		}
		bare.Tables = append(bare.Tables, &kg.Table{Name: table.Name, Schema: table.Schema, Location: table.Location})
		if exposed[table] != nil {
			err = errors.Join(err, w.forgetTable(ctx, table.Name, exposed[table]...))
		}
	}
	_, saveErr := w.store.Save(bare)
	return errors.Join(err, saveErr, os.RemoveAll(w.store.CacheDir()))
}
