package files

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// DuckDB reads a larger file where it lies, if no value needs respelling.
var readInPlaceFrom int64 = 1 << 20

// Stage reads every row of a table to settle its types, and writes the rows to path as DuckDB spells them.
func Stage(ctx context.Context, location kg.Location, settings Settings, path string) (*Staged, error) {
	t := &table{location: location, settings: settings.For(location.Files[0], location.Object), byName: map[string]int{}}
	for _, file := range location.Files {
		if err := t.survey(ctx, file, settings); err != nil {
			if location.Root != "" {
				err = fmt.Errorf("%s: %w", filepath.Base(file), err)
			}
			return nil, err
		}
	}
	typist := &typist{settings: t.settings, match: commonPattern(location.Files), commaSeparated: t.parts[0].separator == ','}
	t.conversions = typist.convert(t.columns)
	staged := &Staged{Path: path, Rows: t.rows, Written: t.writtenNames()}
	staged.Notes = append(t.fileNotes(), typist.notes...)
	for i, c := range t.columns {
		if c.filled+c.missing > 0 || t.named[i] {
			t.kept, staged.Columns = append(t.kept, i), append(staged.Columns, source.Column{Name: c.name, Type: t.conversions[i].sqlType})
		}
	}
	rewrite := func() (*Staged, error) { return stage(staged, func(w *stagedWriter) error { return t.write(ctx, w) }) }
	if !t.isPlain() {
		return rewrite()
	}
	inPlace := *staged
	inPlace.Path, inPlace.Separator, inPlace.Rewrite = location.Files[0], string(t.parts[0].separator), rewrite
	return &inPlace, nil
}

// table gathers the sheets of one table, by column name.
type table struct {
	location kg.Location
	settings kg.FileSettings
	parts    []*part
	columns  []*column
	byName   map[string]int
	named    []bool
	rows     int64

	conversions []conversion
	kept        []int
}

func (t *table) writtenNames() map[string][]string {
	names := map[string][]string{}
	for _, p := range t.parts {
		for i, written := range p.written {
			name := t.columns[p.positions[i]].name
			if written != "" && written != name && !slices.Contains(names[name], written) {
				names[name] = append(names[name], written)
			}
		}
	}
	return names
}

// The files of a stack tend to be laid out alike, so a few of their notes tell all.
const maxFileNotes = 6

func (t *table) fileNotes() []kg.Note {
	var cautions, others []kg.Note
	for _, p := range t.parts {
		for _, note := range p.notes {
			if note.Caution {
				cautions = append(cautions, note)
			} else {
				others = append(others, note)
			}
		}
	}
	notes := slices.Concat(cautions, others)
	if more := len(notes) - maxFileNotes; more > 0 {
		return append(notes[:maxFileNotes], kg.Note{Message: fmt.Sprintf("its files have %d more notes on their layout", more)})
	}
	return notes
}

// part is a sheet, and how it fits its table.
type part struct {
	*sheet
	// positions are the table's columns that the sheet's go to. Those of constants follow.
	positions []int
	// constants are the values that come from the file's path.
	constants []cell
	// setAside are the lines of totals and remarks.
	setAside []int
}

func (t *table) position(name string, named bool, s *sheet) int {
	i, known := t.byName[strings.ToLower(name)]
	if !known {
		i, t.byName[strings.ToLower(name)] = len(t.columns), len(t.columns)
		t.named, t.columns = append(t.named, named), append(t.columns, &column{
			name: name, keepText: source.Matches(name, t.settings.Text...),
			nulls: nullSpellings{given: t.settings.Nulls, untyped: s.separator != 0},
		})
	}
	return i
}

func (t *table) survey(ctx context.Context, file string, settings Settings) error {
	s, err := openSheet(ctx, t.location.Format, file, t.location.Object, settings)
	if err != nil {
		return err
	}
	p := &part{sheet: s}
	for i, name := range s.names {
		if p.positions = append(p.positions, t.position(name, s.unnamed == nil || !s.unnamed[i], s)); s.declared != nil {
			t.columns[p.positions[i]].declared = s.declared[i]
		}
	}
	names, values := pathColumns(t.location, file)
	for i, name := range names {
		if !slices.ContainsFunc(s.names, func(own string) bool { return strings.EqualFold(own, name) }) {
			p.positions, p.constants = append(p.positions, t.position(name, true, s)), append(p.constants, values[i])
		}
	}
	t.parts = append(t.parts, p)
	return t.surveyRows(ctx, p)
}

func (t *table) isPlain() bool {
	p := t.parts[0]
	info, err := os.Stat(p.path)
	return err == nil && info.Size() >= readInPlaceFrom && t.location.Root == "" && p.plain && !p.padded && p.dataAfter == 1 && p.header != nil &&
		len(p.setAside) == 0 && len(t.kept) == len(t.columns) && !slices.ContainsFunc(t.conversions, func(c conversion) bool { return !c.plain })
}

func (t *table) write(ctx context.Context, w *stagedWriter) error {
	cells := make([]cell, len(t.columns))
	for _, p := range t.parts {
		clear(cells)
		for i, value := range p.constants {
			cells[p.positions[len(p.names)+i]] = value
		}
		_, err := p.eachDataRow(ctx, func(r row) {
			if len(p.setAside) > 0 && r.line >= p.setAside[0] {
				return
			}
			for i := range p.names {
				cells[p.positions[i]] = r.at(i)
			}
			for _, i := range t.kept {
				w.write(t.columns[i].spell(cells[i], t.conversions[i], p.padded))
			}
		})
		if err != nil {
			return err
		}
	}
	if w.staged.Rows != t.rows {
		return fmt.Errorf("it had %d rows and then %d, so it is being written: try again", t.rows, w.staged.Rows)
	}
	return nil
}

// spell gives a value as it is staged.
func (c *column) spell(value cell, how conversion, padded bool) (text string, null bool) {
	isText := how.respell == nil
	if value.kind == written {
		trimmed := strings.TrimSpace(value.text)
		if padded || !isText {
			value.text = trimmed
		}
		if trimmed == "" {
			return value.text, value.text == ""
		}
		if missing, evenInText := c.nulls.match(trimmed); !c.keepText && (evenInText || missing && !isText) {
			return "", true
		}
	}
	switch {
	case isText:
		return value.text, false
	case value.kind == emptyText:
		return "", true
	}
	return how.respell(value), false
}
