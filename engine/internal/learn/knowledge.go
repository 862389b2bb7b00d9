// Package learn records what people, their other tools and a model know about the data.
package learn

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
	"joinery/store"
)

// Annotate records a description or synonyms for a table, or for a column if one is named. Empty notes change nothing.
func Annotate(ctx context.Context, w *workspace.Workspace, subject kg.ColumnRef, notes kg.Notes) error {
	path, err := notesPath(ctx, w, subject)
	if err != nil {
		return err
	}
	return w.Edit(ctx, func(editor *store.Editor) { setNotes(editor, path, notes) })
}

// notesPath is where the knowledge file has the notes on a table or column, which must exist.
func notesPath(ctx context.Context, w *workspace.Workspace, subject kg.ColumnRef) ([]string, error) {
	g, err := w.Graph(ctx)
	if err != nil {
		return nil, err
	}
	table, err := workspace.FindTable(g, subject.Table)
	if err != nil {
		return nil, err
	}
	if subject.Column == "" {
		return pathOf(kg.ColumnRef{Table: table.Name}), nil
	}
	_, column, err := workspace.FindColumn(g, subject)
	if err != nil {
		return nil, err
	}
	return pathOf(kg.ColumnRef{Table: table.Name, Column: column.Name}), nil
}

func pathOf(subject kg.ColumnRef) []string {
	if subject.Column == "" {
		return []string{"tables", subject.Table}
	}
	return []string{"tables", subject.Table, "columns", subject.Column}
}

func setNotes(editor *store.Editor, path []string, notes kg.Notes) {
	if notes.Description != "" {
		editor.Set(append(slices.Clip(path), "description"), notes.Description)
	}
	if len(notes.Synonyms) > 0 {
		editor.Set(append(slices.Clip(path), "synonyms"), notes.Synonyms)
	} else if notes.Synonyms != nil {
		editor.Delete(append(slices.Clip(path), "synonyms"))
	}
}

// Confirm records that a relationship is real, whether or not discovery found it.
func Confirm(ctx context.Context, w *workspace.Workspace, link kg.Link) error {
	return decide(ctx, w, link, "confirmed")
}

// Reject records that a relationship must not be used.
func Reject(ctx context.Context, w *workspace.Workspace, link kg.Link) error {
	return decide(ctx, w, link, "rejected")
}

func decide(ctx context.Context, w *workspace.Workspace, link kg.Link, verdict string) error {
	g, err := w.Graph(ctx)
	if err != nil {
		return err
	}
	resolved, ok := link.Resolve(g.Table)
	if !ok {
		return failure.Invalid("the relationship %s names a table or column that does not exist", link)
	}
	return w.Edit(ctx, func(editor *store.Editor) { setVerdict(editor, resolved, verdict) })
}

// setVerdict puts a link on the list of that name, and on no other. It reports whether the link was on another.
func setVerdict(editor *store.Editor, link kg.Link, verdict string) (wasDecided bool) {
	same := func(other kg.Link) bool { return other.ID() == link.ID() }
	lists := map[string][]kg.Link{"confirmed": editor.Config.Relationships.Confirmed, "rejected": editor.Config.Relationships.Rejected}
	for name, list := range lists {
		if path := []string{"relationships", name}; name != verdict {
			wasDecided = removeAll(editor, path, list, same) || wasDecided
		} else if !slices.ContainsFunc(list, same) {
			editor.Append(path, link)
		}
	}
	return wasDecided
}

// Verify records SQL as the right answer to a question, which then needs no model. The SQL must be valid.
func Verify(ctx context.Context, w *workspace.Workspace, question, sql string) error {
	if err := workspace.CheckQuestion(question); err != nil {
		return err
	}
	v, err := w.Acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer v.Release()
	run := sql
	compiled, err := execute.Compiler(v).Compile(ctx, sql)
	if err != nil {
		return execute.Rejected(err)
	}
	if compiled != nil {
		run = compiled.SQL
	}
	if _, err := v.Run(ctx, source.Request{SQL: run, ColumnsOnly: true}); err != nil {
		return err
	}
	periods := link.Periods(question, v.Today(), v.Graph.Knowledge.Calendar)
	verified := kg.Verified{Question: strings.TrimSpace(question), SQL: link.Undate(strings.TrimSpace(sql), question, periods)}
	return w.Edit(ctx, func(editor *store.Editor) {
		isSame := func(other kg.Verified) bool { return words.SameQuestion(other.Question, question) }
		editor.Remove([]string{"verified"}, slices.IndexFunc(editor.Config.Verified, isSame))
		editor.Append([]string{"verified"}, verified)
	})
}

// Unverify removes a verified question.
func Unverify(ctx context.Context, w *workspace.Workspace, question string) error {
	var found bool
	err := w.Edit(ctx, func(editor *store.Editor) {
		isSame := func(other kg.Verified) bool { return words.SameQuestion(other.Question, question) }
		found = removeAll(editor, []string{"verified"}, editor.Config.Verified, isSame)
	})
	if err == nil && !found {
		return failure.Invalid("%q is not a verified question", question)
	}
	return err
}

// SetDate records which column says when a table's rows happened.
func SetDate(ctx context.Context, w *workspace.Workspace, date kg.ColumnRef) error {
	g, err := w.Graph(ctx)
	if err != nil {
		return err
	}
	table, column, err := workspace.FindColumn(g, date)
	if err != nil {
		return err
	}
	calendar := g.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name})
	isKeyToCalendar := calendar != nil && g.Table(calendar.RefTable).Calendar
	if !column.Kind.IsTime() && column.Role != kg.Time && !isKeyToCalendar {
		return failure.Invalid("%s.%s holds no dates", table.Name, column.Name)
	}
	return w.Edit(ctx, func(editor *store.Editor) { editor.Set([]string{"tables", table.Name, "date"}, column.Name) })
}

// AddContext adds a sentence to the free text that every prompt carries.
func AddContext(ctx context.Context, w *workspace.Workspace, text string) error {
	return w.Edit(ctx, func(editor *store.Editor) {
		editor.Set([]string{"context"}, strings.TrimSpace(strings.TrimSpace(editor.Config.Context)+" "+text))
	})
}

// Remember makes a clarification's choice the meaning of its word from now on.
func Remember(ctx context.Context, w *workspace.Workspace, word string, meant kg.ColumnRef) error {
	g, err := w.Graph(ctx)
	if err != nil {
		return err
	}
	if _, _, err := workspace.FindColumn(g, meant); err != nil {
		return err
	}
	// Only people's own synonyms are written back, and not those that a model gave.
	own := g.NotesOn(meant).Synonyms
	if slices.Contains(own, word) {
		return nil
	}
	return Annotate(ctx, w, meant, kg.Notes{Synonyms: append(slices.Clone(own), word)})
}
