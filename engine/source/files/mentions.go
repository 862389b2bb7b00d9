package files

import (
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`[\pL\pN_$]+`)

// Words splits SQL, or a name, into the words by which one is found in the other.
func Words(text string) []string {
	words := word.FindAllString(strings.ToLower(text), -1)
	slices.Sort(words)
	return slices.Compact(words)
}

// Mentions reports whether all the words of a name are among those of some SQL.
func Mentions(words []string, name string) bool {
	return !slices.ContainsFunc(Words(name), func(word string) bool { return !slices.Contains(words, word) })
}
