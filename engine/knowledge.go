package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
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
		editor.Append([]string{"verified"}, kg.Verified{Question: strings.TrimSpace(question), SQL: link.Undate(strings.TrimSpace(sql), link.Periods(question, e.today(), v.graph.Knowledge.Calendar))})
	})
}

// sameQuestion ignores case, accents, spacing and the closing mark, but no sign that could change the meaning.
func sameQuestion(a, b string) bool {
	return strings.TrimRight(words.Squash(a), "?.!。") == strings.TrimRight(words.Squash(b), "?.!。")
}

// Define records a named metric or condition. Its SQL, if any, must be valid over its table.
func (e *Engine) Define(ctx context.Context, term kg.Term) error {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer v.release()
	if term.SQL != "" {
		table, err := findTable(v.graph, term.Table)
		if err != nil {
			return err
		}
		if _, err := e.run(ctx, v, source.Request{SQL: "SELECT " + term.SQL + " FROM " + v.source.Dialect().Table(table), ColumnsOnly: true}); err != nil {
			return err
		}
	}
	return e.edit(ctx, func(editor *store.Editor) {
		editor.Remove([]string{"terms"}, slices.IndexFunc(editor.Config.Terms, func(other kg.Term) bool { return strings.EqualFold(other.Name, term.Name) }))
		editor.Append([]string{"terms"}, term)
	})
}

// AddContext adds a sentence to the free text that every prompt carries.
func (e *Engine) AddContext(ctx context.Context, text string) error {
	return e.edit(ctx, func(editor *store.Editor) {
		editor.Set([]string{"context"}, strings.TrimSpace(strings.TrimSpace(editor.Config.Context)+" "+text))
	})
}

// Remember makes a clarification's choice the meaning of its word from now on.
func (e *Engine) Remember(ctx context.Context, choice Choice) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	_, column, err := findColumn(g, choice.Column)
	if err != nil {
		return err
	}
	return e.Annotate(ctx, choice.Column, kg.Notes{Synonyms: append(slices.Clone(column.Synonyms), choice.Word)})
}

// Verified lists the verified questions, with the dates that their periods have today.
func (e *Engine) Verified(ctx context.Context) ([]kg.Verified, error) {
	g, err := e.Graph(ctx)
	if err != nil {
		return nil, err
	}
	dated := make([]kg.Verified, len(g.Knowledge.Verified))
	for i, verified := range g.Knowledge.Verified {
		dated[i] = link.Dated(verified, e.today(), g.Knowledge.Calendar)
	}
	return dated, nil
}

// Init writes a knowledge file that names the sources and explains every kind of entry. It overwrites nothing.
func Init(options Options) (path string, err error) {
	if options.Config, err = filepath.Abs(cmp.Or(options.Config, store.ConfigName)); err != nil {
		return "", err
	}
	e := &Engine{options: options}
	if len(options.Sources) > 0 {
		if e.options.Sources, _, err = resolveSources(options, nil); err != nil {
			return "", err
		}
	}
	return options.Config, store.CreateConfig(options.Config, e.relativeSources())
}
