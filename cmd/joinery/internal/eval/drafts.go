package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"joinery/engine"
)

// drafts repairs and checks SQL that other models wrote. Each arm is what the drafts did unchanged.
func (r *runner) drafts(ctx context.Context, db *database, e *engine.Engine) error {
	golds := map[string]gold{}
	for i, d := range db.drafts {
		at := slices.IndexFunc(db.questions, func(q question) bool { return q.ID == d.ID })
		if at < 0 {
			continue
		}
		q := db.questions[at]
		id := fmt.Sprintf("%s %s %d", d.ID, d.Model, i)
		err := r.journal.once(db.record(Drafts, "was "+d.Outcome, id), func(record *Record) (err error) {
			if _, known := golds[q.ID]; !known {
				if golds[q.ID], err = runGold(ctx, e, q); err != nil {
					return err
				}
			}
			record.Steps = []engine.Step{{Kind: "draft", SQL: d.SQL}}
			result, err := e.Query(ctx, engine.QueryRequest{SQL: d.SQL, Limit: engine.AllRows, Repair: true, Question: q.text()})
			return record.grade(q, golds[q.ID], result, err)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// grade records how a result compares with the gold. It returns a failure only if the SQL is not to blame.
func (record *Record) grade(q question, expected gold, result *engine.Result, failure error) error {
	blamesSQL := []string{engine.CodeSQL, engine.CodeRefused, engine.CodeTimeout, "prompt_too_long", "out_of_memory"}
	if failure != nil && !slices.Contains(blamesSQL, engine.FailureOf(failure).Code) || result == nil {
		return failure
	}
	record.Question, record.Expected = q.text(), q.SQL
	record.SQL, record.Findings, record.Repairs = cmp.Or(result.Query, result.SQL), result.Findings, result.Repairs
	record.Flagged = engine.InDoubt(result.Findings)
	switch {
	case failure != nil:
		record.Outcome, record.Flagged = failed, false
	case expected.accepts(result.Rows):
		record.Outcome = right
	case record.Flagged:
		record.Outcome = wrongFlagged
	default:
		record.Outcome = silentlyWrong
	}
	return nil
}
