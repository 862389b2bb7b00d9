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
	staged := &Staged{Path: path, Rows: t.rows}
	for _, p := range t.parts {
		staged.Notes = append(staged.Notes, p.notes...)
	}
	staged.Notes = append(staged.Notes, typist.notes...)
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

// surveyRows shows every row of data to the columns, and finds the rows that are not data.
func (t *table) surveyRows(ctx context.Context, p *part) error {
	f := &footer{sheet: p.sheet}
	for _, position := range p.positions[:len(p.names)] {
		c := t.columns[position]
		f.columns, c.numbers[0].sum, c.numbers[1].sum = append(f.columns, c), 0, 0
	}
	var short, totals oddRows
	at := place{file: p.path}
	add := func(r row) {
		at.line, f.lastLine = r.line, r.line
		for i, c := range f.columns {
			c.add(r.at(i), &at)
		}
		if len(r.cells) < len(p.names) && p.separator != 0 && !p.unnamed[len(r.cells)] {
			short.add(r)
		}
		if p.byHand && p.settings.FooterRows == nil && isTotalLabel(r.firstText()) {
			totals.add(r)
		}
		f.above++
	}
	held, repeats, err := p.allButLast(ctx, add)
	if err != nil {
		return err
	}
	for i, r := range held {
		if p.settings.FooterRows != nil || f.setsAside(held[i:]) {
			p.setAside = append(p.setAside, r.line)
		} else {
			add(r)
		}
	}
	for i, value := range p.constants {
		t.columns[p.positions[len(p.names)+i]].add(value, &at)
	}
	if t.rows += f.above; short.count > 0 {
		p.note(false, "%s has too few values, and the rest are read as missing", short)
	}
	if repeats.count > 0 {
		p.note(false, "%s repeats the header, and is set aside", repeats)
	}
	if totals.count > 0 {
		p.note(true, "%s is labelled as a total but is counted as data, so sums may count twice; remove it or, %s (or 1, if it is the last row)", totals, advice(p.path, "footer_rows: 0"))
	}
	return nil
}

// allButLast visits the rows of data, but returns the last few, which may be a footer.
func (p *part) allButLast(ctx context.Context, visit func(row)) (held []row, repeats oddRows, err error) {
	hold := 0
	if p.byHand {
		if hold = maxFooterRows; p.settings.FooterRows != nil {
			hold = *p.settings.FooterRows
		}
	}
	repeats, err = p.eachDataRow(ctx, func(r row) {
		if held = append(held, r); len(held) > hold {
			visit(held[0])
			held = held[:copy(held, held[1:])]
		}
	})
	return held, repeats, err
}

// eachDataRow visits the rows below the header that are neither blank nor a repeat of it.
func (p *part) eachDataRow(ctx context.Context, visit func(row)) (repeats oddRows, err error) {
	seen := 0
	err = p.each(func(r row) error {
		if seen++; seen%4096 == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		switch {
		case !p.byHand:
			visit(r)
		case r.line <= p.dataAfter:
		case r.isBlank():
			p.plain = false
		case len(p.header) > 1 && slices.Equal(r.cells, p.header):
			repeats.add(r)
			p.plain = false
		case len(r.cells) > len(p.names) && !(row{cells: r.cells[len(p.names):]}).isBlank():
			return fmt.Errorf("row %d has %d values, and the header has %d: quote the values that contain the separator or, %s",
				r.line, len(r.cells), len(p.names), advice(p.path, "separator: X, header_row: N"))
		default:
			p.plain = p.plain && len(r.cells) == len(p.names)
			visit(r)
		}
		return nil
	})
	return repeats, err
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
