// Package eval scores joinery, through its public calls, on folders of data with known answers.
package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"joinery/engine"
	"joinery/llm"
)

// The suites. Only the last three call a model.
const (
	Keys         = "keys"
	Linking      = "linking"
	Drafts       = "drafts"
	Faults       = "faults"
	Questions    = "questions"
	Dialogues    = "dialogues"
	Unanswerable = "unanswerable"
)

// Suites lists them all.
var Suites = []string{Keys, Linking, Drafts, Faults, Questions, Dialogues, Unanswerable}

// Options say what to score.
type Options struct {
	// Dirs hold the databases. With none, the verified questions of the knowledge file are asked.
	Dirs   []string
	Suites []string
	Engine engine.Options
	// Baseline adds the arms that joinery is compared with, and Investigate the tool loop.
	Baseline    bool
	Investigate bool
	// Merge scores linking on one schema of all the databases. Scramble scores keys with meaningless column names too.
	Merge    bool
	Scramble bool
	// Sample is how many questions, and how many dialogues, to ask; 0 means all.
	Sample int
	Seed   int64
	// HoldOut names the databases to report apart.
	HoldOut []string
	// Run is the journal, Compare an earlier one, and Replies a folder of kept model replies. Each may be empty.
	Run     string
	Compare string
	Replies string
}

// runner is one evaluation.
type runner struct {
	Options
	journal   *journal
	databases []*database
	model     *keptReplies
	scratch   string
	skipped   []string
}

// Run scores every suite that the folders have material for.
func Run(ctx context.Context, options Options) (*Scores, error) {
	r := &runner{Options: options}
	var err error
	if r.journal, err = openJournal(options.Run); err != nil {
		return nil, err
	}
	defer r.journal.close()
	if r.scratch, err = os.MkdirTemp("", "joinery-eval-"); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(r.scratch) }()
	if len(options.Dirs) == 0 {
		err = r.verified(ctx)
	} else if r.databases, err = findDatabases(options.Dirs); err == nil {
		err = r.runSuites(ctx)
	}
	if err != nil {
		return nil, err
	}
	scores := summarise(r.journal.records, options.HoldOut)
	scores.Skipped = r.skipped
	if options.Compare != "" {
		earlier, err := readRecords(options.Compare)
		scores.Comparison = compare(earlier, r.journal.records)
		return scores, err
	}
	return scores, nil
}

func (r *runner) runSuites(ctx context.Context) error {
	sampleOf(r.databases, r.Sample, r.Seed, func(db *database) *[]question { return &db.questions }, func(q question) string { return q.ID })
	sampleOf(r.databases, r.Sample, r.Seed, func(db *database) *[]dialogue { return &db.dialogues }, func(d dialogue) string { return d.ID })
	suites := map[string]func(context.Context, *database, *engine.Engine) error{
		Keys: r.keys, Linking: r.linking, Drafts: r.drafts, Faults: r.faults,
		Questions: r.questions, Dialogues: r.dialogues, Unanswerable: r.unanswerable,
	}
	for _, suite := range slices.DeleteFunc(slices.Clone(Suites), func(suite string) bool { return !slices.Contains(r.Suites, suite) }) {
		if suite == Linking && r.Merge {
			if err := r.mergedLinking(ctx); err != nil {
				return err
			}
			continue
		}
		if slices.Index(Suites, suite) >= slices.Index(Suites, Questions) {
			// Scores that need no model are still worth having.
			if err := r.connect(ctx); err != nil && len(r.journal.records) > 0 {
				r.skipped = append(r.skipped, fmt.Sprintf("%s: %v", suite, err))
				continue
			} else if err != nil {
				return err
			}
		}
		for i, db := range r.databases {
			r.progress(suite+": "+db.name, i, len(r.databases))
			if err := r.with(db.data, func(e *engine.Engine) error { return suites[suite](ctx, db, e) }); err != nil {
				return fmt.Errorf("%s: %w", db.name, err)
			}
		}
	}
	return nil
}

func (r *runner) connect(ctx context.Context) error {
	if r.Engine.Model != nil {
		r.model = &keptReplies{model: r.Engine.Model, dir: r.Replies}
		return nil
	}
	ollama, err := engine.Ollama(r.Engine)
	if err != nil {
		return err
	}
	var info llm.Info
	info, err = ollama.Info(ctx)
	r.model = &keptReplies{model: ollama, name: info.Name, dir: r.Replies}
	return err
}

// with opens a data folder with the knowledge file beside it, if any, and never that of the working directory.
func (r *runner) with(data string, use func(*engine.Engine) error) error {
	options := r.Engine
	options.Sources, options.Progress = []string{data}, nil
	if r.model != nil {
		options.Model = r.model
	}
	if relative, err := filepath.Rel(r.scratch, data); err == nil && filepath.IsLocal(relative) {
		options.Store = filepath.Join(r.scratch, "store")
	}
	if options.Config = filepath.Join(filepath.Dir(data), "joinery.yaml"); !exists(options.Config) {
		options.Config = filepath.Join(r.scratch, "empty.yaml")
		if err := os.WriteFile(options.Config, []byte("version: 1\n"), 0o600); err != nil {
			return err
		}
	}
	e, err := engine.Open(options)
	if err != nil {
		return err
	}
	return errors.Join(use(e), e.Close())
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (r *runner) progress(message string, done, total int) {
	if r.Engine.Progress != nil {
		r.Engine.Progress(engine.Event{Stage: engine.Running, Message: message, Done: done, Total: total})
	}
}

func (db *database) record(suite, arm, id string) Record {
	return Record{Suite: suite, Arm: arm, Set: db.set, Database: db.name, ID: id}
}
