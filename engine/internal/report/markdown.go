package report

import (
	"cmp"
	"fmt"
	"strings"

	"joinery/engine/internal/display"
)

// codeBlock fences text with more backticks than it holds in a row.
func codeBlock(info, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + info + "\n" + text + "\n" + fence + "\n"
}

// prose is the author's Markdown around the figures: a piece before each, and one after the last.
func (r *Report) prose() []string {
	var pieces []string
	for _, f := range r.Figures {
		pieces = append(pieces, f.Lead)
	}
	return append(pieces, r.Closing)
}

// Sentences are the lines of the figure's text.
func (f *Figure) Sentences() []string {
	var lines []string
	for line := range strings.Lines(f.Text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Caption is the figure's reading, and the date of its data.
func (f *Figure) Caption() string {
	return cmp.Or(strings.TrimSuffix(f.Reading, "."), "The result of the author's own SQL") + ". " + f.Data
}

func (r *Report) markdown() string {
	var parts []string
	add := func(markdown string) {
		if markdown = strings.Trim(markdown, "\n"); markdown != "" {
			parts = append(parts, markdown)
		}
	}
	if warning := r.Warning(); warning != "" {
		add("> " + display.MarkdownText(warning))
	}
	for i, f := range r.Figures {
		add(display.SafeLines(f.Lead))
		for _, sentence := range f.Sentences() {
			add(display.MarkdownText(sentence))
		}
		if len(f.Columns) > 0 {
			add(f.table.Markdown())
		}
		for _, found := range f.Findings {
			add(fmt.Sprintf("> **%s:** %s", found.Severity, display.MarkdownText(found.Message)))
		}
		add(fmt.Sprintf("Figure %d. %s", i+1, display.MarkdownText(f.Caption())))
	}
	add(display.SafeLines(r.Closing))
	add("## " + methodsHeading)
	add(display.MarkdownText(r.About()))
	for i, f := range r.Figures {
		add(fmt.Sprintf("Figure %d. %s", i+1, display.MarkdownText(f.Title)))
		for _, sql := range f.Statements() {
			add(codeBlock(sqlBlock, display.SafeLines(sql)))
		}
	}
	return strings.Join(parts, "\n\n") + "\n"
}

const methodsHeading = "How the figures were made"

// Statements are the figure's short query, if it has one, and its SQL.
func (f *Figure) Statements() []string {
	var statements []string
	for _, sql := range []string{f.Query, f.SQL} {
		if sql != "" {
			statements = append(statements, sql)
		}
	}
	return statements
}
