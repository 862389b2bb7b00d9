package files

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	if given == nil {
		at := headerIndex(head)
		if head = head[at:]; at > 0 {
			s.note(false, "the table starts at row %d, and what is above is set aside; if not, %s", head[0].line, advice(s.path, "header_row: 1"))
		}
	}
	width := len(head[0].cells)
	if s.separator == 0 || given != nil && *given == 0 {
		for _, r := range head {
			width = max(width, len(r.cells))
		}
	}
	if width > maxColumns {
		return fmt.Errorf("it has %d columns, and the limit is %d", width, maxColumns)
	}
	if s.dataAfter = head[0].line - 1; given == nil && looksLikeData(head) {
		s.note(true, "row %d looks like data, so the columns are numbered; to settle it, %s, or header_row: 0", head[0].line, advice(s.path, fmt.Sprintf("header_row: %d", head[0].line)))
	} else if given == nil || *given > 0 {
		s.header, s.dataAfter = head[0].cells, head[0].line
		if given == nil && isUnitsRow(head[1:]) {
			s.dataAfter = head[1].line
			s.note(false, "row %d holds units or a second header, and is set aside; to keep it, %s", s.dataAfter, advice(s.path, fmt.Sprintf("header_row: %d", head[0].line)))
		}
	}
	s.nameColumns(width)
	return nil
}

func (s *sheet) nameColumns(width int) {
	names, spaced := make([]string, width), 0
	for i := range names {
		text := row{cells: s.header}.at(i).text
		names[i] = strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", "")), " ")
		if s.unnamed = append(s.unnamed, names[i] == ""); strings.HasPrefix(text, " ") || strings.HasSuffix(text, " ") {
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
		startsTable := valuesFollow && (gap && below.filled() >= current.filled() || fuller) || len(below.cells) > len(current.cells) && fuller && gap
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
	if len(head) < 2 {
		return false
	}
	period := func(c cell) bool {
		text := strings.TrimSpace(c.text)
		_, isDate := parseMoment(text)
		return isDate || len(text) == 4 && atoi(text) >= 1900 && atoi(text) <= 2100
	}
	for i, c := range head[0].cells {
		if below := head[1].at(i); c.isValue() && below.isValue() && period(c) == period(below) && !isOneOfRun(head[0], i, period) {
			return true
		}
	}
	return false
}

// isOneOfRun reports whether a cell is among three or more periods in a row.
func isOneOfRun(r row, i int, period func(cell) bool) bool {
	for start := max(0, i-2); start <= i; start++ {
		if period(r.at(start)) && period(r.at(start+1)) && period(r.at(start+2)) {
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
		if slices.ContainsFunc(rows[1:], func(r row) bool { return !r.at(i).isBlank() && !r.at(i).isValue() }) || !rows[1].at(i).isValue() {
			aboveText++
		} else {
			aboveValues++
		}
	}
	return aboveValues > 0 && aboveText == 0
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
