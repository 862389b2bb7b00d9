package files

import (
	"context"
	"fmt"
	"slices"
)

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
