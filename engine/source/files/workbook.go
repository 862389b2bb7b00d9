package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"joinery/kg"
)

// A workbook is read in memory, which takes several times its unpacked size.
const maxWorkbookBytes = 400 << 20

// workbook is an open xlsx file.
type workbook struct {
	*excelize.File
	path  string
	epoch time.Time
	// shows is what each style makes of a number.
	shows map[int]numberStyle
}

func withWorkbook(path string, use func(*workbook) error) error {
	file, err := excelize.OpenFile(path, excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes})
	if err != nil {
		return fmt.Errorf("it is not an xlsx workbook of up to %d MiB unpacked and without a password: %w", maxWorkbookBytes>>20, err)
	}
	defer func() { _ = file.Close() }()
	book := &workbook{File: file, path: path, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), shows: map[int]numberStyle{}}
	if properties, err := file.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		book.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return use(book)
}

// listWorkbook finds a table in each sheet that is not empty.
func listWorkbook(path string, settings Settings) (*Listing, error) {
	listing := &Listing{}
	var sheets []*sheet
	var names []string
	err := withWorkbook(path, func(book *workbook) error {
		for _, name := range book.GetSheetList() {
			s, err := book.sheet(name, settings, headRows*5)
			if err == nil {
				sheets, names = append(sheets, s), append(names, name)
			} else if !errors.Is(err, errEmpty) {
				listing.Unreadable = append(listing.Unreadable, kg.Note{Subject: path, Message: fmt.Sprintf("sheet %s: %v", name, err)})
			}
		}
		return nil
	})
	if err == nil && len(sheets)+len(listing.Unreadable) == 0 {
		err = errEmpty
	}
	// A sheet that nobody named is the workbook's main one, unless there are several.
	bland := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !blandName.MatchString(name) }))
	for i, s := range sheets {
		listing.Tables = append(listing.Tables, s.table(Workbook, names[i:i+1], len(sheets) == 1 || bland == 1 && blandName.MatchString(names[i])))
	}
	return listing, err
}

// openWorksheet reads the named sheet. With no name, as in a stack, it reads the one that is named after the file.
func openWorksheet(path string, object []string, settings Settings) (s *sheet, err error) {
	if object == nil {
		listing, err := listWorkbook(path, settings)
		if err != nil || listing.table(Stem(path)) == nil {
			return nil, cmp.Or(err, errEmpty)
		}
		object = listing.table(Stem(path)).Location.Object
	}
	err = withWorkbook(path, func(book *workbook) error {
		s, err = book.sheet(object[0], settings, math.MaxInt)
		return err
	})
	return s, err
}

func (w *workbook) sheet(name string, settings Settings, maxRows int) (*sheet, error) {
	s := &sheet{path: w.path, settings: settings.For(w.path, []string{name})}
	grid, err := w.GetRows(name)
	if errors.As(err, new(excelize.ErrSheetNotExist)) {
		return nil, errEmpty // a chart
	} else if err != nil {
		return nil, err
	}
	rows := make([]row, min(len(grid), maxRows))
	var uncalculated oddRows
	for i := range rows {
		rows[i] = row{i + 1, make([]cell, len(grid[i]))}
		for j, raw := range grid[i] {
			address, _ := excelize.CoordinatesToCellName(j+1, i+1)
			if raw != "" {
				rows[i].cells[j], err = w.cell(name, address, raw)
			} else if formula, _ := w.GetCellFormula(name, address); formula != "" && !strings.Contains(formula, `""`) {
				uncalculated.add(rows[i])
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if uncalculated.count > 0 {
		s.note(true, "%s of sheet %s has a formula with no saved result, which is read as missing: open the workbook in a spreadsheet and save it", uncalculated, name)
	}
	s.each = func(visit func(row) error) error {
		for _, r := range rows {
			if err := visit(r); err != nil {
				return err
			}
		}
		return nil
	}
	if err := s.findHeader(); err != nil {
		return nil, err
	}
	for _, r := range rows {
		if len(r.cells) > len(s.names) && r.line > s.dataAfter {
			s.unnamed = nil
			s.nameColumns(len(r.cells))
		}
	}
	return s, w.fillMerged(name, rows, s.dataAfter)
}

// fillMerged repeats a label that is merged down several rows of data. A merged number is not repeated, since it would count twice.
func (w *workbook) fillMerged(name string, rows []row, dataAfter int) error {
	merged, err := w.GetMergeCells(name, true)
	for _, area := range merged {
		column, top, _ := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		if top <= dataAfter || top > len(rows) || rows[top-1].at(column-1).kind == exactNumber {
			continue
		}
		for i := top; i < min(bottom, len(rows)); i++ {
			if column <= len(rows[i].cells) {
				rows[i].cells[column-1] = rows[top-1].at(column - 1)
			}
		}
	}
	return err
}
