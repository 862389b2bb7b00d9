// Package words reduces questions, names and values to comparable words.
package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// letters that Unicode does not decompose, as people type them without the key.
var plainLetters = map[rune]string{
	'ß': "ss", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ς': "σ",
}

// Lower removes case and accents. Marks stay in scripts where they spell vowels.
func Lower(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	var out strings.Builder
	accented := false
	for _, r := range norm.NFKD.String(text) {
		if unicode.Is(unicode.Mn, r) {
			if !accented {
				out.WriteRune(r)
			}
			continue
		}
		accented = unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
		r = unicode.ToLower(r)
		if plain, ok := plainLetters[r]; ok {
			out.WriteString(plain)
		} else {
			out.WriteRune(r)
		}
	}
	return norm.NFC.String(out.String())
}

// Squash removes case, accents and spacing but keeps signs, so "A+" is not "A-".
func Squash(text string) string {
	return strings.Join(strings.Fields(Lower(text)), "")
}

// Fold is the words of text in lower case, without accents, joined by single spaces.
func Fold(text string) string {
	return strings.Join(Split(Lower(text)), " ")
}

// Split cuts text into runs of letters and digits. In scripts written without
// spaces each character counts as a word, so that a name can start anywhere.
func Split(text string) []string {
	var parts []string
	start := -1
	for i, r := range text {
		alone := r >= utf8.RuneSelf && Unspaced(r)
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
		if start >= 0 && (alone || !inWord) {
			parts, start = append(parts, text[start:i]), -1
		}
		if alone {
			parts = append(parts, string(r))
		} else if inWord && start < 0 {
			start = i
		}
	}
	if start >= 0 {
		parts = append(parts, text[start:])
	}
	return parts
}

// Unspaced reports whether r belongs to a script in which spaces do not set names apart.
func Unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Initials gives "uk" for "United Kingdom", or "" if text is not a name of two to five capitalised words.
func Initials(text string) string {
	var initials []rune
	for _, word := range Split(text) {
		first, _ := utf8.DecodeRuneInString(word)
		if unicode.IsUpper(first) {
			initials = append(initials, first)
		} else if !IsFiller(word) {
			return ""
		}
	}
	if len(initials) < 2 || len(initials) > 5 {
		return ""
	}
	return Lower(string(initials))
}

// HasDigit reports whether text contains a digit.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// InName reports whether the names in a text spell a phrase, or its three or more initials: SalesLastYear, or sales_ytd.
func InName(text, phrase string) bool {
	said, initials := OfName(text), ""
	for _, word := range OfName(phrase) {
		initials += word[:1]
	}
	return strings.Contains(strings.Join(said, ""), strings.Join(OfName(phrase), "")) || len(initials) > 2 && slices.Contains(said, initials)
}
