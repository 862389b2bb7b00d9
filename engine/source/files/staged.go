package files

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// ReaderVersion changes whenever the same file would be read differently, so that earlier imports are made again.
const ReaderVersion = 3

// Staged is a table as CSV that needs no guessing: its values are spelt as DuckDB spells their types.
type Staged struct {
	Path    string
	Columns []source.Column
	Rows    int64
	// Written gives the names in the file of each column that is called otherwise here, such as email for email_2.
	Written map[string][]string
	// Descriptions give the unit of each column whose values lost it in becoming numbers.
	Descriptions map[string]string
	// Shapes give the structure, for json_transform, of each JSON column that can be lists and structs with nothing lost.
	Shapes map[string]string
	// Separator is set if Path is the user's own file, which was already so, below one header line.
	// If DuckDB reads that differently after all, Rewrite stages a copy.
	Separator string
	Rewrite   func() (*Staged, error)
	// Notes say how the rows were read. Their subject is left to whoever names the table.
	Notes []kg.Note
}

// stagedWriter writes rows in which every value is quoted, so that NULL differs from empty text.
type stagedWriter struct {
	staged *Staged
	out    *bufio.Writer
	column int
}

// stage creates the staged table's file, and lets fill write its rows.
func stage(staged *Staged, fill func(w *stagedWriter) error) (*Staged, error) {
	file, err := os.OpenFile(staged.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	staged.Rows = 0
	w := &stagedWriter{staged: staged, out: bufio.NewWriterSize(file, 1<<20)}
	return staged, errors.Join(fill(w), w.out.Flush(), file.Close())
}

// write adds the next cell. A failure to write shows when the file is flushed.
func (w *stagedWriter) write(text string, null bool) {
	if !null {
		_ = w.out.WriteByte('"')
		_, _ = w.out.WriteString(strings.ReplaceAll(text, `"`, `""`))
		_ = w.out.WriteByte('"')
	}
	end := byte(',')
	w.column++
	if w.column == len(w.staged.Columns) {
		w.column, end = 0, '\n'
		w.staged.Rows++
	}
	_ = w.out.WriteByte(end)
}

// BlobText spells bytes as DuckDB does: printable ASCII as it is, and the rest as \xNN.
func BlobText(blob []byte) string {
	var text strings.Builder
	for _, b := range blob {
		if b < ' ' || b > '~' || b == '\\' || b == '\'' || b == '"' {
			fmt.Fprintf(&text, `\x%02X`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}
