package files

import (
	"regexp"
	"strings"
)

// look is what a workbook says of a row, beyond its values.
type look struct {
	bold            bool
	indent, outline int
	formula         summary
	// typedNumbers says that a row with such a formula also has numbers that someone typed.
	typedNumbers bool
}

// summary is what a formula makes of the other rows of its own column.
type summary int

const (
	noSummary summary = iota
	// describesRows is an average, a count or the like of the rows from the first on.
	describesRows
	sumsRows
)

var (
	cellReference = regexp.MustCompile(`\$?\b[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?\b`)
	sumCall       = regexp.MustCompile(`\b(SUM|SUBTOTAL|AGGREGATE|SUMIFS?|SUMPRODUCT)\(`)
	describeCall  = regexp.MustCompile(`\b(AVERAGE|MEDIAN|MIN|MAX|COUNTA?|STDEV[.SP]*)\(`)
	// onlyAddition is what is left of the likes of C4+C7-C9 without its references.
	onlyAddition = regexp.MustCompile(`^[-+=() ]+$`)
)

// summaryOf tells a total from the formulas of ordinary rows, which read their own row, another sheet, or one cell above.
func summaryOf(formula string, at position, firstDataRow int) summary {
	if formula == "" || strings.ContainsAny(formula, "![") {
		return noSummary
	}
	formula = strings.ToUpper(formula)
	references := cellReference.FindAllString(formula, -1)
	inColumn, fromFirstRow := 0, false
	for _, reference := range references {
		a := parseArea(reference)
		readsOwnRow := a.top <= at.row && at.row < a.bottom
		if readsOwnRow && !strings.Contains(formula, "SUMIF") {
			return noSummary
		}
		if a.left == at.column && a.right == at.column+1 && a.bottom > firstDataRow {
			inColumn++
			fromFirstRow = fromFirstRow || a.top <= firstDataRow && a.bottom > a.top+1
		}
	}
	switch {
	case inColumn == 0:
		return noSummary
	case sumCall.MatchString(formula):
		return sumsRows
	case inColumn > 1 && inColumn == len(references) && onlyAddition.MatchString(cellReference.ReplaceAllString(formula, "")):
		return sumsRows
	case fromFirstRow && describeCall.MatchString(formula):
		return describesRows
	}
	return noSummary
}
