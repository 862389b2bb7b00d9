package prompt

import (
	"unicode"
	"unicode/utf8"
)

// Tokens estimates how many tokens a model needs for a text. It errs high:
// the server's own count is the one that refuses an overlong prompt.
func Tokens(text string) int {
	tenths, letters := 0, 0
	previous := ' '
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			tenths += 5 * utf8.RuneLen(r)
		case unicode.IsLetter(r):
			if letters++; !unicode.IsLetter(previous) || unicode.IsUpper(r) && unicode.IsLower(previous) {
				tenths, letters = tenths+10, 1
			} else if unicode.IsUpper(r) && letters > 2 {
				tenths += 3
			} else if letters > 6 {
				tenths += 2
			}
		case unicode.IsDigit(r) || r == '\n':
			tenths += 10
		case r != ' ':
			tenths += 8
		}
		previous = r
	}
	return tenths / 10
}
