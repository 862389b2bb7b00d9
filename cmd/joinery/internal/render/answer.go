package render

import (
	"errors"
	"io"
	"strings"

	"joinery/engine"
)

// Answer writes an answer's text and rows to out. How it was reached follows
// a table, and goes to diagnostics for formats that other programs read.
func Answer(out, diagnostics io.Writer, answer *engine.Answer, format string, mode engine.Return) error {
	if format == "json" {
		return JSON(out, answer)
	}
	beside := diagnostics
	if format == "table" || mode == engine.ReturnText {
		beside = out
	}
	var above page
	for _, reading := range answer.Understood {
		above.line("Understood: %s", reading)
	}
	if answer.Text != "" {
		above.line("%s", answer.Text)
	}
	for i, option := range answer.Options {
		above.line("  %d. %s", i+1, option)
	}
	err := above.writeTo(beside)
	if err != nil || answer.SQL == "" {
		return err
	}
	if answer.Status == engine.Failed {
		var p page
		p.line("SQL: %s", answer.SQL)
		return p.writeTo(diagnostics)
	}
	var how, doubt page
	how.explain(answer.Result, true)
	doubt.caution(answer.Result)
	if answer.Status == engine.Doubtful {
		doubt.line("This answer is doubtful: read the SQL before you rely on it.")
	}
	if mode == engine.ReturnText {
		return errors.Join(Made(diagnostics, answer.Result), how.writeTo(diagnostics), doubt.writeTo(diagnostics))
	}
	return errors.Join(Made(beside, answer.Result), ResultRows(out, answer.Result, format), how.writeTo(beside), doubt.writeTo(diagnostics))
}

// Remarks writes what there is to say about the result of someone's own SQL.
func Remarks(w io.Writer, result engine.Result, repaired bool) error {
	var p page
	if repaired {
		p.explain(result, false)
	}
	p.caution(result)
	return p.writeTo(w)
}

// Made writes how a short query was run, and nothing for other SQL. It goes above the rows, which a long SQL would push off the screen.
func Made(w io.Writer, result engine.Result) error {
	var p page
	if result.Query != "" {
		p.line("SQL: %s", strings.ReplaceAll(result.SQL, "\n", "\n     "))
		p.line("Query: %s", result.Query)
		p.line("Reading: %s", result.Reading)
	}
	return p.writeTo(w)
}

func (p *page) explain(result engine.Result, withJoins bool) {
	if result.Query == "" {
		p.line("SQL: %s", result.SQL)
	}
	for _, join := range result.Joins {
		if withJoins {
			p.line("Join: %s (%s)", join, join.Summary())
		}
	}
	for _, repair := range result.Repairs {
		p.line("Repaired: %s", repair.Message)
	}
}

func (p *page) caution(result engine.Result) {
	if result.Truncated {
		p.line("The result was cut at %s. Raise --limit, or write all of it with --output.", count(len(result.Rows.Rows), "row"))
	}
	p.findings(result.Findings)
}

func (p *page) findings(findings []engine.Finding) {
	for _, finding := range findings {
		p.line("%s [%s]: %s", finding.Severity, finding.Code, finding.Message)
		if finding.Fix != "" {
			p.line("  fix: %s", finding.Fix)
		}
	}
}

// Verdict writes the findings of a check.
func Verdict(w io.Writer, findings []engine.Finding) error {
	var p page
	if p.findings(findings); len(findings) == 0 {
		p.line("No problems found.")
	}
	return p.writeTo(w)
}

// Fixes writes only the corrected SQL that findings offer.
func Fixes(w io.Writer, findings []engine.Finding) error {
	var p page
	for _, finding := range findings {
		if finding.Fix != "" {
			p.line("Try (or add --repair): %s", finding.Fix)
		}
	}
	return p.writeTo(w)
}

// Trace writes every step on the way to an answer, and what it cost.
func Trace(w io.Writer, answer *engine.Answer) error {
	var p page
	for i, step := range answer.Steps {
		p.line("%d. %s: %s", i+1, step.Kind, step.Detail)
		for _, text := range []string{step.SQL, step.Outcome} {
			if text != "" {
				p.line("   %s", strings.ReplaceAll(text, "\n", "\n   "))
			}
		}
	}
	usage := answer.Usage
	p.line("%s %s, %d tokens read, %d written, %.1f s",
		count(usage.ModelCalls, "model call"), usage.Model, usage.PromptTokens, usage.OutputTokens, usage.Seconds)
	return p.writeTo(w)
}
