package engine

import (
	"errors"
	"fmt"
	"slices"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

// CodeFileReading marks a finding about a file whose contents left open how to read it.
const CodeFileReading = "file_reading"

// cautions repeats what discovery could not settle about the tables and columns that SQL
// names or returns. Discovery said it once, perhaps to another process, and the result depends on it now.
func (v *view) cautions(sql string, returned ...Column) []Finding {
	for _, column := range returned {
		sql += " " + column.Name
	}
	var findings []Finding
	words := files.Words(sql)
	for _, note := range v.snapshot.Notes {
		if note.Caution && files.Mentions(words, note.Subject) && files.Mentions(words, note.Column) {
			findings = append(findings, Finding{Code: CodeFileReading, Severity: Warning, Message: note.Subject + ": " + note.Message})
		}
	}
	return findings
}

// withCauses adds to the engine's complaint about SQL whatever it names that was left out, or left as text.
func (v *view) withCauses(sql string, err error) error {
	if !errors.As(err, new(*source.QueryError)) {
		return err
	}
	for _, finding := range v.cautions(sql) {
		err = fmt.Errorf("%w\n%s", err, finding.Message)
	}
	words := files.Words(sql)
	for _, note := range v.snapshot.Unreadable {
		if slices.ContainsFunc([]string{note.Subject, files.Stem(note.Subject)}, func(name string) bool { return name != "" && files.Mentions(words, name) }) {
			err = fmt.Errorf("%w\n%s was left out: %s", err, note.Subject, note.Message)
		}
	}
	return err
}
