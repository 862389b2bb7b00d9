package workspace

import (
	"errors"
	"fmt"
	"slices"

	"joinery/engine/internal/finding"
	"joinery/engine/source"
	"joinery/engine/source/files"
)

// CodeFileReading marks a finding about a file whose contents left open how to read it.
const CodeFileReading = "file_reading"

// Cautions repeats what discovery could not settle about the tables and columns that SQL
// names or returns. Discovery said it once, perhaps to another process, and the result depends on it now.
func (v *View) Cautions(sql string, returned ...source.Column) []finding.Finding {
	for _, column := range returned {
		sql += " " + column.Name
	}
	var findings []finding.Finding
	words := files.Words(sql)
	for _, note := range v.Snapshot.Notes {
		if note.Caution && files.Mentions(words, note.Subject) && files.Mentions(words, note.Column) {
			findings = append(findings, finding.Finding{Code: CodeFileReading, Severity: finding.Warning, Message: note.Subject + ": " + note.Message})
		}
	}
	return findings
}

// WithCauses adds to the engine's complaint about SQL whatever it names that was left out, or left as text.
func (v *View) WithCauses(sql string, err error) error {
	if !errors.As(err, new(*source.QueryError)) {
		return err
	}
	for _, caution := range v.Cautions(sql) {
		err = fmt.Errorf("%w\n%s", err, caution.Message)
	}
	words := files.Words(sql)
	for _, note := range v.Snapshot.Unreadable {
		if slices.ContainsFunc([]string{note.Subject, files.Stem(note.Subject)}, func(name string) bool { return name != "" && files.Mentions(words, name) }) {
			err = fmt.Errorf("%w\n%s was left out: %s", err, note.Subject, note.Message)
		}
	}
	return err
}
