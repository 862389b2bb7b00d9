package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
	"joinery/store"
)

var (
	termsPath   = []string{"terms"}
	removedPath = []string{"removed_metrics"}
)

func isNamed(name string) func(kg.Term) bool {
	return func(term kg.Term) bool { return kg.SameTermName(term.Name, name) }
}

// graphWith is the view's graph as it would be with other knowledge.
func graphWith(v *workspace.View, knowledge kg.Knowledge) *kg.Graph {
	return kg.New(v.Snapshot.Schema, v.Written, knowledge)
}

// trial is a term, compiled.
type trial struct {
	short.TermInfo
	compiled *short.Result
}

func compileTerm(ctx context.Context, v *workspace.View, g *kg.Graph, term kg.Term) (trial, error) {
	c := execute.Compiler(v)
	c.Graph = g.WithTerm(term)
	info, err := c.CheckTerm(ctx, term)
	if err != nil {
		return trial{}, execute.Rejected(err)
	}
	compiled, err := c.Compile(ctx, info.Query)
	if err != nil {
		return trial{}, fmt.Errorf("%s fails: %w", info.Query, execute.Rejected(err))
	}
	if compiled == nil || !slices.ContainsFunc(compiled.Terms, isNamed(term.Name)) {
		return trial{}, failure.Invalid("in a query, the name %q means something else", term.Name)
	}
	return trial{info, compiled}, nil
}

// needsPeriod reports whether the term, like a growth, has a value only beside a period.
func (t trial) needsPeriod() bool { return len(t.compiled.Columns) > 1 }

// run gives the term's value over all the data.
func (t trial) run(ctx context.Context, v *workspace.View) (any, error) {
	rows, err := v.Run(ctx, source.Request{SQL: t.compiled.SQL, MaxRows: 1})
	if err != nil {
		return nil, err
	}
	return lastOfFirstRow(rows), nil
}

// Define records a term, in the place of any of that name. Its SQL, if any, must run on the data, and is saved as the data spells it.
func Define(ctx context.Context, w *workspace.Workspace, term kg.Term) error {
	term.Name, term.SQL, term.Evidence = strings.TrimSpace(term.Name), strings.TrimSpace(term.SQL), nil
	if term.Origin != kg.Imported {
		term.Origin = ""
	}
	if term.Name == "" || term.SQL == "" && term.Meaning == "" {
		return failure.Invalid("a term needs a name, and SQL or a meaning")
	}
	written := term.SQL
	before, err := w.With(ctx, func(v *workspace.View) (_ *kg.Graph, err error) {
		if written != "" {
			term.SQL = cmp.Or(asExpression(ctx, v, written), written)
			if term.SQL, err = withStoredValues(ctx, v, term); err != nil {
				return nil, err
			}
		}
		return v.Graph, testDefinition(ctx, v, term)
	})
	if err != nil {
		return err
	}
	if err := w.Edit(ctx, func(editor *store.Editor) { setTerms(editor, term) }); err != nil {
		return err
	}
	if term.SQL != written {
		w.Listener(nil).Say(progress.Notice, "Saved as the data spells it: "+term.SQL)
	}
	messages, err := w.With(ctx, func(v *workspace.View) ([]string, error) {
		return append(doubts(ctx, v, term), withdrawals(before, v.Graph)...), nil
	})
	for _, message := range messages {
		w.Listener(nil).Say(progress.Notice, "Saved, but "+message)
	}
	return err
}

// withdrawals tells of the proposed metrics that went because what they were built on was redefined.
func withdrawals(before, after *kg.Graph) (messages []string) {
	for _, term := range before.Terms {
		if term.Origin == kg.Proposed && after.Term(term.Name) == nil {
			messages = append(messages, fmt.Sprintf("the proposed metric %q is withdrawn, since its parts would now cover different rows: it was %s",
				term.Name, term.SQL))
		}
	}
	return messages
}

func testDefinition(ctx context.Context, v *workspace.View, term kg.Term) error {
	if term.Table != "" && term.SQL != "" {
		if _, err := workspace.FindTable(v.Graph, term.Table); err != nil {
			return err
		}
	}
	knowledge := v.Graph.Knowledge
	knowledge.Terms = append(slices.DeleteFunc(slices.Clone(knowledge.Terms), isNamed(term.Name)), term)
	g := graphWith(v, knowledge)
	if term.SQL != "" {
		t, err := compileTerm(ctx, v, g, term)
		if err == nil {
			_, err = t.run(ctx, v)
		}
		if err != nil {
			return fmt.Errorf("%q was not saved: %w", term.Name, err)
		}
	}
	if broken := brokenBy(ctx, v, g, g.Knowledge.Terms, term.Name); len(broken) > 0 {
		return failure.Invalid("%q was not saved: the term %q would no longer work", term.Name, broken[0].Name)
	}
	return nil
}

// brokenBy lists the terms, other than the changed one, that compile in the view's graph and not in the next.
func brokenBy(ctx context.Context, v *workspace.View, next *kg.Graph, terms []kg.Term, changed string) []kg.Term {
	return slices.DeleteFunc(slices.Clone(terms), func(term kg.Term) bool {
		if term.SQL == "" || kg.SameTermName(term.Name, changed) {
			return true
		}
		if _, err := compileTerm(ctx, v, next, term); err == nil {
			return true
		}
		_, err := compileTerm(ctx, v, v.Graph, term)
		return err != nil
	})
}

// setTerms writes terms in the place of any with their names, which are then no longer removed.
func setTerms(editor *store.Editor, terms ...kg.Term) {
	for i, old := range slices.Backward(editor.Config.Terms) {
		if slices.ContainsFunc(terms, isNamed(old.Name)) {
			editor.Remove(termsPath, i)
		}
	}
	for i, name := range slices.Backward(editor.Config.RemovedMetrics) {
		if slices.ContainsFunc(terms, isNamed(name)) {
			editor.Remove(removedPath, i)
		}
	}
	editor.Append(termsPath, terms...)
}

// Amend changes the parts of a term that are set in the change. The term becomes the person's own, even with no change.
func Amend(ctx context.Context, w *workspace.Workspace, change kg.Term) error {
	term, err := w.With(ctx, func(v *workspace.View) (kg.Term, error) {
		// A proposed metric that was removed can be taken after all.
		knowledge := v.Graph.Knowledge
		knowledge.RemovedMetrics = nil
		g := graphWith(v, knowledge)
		if change.SQL == "" && change.Meaning == "" {
			return findTerm(g, change.Name)
		}
		// New SQL under a synonym defines another term, and leaves the one that had the synonym.
		if old := g.Term(change.Name); old != nil && kg.SameTermName(old.Name, change.Name) {
			return *old, nil
		}
		return kg.Term{Name: change.Name}, nil
	})
	if err != nil {
		return err
	}
	if change.SQL != "" && change.SQL != term.SQL {
		term.Meaning = "" // it described the old formula
	}
	if change.Synonyms != nil {
		term.Synonyms = change.Synonyms
	}
	term.SQL, term.Table, term.Meaning = cmp.Or(change.SQL, term.SQL), cmp.Or(change.Table, term.Table), cmp.Or(change.Meaning, term.Meaning)
	term.Origin = kg.User
	return Define(ctx, w, term)
}

func findTerm(g *kg.Graph, name string) (kg.Term, error) {
	if term := g.Term(name); term != nil {
		return *term, nil
	}
	var names []string
	for _, term := range g.Terms {
		names = append(names, term.Name)
	}
	if nearest := words.Nearest(name, names, 1); len(nearest) > 0 {
		return kg.Term{}, failure.Invalid("there is no metric or term %q: did you mean %q?", name, nearest[0])
	}
	return kg.Term{}, failure.Invalid("there is no metric or term %q: `joinery metrics` lists the metrics", name)
}

// RemoveTerm takes a term away, with the proposed metrics that are built on it, and names all that went.
func RemoveTerm(ctx context.Context, w *workspace.Workspace, name string) ([]string, error) {
	v, err := w.Acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.Release()
	term, err := findTerm(v.Graph, name)
	if err != nil {
		return nil, err
	}
	removed := []string{term.Name}
	for _, other := range dependents(ctx, v, term) {
		if other.Origin != kg.Proposed {
			return nil, failure.Invalid("%q is built on %q: change or remove that first", other.Name, term.Name)
		}
		removed = append(removed, other.Name)
	}
	// A proposed metric that the term had replaced must not come back in its place.
	var unwanted []string
	for _, proposed := range graphWith(v, kg.Knowledge{RemovedMetrics: v.Graph.Knowledge.RemovedMetrics}).Terms {
		wasReplaced := term.Origin != kg.Proposed && term.IsCalled(proposed.Name)
		if wasReplaced || slices.Contains(removed, proposed.Name) {
			unwanted = append(unwanted, proposed.Name)
		}
	}
	return removed, w.Edit(ctx, func(editor *store.Editor) {
		editor.Remove(termsPath, slices.IndexFunc(editor.Config.Terms, isNamed(term.Name)))
		editor.Append(removedPath, unwanted...)
	})
}

// dependents are the terms that name the given one, directly or through others.
func dependents(ctx context.Context, v *workspace.View, term kg.Term) []kg.Term {
	return slices.DeleteFunc(slices.Clone(v.Graph.Terms), func(other kg.Term) bool {
		if other.SQL == "" || other.Name == term.Name {
			return true
		}
		t, err := compileTerm(ctx, v, v.Graph, other)
		return err != nil || !slices.ContainsFunc(t.compiled.Terms, isNamed(term.Name))
	})
}
