package duckdb

import (
	"fmt"
	"path/filepath"
	"strings"

	"joinery/engine/source/files"
	"joinery/kg"
)

// stackNotes say what a stack is made of.
func stackNotes(stack *files.Group, sureOfOrder bool) []kg.Note {
	location := stack.Stacked.Location
	count, first, last := len(location.Files), filepath.Base(location.Files[0]), filepath.Base(location.Files[len(location.Files)-1])
	var notes []kg.Note
	add := func(caution bool, format string, args ...any) {
		notes = append(notes, kg.Note{Caution: caution, Message: fmt.Sprintf(format, args...)})
	}
	if count > 1 && files.IsSeries(location) {
		add(false, "the %d files from %s to %s are one table, and %s says which each row came from", count, first, last, files.FileColumn)
	} else if count > 1 {
		add(false, "the %d files in %s are one table", count, location.Root)
	}
	if len(location.Latest) > 0 {
		add(false, "the rows of each %s are those of the latest file that has it", strings.Join(location.Latest, " and "))
	}
	if !sureOfOrder {
		add(true, "the names of its files do not say which is later, so they are taken in the order written, with %s last; "+
			"put a date such as 2024-01-31 in each name, or set dates under files in joinery.yaml", last)
	}
	if stack.Note != "" {
		add(false, "%s", stack.Note)
	}
	return notes
}

// seriesCautions warn of rows that a table which stands for a series may lack, or should not have.
func (c *cataloguer) seriesCautions(table *kg.Table, group *files.Group) []kg.Note {
	var messages []string
	if lacking := group.Lacking(); lacking != "" {
		messages = append(messages, lacking)
	}
	for _, unreadable := range c.catalog.Unreadable {
		if group.WouldInclude(unreadable.Subject, c.options.Settings) {
			messages = append(messages, fmt.Sprintf("it lacks the rows of %s, which cannot be read: %s", unreadable.Subject, unreadable.Message))
		}
	}
	location := table.Location
	if location.Root != "" && files.HasLakeNames(location.Files) && c.options.Settings.For(location.Files[0], location.Object).Stack == nil {
		messages = append(messages, "its files are named like those of an Iceberg or Hudi table, which keep replaced and deleted rows; "+
			"if these are all current, stack: true under files in joinery.yaml ends this warning")
	}
	notes := make([]kg.Note, len(messages))
	for i, message := range messages {
		notes[i] = kg.Note{Caution: true, Message: message}
	}
	return notes
}

// noteRefusal warns the readers of each part of a series that stayed apart, since a question is usually about all of it.
func (c *cataloguer) noteRefusal(group *files.Group, caution bool) {
	var names []string
	for _, member := range group.Members {
		if name := c.added[member].Name; c.request.Selection.Includes(name) {
			names = append(names, name)
		}
	}
	if group.Refusal == "" || len(names) == 0 {
		return
	}
	// SQL that names the whole series fails, and is told why.
	if !c.namer.isTaken(group.Name) {
		names = append(names, group.Name)
	}
	note := kg.Note{Subject: names[0], Message: group.Refusal, Caution: caution}
	c.catalog.Notes = append(c.catalog.Notes, note.AlsoAbout(names[1:]))
}
