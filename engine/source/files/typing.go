package files

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// conversion is how a column is read.
type conversion struct {
	sqlType string
	// respell gives DuckDB's spelling of a value of one file's column. It is nil for text.
	respell func(c *column, value cell) string
	// plain says that no value needs respelling.
	plain bool
}

var asText = conversion{sqlType: "VARCHAR", plain: true}

func unchanged(_ *column, value cell) string { return value.text }

// field is a column of a table, gathered from the column of that name in each of its files.
type field struct {
	name string
	// named says that some file gives the name, and written how the files spell it, where that differs.
	named   bool
	written []string
	// declared is the type if there are no values to go by.
	declared string
	// match is what an entry of the knowledge file would match the table's files by.
	match   string
	columns []*column
	shape   shape

	// The rest is set by settle. numbers and dates add up the reading that was chosen for each file.
	tally
	numbers numberReading
	dates   reading
	how     conversion
	notes   []kg.Note
	// description gives a unit that the values showed and the numbers do not.
	description string
}

func (f *field) note(caution bool, format string, args ...any) {
	f.notes = append(f.notes, kg.Note{Column: f.name, Caution: caution, Message: "column " + f.name + " " + fmt.Sprintf(format, args...)})
}

// find gives the first of the files' columns that passes a test, or nil.
func (f *field) find(test func(*column) bool) *column {
	if at := slices.IndexFunc(f.columns, test); at >= 0 {
		return f.columns[at]
	}
	return nil
}

// fitsEveryFile reports whether each file's values can be read with some mark, or in some order.
func (f *field) fitsEveryFile(of convention) bool {
	return f.find(func(c *column) bool { return c.filled > 0 && len(of(c).fitting) == 0 }) == nil
}

func (f *field) keepTextAdvice() string { return advice(f.match, fmt.Sprintf("text: [%q]", f.name)) }

// settle chooses the field's type, and notes what there is to say about it.
func (f *field) settle() {
	f.settleConventions()
	for _, c := range f.columns {
		f.merge(&c.tally)
		f.numbers.merge(&c.numbers[c.mark.chosen])
		f.dates.merge(c.dates[c.order.chosen].reading)
	}
	if f.find(func(c *column) bool { return c.keepText }) != nil {
		f.how = asText
		return
	}
	f.how = f.convert()
	missing := f.missing.count
	if f.how.respell == nil {
		missing = f.sqlNulls
		f.noteSpellings()
	}
	f.how.plain = f.how.plain && missing == 0 && f.untidy.count == 0
	switch {
	case missing == 0 || f.columns[0].nulls.given != nil:
	case f.how.respell == nil:
		f.note(false, `has NULL or \N, read as missing (%d in all)`, missing)
	default:
		f.note(false, "has words such as %s, read as missing (%d in all)", f.missing.first, missing)
	}
}

func (f *field) noteSpellings() {
	if f.untidy.count > 0 && !f.columns[0].file.padded {
		f.note(false, "has stray spaces or loose accents, as in %s, which are tidied (%d in all); to keep them, %s",
			f.untidy.first, f.untidy.count, f.keepTextAdvice())
	}
	if c := f.find(func(c *column) bool { return c.spellings.sameLabel[0] != "" }); c != nil {
		f.note(false, "has both %.40q and %.40q, which count as different values", c.spellings.sameLabel[0], c.spellings.sameLabel[1])
	}
}

func (f *field) convert() conversion {
	switch {
	case f.filled == 0 && f.declared != "":
		return conversion{sqlType: f.declared, respell: unchanged}
	case f.filled == 0:
		return asText
	case f.nested == f.filled:
		return f.asNested()
	case f.blobs == f.filled:
		return conversion{sqlType: "BLOB", respell: unchanged}
	case f.booleans.perfect():
		return conversion{sqlType: "BOOLEAN", respell: unchanged, plain: true}
	case f.durations.perfect() && f.durations.elapsed:
		return f.asDurations()
	case f.fitsEveryFile(markOf) && f.numbers.unitIsSound():
		return f.asNumbers()
	case f.fitsEveryFile(orderOf):
		return f.asMoments()
	}
	f.explainNearMiss()
	return asText
}

func (f *field) asNumbers() conversion {
	if f.holdsCodes() {
		f.note(false, "is left as text, because it seems to hold codes, and %s would lose a zero as a number", f.paddedFraction.first)
		return asText
	}
	if c := f.find(func(c *column) bool { return c.mark.open }); c != nil {
		f.note(true, `is left as text, because %s may have a decimal mark or a thousands separator: %s or decimal: ","`,
			c.twoSizes.first, advice(f.matchFor(c), `decimal: "."`))
		return asText
	}
	sqlType := f.numbers.sqlType()
	if sqlType == "VARCHAR" {
		f.note(false, "is left as text, because no number type holds all its digits")
		return asText
	}
	f.noteNumbers()
	anyByComma := f.find(func(c *column) bool { return c.mark.chosen == byComma }) != nil
	return conversion{sqlType: sqlType, plain: !anyByComma && !f.dressed, respell: func(c *column, value cell) string {
		n, _ := readNumber(value.kind, value.text, c.mark.chosen)
		return n.String()
	}}
}

// matchFor is what an entry should match to settle one file's doubt. It spares the files that are written in another way.
func (f *field) matchFor(c *column) string {
	proves := func(other *column) bool { return len(other.mark.fitting) == 1 || len(other.order.fitting) == 1 }
	if f.find(proves) != nil {
		return c.file.path
	}
	return f.match
}

func (f *field) noteNumbers() {
	isSurprising := func(c *column) bool {
		return c.mark.decidedBy != "" && (c.mark.chosen == byComma || c.twoSizes.with[byComma])
	}
	if c := f.find(isSurprising); c != nil {
		f.note(false, "has %s, read with the decimal mark %q that %s use", c.twoSizes.first, decimalMarks[c.mark.chosen], c.mark.decidedBy)
	}
	if c := f.find(func(c *column) bool { return c.spellings.sameNumber[0] != "" }); c != nil && !isNamedAsAmount(f.name) {
		f.note(true, "has both %s and %s, which are read as one number; if they are different codes, %s",
			c.spellings.sameNumber[0], c.spellings.sameNumber[1], f.keepTextAdvice())
	}
	switch r := &f.numbers; {
	case r.currencies:
	case r.unit == "%":
		f.note(false, "has percentages, read as fractions: 12%% is 0.12")
		f.description = "A fraction: 0.12 is 12%."
	case r.unit != "":
		f.note(false, "is in %s, and is read as plain numbers", r.unit)
		f.description = "In " + r.unit + "."
	case f.mayBeSerialDates():
		f.note(true, "has numbers that look like a spreadsheet's serial dates, which count days from 1899-12-30: save them as dates")
	}
}

var dateWords = words.Set("date day datum fecha at on timestamp datetime")

// mayBeSerialDates reports whether a column is named as a date, and its largest number would be one between 1982 and 2064.
func (f *field) mayBeSerialDates() bool {
	name := words.OfName(f.name)
	isNamedAsDate := len(name) > 0 && dateWords[name[len(name)-1]] && !slices.Contains(name, "per")
	return isNamedAsDate && f.numbers.largest > 30_000 && f.numbers.largest < 60_000
}

var (
	codeWords = words.Set("account acct gl konto compte cuenta code id no nr sku version release section chapter clause paragraph wbs ref")
	// amountWords name columns in which people type both 5.5 and 5.50.
	amountWords = words.Set("amount amt price cost total value sum fee tax rate balance revenue sales salary pay weight hours qty quantity")
)

func isNamedAsAmount(name string) bool {
	return slices.ContainsFunc(words.OfName(name), func(word string) bool { return amountWords[word] })
}

func isNamedAsCode(name string) bool {
	parts := words.OfName(name)
	if len(parts) > 1 && (parts[len(parts)-1] == "number" || parts[len(parts)-1] == "num") {
		return true
	}
	return len(parts) > 0 && codeWords[parts[len(parts)-1]] && !isNamedAsAmount(name)
}

var periodWords = words.Set("year quarter month week")

// isNamedAsLabel reports whether a column's numbers name things, and are not added up.
func isNamedAsLabel(name string) bool {
	return isNamedAsCode(name) || periodWords[strings.ToLower(name)]
}

// holdsCodes reports whether values such as 4000.10 name things, so that their last zero matters.
func (f *field) holdsCodes() bool {
	if f.paddedFraction.count == 0 || f.dressed {
		return false
	}
	isOutline := f.find(func(c *column) bool { return c.spellings.outline }) != nil
	return isNamedAsCode(f.name) || isOutline && !isNamedAsAmount(f.name)
}

var (
	identifier = regexp.MustCompile(`^[\w-]*\d[\w-]*$`)
	codeName   = regexp.MustCompile(`(?i)(code|zip|phone|text|label|[_ ](id|no))$`)
)

// explainNearMiss says why a column that is mostly numbers or dates stays text, in which 9 is more than 10.
func (f *field) explainNearMiss() {
	best, what := f.dates, "dates"
	if !f.codes && f.numbers.fits >= best.fits {
		best, what = f.numbers.reading, "numbers"
	}
	if f.durations.elapsed && f.durations.fits > best.fits {
		best, what = f.durations.reading, "lengths of time"
	}
	if best.fits == 0 || best.fits < f.filled-best.fits {
		return
	}
	if best.misfits.count == 0 {
		reason := "they do not fit the decimal or dates that joinery.yaml gives"
		if f.numbers.unit != "" {
			reason = "only some are in " + f.numbers.unit
		}
		f.note(true, "has %s but is left as text, because %s: mend that or, %s", what, reason, f.keepTextAdvice())
		return
	}
	misfit := best.misfits.first
	// Whole numbers among the likes of C1042 are identifiers, which are rightly text.
	wholeNumbers := what == "numbers" && f.numbers.scale == 0 && f.numbers.unit == ""
	identifiers := wholeNumbers && (identifier.MatchString(misfit.text) || codeName.MatchString(f.name))
	f.note(!identifiers, "is mostly %s but is left as text, because of %s (%d such in all): mend the file or, %s or text: [%q]",
		what, misfit, best.misfits.count, advice(f.match, fmt.Sprintf("nulls: [%q]", misfit.excerpt())), f.name)
}

// currencyOf is the currency that a value of the field is written or formatted with, if any.
func currencyOf(c *column, value cell) string {
	n, _ := readNumber(value.kind, tidy(value.text), c.mark.chosen)
	return n.unit
}
