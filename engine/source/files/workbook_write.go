package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"joinery/engine/source"
)

// MaxSheetRows is the most rows that a sheet holds below its header.
const MaxSheetRows = excelize.TotalRows - 1

// A spreadsheet keeps this many digits of a number.
const sheetDigits = 15

// WriteWorkbook writes a result as one sheet. What a spreadsheet would round is written as text, and no text is a formula.
func WriteWorkbook(path string, rows *source.Rows) (err error) {
	book := excelize.NewFile()
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	styles := map[string]int{}
	for sqlType, format := range map[string]string{"DATE": "yyyy-mm-dd", "TIMESTAMP": "yyyy-mm-dd hh:mm:ss"} {
		if styles[sqlType], err = book.NewStyle(&excelize.Style{CustomNumFmt: &format}); err != nil {
			return err
		}
	}
	cells := make([]any, len(rows.Columns))
	for i, column := range rows.Columns {
		cells[i] = column.Name
	}
	if err := errors.Join(sheet.SetColWidth(1, len(cells), 19), sheet.SetRow("A1", cells)); err != nil {
		return err
	}
	for n, row := range rows.Rows {
		for i, value := range row {
			cells[i] = sheetCell(value, rows.Columns[i].Type, styles)
			if text, _ := cells[i].(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("a cell holds %d characters, and %s has more in row %d: write it as .csv or .parquet", excelize.TotalCellChars, rows.Columns[i].Name, n+1)
			}
		}
		if err := sheet.SetRow(fmt.Sprintf("A%d", n+2), cells); err != nil {
			return err
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(sheet.Flush(), book.Write(file), file.Close())
}

func sheetCell(value any, declared string, styles map[string]int) any {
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
	// A sheet has no zones, no days before 1900 and no time finer than a millisecond.
	if moment, sqlType := resultMoment(value, declared); styles[sqlType] != 0 && moment.Year() > 1900 && moment.Nanosecond()%1e6 == 0 {
		return excelize.Cell{StyleID: styles[sqlType], Value: moment}
	}
	return source.Text(value)
}
