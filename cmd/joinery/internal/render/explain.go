package render

import (
	"errors"
	"io"
	"strings"

	"joinery/engine"
)

// Explanation writes why a metric changed, with the short query that shows each cause.
func Explanation(out, diagnostics io.Writer, e *engine.Explanation, format string) error {
	var p page
	p.line("Reading: %s", e.Reading)
	p.line("Query: %s", e.Query)
	for _, cause := range e.Causes {
		p.line("Cause: %s", cause.Query)
	}
	if len(e.Causes) == 0 && len(e.Breakdowns) > 0 {
		p.line("Split: %s", e.Breakdowns[0].Query)
	}
	return errors.Join(summarise(out, diagnostics, e.Summary, engine.TableOfSummary(e.Summary), format), p.writeTo(diagnostics))
}

// Overview writes how the main metrics stand, and what each of them means.
func Overview(out, diagnostics io.Writer, o *engine.Overview, format string) error {
	var p page
	for _, metric := range o.Metrics {
		p.line("Reading: %s", metric.Reading)
	}
	return errors.Join(summarise(out, diagnostics, o.Summary, engine.TableOfSummary(o.Summary), format), p.writeTo(diagnostics))
}

// Summary writes sentences, their table, and the findings that they do not already give. With CSV, only the table goes to out.
func Summary(out, diagnostics io.Writer, summary engine.Summary, format string) error {
	return summarise(out, diagnostics, summary, engine.TableOf(engine.Result{Rows: summary.Rows}), format)
}

func summarise(out, diagnostics io.Writer, summary engine.Summary, shown engine.Table, format string) error {
	var text, remarks page
	prose := out
	if format != "table" {
		prose = diagnostics
	}
	for line := range strings.SplitSeq(summary.Text, "\n") {
		text.line("%s", line)
	}
	for _, finding := range summary.Findings {
		if !strings.Contains(summary.Text, finding.Message) {
			remarks.findings([]engine.Finding{finding})
		}
	}
	if summary.Truncated {
		remarks.line("The list was cut at %s. Raise --limit, or get all of it with --format csv.", count(len(summary.Rows.Rows), "row"))
	}
	err := text.writeTo(prose)
	if len(summary.Rows.Rows) > 0 || format != "table" {
		err = errors.Join(err, writeTable(out, shown, format))
	}
	return errors.Join(err, remarks.writeTo(diagnostics))
}

// Drilled says which figure some rows are behind.
func Drilled(w io.Writer, drilled *engine.Drilled) error {
	var p page
	p.line("The figure is %s: %s.", drilled.Of, engine.CellText(drilled.Figure))
	if drilled.AddsUp {
		p.line("The last column adds up to it.")
	}
	return p.writeTo(w)
}
