package files

import (
	"math"
	"slices"
	"strings"
)

// The rows of a larger sheet are folded into one, apart from its first and last.
const maxLedgerCells = 4 << 20

// ledger is a sheet's rows with their numbers read, in which totals are sought.
type ledger struct {
	entries  []*entry
	measures []measure
	// labels are the columns that are not measures, and dated says which columns hold dates.
	labels []int
	dated  []bool
	looks  map[int]look
	// alike are the groups of rows that share a trait.
	alike [][]*entry
	// folded says that the last of the first so many unfolded entries stands for all the rows in the middle.
	folded   bool
	unfolded int
}

// measure is a column that is mostly numbers.
type measure struct {
	column, mark int
	// step is the last decimal place that its values are given to.
	step float64
	// identifies says that its numbers name the rows, so that their sums mean nothing.
	identifies bool
}

type entry struct {
	row
	index int
	// numbers has one for each measure, NaN where there is none. It is nil if the row has none at all.
	numbers []float64
	// rows is 1, unless others were folded into the entry.
	rows int
	// total says that the entry has been found to sum others.
	total bool
	// summed says that a total has been found to count it, which shows it to be data.
	summed bool
}

func (e *entry) isData() bool { return e.numbers != nil && !e.total }

// newLedger learns from a sheet's first rows which columns are measures.
func newLedger(s *sheet, first []row) *ledger {
	first = first[:min(len(first), headRows)]
	l := &ledger{looks: s.looks, dated: make([]bool, len(s.names)), unfolded: max(sampleRows, maxLedgerCells/len(s.names))}
	counts := make([]valueCounts, len(s.names))
	var pointLead int
	for i := range counts {
		counts[i] = countValues(first, i)
		pointLead += counts[i].numbers[byPoint] - counts[i].numbers[byComma]
	}
	usualMark := byPoint
	if pointLead < 0 || pointLead == 0 && s.separator == ';' {
		usualMark = byComma
	}
	if s.settings.Decimal != "" {
		usualMark = slices.Index(decimalMarks[:], s.settings.Decimal[0])
	}
	for i, count := range counts {
		mark := usualMark
		if other := 1 - mark; count.numbers[other] > count.numbers[mark] {
			mark = other
		}
		if count.numbers[mark]*2 > count.filled {
			l.measures = append(l.measures, measure{column: i, mark: mark, step: 1, identifies: isNamedAsCode(s.names[i])})
		} else {
			l.labels, l.dated[i] = append(l.labels, i), count.dates*2 > count.filled
		}
	}
	return l
}

type valueCounts struct {
	filled, dates int
	numbers       [len(decimalMarks)]int
}

func countValues(rows []row, column int) (counts valueCounts) {
	for _, r := range rows {
		c := r.at(column)
		if c.isBlank() || c.isMissing() {
			continue
		}
		counts.filled++
		for mark := range counts.numbers {
			if value, _ := amountOf(c, mark); !math.IsNaN(value) {
				counts.numbers[mark]++
			}
		}
		if c.isDate() {
			counts.dates++
		}
	}
	return counts
}

// amountOf is a cell's number or its length of time, with its decimal places. It is NaN for any other cell.
func amountOf(c cell, mark int) (value float64, places int) {
	text := strings.TrimSpace(c.text)
	if n, ok := readNumber(c.kind, text, mark); ok && n.extreme == "" {
		return n.approximate(), len(n.fraction)
	}
	if length, ok := parseDuration(text); ok {
		return length.Hours(), doubleDigits
	}
	return math.NaN(), 0
}

func (l *ledger) add(r row) {
	e := &entry{row: r, rows: 1}
	numbers := make([]float64, len(l.measures))
	for i := range l.measures {
		m := &l.measures[i]
		value, places := amountOf(r.at(m.column), m.mark)
		numbers[i], m.step = value, min(m.step, math.Pow10(-places))
		if !math.IsNaN(value) {
			e.numbers = numbers
		}
	}
	l.entries = append(l.entries, e)
	if len(l.entries) > l.unfolded+maxFooterRows {
		l.entries[l.unfolded-1].absorb(l.entries[l.unfolded])
		l.entries, l.folded = slices.Delete(l.entries, l.unfolded, l.unfolded+1), true
	}
}

// finish numbers the entries, and finds the serial numbers, which rise to the end with no leap that could be a total.
func (l *ledger) finish() {
	for i, e := range l.entries {
		e.index = i
	}
	for i := range l.measures {
		var values []float64
		sum := 0.0
		for _, e := range l.entries {
			if e.numbers != nil && e.rows == 1 && !math.IsNaN(e.numbers[i]) {
				values, sum = append(values, e.numbers[i]), sum+e.numbers[i]
			}
		}
		count := len(values)
		// Alone, 1, 2 and 3 may as well be two amounts and their total.
		isLongEnough := count > 3 || count == 3 && len(l.measures) > 1
		rises := isLongEnough && l.measures[i].step == 1 && slices.IsSorted(values) && len(slices.Compact(slices.Clone(values))) == count
		if rises && (values[count-1] == values[0]+float64(count-1) || values[count-1] < sum/3) {
			l.measures[i].identifies = true
		}
	}
}

func (e *entry) absorb(other *entry) {
	if other.numbers == nil {
		return
	}
	if e.numbers == nil {
		e.numbers = other.numbers
		return
	}
	for i, value := range other.numbers {
		e.numbers[i] = orZero(e.numbers[i]) + orZero(value)
	}
	e.rows += other.rows
}

func orZero(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

// equals reports whether a written total agrees with the sum of so many values, each of which may have been rounded.
func (m measure) equals(total, sum float64, values int) bool {
	size := math.Abs(total)
	rounding := 0.0
	if values > 1 {
		rounding = min(m.step*float64(values+1)/2, size*2e-4)
	}
	return math.Abs(total-sum) <= rounding+size*1e-9+1e-6
}

// mayOpenWithTotal reports whether one of the first entries outweighs all the others, as a total of rows further down would.
func (l *ledger) mayOpenWithTotal() bool {
	for i := range l.measures {
		var sizes []float64
		for _, e := range l.entries {
			if e.numbers != nil {
				sizes = append(sizes, math.Abs(orZero(e.numbers[i])))
			}
		}
		if len(sizes) > edgeRows && slices.Max(sizes[:edgeRows]) > 4*slices.Max(sizes[edgeRows:]) {
			return true
		}
	}
	return false
}

// run is the ledger in one direction, so that every total follows the rows that it sums.
type run struct {
	*ledger
	ordered []*entry
	upward  bool
	// before has, for each position, what the data before it adds up to.
	before []subtotal
}

// subtotal is a count of rows, and their sum in each measure.
type subtotal struct {
	rows int
	sums []float64
}

func (s subtotal) plus(e *entry) subtotal {
	if !e.isData() {
		return s
	}
	next := subtotal{s.rows + e.rows, slices.Clone(s.sums)}
	for i, value := range e.numbers {
		next.sums[i] += orZero(value)
	}
	return next
}

func (l *ledger) zero() subtotal { return subtotal{sums: make([]float64, len(l.measures))} }

func (l *ledger) run(upward bool) *run {
	r := &run{ledger: l, ordered: slices.Clone(l.entries), upward: upward, before: []subtotal{l.zero()}}
	if upward {
		slices.Reverse(r.ordered)
	}
	for i, e := range r.ordered {
		r.before = append(r.before, r.before[i].plus(e))
	}
	return r
}

func (r *run) position(e *entry) int {
	if r.upward {
		return len(r.ordered) - 1 - e.index
	}
	return e.index
}

// dataRows counts the rows that have numbers and are not yet known as totals.
func (r *run) dataRows() int { return r.before[len(r.ordered)].rows }
