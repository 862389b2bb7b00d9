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

// usesUnnamedColumns reports whether a column could shape the result though neither the SQL nor the result has its name.
func usesUnnamedColumns(statement *sqlast.Statement) bool {
	tokens := statement.Tokens
	has := func(words ...string) bool {
		return slices.ContainsFunc(tokens, func(token sqlast.Token) bool { return token.Is(words...) })
	}
	if has("COLUMNS", "#", "NATURAL", "SUMMARIZE", "DESCRIBE", "UNPIVOT", "PIVOT_LONGER") || has("PIVOT", "PIVOT_WIDER") && !has("GROUP") {
		return true
	}
	// A star's columns reach the result under their names, unless they are compared or renamed on the way.
	return hasStar(tokens) && has("DISTINCT", "ALL", "UNION", "INTERSECT", "EXCEPT", "IN", "ANY") || usesWholeRows(statement)
}

// hasStar reports whether some query selects every column, by a star or by having no SELECT.
func hasStar(tokens []sqlast.Token) bool {
	for i, token := range tokens {
		startsQuery := i == 0 || tokens[i-1].Is("(", ")", "UNION", "ALL", "INTERSECT", "EXCEPT", "NAME") && !hasSelectBefore(tokens, i)
		if token.Is("FROM") && startsQuery || token.Is("*") && i > 0 && tokens[i-1].Is("SELECT", "DISTINCT", ",", ".") {
			return true
		}
	}
	return false
}

// hasSelectBefore reports whether the query that a token belongs to has begun with SELECT.
func hasSelectBefore(tokens []sqlast.Token, at int) bool {
	for i := at - 1; i >= 0 && tokens[i].Depth >= tokens[at].Depth; i-- {
		if tokens[i].Depth == tokens[at].Depth && tokens[i].Is("SELECT", "UNION", "INTERSECT", "EXCEPT") {
			return tokens[i].Is("SELECT")
		}
	}
	return false
}

// usesWholeRows reports whether a table is used as a value, as in to_json(t), or has its columns renamed, as in t(a, b).
func usesWholeRows(statement *sqlast.Statement) bool {
	tokens := statement.Tokens
	at := func(i int) sqlast.Token {
		if i < 0 || i >= len(tokens) {
			return sqlast.Token{}
		}
		return tokens[i]
	}
	isOneOf := func(token sqlast.Token, names []string) bool {
		return token.Is(names...) || (sqlast.Token{Text: strings.Trim(token.Text, `"`)}).Is(names...)
	}
	var names []string
	for _, path := range statement.Uses.Tables {
		names = append(names, path[len(path)-1])
	}
	// declared are the places where a table, or its alias, is brought in.
	declared := map[int]bool{}
	for i, token := range tokens {
		if !isOneOf(token, names) || at(i+1).Is(".") || !isInFrom(tokens, i) {
			continue
		}
		alias := i + 1
		if at(alias).Is("AS") {
			alias++
		}
		if declared[i] = true; alias < len(tokens) && !at(alias).Is(afterTable...) {
			if at(alias + 1).Is("(") {
				return true
			}
			names, declared[alias] = append(names, strings.Trim(at(alias).Text, `"`)), true
		}
	}
	for i, token := range tokens {
		if isOneOf(token, names) && !declared[i] && !at(i+1).Is(".", "(", "AS") && !at(i-1).Is(".", "AS") {
			return true
		}
	}
	return false
}

// afterTable is what may follow a table in FROM without being its alias.
var afterTable = strings.Fields(`, ) ; SELECT WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET UNION INTERSECT EXCEPT
	JOIN INNER LEFT RIGHT FULL CROSS NATURAL ASOF SEMI ANTI POSITIONAL ON USING TABLESAMPLE PIVOT UNPIVOT`)

// isInFrom reports whether a token starts an item of a FROM clause, or ends its dotted name.
func isInFrom(tokens []sqlast.Token, at int) bool {
	for i := at - 1; i >= 0 && tokens[i].Depth >= tokens[at].Depth; i-- {
		if tokens[i].Depth == tokens[at].Depth && tokens[i].Is("FROM", "JOIN", "PIVOT", "SELECT", "WHERE", "BY", "HAVING") {
			return tokens[i].Is("FROM", "JOIN", "PIVOT")
		}
	}
	return false
}
