package render

import (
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
		first := ""
		if len(c.Turns) > 0 {
			first = c.Turns[0].Question
		}
		p.line("%s (%s, %s): %s", Safe(c.Name), count(len(c.Turns), "turn"), c.Updated.Local().Format(time.DateTime), Safe(first))
	}
	return p.writeTo(w)
}

// Described writes what the model described.
func Described(w io.Writer, report *engine.DescribeReport) error {
	var p page
	p.line("Described %s, and kept the descriptions of %d. `joinery graph` shows them.", count(len(report.Described), "table"), len(report.Kept))
	for _, note := range report.Failed {
		p.line("Could not describe %s: %s", note.Subject, note.Message)
	}
	return p.writeTo(w)
}

// Imported writes what was taken from a dbt schema file.
func Imported(w io.Writer, imported *engine.Imported) error {
	var p page
	p.line("Imported %s and %s.", count(imported.Descriptions, "description"), count(imported.Relationships, "relationship"))
	if len(imported.Skipped) > 0 {
		p.line("Not in the data, or rejected: %s", strings.Join(imported.Skipped, ", "))
	}
	return p.writeTo(w)
}
