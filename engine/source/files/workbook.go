package files

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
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
	// styles are what each style makes of a cell.
	styles map[int]cellStyle
	tables []*excelTable
}

func withWorkbook(path string, use func(*workbook) error) error {
	options := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes}
	file, err := excelize.OpenFile(path, options)
	if err != nil {
		return fmt.Errorf("it is not an xlsx workbook of up to %d MiB unpacked and without a password: %w", maxWorkbookBytes>>20, err)
	}
	defer func() { _ = file.Close() }()
	book := &workbook{File: file, path: path, epoch: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC), styles: map[int]cellStyle{}}
	book.tables = readExcelTables(file)
	if properties, err := file.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		book.epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return use(book)
}

// isVeryHidden reports whether a sheet is hidden in the way that a spreadsheet's own menus cannot undo.
func (w *workbook) isVeryHidden(name string) bool {
	for _, listed := range w.WorkBook.Sheets.Sheet {
		if listed.Name == name {
			return listed.State == "veryHidden"
		}
	}
	return false
}

// listWorkbook finds the tables of each sheet that is not empty.
func listWorkbook(path string, settings Settings) (*Listing, error) {
	listing := &Listing{}
	leaveOut := func(sheet string, err error) {
		listing.Unreadable = append(listing.Unreadable, kg.Note{Subject: path, Message: fmt.Sprintf("sheet %s: %v", sheet, err)})
	}
	var sheets []*sheet
	var names []string
	err := withWorkbook(path, func(book *workbook) error {
		for _, name := range book.GetSheetList() {
			if book.isVeryHidden(name) {
				message := fmt.Sprintf("this sheet of %s is very hidden, so that those who open the workbook cannot see it", filepath.Base(path))
				listing.Unreadable = append(listing.Unreadable, kg.Note{Subject: name, Message: message})
				continue
			}
			regions, err := book.regions(name, settings, headRows*5)
			for _, r := range regions {
				if s, err := r.sheet(book, settings); err == nil {
					sheets, names = append(sheets, s), append(names, r.name)
				} else if !errors.Is(err, errEmpty) {
					leaveOut(r.name, err)
				}
			}
			if err != nil {
				leaveOut(name, err)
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
		isMain := len(sheets) == 1 || bland == 1 && blandName.MatchString(names[i])
		listing.Tables = append(listing.Tables, s.table(Workbook, names[i:i+1], isMain))
	}
	return listing, err
}

// openWorksheet reads the named sheet or Excel Table. With no name, as in a stack, it reads the one that is named after the file.
func openWorksheet(path string, object []string, settings Settings) (s *sheet, err error) {
	if object == nil {
		listing, err := listWorkbook(path, settings)
		if err != nil || listing.table(Stem(path)) == nil {
			return nil, cmp.Or(err, errEmpty)
		}
		object = listing.table(Stem(path)).Location.Object
	}
	err = withWorkbook(path, func(book *workbook) error {
		regions, err := book.regions(book.sheetOf(object[0]), settings, math.MaxInt)
		at := slices.IndexFunc(regions, func(r *region) bool { return r.name == object[0] })
		if at < 0 {
			return cmp.Or(err, errEmpty)
		}
		s, err = regions[at].sheet(book, settings)
		return err
	})
	return s, err
}

// grid is the cells of a sheet. Row 1 is at index 0.
type grid struct {
	name string
	rows []row
	// details are kept for the few cells that have any.
	details map[position]cellDetails
	// outline is how deep in groups each row is.
	outline map[int]int
}

// position counts from 0 in both directions.
type position struct{ row, column int }

func (w *workbook) rawRows(name string, maxRows int) (raw [][]string, err error) {
	rows, err := w.Rows(name)
	if err != nil {
		return nil, err
	}
	for err == nil && len(raw) < maxRows && rows.Next() {
		var cells []string
		cells, err = rows.Columns()
		raw = append(raw, cells)
	}
	for len(raw) > 0 && len(raw[len(raw)-1]) == 0 {
		raw = raw[:len(raw)-1] // it only has a style
	}
	return raw, errors.Join(err, rows.Close())
}

func (w *workbook) grid(name string, maxRows int) (*grid, error) {
	raw, err := w.rawRows(name, maxRows)
	if errors.As(err, new(excelize.ErrSheetNotExist)) {
		return &grid{}, nil // a chart
	} else if err != nil {
		return nil, err
	}
	g := &grid{name: name, rows: make([]row, len(raw)), details: map[position]cellDetails{}, outline: map[int]int{}}
	for i := range g.rows {
		g.rows[i] = row{i + 1, make([]cell, len(raw[i]))}
		if level, _ := w.GetRowOutlineLevel(name, i+1); level > 0 {
			g.outline[i+1] = int(level)
		}
		for j, text := range raw[i] {
			var details cellDetails
			if g.rows[i].cells[j], details, err = w.cell(name, position{i, j}, text); err != nil {
				return nil, err
			}
			if details != (cellDetails{}) {
				g.details[position{i, j}] = details
			}
		}
	}
	return g, nil
}

// fillMerged repeats a label that is merged down several rows of data. A merged number is not repeated, since it would count twice.
func (r *region) fillMerged(s *sheet, rows []row, merged []excelize.MergeCell) {
	for _, cells := range merged {
		a := parseArea(cells.GetStartAxis() + ":" + cells.GetEndAxis())
		top, column := a.top-r.top, a.left-r.left
		if a.top < s.dataAfter || top < 0 || top >= len(rows) || column < 0 || a.bottom == a.top+1 {
			continue
		}
		value := rows[top].at(column)
		if value.isBlank() {
			continue
		}
		if value.isAmount() && !isNamedAsLabel(s.names[column]) {
			s.noteColumn(s.names[column], "has a number merged over several rows at row %d, which only the first of them has", a.top+1)
			continue
		}
		for i := top + 1; i < min(a.bottom-r.top, len(rows)); i++ {
			if !rows[i].isBlank() {
				rows[i].cells = append(rows[i].cells, make([]cell, max(0, column+1-len(rows[i].cells)))...)
				rows[i].cells[column] = value
			}
		}
	}
}
