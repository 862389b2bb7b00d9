package files

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// match is a row that equals the sum of a block of rows next to it.
type match struct {
	*entry
	block []*entry
	// points say how unlikely that is by chance.
	points int
	// marks are those of the points that come from how the row looks.
	marks int
	// marked says that the row stands out from its block, and named that its label is a word for total.
	marked, named bool
	// record says that it has values of its own, such as a date or a serial number, as rows of data have.
	record bool
	// ownLabel is the column of a label that its block does not have, or -1.
	ownLabel int
}

// walk tries some rows of a run, in order, as totals. The rows already tried do not count in the sums of later ones.
type walk struct {
	*run
	// tried are positions, and taken what the first so many of them add up to.
	tried []int
	taken []subtotal
}

func (r *run) walk() *walk { return &walk{run: r, taken: []subtotal{r.zero()}} }

func (w *walk) take(at int) {
	w.tried, w.taken = append(w.tried, at), append(w.taken, w.taken[len(w.taken)-1].plus(w.ordered[at]))
}

const (
	// A block is sought after this many earlier totals, and after headings and gaps within this many rows.
	maxEarlierTotals = 256
	maxBlockSearch   = 400
	maxGroupStarts   = 16
	// Totals of the whole sheet are among this many rows at either end.
	edgeRows = 3
)

// starts are the positions where the block of a total may begin, nearest first.
func (w *walk) starts(at int) []int {
	previous := -1
	if len(w.tried) > 0 {
		previous = w.tried[len(w.tried)-1]
	}
	// An outer total or an opening balance may come between one block and the next.
	starts := []int{previous + 1, previous + 2, previous + 3}
	for i := at - 1; i > max(0, previous+1, at-maxBlockSearch) && len(starts) < maxGroupStarts; i-- {
		if w.beginsGroup(i) {
			starts = append(starts, i)
		}
	}
	// Only an outer total reaches back past others. It follows the total of its last group, or ends the sheet.
	followsTotal := previous >= 0 && w.before[at].rows == w.before[previous+1].rows
	if followsTotal || w.dataRows()-w.before[at].rows <= edgeRows {
		starts = append(starts, 0, 1)
	}
	for _, earlier := range w.tried[max(0, len(w.tried)-maxEarlierTotals):] {
		if followsTotal {
			starts = append(starts, earlier+1)
		}
	}
	slices.Sort(starts)
	starts = slices.DeleteFunc(slices.Compact(starts), func(start int) bool { return start >= at })
	slices.Reverse(starts)
	return starts
}

// beginsGroup reports whether a position follows a heading, a total or a gap, or starts a run of one label.
func (w *walk) beginsGroup(at int) bool {
	before, e := w.ordered[at-1], w.ordered[at]
	if !before.isData() || max(e.line-before.line, before.line-e.line) > 1 {
		return true
	}
	if len(w.labels) == 0 {
		return false
	}
	label := e.at(w.labels[0]).text
	return label != before.at(w.labels[0]).text && label == w.ordered[at+1].at(w.labels[0]).text
}

// addsUp reports whether some number of the row at a position is the sum of at least so many rows from start.
func (w *walk) addsUp(start, at, minRows int) bool {
	earlier, _ := slices.BinarySearch(w.tried, start)
	low, high, takenLow, takenHigh := w.before[start], w.before[at], w.taken[earlier], w.taken[len(w.tried)]
	rows := high.rows - low.rows - (takenHigh.rows - takenLow.rows)
	if rows < minRows {
		return false
	}
	zeros, others := 0, 0
	for i, value := range w.ordered[at].numbers {
		if w.measures[i].identifies {
			continue
		}
		equal := w.measures[i].equals(value, high.sums[i]-low.sums[i]-(takenHigh.sums[i]-takenLow.sums[i]), rows)
		if equal && value != 0 {
			return true
		}
		zeros += pointsIf(equal, 1)
		others += pointsIf(!equal && !math.IsNaN(value), 1)
	}
	return zeros > 0 && others == 0
}

// match finds a block that the row at a position sums, preferring one that leaves it nothing of its own.
func (w *walk) match(at int, starts []int, minRows int) *match {
	var found *match
	for _, start := range starts {
		if !w.addsUp(start, at, minRows) {
			continue
		}
		m := w.compare(start, at)
		if !m.record {
			return m
		}
		if found != nil {
			break
		}
		found = m
	}
	return found
}

// compare weighs the row at a position as the total of the rows from start.
func (w *walk) compare(start, at int) *match {
	m := &match{entry: w.ordered[at], ownLabel: -1}
	spansKnown, spansTried := false, false
	for i := start; i < at; i++ {
		_, isTried := slices.BinarySearch(w.tried, i)
		spansKnown, spansTried = spansKnown || w.ordered[i].total, spansTried || isTried
		if !isTried && w.ordered[i].isData() {
			m.block = append(m.block, w.ordered[i])
		}
	}
	sums, marks := w.compareNumbers(m), w.compareLabels(m)
	// An outer total follows the total of its last group, or sums the whole sheet.
	isOuter := (spansKnown || spansTried) && (m.block[len(m.block)-1] != w.ordered[at-1] || m.rowCount() == w.dataRows()-1)
	m.marks, m.marked = marks, marks > 0 || isOuter && spansKnown
	isNonzero := slices.ContainsFunc(m.numbers, func(value float64) bool { return orZero(value) != 0 })
	switch {
	case sums > 0:
		m.points = sums + min(m.rowCount()-2, 2) + marks + pointsIf(isOuter, 4)
	case marks >= 2 && m.rowCount() == 1 && isNonzero:
		m.points = 2 // the total of one row says little, unless it stands out and has fellows
	}
	return m
}

func (m *match) rowCount() (rows int) {
	for _, e := range m.block {
		rows += e.rows
	}
	return rows
}

// spread describes one measure of a block.
type spread struct {
	sum, least, most float64
	values, nonzero  int
}

func spreadOf(block []*entry, measure int) spread {
	s := spread{least: math.Inf(1), most: math.Inf(-1)}
	for _, e := range block {
		if value := e.numbers[measure]; !math.IsNaN(value) {
			s.sum, s.least, s.most, s.values = s.sum+value, min(s.least, value), max(s.most, value), s.values+e.rows
			if value != 0 {
				s.nonzero += e.rows
			}
		}
	}
	return s
}

// compareNumbers gives points for the sums: one for each digit of the longest, up to four, and some for further columns.
func (l *ledger) compareNumbers(m *match) int {
	digits, sums, means := 0, 0, 0
	for i, value := range m.numbers {
		s := spreadOf(m.block, i)
		isSum := l.measures[i].equals(value, s.sum, s.values)
		switch {
		case math.IsNaN(value) || s.values == 0:
		case l.measures[i].identifies:
			m.record = m.record || value != s.least || value != s.most
		case isSum && value != 0 && s.nonzero > 1:
			digits, sums = max(digits, significantDigits(s.sum)), sums+1
		case isSum:
		case s.least < s.most && l.measures[i].equals(value, s.sum/float64(s.values), s.values):
			means = 1
		// An average or a ratio of totals lies among the values above it.
		case (value < s.least || value > s.most) && value != float64(s.values):
			m.record = true
		}
	}
	if sums == 0 {
		return 0
	}
	return min(digits, 4) + 3*min(sums-1, 2) + means
}

func significantDigits(value float64) int {
	mantissa, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', 9, 64), "e")
	return len(strings.TrimRight(strings.Replace(mantissa, ".", "", 1), "0"))
}

// standing is how the cells of a row differ from those of its block.
type standing struct {
	// blanks are in columns that the block fills, and labels are texts that the block does not have.
	blanks, labels int
	// misplaced is a label among numbers or dates. echo is one that contains its block's own, as "North total" does.
	misplaced, echo, totalWord bool
	// alone is a label in a column that the block leaves empty.
	alone bool
}

// compareLabels gives points for the ways in which a row stands out from its block.
func (l *ledger) compareLabels(m *match) int {
	var s standing
	for _, column := range l.labels {
		l.compareLabel(m, column, &s)
	}
	for i, measure := range l.measures {
		if c := m.at(measure.column); math.IsNaN(m.numbers[i]) && !c.isBlank() && !c.isMissing() {
			s.misplaced = true
			s.addLabel(m, measure.column)
		} else if c.isBlank() && spreadOf(m.block, i).values == m.rowCount() {
			s.blanks++
		}
	}
	m.record = m.record || s.labels > 1 || m.named && s.labels > 0
	look := l.lookOf(m.entry)
	styled := !slices.ContainsFunc(m.block, func(e *entry) bool { return l.lookOf(e) == look })
	bare := s.labels == 0 && s.blanks > 0
	return min(s.blanks, 3) + pointsIf(bare, min(s.blanks, 2)) + pointsIf(s.misplaced, 3) + pointsIf(s.echo, 2) +
		pointsIf(s.totalWord, 3) + pointsIf(styled, 3) + pointsIf(s.alone && s.blanks > 0, 1)
}

func pointsIf(holds bool, points int) int {
	if holds {
		return points
	}
	return 0
}

func (l *ledger) compareLabel(m *match, column int, s *standing) {
	var theirs []string
	for _, e := range m.block {
		if text := strings.TrimSpace(e.at(column).text); text != "" {
			theirs = append(theirs, text)
		}
	}
	alwaysFilled := len(theirs) == len(m.block)
	theirs = slices.Compact(theirs)
	shared := ""
	if len(theirs) == 1 {
		shared = theirs[0]
	}
	switch c, text := m.at(column), strings.TrimSpace(m.at(column).text); {
	case text == "" || c.isMissing() && !slices.Contains(theirs, text):
		s.blanks += pointsIf(alwaysFilled, 1)
	case text == shared:
	case c.isValue():
		m.record = true
	default:
		s.misplaced = s.misplaced || l.dated[column]
		s.alone = s.alone || len(theirs) == 0
		s.echo = s.echo || shared != "" && strings.Contains(text, shared)
		s.addLabel(m, column)
	}
}

func (s *standing) addLabel(m *match, column int) {
	text := strings.TrimSpace(m.at(column).text)
	s.totalWord = s.totalWord || slices.ContainsFunc(edgeWords(text), isTotalLabel)
	if isTotalLabel(text) {
		m.named = true
		return
	}
	s.labels++
	m.ownLabel = column
}

// lookOf adds a label's indentation to what the workbook says of a row.
func (l *ledger) lookOf(e *entry) look {
	look := l.looks[e.line]
	if len(l.labels) > 0 && !e.at(l.labels[0]).isBlank() {
		label := e.at(l.labels[0]).text
		look.indent += len(label) - len(strings.TrimLeft(label, " \u00a0"))
	}
	return look
}
