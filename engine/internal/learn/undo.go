package learn

import (
	"context"
	"fmt"
	"slices"

	"joinery/engine/internal/failure"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/store"
)

// removeAll takes the items that match out of the list at the path, and the list too if that empties it. It reports whether any did.
func removeAll[T any](editor *store.Editor, path []string, list []T, matches func(T) bool) (found bool) {
	for at, item := range slices.Backward(list) {
		if matches(item) {
			editor.Remove(path, at)
			found = true
		}
	}
	if found {
		editor.Prune(path)
	}
	return found
}

// Clear takes away people's description, synonyms or date of a table or column, so that what was inferred holds again.
// With no part named, it clears the description and the synonyms.
func Clear(ctx context.Context, w *workspace.Workspace, subject kg.ColumnRef, parts ...string) error {
	path, err := notesPath(ctx, w, subject)
	if err != nil {
		return err
	}
	if len(parts) == 0 {
		parts = []string{"description", "synonyms"}
	}
	for _, part := range parts {
		isTablesDate := part == "date" && subject.Column == ""
		if part != "description" && part != "synonyms" && !isTablesDate {
			return failure.Invalid("what can be cleared is description, synonyms, or a table's date, and not %q", part)
		}
	}
	return w.Edit(ctx, func(editor *store.Editor) {
		for _, part := range parts {
			editor.Delete(append(slices.Clip(path), part))
		}
	})
}

// ClearContext takes away the free text that every prompt carries.
func ClearContext(ctx context.Context, w *workspace.Workspace) error {
	return w.Edit(ctx, func(editor *store.Editor) { editor.Delete([]string{"context"}) })
}

// Reset returns a relationship to what was inferred, and so brings back any that it displaced. Its tables need not exist any more.
func Reset(ctx context.Context, w *workspace.Workspace, link kg.Link) error {
	var wasDecided bool
	err := w.Edit(ctx, func(editor *store.Editor) { wasDecided = setVerdict(editor, link, "") })
	if err == nil && !wasDecided {
		return failure.Invalid("the relationship %s has been neither confirmed nor rejected", link)
	}
	return err
}

// Forget takes back all that people decided about a word: as a synonym, as a term of their own, or as a metric that they removed.
func Forget(ctx context.Context, w *workspace.Workspace, word string) error {
	v, err := w.Acquire(ctx, nil)
	if err != nil {
		return err
	}
	defer v.Release()
	if err := checkForgettable(ctx, v, word); err != nil {
		return err
	}
	var found bool
	isWord := func(other string) bool { return kg.SameTermName(other, word) }
	err = w.Edit(ctx, func(editor *store.Editor) {
		found = removeAll(editor, termsPath, editor.Config.Terms, isNamed(word))
		found = removeAll(editor, removedPath, editor.Config.RemovedMetrics, isWord) || found
		for _, noted := range graphWith(v, editor.Config.Knowledge()).Noted() {
			if slices.ContainsFunc(noted.Synonyms, isWord) {
				setNotes(editor, pathOf(noted.Subject()), kg.Notes{Synonyms: slices.DeleteFunc(slices.Clone(noted.Synonyms), isWord)})
				found = true
			}
		}
	})
	if err == nil && !found {
		return failure.Invalid("%q is not a synonym, a term or a removed metric in %s", word, w.ConfigPath())
	}
	return err
}

// checkForgettable refuses if the metric that comes back, or a term that is built on the word, would no longer work.
func checkForgettable(ctx context.Context, v *workspace.View, word string) error {
	knowledge := v.Graph.Knowledge
	knowledge.Terms = slices.DeleteFunc(slices.Clone(knowledge.Terms), isNamed(word))
	knowledge.RemovedMetrics = slices.DeleteFunc(slices.Clone(knowledge.RemovedMetrics), func(name string) bool {
		return kg.SameTermName(name, word)
	})
	after := graphWith(v, knowledge)
	if proposed := after.Term(word); proposed != nil {
		if _, err := compileTerm(ctx, v, after, *proposed); err != nil {
			return failure.Invalid("%q needs another metric that was removed, so forget that first: %v", word, err)
		}
		return nil
	}
	if users := dependents(ctx, v, kg.Term{Name: word}); len(users) > 0 {
		return failure.Invalid("%q is built on %q: change or remove that first", users[0].Name, word)
	}
	return nil
}

// leastMatched is the share of rows below which a relationship is more likely a mistake than a sparse one.
const leastMatched = 0.5

// Cautions says what a person should know of a relationship that they confirmed: that few rows match, or that it displaced another.
func Cautions(g *kg.Graph, link kg.Link) []string {
	cautions := []string{}
	at := slices.IndexFunc(g.Relationships, func(r *kg.Relationship) bool { return r.ID() == link.ID() })
	if at < 0 {
		return cautions
	}
	confirmed := g.Relationships[at]
	if confirmed.Matched == 0 {
		cautions = append(cautions, fmt.Sprintf("No row matches, so a join on %s finds nothing.", confirmed))
	} else if confirmed.Matched < leastMatched {
		cautions = append(cautions, fmt.Sprintf("Most rows find no match (%s), so a join leaves them out.", confirmed.Summary()))
	}
	for _, displaced := range g.Displaced {
		if displaced.Rivals(confirmed.Link) {
			cautions = append(cautions, fmt.Sprintf("It takes the place of %s (%s), which is no longer used.", displaced, displaced.Summary()))
		}
	}
	return cautions
}
