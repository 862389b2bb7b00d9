package files

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg/words"
)

const (
	// The header and the separator are found in this many rows.
	headRows = 200
	// The header is among this many.
	maxTitleRows = 50
	maxColumns   = 16_384
)

var errEnough = errors.New("enough rows")

// head gives the first rows that are not blank, from a line on.
func (s *sheet) head(from int) ([]row, error) {
	var head []row
	err := s.each(func(r row) error {
		if r.line >= from && !r.isBlank() {
			head = append(head, r)
		}
		if len(head) == headRows {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return head, err
}

// findHeader finds the column names below any titles, and where the data begins.
func (s *sheet) findHeader() error {
	s.byHand = true
	given := s.settings.HeaderRow
	from := 0
	if given != nil {
		from = *given
	}
	head, err := s.head(from)
	switch {
	case err != nil:
		return err
	case from > 0 && (len(head) == 0 || head[0].line != from):
		return fmt.Errorf("header_row in joinery.yaml is %d, and that row is empty", from)
	case len(head) == 0:
		return errEmpty
	}
	at, doubt := 0, ""
	if given == nil {
		at, doubt = chooseHeader(head)
	}
	head = head[at:]
	width := len(head[0].cells)
	if s.separator == 0 || given != nil && *given == 0 {
		for _, r := range head {
			width = max(width, len(r.cells))
		}
	}
	if width > maxColumns {
		return fmt.Errorf("it has %d columns, and the limit is %d", width, maxColumns)
	}
	s.header, s.dataAfter = head[0].cells, head[0].line
	if given == nil {
		s.confirmHeader(head, at > 0, doubt)
	} else if *given == 0 {
		s.header, s.dataAfter = nil, 0
	}
	s.nameColumns(width)
	return nil
}

// chooseHeader gives the index of the header, and what speaks against it, if anything.
func chooseHeader(head []row) (at int, doubt string) {
	at = headerIndex(head)
	if at == 0 {
		return 0, ""
	}
	// A header with blank names is shaped like a title that stands right above the table.
	above, chosen := head[at-1], head[at]
	mayBeHeader := above.lastLine()+1 == chosen.line && above.isLabels() && len(above.cells) >= len(chosen.cells)
	switch {
	case mayBeHeader && looksLikeData(head[at:]):
		return at - 1, "has blank names, but the row below it looks like data"
	case mayBeHeader && !headsAnyValues(head[at:]):
		return at, "is taken for the header, but may be data under a header with blank names"
	}
	return at, ""
}

// confirmHeader says how the first row was taken, and withdraws it if it looks like data.
func (s *sheet) confirmHeader(head []row, belowTitles bool, doubt string) {
	line := head[0].line
	fixHere := advice(s.path, fmt.Sprintf("header_row: %d", line))
	if belowTitles {
		s.note(false, "the table starts at row %d, and what is above is set aside; if not, %s", line, advice(s.path, "header_row: 1"))
	}
	switch {
	case doubt != "":
		s.note(true, "row %d %s; to settle it, %s, or another row", line, doubt, fixHere)
	case looksLikeData(head):
		s.header, s.dataAfter = nil, line-1
		s.note(true, "row %d looks like data, so the columns are numbered; to settle it, %s, or header_row: 0", line, fixHere)
	case isUnitsRow(head[1:]):
		s.dataAfter = head[1].line
		s.note(!readsAsUnits(head[1]), "row %d is set aside as units or a second header; to keep it as data, %s", s.dataAfter, fixHere)
	}
}

func (s *sheet) nameColumns(width int) {
	names, spaced := make([]string, width), 0
	s.unnamed = make([]bool, width)
	for i := range names {
		text := row{cells: s.header}.at(i).text
		names[i] = strings.Join(strings.Fields(tidy(strings.ReplaceAll(text, "\x00", ""))), " ")
		s.unnamed[i] = names[i] == ""
		if strings.HasPrefix(text, " ") || strings.HasSuffix(text, " ") {
			spaced++
		}
	}
	s.written = names
	s.names, s.padded = distinctNames(names), spaced > 0 && spaced >= width-1
}

// headerIndex finds the first row that is as wide as the table, and is not itself a title or a row of group names.
func headerIndex(head []row) int {
	// The widest of the later rows, since titles come first and data may have gaps.
	width := 0
	for _, r := range head[(len(head)-1)/2:] {
		width = max(width, r.filled())
	}
	candidates := head[:min(len(head), maxTitleRows)]
	at := max(0, slices.IndexFunc(candidates, func(r row) bool {
		return r.filled()*2 > width && !strings.HasPrefix(r.firstText(), "# ") || r.filled() == width-1 && r.at(0).isBlank()
	}))
	for next := at + 1; next < len(candidates)-1; next++ {
		current, below := head[at], head[next]
		gap := below.line > head[next-1].lastLine()+1
		valuesFollow := !slices.ContainsFunc(head[next+1:min(len(head), next+4)], row.isLabels) && len(head)-next > next-at
		fuller := below.filled() > current.filled() && (below.filled() > current.filled()+1 || !current.at(0).isBlank())
		// Two rows of labels are a title and a header only if values follow, or if the first is too narrow for the rest.
		tooNarrow := len(below.cells) > len(current.cells) && fuller && gap
		startsTable := tooNarrow || valuesFollow && (fuller || gap && below.filled() >= current.filled())
		if below.isLabels() && startsTable && !slices.ContainsFunc(below.cells, cell.isMissing) {
			at = next
		} else if !below.isLabels() && below.filled() > 2 {
			break
		}
	}
	return at
}

// looksLikeData reports whether the first row has values like those below, other than the years or dates that head a wide table.
func looksLikeData(head []row) bool {
	for i, c := range head[0].cells {
		if !c.isValue() || isOneOfRun(head[0], i) {
			continue
		}
		if len(head) == 1 && !isPeriod(c) {
			return true
		}
		below := slices.IndexFunc(head[1:], func(r row) bool { return !r.at(i).isBlank() })
		if below >= 0 && head[1+below].at(i).isValue() && isPeriod(c) == isPeriod(head[1+below].at(i)) {
			return true
		}
	}
	return !headsAnyValues(head) && recursBelow(head)
}

// headsAnyValues reports whether the first row has a label above numbers or dates, which data would not.
func headsAnyValues(head []row) bool {
	return slices.ContainsFunc(head[1:min(len(head), 10)], head[0].headsValues)
}

var (
	digitRuns = regexp.MustCompile(`\d+`)
	address   = regexp.MustCompile(`^(\S+@\S+\.\pL+|https?://\S+)$`)
)

// recursBelow reports whether a label of the first row comes again in its column, or one that differs only as codes and addresses do.
func recursBelow(head []row) bool {
	form := func(c cell) string {
		if len(c.text) > maxLabelBytes {
			return ""
		}
		return digitRuns.ReplaceAllString(address.ReplaceAllString(strings.TrimSpace(c.text), "@"), "0")
	}
	for i, c := range head[0].cells {
		own := form(c)
		isAlike := func(r row) bool { return form(r.at(i)) == own && !slices.Equal(r.cells, head[0].cells) }
		if len(own) > 1 && !c.isValue() && slices.ContainsFunc(head[1:], isAlike) || own == "@" {
			return true
		}
	}
	return false
}

func isPeriod(c cell) bool {
	text := strings.TrimSpace(c.text)
	return c.isDate() || len(text) == 4 && atoi(text) >= 1900 && atoi(text) <= 2100
}

// isOneOfRun reports whether a cell is among three or more periods in a row.
func isOneOfRun(r row, i int) bool {
	for start := max(0, i-2); start <= i; start++ {
		if isPeriod(r.at(start)) && isPeriod(r.at(start+1)) && isPeriod(r.at(start+2)) {
			return true
		}
	}
	return false
}

// isUnitsRow reports whether the first row has only labels, each above a column of nothing but values.
func isUnitsRow(rows []row) bool {
	if len(rows) < 3 || !rows[0].isLabels() {
		return false
	}
	aboveValues, aboveText := 0, 0
	for i, c := range rows[0].cells {
		if c.isBlank() || c.isMissing() {
			continue
		}
		hasText := func(r row) bool { return !r.at(i).isBlank() && !r.at(i).isValue() }
		if slices.ContainsFunc(rows[1:], hasText) || !rows[1].at(i).isValue() {
			aboveText++
		} else {
			aboveValues++
		}
	}
	return aboveValues > 0 && aboveText == 0
}

// unitSigns are brackets, a sign such as % or the slash of km/h, or a short word such as kg or kWh.
var unitSigns = regexp.MustCompile(`^[(\[].*[)\]]$|[%°/²³\p{Sc}]|^\p{Ll}\pL{0,2}$`)

// readsAsUnits reports whether a row is clearly units, and not a first row of data with words for its numbers.
func readsAsUnits(r row) bool {
	return r.filled() > 2 || !slices.ContainsFunc(r.cells, func(c cell) bool {
		text := strings.TrimSpace(c.text)
		return text != "" && !unitSigns.MatchString(text) && !words.IsCurrency(text)
	})
}

// distinctNames names the unnamed, and numbers those that DuckDB would take for an earlier one.
func distinctNames(names []string) []string {
	taken := map[string]bool{}
	distinct := make([]string, len(names))
	for i, name := range names {
		if name == "" {
			name = fmt.Sprintf("column%d", i+1)
		}
		distinct[i] = name
		for n := 2; taken[strings.ToLower(distinct[i])]; n++ {
			distinct[i] = fmt.Sprintf("%s_%d", name, n)
		}
		taken[strings.ToLower(distinct[i])] = true
	}
	return distinct
}
