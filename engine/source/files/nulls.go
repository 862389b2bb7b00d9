package files

import (
	"slices"
	"strings"
)

// nullSpellings are the words that stand for a missing value.
type nullSpellings struct {
	// given replace the usual words, and apply to every type.
	given []string
	// untyped says that the format has no NULL of its own, so that exports spell it out.
	untyped bool
}

var usualNulls = strings.Fields(`n/a na n.a. null none nan nat - -- – — . ? \n #n/a #div/0! #value! #ref! #name? #num! #null!`)

// isMissing reports whether a cell has one of the usual words for a missing value.
func (c cell) isMissing() bool {
	return slices.Contains(usualNulls, strings.ToLower(strings.TrimSpace(c.text)))
}

// match reports whether text is missing among numbers or dates, and whether also among text, where NA is Namibia.
func (s *nullSpellings) match(text string) (missing, evenInText bool) {
	if s.given != nil {
		missing = slices.Contains(s.given, text)
		return missing, missing
	}
	if len(text) > len("#div/0!") || isDigit(text[len(text)-1]) || strings.IndexByte("nN-.?\\#\xe2", text[0]) < 0 {
		return false, false
	}
	return slices.Contains(usualNulls, strings.ToLower(text)), s.untyped && (text == "NULL" || text == `\N`)
}
