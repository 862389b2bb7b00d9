package files

import (
	"fmt"
	"slices"
	"strings"
)

// cellKind says what the file's format already knows about a value.
type cellKind uint8

const (
	// written is someone's spelling, which may be of any type. Empty, it is NULL.
	written cellKind = iota
	// exactNumber is spelt with a point and no grouping.
	exactNumber
	// money is an exactNumber, a space, and the currency that a workbook shows it in.
	money
	// elapsedTime is a length of time, in hours, minutes and seconds.
	elapsedTime
	// flag is an exactNumber, 0 or 1, in a column declared boolean.
	flag
	// verbatim is text, whatever it looks like.
	verbatim
	// dateOrText is verbatim unless the whole column is dates.
	dateOrText
	// emptyText is NULL unless the column is text.
	emptyText
	nestedJSON
	blob
)

type cell struct {
	text string
	kind cellKind
}

// row is a line of a text file, a row of a workbook or database, or a JSON record. Its cells may be kept.
type row struct {
	line  int
	cells []cell
}

func (c cell) isBlank() bool { return strings.TrimSpace(c.text) == "" }

// isValue reports whether a cell is a number or date rather than a label.
func (c cell) isValue() bool {
	text := strings.TrimSpace(c.text)
	_, withPoint := readNumber(c.kind, text, byPoint)
	_, withComma := readNumber(c.kind, text, byComma)
	return withPoint || withComma || c.kind == elapsedTime || c.isDate()
}

func (c cell) isDate() bool {
	_, ok := parseMoment(strings.TrimSpace(c.text))
	return ok
}

// isAmount reports whether the file's format says that a cell is something to add up.
func (c cell) isAmount() bool {
	return c.kind == exactNumber || c.kind == money || c.kind == elapsedTime
}

func (r row) isBlank() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return !c.isBlank() })
}

func (r row) isLabels() bool { return !slices.ContainsFunc(r.cells, cell.isValue) }

func (r row) filled() int {
	filled := 0
	for _, c := range r.cells {
		if !c.isBlank() {
			filled++
		}
	}
	return filled
}

// lastLine allows for values that span lines.
func (r row) lastLine() int {
	last := r.line
	for _, c := range r.cells {
		last += strings.Count(c.text, "\n")
	}
	return last
}

func (r row) at(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return cell{}
}

// between is the row from one column up to another.
func (r row) between(from, to int) row {
	return row{r.line, slices.Clip(r.cells[min(from, len(r.cells)):min(to, len(r.cells))])}
}

// headsValues reports whether the row has a label in a column where another has a number or date.
func (r row) headsValues(other row) bool {
	for i, c := range r.cells {
		if !c.isBlank() && !c.isMissing() && !c.isValue() && other.at(i).isValue() {
			return true
		}
	}
	return false
}

func (r row) firstText() string {
	return strings.TrimSpace(r.cells[slices.IndexFunc(r.cells, func(c cell) bool { return !c.isBlank() })].text)
}

// oddRows counts rows of one kind, and remembers the first.
type oddRows struct{ count, firstLine int }

func (o *oddRows) add(r row) {
	o.count++
	if o.count == 1 {
		o.firstLine = r.line
	}
}

func (o oddRows) String() string {
	if o.count == 1 {
		return fmt.Sprintf("row %d", o.firstLine)
	}
	return fmt.Sprintf("row %d (and %d more)", o.firstLine, o.count-1)
}
