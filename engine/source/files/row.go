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
	_, byPoint := parseNumber(text, '.')
	_, byComma := parseNumber(text, ',')
	_, isDate := parseMoment(text)
	return byPoint || byComma || isDate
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

func (r row) firstText() string {
	return strings.TrimSpace(r.cells[slices.IndexFunc(r.cells, func(c cell) bool { return !c.isBlank() })].text)
}

// oddRows counts rows of one kind, and remembers the first.
type oddRows struct{ count, firstLine int }

func (o *oddRows) add(r row) {
	if o.count++; o.count == 1 {
		o.firstLine = r.line
	}
}

func (o oddRows) String() string {
	if o.count == 1 {
		return fmt.Sprintf("row %d", o.firstLine)
	}
	return fmt.Sprintf("row %d (and %d more)", o.firstLine, o.count-1)
}
