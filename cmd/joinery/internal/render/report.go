package render

import (
	"errors"
	"io"

	"joinery/engine"
)

// Document writes a report's doubts to diagnostics, after the report itself as Markdown if it is to be shown.
func Document(out, diagnostics io.Writer, report *engine.Document, show bool) (err error) {
	if show {
		err = report.Write(out, "md")
	}
	var p page
	for i, figure := range report.Figures {
		if figure.Truncated || engine.InDoubt(figure.Findings) {
			p.line("Figure %d, %s:", i+1, figure.Title)
			p.findings(figure.Findings)
		}
	}
	if report.InDoubt() {
		p.line("This report is doubtful: read its warnings before you send it.")
	}
	return errors.Join(err, p.writeTo(diagnostics))
}

// Text writes text that may hold people's own words.
func Text(w io.Writer, text string) error {
	_, err := io.WriteString(w, Lines(text))
	return err
}
