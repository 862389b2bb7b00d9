package files

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// totalLabel is further evidence where it matches. No total needs it in order to be found.
var totalLabel = regexp.MustCompile(`(?i)^(grand |sub-?|sous-)?` +
	`(totals?|totale|totaal|totalt|sum|summe|suma|summa|gesamt|gesamtsumme|zwischensumme|итого|合计|合計|总计|小计|小計|합계):?$`)

func isTotalLabel(text string) bool {
	// Nearly every cell is spared the regular expression.
	mayBe := len(text) >= 3 && len(text) <= 16 && (text[0] >= 0x80 || strings.IndexByte("tTsSgGzZ", text[0]) >= 0)
	return mayBe && totalLabel.MatchString(text)
}

// keepsTotals reports whether joinery.yaml says that every row is data.
func (s *sheet) keepsTotals() bool {
	if s.settings.Totals != nil {
		return !*s.settings.Totals
	}
	return s.settings.FooterRows != nil && *s.settings.FooterRows == 0
}

// setAsideTotals finds the totals, and surveys the rows again if some had been counted. It returns the last rows that remain.
func (p *part) setAsideTotals(ctx context.Context, last []row) ([]row, error) {
	if p.keepsTotals() {
		return last, nil
	}
	l, err := p.readLedger(ctx, last)
	if err != nil || l == nil {
		return last, err
	}
	p.actOn(l)
	if lines := slices.Collect(maps.Keys(p.setAside)); len(lines) > 0 && slices.Min(lines) <= p.lastLine {
		last, _, err = p.surveyAllButLast(ctx)
	}
	return slices.DeleteFunc(last, func(r row) bool { return p.setAside[r.line] }), err
}

// readLedger gives all the rows, or nil for a large sheet that shows no sign of a total, and so need not be read again.
func (p *part) readLedger(ctx context.Context, last []row) (*ledger, error) {
	if p.settings.FooterRows != nil {
		for _, r := range last {
			p.setAside[r.line] = true
		}
		last = nil
	}
	isWhole := p.rows == int64(len(p.sample))
	first := p.sample
	if isWhole {
		first = slices.Concat(first, last)
	}
	l := newLedger(p.sheet, first)
	for _, r := range first {
		l.add(r)
	}
	if isWhole {
		return l, nil
	}
	hasSubtotals := len(p.looks) > 0 || len(p.labelled) > 0 || p.hasLeapedToItsSum(l, nil) || l.mayOpenWithTotal() || len(l.findTotals()) > 0
	endsLabelled := slices.ContainsFunc(last, func(r row) bool { return isTotalLabel(r.firstText()) })
	if !hasSubtotals && !endsLabelled && !p.hasLeapedToItsSum(l, last) {
		return nil, nil
	}
	l = newLedger(p.sheet, first)
	if !hasSubtotals {
		l.unfolded = headRows // only the last rows are in question
	}
	_, err := p.eachDataRow(ctx, l.add)
	return l, err
}

// hasLeapedToItsSum reports whether a number among the surveyed rows, or some more, is of the size of the sum of those above.
func (p *part) hasLeapedToItsSum(l *ledger, more []row) bool {
	return slices.ContainsFunc(l.measures, func(m measure) bool {
		r := p.columns[m.column].numbers[m.mark]
		for _, later := range more {
			value, _ := amountOf(later.at(m.column), m.mark)
			r.addToSum(orZero(value))
		}
		return r.mayHaveTotal
	})
}

// actOn sets aside the ledger's totals, and says what was done and what is in doubt.
func (p *part) actOn(l *ledger) {
	byVerdict := map[verdict][]*entry{certain: l.totalsByFormula()}
	families := l.findTotals()
	var suspects []*entry
	for _, f := range families {
		if p.settings.Totals != nil && !l.folded {
			f.verdict = certain
		}
		for _, m := range f.matches {
			byVerdict[f.verdict] = append(byVerdict[f.verdict], m.entry)
		}
		suspects = append(suspects, f.misfits...)
	}
	byVerdict[certain] = append(byVerdict[certain], l.meansBesideTotals()...)
	suspects = append(suspects, l.otherSuspects()...)
	suspects = slices.DeleteFunc(suspects, func(e *entry) bool { return e.total || e.summed })
	if p.settings.Totals != nil {
		byVerdict[certain], suspects = append(byVerdict[certain], suspects...), nil
	}
	for _, e := range slices.Concat(byVerdict[certain], byVerdict[likely]) {
		p.setAside[e.line] = true
	}
	p.findSections(l, slices.DeleteFunc(families, func(f *family) bool { return f.verdict < likely }))

	settle := advice(p.path, "totals: true") + " if so, or totals: false if it is data"
	if rows := rowsOf(byVerdict[certain]); rows.count > 0 {
		p.note(false, "%s is the total of other rows, and is set aside; to keep it, %s", rows, advice(p.path, "totals: false"))
	}
	if rows := rowsOf(byVerdict[likely]); rows.count > 0 {
		p.note(true, "%s equals the sum of the rows next to it, and is set aside as a likely total; %s", rows, settle)
	}
	if rows := rowsOf(byVerdict[possible]); rows.count > 0 {
		p.note(true, "%s equals the sum of the rows next to it, and is counted as data but may be a total; %s", rows, settle)
	}
	if rows := rowsOf(suspects); rows.count > 0 {
		p.note(true, "%s is counted as data but looks like a total or another summary, so sums may count twice; %s", rows, settle)
	}
	p.doubtsTotals = len(byVerdict[possible])+len(suspects) > 0
}

func rowsOf(entries []*entry) (rows oddRows) {
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.line, b.line) })
	for _, e := range slices.Compact(entries) {
		rows.add(e.row)
	}
	return rows
}

// warnOfLabelledTotals speaks of rows that call themselves totals but do not add up, such as those of filtered or rounded rows.
func (p *part) warnOfLabelledTotals() {
	if len(p.labelled) == 0 || p.keepsTotals() || p.doubtsTotals {
		return
	}
	// One complete row with further labels is about something called Total.
	first := p.labelled[0]
	labels := slices.DeleteFunc(slices.Clone(first.cells), func(c cell) bool { return c.isValue() && !c.isDate() })
	if len(p.labelled) == 1 && first.filled() == len(p.names) && len(labels) > 1 {
		return
	}
	p.note(true, "%s is labelled as a total but is counted as data, so sums may count twice; remove it or, %s if it is data",
		oddRows{len(p.labelled), first.line}, advice(p.path, "totals: false"))
}

// findSections sets aside the headings of groups that have totals, and keeps their labels, or those of totals that head their groups.
func (p *part) findSections(l *ledger, families []*family) {
	type section struct {
		*match
		heading *entry
		column  int
	}
	var sections []section
	groups := 0
	for _, f := range families {
		for _, m := range f.matches {
			groups++
			if top := m.block[0].index; !f.upward && top > 0 && l.entries[top-1].isHeading() {
				heading := l.entries[top-1]
				sections = append(sections, section{m, heading, slices.IndexFunc(heading.cells, func(c cell) bool { return !c.isBlank() })})
			} else if f.upward && m.ownLabel >= 0 {
				sections = append(sections, section{m, m.entry, m.ownLabel})
			}
		}
	}
	// A lone row without numbers may be data.
	if len(sections) < 2 || len(sections)*2 < groups {
		return
	}
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(len(a.block), len(b.block)) })
	p.sections, p.sectionColumn = map[int]string{}, sections[0].column
	var headings []*entry
	for _, s := range sections {
		if !s.heading.total {
			p.setAside[s.heading.line], headings = true, append(headings, s.heading)
		}
		for _, e := range s.block {
			if s.column == p.sectionColumn && p.sections[e.line] == "" {
				p.sections[e.line] = tidy(s.heading.at(s.column).text)
			}
		}
	}
	if rows := rowsOf(headings); rows.count > 0 {
		p.note(false, "%s is the heading of a group, and is set aside", rows)
	}
}

func (e *entry) isHeading() bool { return e.numbers == nil && !e.total && e.filled() == 1 }
