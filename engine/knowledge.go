package engine

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
	"joinery/store"
)

// edit changes the knowledge file. One that is new also gets the sources, so that it works on its own.
func (e *Engine) edit(ctx context.Context, change func(*store.Editor)) error {
	unlock, err := e.store.Lock(ctx, "knowledge")
	if err != nil {
		return err
	}
	defer unlock()
	return store.EditConfig(e.options.Config, func(editor *store.Editor) {
		if len(editor.Config.Sources) == 0 {
			editor.Set([]string{"sources"}, e.relativeSources())
		}
		change(editor)
	})
}

// Annotate records a description or synonyms for a table, or for a column if one is named. Empty notes change nothing.
func (e *Engine) Annotate(ctx context.Context, subject kg.ColumnRef, notes kg.Notes) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	table, err := findTable(g, subject.Table)
	if err != nil {
		return err
	}
	path := []string{"tables", table.Name}
	if subject.Column != "" {
		_, column, err := findColumn(g, subject)
		if err != nil {
			return err
		}
		path = append(path, "columns", column.Name)
	}
	return e.edit(ctx, func(editor *store.Editor) { setNotes(editor, path, notes) })
}

func setNotes(editor *store.Editor, path []string, notes kg.Notes) {
	if notes.Description != "" {
		editor.Set(append(slices.Clip(path), "description"), notes.Description)
	}
	if notes.Synonyms != nil {
		editor.Set(append(slices.Clip(path), "synonyms"), notes.Synonyms)
	}
}

// Confirm records that a relationship is real, whether or not discovery found it.
func (e *Engine) Confirm(ctx context.Context, link kg.Link) error {
	return e.decide(ctx, link, "confirmed")
}

// Reject records that a relationship must not be used.
func (e *Engine) Reject(ctx context.Context, link kg.Link) error {
	return e.decide(ctx, link, "rejected")
}

func (e *Engine) decide(ctx context.Context, link kg.Link, verdict string) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	resolved, ok := link.Resolve(g.Table)
	if !ok {
		return invalid("the relationship %s names a table or column that does not exist", link)
	}
	return e.edit(ctx, func(editor *store.Editor) { setVerdict(editor, resolved, verdict) })
}

func setVerdict(editor *store.Editor, link kg.Link, verdict string) {
	same := func(other kg.Link) bool { return other.ID() == link.ID() }
	lists := map[string][]kg.Link{"confirmed": editor.Config.Relationships.Confirmed, "rejected": editor.Config.Relationships.Rejected}
	for name, list := range lists {
		if at := slices.IndexFunc(list, same); name != verdict {
			editor.Remove([]string{"relationships", name}, at)
		} else if at < 0 {
			editor.Append([]string{"relationships", name}, link)
		}
	}
}

// Verify records SQL as the right answer to a question, which then needs no model. The SQL must be valid.
func (e *Engine) Verify(ctx context.Context, question, sql string) error {
	if err := checkQuestion(question); err != nil {
		return err
	}
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer v.release()
	if _, err := e.run(ctx, v, source.Request{SQL: sql, ColumnsOnly: true}); err != nil {
		return err
	}
	return e.edit(ctx, func(editor *store.Editor) {
		editor.Remove([]string{"verified"}, slices.IndexFunc(editor.Config.Verified, func(v kg.Verified) bool { return sameQuestion(v.Question, question) }))
		editor.Append([]string{"verified"}, kg.Verified{Question: strings.TrimSpace(question), SQL: strings.TrimSpace(sql)})
	})
}

// sameQuestion ignores case, accents, spacing and the closing mark, but no sign that could change the meaning.
func sameQuestion(a, b string) bool {
	return strings.TrimRight(words.Squash(a), "?.!。") == strings.TrimRight(words.Squash(b), "?.!。")
}
