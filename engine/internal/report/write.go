package report

import (
	"errors"
	"io"
	"os"
	"strings"

	"joinery/engine/internal/chart"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/source"
	"joinery/engine/source/files"
)

// The formats of a report.
const (
	HTML     = "html"
	Workbook = "xlsx"
	Markdown = "md"
)

// Formats are those of a report, and PictureFormats those of a chart.
var (
	Formats        = []string{HTML, Workbook, Markdown}
	PictureFormats = []string{chart.SVG, chart.PNG}
)

// Write writes the report as html, xlsx or md.
func (r *Report) Write(w io.Writer, format string) error {
	switch format {
	case HTML:
		return r.writeHTML(w)
	case Workbook:
		return r.writeWorkbook(w)
	case Markdown:
		_, err := io.WriteString(w, r.markdown())
		return err
	}
	return failure.Invalid("a report's format is one of %s, not %q", strings.Join(Formats, ", "), format)
}

// Save writes a file in the one of some formats that its name gives. It appears whole or not at all, and is never a source.
func Save(sources []string, path string, formats []string, write func(w io.Writer, format string) error) error {
	if err := execute.CheckPath(sources, path, formats); err != nil {
		return err
	}
	err := execute.WriteWhole(path, func(draft string) error {
		file, err := os.Create(draft)
		if err != nil {
			return err
		}
		return errors.Join(write(file, execute.FormatOf(path)), file.Close())
	})
	// Only a file that exists can be recognised as a source. This one is new, or the check above would have refused it.
	if err == nil && execute.FormatOf(path) == Workbook && files.Contains(sources, path) {
		return errors.Join(source.Refuse("%s would be read as data from now on: choose a path outside the sources", path), os.Remove(path))
	}
	return err
}
