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
const readInPlaceFrom = 1 << 20

// Stage reads every row of a table to settle its types, and writes the rows to path as DuckDB spells them.
func Stage(ctx context.Context, location kg.Location, settings Settings, path string) (*Staged, error) {
	t := &table{location: location, match: commonPattern(location.Files), byName: map[string]*field{}}
	for _, file := range location.Files {
		if err := t.addFile(ctx, file, settings); err != nil {
			if location.Root != "" {
				err = fmt.Errorf("%s: %w", filepath.Base(file), err)
			}
			return nil, err
		}
	}
	staged := &Staged{
		Path: path, Rows: t.rows, Notes: t.fileNotes(),
		Written: map[string][]string{}, Descriptions: map[string]string{}, Shapes: map[string]string{},
	}
	for _, f := range t.fields {
		f.settle()
		if f.named || f.filled+f.missing.count > 0 {
			t.addOutput(staged, f)
		}
	}
	t.addSections(staged)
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
	// match is what an entry of the knowledge file would match its files by.
	match  string
	parts  []*part
	fields []*field
	byName map[string]*field
	rows   int64
	// outputs give the staged columns.
	outputs []output
}

// output is a staged column. Its values come from a field's column in the row's file, or from the row's place.
type output struct {
	from  *field
	spell func(c *column, value cell, p *part, line int) (text string, null bool)
}

func (t *table) addFile(ctx context.Context, file string, settings Settings) error {
	s, err := openSheet(ctx, t.location.Format, file, t.location.Object, settings)
	if err != nil {
		return err
	}
	p := &part{sheet: s, setAside: map[int]bool{}}
	for i, name := range s.names {
		f := t.field(name)
		p.fields = append(p.fields, f)
		f.named = f.named || s.unnamed == nil || !s.unnamed[i]
		if s.declared != nil {
			f.declared = s.declared[i]
		}
		if s.written != nil && s.written[i] != "" && s.written[i] != f.name && !slices.Contains(f.written, s.written[i]) {
			f.written = append(f.written, s.written[i])
		}
	}
	names, values := pathColumns(t.location, file)
	for i, name := range names {
		if f := t.field(name); !slices.Contains(p.fields, f) {
			f.named = true
			p.fields, p.constants = append(p.fields, f), append(p.constants, values[i])
		}
	}
	if err := p.survey(ctx); err != nil {
		return err
	}
	for i, f := range p.fields {
		f.columns = append(f.columns, p.columns[i])
	}
	t.parts, t.rows = append(t.parts, p), t.rows+p.rows
	return nil
}

// field finds or makes the field of a name, in any case.
func (t *table) field(name string) *field {
	key := strings.ToLower(name)
	if t.byName[key] == nil {
		t.byName[key] = &field{name: name, match: t.match}
		t.fields = append(t.fields, t.byName[key])
	}
	return t.byName[key]
}

func (t *table) addOutput(staged *Staged, f *field) {
	staged.Columns = append(staged.Columns, source.Column{Name: f.name, Type: f.how.sqlType})
	staged.Notes = append(staged.Notes, f.notes...)
	if f.description != "" {
		staged.Descriptions[f.name] = f.description
	}
	if f.written != nil {
		staged.Written[f.name] = f.written
	}
	if f.how.sqlType == "JSON" && f.shape.fitsStructure() {
		staged.Shapes[f.name] = f.shape.structure()
	}
	t.outputs = append(t.outputs, output{f, func(c *column, value cell, _ *part, _ int) (string, bool) { return c.spell(value, f.how) }})
	if f.numbers.currencies && f.how.respell != nil {
		name := t.addDerived(staged, f.name+"_currency", f, func(c *column, value cell, _ *part, _ int) (string, bool) {
			currency := currencyOf(c, value)
			return currency, currency == ""
		})
		message := fmt.Sprintf("column %s is in several currencies, and %s says which each value has", f.name, name)
		staged.Notes = append(staged.Notes, kg.Note{Column: f.name, Message: message})
	}
}

// addSections keeps the labels of the headings and totals that were set aside, which the rows beneath them do not repeat.
func (t *table) addSections(staged *Staged) {
	at := slices.IndexFunc(t.parts, func(p *part) bool { return len(p.sections) > 0 })
	if at < 0 {
		return
	}
	labels := t.parts[at].fields[t.parts[at].sectionColumn]
	name := t.addDerived(staged, "section", labels, func(_ *column, _ cell, p *part, line int) (string, bool) {
		return p.sections[line], p.sections[line] == ""
	})
	message := "column " + name + " gives the heading that each row stood under"
	staged.Notes = append(staged.Notes, kg.Note{Column: labels.name, Message: message})
}

// addDerived adds a column of text that is drawn from a field, and is hidden with it. It gives the name that was free.
func (t *table) addDerived(staged *Staged, wish string, from *field, spell func(*column, cell, *part, int) (string, bool)) string {
	name := wish
	for n := 2; t.byName[strings.ToLower(name)] != nil; n++ {
		name = fmt.Sprintf("%s_%d", wish, n)
	}
	staged.Columns = append(staged.Columns, source.Column{Name: name, Type: asText.sqlType})
	staged.Written[name] = append([]string{from.name}, from.written...)
	t.outputs = append(t.outputs, output{from, spell})
	return name
}

// The files of a stack tend to be laid out alike, so a few of their notes tell all.
const maxFileNotes = 6

func (t *table) fileNotes() []kg.Note {
	var cautions, others, ofColumns []kg.Note
	for _, p := range t.parts {
		for _, note := range p.notes {
			switch {
			case note.Column != "":
				if !slices.ContainsFunc(ofColumns, func(earlier kg.Note) bool { return earlier.Column == note.Column }) {
					ofColumns = append(ofColumns, note)
				}
			case note.Caution:
				cautions = append(cautions, note)
			default:
				others = append(others, note)
			}
		}
	}
	notes := slices.Concat(cautions, others)
	if more := len(notes) - maxFileNotes; more > 0 {
		notes = append(notes[:maxFileNotes], kg.Note{Message: fmt.Sprintf("its files have %d more notes on their layout", more)})
	}
	return append(notes, ofColumns...)
}

// isPlain reports whether the table is one large file that DuckDB would read just as it was surveyed.
func (t *table) isPlain() bool {
	p := t.parts[0]
	info, err := os.Stat(p.path)
	isLarge := err == nil && info.Size() >= readInPlaceFrom
	headerThenRows := p.plain && !p.padded && p.header != nil && p.dataAfter == 1 && len(p.setAside) == 0
	sameColumns := slices.EqualFunc(t.outputs, t.fields, func(o output, f *field) bool { return o.from == f && f.how.plain })
	return isLarge && t.location.Root == "" && headerThenRows && sameColumns
}

func (t *table) write(ctx context.Context, w *stagedWriter) error {
	for _, p := range t.parts {
		positions := make([]int, len(t.outputs))
		for i, o := range t.outputs {
			positions[i] = slices.Index(p.fields, o.from)
		}
		_, err := p.eachDataRow(ctx, func(r row) {
			for i, o := range t.outputs {
				switch at := positions[i]; {
				case at < 0:
					w.write("", true)
				case at < len(p.names):
					w.write(o.spell(p.columns[at], r.at(at), p, r.line))
				default:
					w.write(o.spell(p.columns[at], p.constants[at-len(p.names)], p, r.line))
				}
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
