package render

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"time"

	"joinery/engine"
)

// Conversations lists stored conversations, each with its first question.
func Conversations(w io.Writer, conversations []engine.Conversation) error {
	var p page
	if len(conversations) == 0 {
		p.line("There are no stored conversations for these sources.")
	}
	for _, c := range conversations {
		title := strings.Join(strings.Fields(c.Title), " ")
		p.line("%s (%s, %s): %s", Safe(c.Name), count(c.CardCount, "turn"), c.Updated.Local().Format(time.DateTime), Safe(title))
	}
	return p.writeTo(w)
}

// Cards writes each card of a conversation under its question.
func Cards(w io.Writer, cards []*engine.Card) error {
	for _, card := range cards {
		var above, below page
		heading := cmp.Or(card.Question, "Your query")
		if card.Edited && card.Question != "" {
			heading += " (changed since)"
		}
		above.line("> %s", heading)
		if card.Answer.Error != nil {
			below.line("Failed: %s", card.Answer.Error.Message)
		}
		below.line("")
		if err := errors.Join(above.writeTo(w), Answer(w, w, card.Answer, "table", engine.ReturnAuto), below.writeTo(w)); err != nil {
			return err
		}
	}
	return nil
}
