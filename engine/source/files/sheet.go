package files

import (
	"errors"
	"fmt"
	"path/filepath"

	"joinery/kg"
)

// sheet is the rows that one file gives to one table.
type sheet struct {
	path     string
	settings kg.FileSettings
	// each reads the rows afresh at every call.
	each func(visit func(row) error) error
	// names are distinct. Those that the file left blank are in unnamed.
	names   []string
	unnamed []bool
	// written are the names as the file has them, before repeats were numbered.
	written []string
	// declared are the types of columns that turn out empty, if the format has any.
	declared []string
	// byHand says that people lay such sheets out, with titles, gaps and totals. The rest is set only then.
	byHand bool
	header []cell
	// dataAfter is the last line before the data.
	dataAfter int
	// padded says that values have spaces around them, as the names have.
	padded bool
	// separator is that of delimited text, and plain says that DuckDB would split it in the same way.
	separator rune
	plain     bool
	// looks are those of a workbook's rows that have any, by line.
	looks map[int]look
	notes []kg.Note
}

func (s *sheet) note(caution bool, format string, args ...any) {
	s.notes = append(s.notes, kg.Note{Caution: caution, Message: "in " + filepath.Base(s.path) + ", " + fmt.Sprintf(format, args...)})
}

// noteColumn cautions only the queries that name a column.
func (s *sheet) noteColumn(name, format string, args ...any) {
	s.note(true, "column %s %s", name, fmt.Sprintf(format, args...))
	s.notes[len(s.notes)-1].Column = name
}

var errEmpty = errors.New("it is empty")
