package workspace

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// CodeFileReading marks a finding about a file whose contents left open how to read it.
const CodeFileReading = "file_reading"

// Cautions repeats what discovery could not settle about the tables and columns that SQL
// reads or returns. Discovery said it once, perhaps to another process, and the result depends on it now.
func (v *View) Cautions(sql string, returned ...source.Column) []finding.Finding {
	if !slices.ContainsFunc(v.Snapshot.Notes, func(note kg.Note) bool { return note.Caution }) {
		return nil
	}
	var findings []finding.Finding
	reads := newReading(v.Graph, sql, returned)
	for _, note := range v.Snapshot.Notes {
		subjects := note.Subjects()
		at := slices.IndexFunc(subjects, reads.table)
		if note.Caution && at >= 0 && (note.Column == "" || reads.column(note.Column)) {
			message := subjects[at] + ": " + note.Message
			findings = append(findings, finding.Finding{Code: CodeFileReading, Severity: finding.Warning, Message: message})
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
	reads := newReading(v.Graph, sql, nil)
	for _, note := range v.Snapshot.Unreadable {
		if slices.ContainsFunc(append(note.Subjects(), files.Stem(note.Subject)), reads.names) {
			err = fmt.Errorf("%w\n%s was left out: %s", err, note.Subject, note.Message)
		}
	}
	return err
}

// reading is what some SQL may depend on. Where that is unclear, it errs on the side of depending.
type reading struct {
	// text is the SQL in lower case without its comments, and the names of the columns returned.
	text string
	// tables are in lower case, and nil if the SQL could not be parsed.
	tables map[string]bool
	// everyColumn says that the SQL uses columns without naming or returning them.
	everyColumn bool
}

func newReading(g *kg.Graph, sql string, returned []source.Column) *reading {
	r := &reading{text: strings.NewReplacer(`""`, `"`, "``", "`").Replace(sqlast.OneLine(sql))}
	for _, column := range returned {
		r.text += " " + column.Name + " " + repeatNumber.ReplaceAllString(column.Name, "")
	}
	r.text = strings.ToLower(r.text)
	statement, err := sqlast.Parse(context.Background(), sql)
	if err != nil {
		return r
	}
	r.tables, r.everyColumn = map[string]bool{}, usesUnnamedColumns(statement)
	for _, path := range statement.Uses.Tables {
		name := path[len(path)-1]
		r.tables[strings.ToLower(strings.Join(path, "."))], r.tables[strings.ToLower(name)] = true, true
		for _, table := range g.Tables {
			if g.Table(name) == nil && files.FileNamed(table, name) != "" {
				r.tables[strings.ToLower(table.Name)] = true
			}
		}
	}
	return r
}

// repeatNumber is what DuckDB adds to the name of a result's column that occurs again.
var repeatNumber = regexp.MustCompile(`[_:]\d+$`)

func (r *reading) table(name string) bool {
	if r.tables == nil {
		return r.names(name[strings.LastIndex(name, ".")+1:])
	}
	return r.tables[strings.ToLower(name)]
}

func (r *reading) column(name string) bool { return r.everyColumn || r.names(name) }

// names reports whether the text has a name, other than as part of a longer one.
func (r *reading) names(name string) bool {
	const border = `[^\pL\pN_]`
	whole, err := regexp.Compile(`(^|` + border + `)` + regexp.QuoteMeta(strings.ToLower(name)) + `($|` + border + `)`)
	return name != "" && (err != nil || whole.MatchString(r.text))
}
