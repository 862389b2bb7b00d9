package eval

import (
	"context"
	"fmt"

	"joinery/engine"
)

// dialogues scores the turns after the first. Each arm hears its own earlier answers, never the expected ones.
func (r *runner) dialogues(ctx context.Context, db *database, e *engine.Engine) error {
	arms := map[string]engine.Question{"joinery": {}, "appended": {AppendHistory: true}, "no history": {}}
	names := []string{"joinery"}
	if r.Baseline {
		names = append(names, "appended", "no history")
	}
	for i, d := range db.dialogues {
		r.progress("dialogues on "+db.name, i, len(db.dialogues))
		var opening *engine.Answer // the same in every arm
		for _, arm := range names {
			template := arms[arm]
			for number, turn := range d.Turns {
				if number == 0 {
					continue
				}
				if err := r.journal.once(db.record(Dialogues, arm, fmt.Sprintf("%s/%d", d.ID, number+1)), func(record *Record) error {
					if opening == nil {
						opening, _ = askWith(e, engine.Question{})(ctx, d.Turns[0].text()) // a failed turn is history too
					}
					if arm != "no history" {
						template.History = append([]engine.Turn{opening.Turn}, r.turnsBefore(number)...)
					}
					answer, err := r.score(ctx, e, turn, askWith(e, template), record)
					if err == nil {
						record.Turn = &answer.Turn
					}
					return err
				}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// turnsBefore are the follow-ups just recorded for the dialogue whose turn of this number is being asked.
func (r *runner) turnsBefore(number int) []engine.Turn {
	var turns []engine.Turn
	for _, record := range r.journal.records[len(r.journal.records)-(number-1):] {
		turns = append(turns, *record.Turn)
	}
	return turns
}
