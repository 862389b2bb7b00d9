package files

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
)

// conversion is how a column is read.
type conversion struct {
	sqlType string
	// respell gives DuckDB's spelling of a value. It is nil for text.
	respell func(value cell) string
	// plain says that no value needs respelling.
	plain bool
}

var asText = conversion{sqlType: "VARCHAR", plain: true}

// typist settles the types of a table's columns, and keeps what there is to say about them.
type typist struct {
	settings kg.FileSettings
	// match is what an entry of the knowledge file would match the table's files by.
	match string
	// commaSeparated files rarely have a decimal comma, which would need quotes.
	commaSeparated bool
	// marks and orders are those that some column proves the file to use.
	marks, orders []int
	notes         []kg.Note
}

func (t *typist) convert(columns []*column) []conversion {
	for _, c := range columns {
		if marks := t.fittingMarks(c); len(marks) == 1 && !slices.Contains(t.marks, marks[0]) {
			t.marks = append(t.marks, marks[0])
		}
		if orders := t.fittingOrders(c); len(orders) == 1 && !slices.Contains(t.orders, orders[0]) {
			t.orders = append(t.orders, orders[0])
		}
	}
	conversions := make([]conversion, len(columns))
	for i, c := range columns {
		conversions[i] = t.convertColumn(c)
		missing := c.missing
		if conversions[i].respell == nil {
			missing = c.sqlNulls
		}
		if c.keepText {
			continue
		}
		conversions[i].plain = conversions[i].plain && missing == 0 && (!c.padded || conversions[i].respell == nil)
		if missing > 0 && t.settings.Nulls == nil && conversions[i].respell == nil {
			t.note(c, false, `has NULL or \N, read as missing (%d in all)`, missing)
		} else if missing > 0 && t.settings.Nulls == nil {
			t.note(c, false, "has words such as %s, read as missing (%d in all)", c.firstMissing, missing)
		}
	}
	return conversions
}

func (t *typist) note(c *column, caution bool, format string, args ...any) {
	t.notes = append(t.notes, kg.Note{Column: c.name, Caution: caution, Message: "column " + c.name + " " + fmt.Sprintf(format, args...)})
}

func (t *typist) fittingMarks(c *column) []int {
	var marks []int
	for mark := range c.numbers {
		allowed := t.settings.Decimal == "" || t.settings.Decimal[0] == decimalMarks[mark]
		if r := &c.numbers[mark]; allowed && !c.keepText && r.perfect() && r.unitIsSound() {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (t *typist) fittingOrders(c *column) []int {
	var fitting, customary []int
	for order := range c.dates {
		if c.keepText || !c.dates[order].perfect() || t.settings.Dates != "" && t.settings.Dates != dateOrders[order] {
			continue
		}
		if fitting = append(fitting, order); c.customary[order] == c.filled {
			customary = append(customary, order)
		}
	}
	if len(customary) > 0 {
		return customary
	}
	return fitting
}

func (t *typist) convertColumn(c *column) conversion {
	unchanged := func(value cell) string { return value.text }
	switch {
	case c.keepText:
		return asText
	case c.filled == 0 && c.declared != "":
		return conversion{sqlType: c.declared, respell: unchanged}
	case c.filled == 0:
		return asText
	case c.nested == c.filled:
		return conversion{sqlType: "JSON", respell: unchanged}
	case c.blobs == c.filled:
		return conversion{sqlType: "BLOB", respell: unchanged}
	case c.booleans.perfect():
		return conversion{sqlType: "BOOLEAN", respell: unchanged, plain: true}
	}
	if marks := t.fittingMarks(c); len(marks) > 0 {
		return t.convertNumbers(c, marks)
	}
	if orders := t.fittingOrders(c); len(orders) > 0 {
		return t.convertMoments(c, orders)
	}
	t.explainNearMiss(c)
	return asText
}

var dateName = regexp.MustCompile(`(?i)(^|[^a-z])(date|day|datum)$`)

func (t *typist) convertNumbers(c *column, marks []int) conversion {
	mark := marks[0]
	if len(marks) > 1 && c.twoNumbers.text != "" {
		switch {
		case t.commaSeparated && !c.twoByComma && !slices.Contains(t.marks, 1):
		case len(t.marks) == 1:
			if mark = t.marks[0]; mark == 1 || c.twoByComma {
				t.note(c, false, "has %s, read with the decimal mark %q that the other columns use", c.twoNumbers, decimalMarks[mark])
			}
		default:
			t.note(c, true, "is left as text, because %s may have a decimal mark or a thousands separator: %s", c.twoNumbers, advice(t.match, `decimal: "."`)+` or decimal: ","`)
			return asText
		}
	}
	r := &c.numbers[mark]
	sqlType := r.sqlType()
	switch {
	case sqlType == "VARCHAR":
		t.note(c, false, "is left as text, because no number type holds all its digits")
		return asText
	case r.unit == "%":
		t.note(c, false, "has percentages, read as fractions: 12%% is 0.12")
	case r.unit != "":
		t.note(c, false, "is in %s, and is read as plain numbers", r.unit)
	case r.whole == len("45000") && dateName.MatchString(c.name):
		t.note(c, false, "has numbers that may be a spreadsheet's serial dates, which count days from 1899-12-30")
	}
	return conversion{sqlType: sqlType, plain: mark == 0 && !c.dressed, respell: func(value cell) string {
		n, _ := readNumber(value.kind, value.text, mark)
		return n.String()
	}}
}

func (t *typist) convertMoments(c *column, orders []int) conversion {
	order := orders[0]
	if len(orders) > 1 && c.twoDates.text != "" {
		if len(t.orders) != 1 || !slices.Contains(orders, t.orders[0]) {
			t.note(c, true, "is left as text, because every date, such as %s, fits more than one order of day and month: %s or dates: %s",
				c.twoDates, advice(t.match, "dates: "+dateOrders[orders[0]]), dateOrders[orders[1]])
			return asText
		}
		order = t.orders[0]
		t.note(c, false, "has %s, read in the order %s that the other columns use", c.twoDates, dateOrders[order])
	}
	if c.zones > 0 && c.zones < c.clocks {
		t.note(c, true, "is left as text, because only some of its times have a zone: mend the file or, %s", advice(t.match, fmt.Sprintf("text: [%q]", c.name)))
		return asText
	}
	if m, ok := parseMoment(c.shortYear.text); ok {
		t.note(c, false, "has two-digit years, taken to be from %d to %d: %s is %s", 1900+centuryPivot, 1999+centuryPivot, c.shortYear, m.spell(order))
	}
	sqlType := "DATE"
	switch {
	case c.zones > 0:
		if sqlType = "TIMESTAMP WITH TIME ZONE"; c.nanoseconds {
			t.note(c, false, "is kept to the microsecond")
		}
	case c.nanoseconds:
		sqlType = "TIMESTAMP_NS"
	case c.clocks > 0:
		sqlType = "TIMESTAMP"
	}
	return conversion{sqlType: sqlType, plain: !c.dressed, respell: func(value cell) string {
		m, _ := parseMoment(value.text)
		if m.plain {
			return value.text
		}
		return m.spell(order)
	}}
}

// explainNearMiss says why a column that is mostly numbers or dates stays text, in which 9 is more than 10.
func (t *typist) explainNearMiss(c *column) {
	best, what := &reading{}, ""
	for mark := range c.numbers {
		if r := &c.numbers[mark].reading; !c.codes && r.fits > best.fits {
			best, what = r, "numbers"
		}
	}
	for order := range c.dates {
		if r := &c.dates[order]; r.fits > best.fits {
			best, what = r, "dates"
		}
	}
	if best.fits == 0 || best.fits < c.filled-best.fits {
		return
	}
	keep := fmt.Sprintf("text: [%q]", c.name)
	if best.misfits == 0 {
		unit := cmp.Or(c.numbers[0].unit, c.numbers[1].unit)
		reason := "they do not fit the decimal or dates that joinery.yaml gives"
		if unit != "" {
			reason = "only some are in " + unit
		}
		t.note(c, true, "has %s but is left as text, because %s: mend that or, %s", what, reason, advice(t.match, keep))
		return
	}
	// Whole numbers among the likes of C1042 are identifiers, which are rightly text.
	identifiers := what == "numbers" && max(c.numbers[0].scale, c.numbers[1].scale) == 0 && (identifier.MatchString(best.firstMisfit.text) || codeName.MatchString(c.name))
	t.note(c, !identifiers, "is mostly %s but is left as text, because of %s (%d such in all): mend the file or, %s or %s",
		what, best.firstMisfit, best.misfits, advice(t.match, fmt.Sprintf("nulls: [%q]", strings.ToValidUTF8(best.firstMisfit.text[:min(40, len(best.firstMisfit.text))], ""))), keep)
}

var (
	identifier = regexp.MustCompile(`^[\w-]*\d[\w-]*$`)
	codeName   = regexp.MustCompile(`(?i)(code|zip|phone|text|label|[_ ](id|no))$`)
)
