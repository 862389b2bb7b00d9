package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"joinery/engine"
)

// asker is one way to answer a question.
type asker func(ctx context.Context, text string) (*engine.Answer, error)

func askWith(e *engine.Engine, template engine.Question) asker {
	return func(ctx context.Context, text string) (*engine.Answer, error) {
		template.Text, template.Limit, template.Return = text, engine.AllRows, engine.ReturnRows
		return e.Ask(ctx, template)
	}
}

// questions runs each arm over a whole database before the next, so that each keeps the server's cached prefix.
func (r *runner) questions(ctx context.Context, db *database, e *engine.Engine) error {
	err := r.askAll(ctx, db, e, "joinery", askWith(e, engine.Question{}))
	if err == nil && r.Baseline {
		err = r.stages(ctx, db, e)
	}
	if err == nil && r.Baseline {
		err = r.askAll(ctx, db, e, "baseline", (&baseline{engine: e, model: r.model}).ask)
	}
	if err == nil && r.Investigate {
		err = r.askAll(ctx, db, e, "investigate", askWith(e, engine.Question{Investigate: true}))
	}
	return err
}

// stages scores each question's first draft as the model wrote it, and after its repairs, to show what each stage adds.
func (r *runner) stages(ctx context.Context, db *database, e *engine.Engine) error {
	asked := slices.Clone(r.journal.records[len(r.journal.records)-len(db.questions):])
	for i, q := range db.questions {
		draft := ""
		if len(asked[i].Steps) > 0 {
			draft = asked[i].Steps[0].SQL
		}
		for _, stage := range []struct {
			arm     string
			request engine.QueryRequest
		}{
			{"first draft as written", engine.QueryRequest{SQL: draft, Limit: engine.AllRows, Unchecked: true}},
			{"first draft repaired", engine.QueryRequest{SQL: draft, Limit: engine.AllRows, Repair: true, Question: q.text()}},
		} {
			if err := r.journal.once(db.record(Questions, stage.arm, q.ID), func(record *Record) error {
				expected, err := runGold(ctx, e, q)
				if err != nil {
					return err
				}
				result, failure := e.Query(ctx, stage.request)
				return record.grade(q, expected, result, failure)
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *runner) askAll(ctx context.Context, db *database, e *engine.Engine, arm string, ask asker) error {
	for i, q := range db.questions {
		r.progress(fmt.Sprintf("%s on %s", arm, db.name), i, len(db.questions))
		if err := r.journal.once(db.record(Questions, arm, q.ID), func(record *Record) error {
			_, err := r.score(ctx, e, q, ask, record)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) score(ctx context.Context, e *engine.Engine, q question, ask asker, record *Record) (*engine.Answer, error) {
	expected, err := runGold(ctx, e, q)
	if err != nil {
		return nil, err
	}
	r.model.saved = 0
	answer, failure := ask(ctx, q.text())
	if err := record.grade(q, expected, &answer.Result, failure); err != nil {
		return nil, err
	}
	record.Steps, record.Usage = answer.Steps, answer.Usage
	record.Usage.Seconds += r.model.saved.Seconds()
	if answer.Status == engine.Declined || answer.Status == engine.Clarify || answer.Status == engine.Chat {
		record.Outcome, record.SQL = declined, answer.Text
	}
	return answer, nil
}

// verified asks the knowledge file's verified questions of the model, as a regression suite.
func (r *runner) verified(ctx context.Context) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	options := r.Engine
	options.Model = r.model
	e, err := engine.Open(options)
	if err != nil {
		return err
	}
	defer func() { _ = e.Close() }()
	pairs, err := e.Verified(ctx)
	if err != nil {
		return err
	}
	db := &database{name: "verified"}
	for _, pair := range pairs {
		db.questions = append(db.questions, question{ID: pair.Question, Question: pair.Question, SQL: pair.SQL})
	}
	if len(db.questions) == 0 {
		return errors.New("nothing to score: name a folder, or verify some questions first")
	}
	return r.askAll(ctx, db, e, "joinery", askWith(e, engine.Question{Unverified: true}))
}

const unanswerablePerDatabase = 5

// unanswerable asks each database some questions meant for the one halfway round the list. Declining is right.
func (r *runner) unanswerable(ctx context.Context, db *database, e *engine.Engine) error {
	asked := slices.DeleteFunc(slices.Clone(r.databases), func(other *database) bool { return len(other.questions) == 0 })
	at := slices.Index(asked, db)
	if at < 0 || len(asked) < 2 {
		return nil
	}
	other := asked[(at+len(asked)/2)%len(asked)]
	for _, q := range other.questions[:min(len(other.questions), unanswerablePerDatabase)] {
		if err := r.journal.once(db.record(Unanswerable, "joinery", q.ID), func(record *Record) error {
			answer, failure := askWith(e, engine.Question{})(ctx, q.Question)
			err := record.grade(q, gold{}, &answer.Result, failure)
			if record.Usage = answer.Usage; answer.Status == engine.Declined {
				record.Outcome = declined
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
