package files

import (
	"context"
	"fmt"
	"slices"

	"joinery/engine/source"
)

const (
	// This many first rows are kept, to be compared with each other.
	sampleRows = 2000
	// The last rows are held back in batches, since moving them up at every row would be slow.
	holdBatch = 64
)

// part is a sheet, and how it fits its table.
type part struct {
	*sheet
	// fields are the table's that the sheet's columns go to. Those of constants follow.
	fields  []*field
	columns []*column
	// constants are the values that come from the file's path.
	constants []cell
	// setAside are the lines of totals, headings and remarks.
	setAside map[int]bool
	// sections are the headings that lines stood under, which were written in sectionColumn.
	sections      map[int]string
	sectionColumn int
	// doubtsTotals says that a caution already speaks of rows that may be totals.
	doubtsTotals bool
	// marks and orders are those that some column proves the file to use.
	marks, orders []int

	seen
}

// seen is what a pass over the rows of data has met.
type seen struct {
	rows     int64
	lastLine int
	sample   []row
	short    oddRows
	// labelled are the rows that call themselves a total.
	labelled []row
}

// survey shows every row of data to the columns, and finds the rows that are not data.
func (p *part) survey(ctx context.Context) error {
	last, repeats, err := p.surveyAllButLast(ctx)
	if err == nil && p.byHand {
		last, err = p.setAsideTotals(ctx, last)
	}
	if err != nil {
		return err
	}
	p.surveyLast(last)
	for i, value := range p.constants {
		p.columns[len(p.names)+i].add(value, &place{file: p.path})
	}
	for i := range p.names {
		p.columns[i].compareSpellings(p.sample, i)
	}
	if p.short.count > 0 {
		p.note(false, "%s has too few values, and the rest are read as missing", p.short)
	}
	if repeats.count > 0 {
		p.note(false, "%s repeats the header, and is set aside", repeats)
	}
	if p.byHand {
		p.warnOfLabelledTotals()
		p.warnOfSecondTable()
	}
	p.weighConventions()
	p.sample, p.labelled = nil, nil
	return nil
}

// surveyAllButLast starts afresh. It returns the last few rows unseen, as they may be a footer.
func (p *part) surveyAllButLast(ctx context.Context) (last []row, repeats oddRows, err error) {
	p.seen, p.columns = seen{}, nil
	for _, f := range p.fields {
		p.columns = append(p.columns, &column{
			file: p, shape: &f.shape, keepText: source.Matches(f.name, p.settings.Text...),
			nulls: nullSpellings{given: p.settings.Nulls, untyped: p.separator != 0},
		})
	}
	hold := 0
	if p.byHand {
		hold = maxFooterRows
		if p.settings.FooterRows != nil {
			hold = *p.settings.FooterRows
		}
	}
	release := func() {
		ready := max(0, len(last)-hold)
		p.add(last[:ready]...)
		last = slices.Delete(last, 0, ready)
	}
	repeats, err = p.eachDataRow(ctx, func(r row) {
		last = append(last, r)
		if len(last) == hold+holdBatch {
			release()
		}
	})
	release()
	return last, repeats, err
}

// add takes rows as data.
func (p *part) add(rows ...row) {
	at := place{file: p.path}
	for _, r := range rows {
		at.line, p.lastLine = r.line, r.line
		for i, c := range p.columns[:len(p.names)] {
			c.add(r.at(i), &at)
		}
		if len(r.cells) < len(p.names) && p.separator != 0 && !p.unnamed[len(r.cells)] {
			p.short.add(r)
		}
		if p.byHand && len(p.labelled) < sampleRows && isTotalLabel(r.firstText()) {
			p.labelled = append(p.labelled, r)
		}
		if len(p.sample) < sampleRows {
			p.sample = append(p.sample, r)
		}
		p.rows++
	}
}

// eachDataRow visits the rows below the header that are not blank, a repeat of it, or set aside.
func (p *part) eachDataRow(ctx context.Context, visit func(row)) (repeats oddRows, err error) {
	count := 0
	err = p.each(func(r row) error {
		count++
		if count%4096 == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		switch {
		case !p.byHand:
			visit(r)
		case r.line <= p.dataAfter || p.setAside[r.line]:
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

// warnOfSecondTable looks for another table below the first, or beside it.
func (p *part) warnOfSecondTable() {
	const mend = "give each table a file, a sheet or an Excel Table of its own"
	for i := 1; i < len(p.sample)-1; i++ {
		above, r, below := p.sample[i-1], p.sample[i], p.sample[i+1]
		if r.line > above.lastLine()+1 && r.filled() > 1 && r.isLabels() && r.headsValues(below) && r.headsValues(above) {
			p.note(true, "row %d looks like the header of a second table, whose rows are counted with the first: %s", r.line, mend)
			return
		}
	}
	for gap := 2; gap < len(p.names)-2; gap++ {
		if !p.unnamed[gap] || p.columns[gap].filled > 0 || p.unnamed[gap+1] {
			continue
		}
		left, right := solidRows(p.sample, 0, gap), solidRows(p.sample, gap+1, len(p.names))
		if left > 0 && right > 0 && left != right {
			p.note(true, "the columns after the empty column %d end at another row, so they look like a second table: %s", gap+1, mend)
			return
		}
	}
}

// solidRows counts the first rows that have several values between two columns. It is 0 if a later row has any.
func solidRows(rows []row, from, to int) int {
	count := 0
	for i, r := range rows {
		switch filled := r.between(from, to).filled(); {
		case filled > 1 && count == i:
			count++
		case filled > 0:
			return 0
		}
	}
	return count
}
