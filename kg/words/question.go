package words

import "strings"

// SameQuestion ignores case, accents, spacing and the closing mark, but no sign that could change the meaning.
func SameQuestion(a, b string) bool {
	return strings.TrimRight(Squash(a), "?.!。") == strings.TrimRight(Squash(b), "?.!。")
}
