package files

import (
	"cmp"
	"context"
	"maps"
	"math"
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
	if p.looks == nil && !p.showsSignsOfTotals(l, last) {
		return nil, nil
	}
	l = newLedger(p.sheet, first)
	_, err := p.eachDataRow(ctx, l.add)
	return l, err
}

func (p *part) showsSignsOfTotals(first *ledger, last []row) bool {
	for _, m := range first.measures {
		r := p.columns[m.column].numbers[m.mark]
		for _, later := range last {
			value, _ := amountOf(later.at(m.column), m.mark)
			r.addToSum(orZero(value))
		}
		if r.mayHaveTotal {
			return true
		}
	}
	endsLabelled := slices.ContainsFunc(last, func(r row) bool { return isTotalLabel(r.firstText()) })
	return endsLabelled || len(p.labelled) > 0 || first.mayOpenWithTotal() || len(first.findTotals()) > 0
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
	suspects = slices.DeleteFunc(suspects, func(e *entry) bool { return e.total })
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

// totalsByFormula marks the rows whose formulas say that they are totals, which holds even if they have no saved result.
func (l *ledger) totalsByFormula() (totals []*entry) {
	for i, e := range l.entries {
		look := l.looks[e.line]
		if look.formula == noSummary {
			continue
		}
		labels := l.labelCount(e)
		isSparse := labels <= 1 && look.formula == sumsRows || i > 0 && labels < l.labelCount(l.entries[i-1])
		followsTotal := len(totals) > 0 && totals[len(totals)-1].line == e.line-1
		standsOut := !look.typedNumbers && (look.bold || isSparse || followsTotal)
		if standsOut || slices.ContainsFunc(edgeWords(e.firstText()), isTotalLabel) {
			totals = append(totals, e)
		}
	}
	// If most rows are worked out from others, that is how the data is made.
	if len(totals)*3 > len(l.entries)*2 {
		return nil
	}
	for _, e := range totals {
		e.total = true
	}
	return totals
}

func (l *ledger) labelCount(e *entry) (count int) {
	for _, column := range l.labels {
		count += pointsIf(!e.at(column).isBlank(), 1)
	}
	return count
}

// meansBesideTotals marks the last rows that give the mean of the data, if they stand next to a total.
func (l *ledger) meansBesideTotals() (means []*entry) {
	r := l.run(false)
	for _, alone := range r.lastRows() {
		e := alone[0]
		neighbours := l.entries[max(0, e.index-1):min(len(l.entries), e.index+2)]
		if isMean, _ := r.summarisesAll(e); isMean && slices.ContainsFunc(neighbours, func(n *entry) bool { return n.total }) {
			e.total, means = true, append(means, e)
		}
	}
	return means
}

// otherSuspects are the rows that look like summaries, though they are not the sum of a block.
func (l *ledger) otherSuspects() []*entry {
	var suspects []*entry
	for _, e := range l.entries {
		if l.looks[e.line].formula != noSummary && len(suspects)*3 <= len(l.entries)*2 {
			suspects = append(suspects, e)
		}
	}
	r := l.run(false)
	for _, alone := range r.lastRows() {
		if isMean, isNearSum := r.summarisesAll(alone[0]); isMean || isNearSum {
			suspects = append(suspects, alone[0])
		}
	}
	for _, members := range l.traits() {
		if r.equalsTheRest(members) {
			return append(suspects, members...)
		}
	}
	return suspects
}

// summarisesAll reports whether a row stands out from all above it, and has their mean, or a number near their sum.
func (r *run) summarisesAll(e *entry) (isMean, isNearSum bool) {
	if r.before[e.index].rows < 3 {
		return false, false
	}
	m := &match{entry: e, block: slices.DeleteFunc(slices.Clone(r.entries[:e.index]), func(above *entry) bool { return !above.isData() })}
	marks := r.compareLabels(m)
	if marks == 0 || m.record {
		return false, false
	}
	for i, value := range e.numbers {
		s := spreadOf(m.block, i)
		mean := s.sum / float64(s.values)
		if s.values >= 3 && s.least < s.most && !r.measures[i].identifies {
			isMean = isMean || value != math.Trunc(value) && math.Abs(value-mean) <= min(0.005, math.Abs(mean)*1e-3)
			isNearSum = isNearSum || (marks > 1 || s.values > 5) && value > 1.5*s.most && value >= s.sum*0.6 && value <= s.sum*1.5
		}
	}
	return isMean, isNearSum
}

// equalsTheRest reports whether a few rows add up to the same as all the others, as totals do that stand apart from their groups.
func (r *run) equalsTheRest(members []*entry) bool {
	rest := r.dataRows() - len(members)
	if len(members) < 2 || rest < 2*len(members) {
		return false
	}
	for i, m := range r.measures {
		own := spreadOf(members, i)
		others := r.before[len(r.ordered)].sums[i] - own.sum
		// The more rows there are, the more sets of them to try, and the more digits it takes to rule out chance.
		isPrecise := !m.identifies && significantDigits(own.sum) >= 2 && math.Abs(own.sum)/m.step >= 5*float64(rest)
		if isPrecise && m.equals(own.sum, others, 1) {
			return r.lacksOwnValues(members)
		}
	}
	return false
}

// lacksOwnValues reports whether the members' dates all occur in other rows. Payments that settle invoices have their own.
func (l *ledger) lacksOwnValues(members []*entry) bool {
	for _, column := range l.labels {
		counts := map[string]int{}
		for _, e := range l.entries {
			counts[e.at(column).text]++
		}
		isOwn := func(e *entry) bool {
			return counts[e.at(column).text] == 1 && strings.ContainsAny(e.at(column).text, "0123456789")
		}
		if slices.ContainsFunc(members, isOwn) {
			return false
		}
	}
	return true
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
