package display

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Safe spells out control characters, so that data cannot drive a terminal or reorder the text around it.
func Safe(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// SafeLines is Safe, but keeps line breaks.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// An underscore within a word is no emphasis, and is left readable.
var markdownSpecial = regexp.MustCompile("[\\\\`*\\[\\]<>|&~#$]|\\b_|_\\b|^[-+=]")

// MarkdownText spells text so that Markdown reads none of it as markup.
func MarkdownText(text string) string { return markdownSpecial.ReplaceAllString(Safe(text), `\$0`) }

// Words is a column's name as a heading. A name that is an expression stays as it is.
func Words(name string) string {
	if strings.Contains(name, "(") {
		return name
	}
	return strings.ReplaceAll(name, "_", " ")
}
