package ask

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/source"
)

const rowsInPlainWording = 5

var asksForProse = regexp.MustCompile(`(?i)\b(?:why|compare|comparison|summari[sz]e|summary|explain)\b`)

// word puts the answer's rows into a sentence, if the return mode wants one. A sentence
// from the model, which may be given already, is shown only if the rows bear out its figures and its direction.
func (a *asking) word(ctx context.Context, sentence string) error {
	answer, mode := a.answer, cmp.Or(a.question.Return, ReturnAuto)
	if answer.SQL == "" || mode == ReturnRows || mode == ReturnAuto && sentence == "" && !asksForProse.MatchString(a.question.Text) {
		return nil
	}
	if len(answer.Rows.Rows) == 0 {
		answer.Text = "No rows match."
		return nil
	}
	if sentence == "" {
		a.listener.Say(progress.Wording, "Wording the answer")
		reply, err := a.Chat(ctx, prompt.Wording(answer.Turn.Question, answer.Rows))
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err == nil && !reply.Cut { // the rows are worth having even if the model fails now
			sentence = strings.TrimSpace(reply.Text)
		}
	}
	agrees := prompt.FiguresHold(sentence, answer.Turn.Question, answer.Rows) && prompt.DirectionHolds(sentence, answer.Rows)
	if sentence == "" || prompt.ReadSQL(sentence) != "" || !agrees {
		sentence = plainWording(answer.Rows)
	} else if len(answer.Rows.Rows) > prompt.RowsShown {
		sentence += fmt.Sprintf(" (From the first %d rows only.)", prompt.RowsShown)
	}
	if answer.Text = sentence; answer.Truncated {
		answer.Text += fmt.Sprintf(" The result was cut at %d rows.", len(answer.Rows.Rows))
	}
	return nil
}

// plainWording reads the first rows out.
func plainWording(rows source.Rows) string {
	var lines []string
	for _, row := range rows.Rows[:min(len(rows.Rows), rowsInPlainWording)] {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = rows.Columns[i].Name + ": " + cmp.Or(source.Text(cell), "none")
		}
		lines = append(lines, strings.Join(cells, ", "))
	}
	if len(rows.Rows) > rowsInPlainWording {
		lines = append(lines, "and more")
	}
	return strings.Join(lines, "; ") + "."
}
