package files

import (
	"math"
	"regexp"
	"strings"
)

// This many last rows are held back until the rest have shown what data looks like.
const maxFooterRows = 6

var totalLabel = regexp.MustCompile(`(?i)^(grand |sub-?|sous-)?(totals?|totale|totaal|totalt|sum|summe|suma|summa|gesamt|gesamtsumme|zwischensumme|итого|合计|合計|总计|합계):?$`)

func isTotalLabel(text string) bool {
	// Nearly every cell is spared the regular expression.
	return len(text) >= 3 && len(text) <= 16 && (text[0] >= 0x80 || strings.IndexByte("tTsSgGzZ", text[0]) >= 0) && totalLabel.MatchString(text)
}

// footer decides which of a sheet's last rows are not data.
type footer struct {
	*sheet
	// columns are in the sheet's order, and have seen only the rows above.
	columns  []*column
	above    int64
	lastLine int
	// ended says that a total or remark has been met, after which nothing is data.
	ended bool
}

// setsAside reports whether the first of the last rows is a total or a remark, and says so in a note.
func (f *footer) setsAside(rest []row) bool {
	r := rest[0]
	keep := advice(f.path, "footer_rows: 0")
	sums, others := f.compareWithSums(r)
	labelled, gaps := isTotalLabel(r.firstText()), f.hasUnusualCells(r)
	onlyRemarksFollow := true
	for _, later := range rest[1:] {
		onlyRemarksFollow = onlyRemarksFollow && (f.isRemark(later) || isTotalLabel(later.firstText()))
	}
	switch {
	case !onlyRemarksFollow:
		return false
	// Among a few rows, 10, 20 and 30 are data, unless the last has no proper name either.
	case sums > 0 && (labelled || others == 0 && gaps && (f.above >= 4 || f.above >= 2 && (r.at(0).isBlank() || f.breaksType(r)))):
		f.note(false, "row %d is the total of those above, and is set aside; to keep it, %s", r.line, keep)
	case f.isRemark(r) && (f.ended || gaps && (r.line > f.lastLine+1 || f.breaksType(r))):
		f.note(false, "row %d is a remark below the table, and is set aside; to keep it, %s", r.line, keep)
	case sums > 0 && others == 0 && f.above >= 4 && len(rest) == 1:
		f.note(true, "row %d equals the sum of those above, and is counted as data; %s, or footer_rows: 0 if it is data", r.line, advice(f.path, "footer_rows: 1"))
		return false
	default:
		return false
	}
	f.ended = true
	return true
}

// isRemark reports whether a row is one piece of text at the left of a wider table.
func (f *footer) isRemark(r row) bool {
	return len(f.columns) > 1 && r.filled() == 1 && !r.at(0).isBlank() && r.isLabels() || strings.HasPrefix(r.firstText(), "```")
}

// compareWithSums counts a row's numbers that are the sum of their column, and those that are not.
func (f *footer) compareWithSums(r row) (sums, others int) {
	for i, c := range f.columns {
		numeric, equal := false, false
		for mark := range c.numbers {
			n, ok := readNumber(r.at(i).kind, strings.TrimSpace(r.at(i).text), mark)
			if sum := c.numbers[mark].sum; ok {
				// A total is rounded to its last place, but may be off by a cent or two of rounding above.
				tolerance := math.Abs(sum)*1e-9 + math.Min(0.03, math.Abs(sum)*1e-4)
				numeric, equal = true, equal || sum != 0 && math.Abs(n.approximate()-sum) <= tolerance
			}
		}
		if equal {
			sums++
		} else if numeric {
			others++
		}
	}
	return sums, others
}

// hasUnusualCells reports whether a row leaves empty a column that is always filled, or has text among numbers.
func (f *footer) hasUnusualCells(r row) bool {
	for i, c := range f.columns {
		if r.at(i).isBlank() && c.filled >= f.above && c.filled > 0 {
			return true
		}
	}
	return f.breaksType(r)
}

func (f *footer) breaksType(r row) bool {
	c := f.columns[0]
	typed := c.numbers[0].perfect() || c.numbers[1].perfect() || c.dates[dayFirst].perfect() || c.dates[monthFirst].perfect()
	return typed && !r.at(0).isBlank() && !r.at(0).isValue() || strings.HasPrefix(r.firstText(), "```")
}
