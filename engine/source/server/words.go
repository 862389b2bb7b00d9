package server

import (
	"strings"
)

// Words is a set of names that ignores case.
type Words map[string]bool

// NewWords splits a list at white space.
func NewWords(list string) Words {
	words := Words{}
	for word := range strings.FieldsSeq(strings.ToLower(list)) {
		words[word] = true
	}
	return words
}

// Has reports whether the name is in the set.
func (w Words) Has(name string) bool { return w[strings.ToLower(name)] }
