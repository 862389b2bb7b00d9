package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"joinery/engine/source"
)

const (
	// maxSheetRows is the most rows that a sheet holds below its header.
	maxSheetRows = excelize.TotalRows - 1
	// A spreadsheet keeps this many digits of a number.
	sheetDigits = 15
)

// WriteWorkbook streams a result into one sheet, and returns the number of rows.
// What a spreadsheet would round is written as text, and no text is a formula.
func WriteWorkbook(ctx context.Context, from source.Streamer, request source.Request, path string) (rows int64, err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sink := &sheetSink{}
	if sink.sheet, err = book.NewStreamWriter(book.GetSheetName(0)); err != nil {
		return 0, err
	}
	if sink.styles, err = MomentStyles(book); err != nil {
		return 0, err
	}
	if request.MaxRows <= 0 || request.MaxRows > maxSheetRows {
		request.MaxRows = maxSheetRows + 1 // one more shows that the result does not fit
	}
	if err := source.Drain(ctx, from, request, sink); err != nil {
		return 0, err
	}
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	return sink.rows, errors.Join(sink.sheet.Flush(), book.Write(file), file.Close())
}

// MomentStyles adds to a workbook the styles that SheetCell needs.
func MomentStyles(book *excelize.File) (styles map[string]int, err error) {
	styles = map[string]int{}
	for sqlType, format := range map[string]string{"DATE": "yyyy-mm-dd", "TIMESTAMP": "yyyy-mm-dd hh:mm:ss"} {
		if styles[sqlType], err = book.NewStyle(&excelize.Style{CustomNumFmt: &format}); err != nil {
			return nil, err
		}
	}
	return styles, nil
}

type sheetSink struct {
	sheet   *excelize.StreamWriter
	styles  map[string]int
	columns []source.Column
	rows    int64
}

func (s *sheetSink) Begin(columns []source.Column) error {
	s.columns = columns
	names := make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return errors.Join(s.sheet.SetColWidth(1, len(names), 19), s.sheet.SetRow("A1", names))
}

func (s *sheetSink) Add(row []any) error {
	s.rows++
	if s.rows > maxSheetRows {
		return fmt.Errorf("a sheet holds %d rows, and the result has more: write it as .csv or .parquet", maxSheetRows)
	}
	for i, column := range s.columns {
		row[i] = SheetCell(row[i], column.Type, s.styles)
		if text, _ := row[i].(string); OverflowsCell(text) {
			return fmt.Errorf("a cell holds %d characters, and %s has more in row %d: write it as .csv or .parquet",
				excelize.TotalCellChars, column.Name, s.rows)
		}
	}
	return s.sheet.SetRow(fmt.Sprintf("A%d", s.rows+1), row)
}

// OverflowsCell reports whether a text is longer than a cell can hold.
func OverflowsCell(text string) bool {
	return len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars
}

// SheetCell is what a sheet holds for a cell of a result: a float, a date with its style, a truth value or text.
func SheetCell(value any, declared string, styles map[string]int) any {
	switch value.(type) {
	case nil, bool:
		return value
	case int64, json.Number:
		n, ok := parseNumber(source.Text(value), '.')
		floating := strings.Contains(strings.ToUpper(declared), "DOUBLE") || strings.Contains(strings.ToUpper(declared), "FLOAT")
		if ok && (floating || len(strings.TrimLeft(n.whole+n.fraction, "0")) <= sheetDigits) {
			return n.float()
		}
	}
	if !holdsMoments(declared) {
		return source.Text(value)
	}
	// A sheet has no zones, no days before 1900 and no time finer than a millisecond.
	moment, sqlType := resultMoment(value)
	if styles[sqlType] != 0 && moment.Year() > 1900 && moment.Nanosecond()%1e6 == 0 {
		return excelize.Cell{StyleID: styles[sqlType], Value: moment}
	}
	return source.Text(value)
}
