package render

import (
	"errors"
	"io"
	"strings"

	"joinery/engine"
)

// Described writes what the model described.
func Described(w io.Writer, report *engine.DescribeReport) error {
	var p page
	p.line("Described %s, and kept the descriptions of %d. `joinery graph` shows them.",
		count(len(report.Described), "table"), len(report.Kept))
	for _, metric := range report.Metrics {
		if metric.SQL == "" {
			p.line("Proposed for %s: %s", metric.Name, strings.Join(metric.Synonyms, ", "))
		} else {
			p.line("Proposed: %s = %s", metric.Name, Formula(metric))
		}
	}
	for _, note := range report.Rejected {
		p.line("Not kept: %s: %s", note.Subject, note.Message)
	}
	for _, note := range report.Failed {
		p.line("Could not describe %s: %s", note.Subject, note.Message)
	}
	return p.writeTo(w)
}

// Imported writes what was taken from another tool's file, and what was not.
func Imported(w io.Writer, imported *engine.Imported) error {
	var p page
	p.line("Imported %s, %s, %s and %s.", count(imported.Descriptions, "description"), count(imported.Relationships, "relationship"),
		count(len(imported.Metrics), "metric"), count(len(imported.Terms), "other term"))
	for _, date := range imported.Dates {
		p.line("Now the date of its table: %s", date)
	}
	for _, doubt := range imported.Doubts {
		p.line("Imported, but %s", doubt)
	}
	return errors.Join(p.writeTo(w), Skipped(w, imported.Skipped))
}

// Skipped lists what an import or export left out.
func Skipped(w io.Writer, skipped []string) error {
	var p page
	for _, entry := range skipped {
		p.line("Skipped %s", entry)
	}
	return p.writeTo(w)
}
