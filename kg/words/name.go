package words

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// OfName splits an identifier at separators, humps and digits: "shipToID2" is ship, to, id, 2.
func OfName(name string) []string {
	runes := []rune(name)
	var spaced strings.Builder
	for i, r := range runes {
		if i > 0 && startsWord(runes, i) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return Split(Lower(spaced.String()))
}

func startsWord(runes []rune, i int) bool {
	previous, r := runes[i-1], runes[i]
	if unicode.IsDigit(previous) != unicode.IsDigit(r) {
		return true
	}
	if !unicode.IsUpper(r) {
		return false
	}
	endsAcronym := unicode.IsUpper(previous) && i+2 < len(runes) && unicode.IsLower(runes[i+1])
	return unicode.IsLower(previous) || endsAcronym
}

// Phrase is an identifier as running text.
func Phrase(name string) string { return strings.Join(OfName(name), " ") }

var irregularPlurals = map[string]string{
	"people": "person", "children": "child", "men": "man", "women": "woman", "indices": "index",
	"movies": "movie", "series": "series", "species": "species", "news": "news",
}

// Singular undoes the common English plurals of a lower-case word.
func Singular(word string) string {
	if singular, ok := irregularPlurals[word]; ok {
		return singular
	}
	switch {
	case len(word) <= 3 || HasSuffix(word, "ss", "us", "is"):
		return word
	case strings.HasSuffix(word, "ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case HasSuffix(word, "sses", "ches", "shes", "xes", "tuses", "puses", "nuses", "roes"):
		return word[:len(word)-2]
	}
	return strings.TrimSuffix(word, "s")
}

// Plural forms the regular English plural of a phrase's last word.
func Plural(phrase string) string {
	switch {
	case HasSuffix(phrase, "ss", "us", "ch", "sh", "x"):
		return phrase + "es"
	case HasSuffix(phrase, "s", "people", "children"):
		return phrase
	case HasSuffix(phrase, "y") && !HasSuffix(phrase, "ay", "ey", "oy"):
		return phrase[:len(phrase)-1] + "ies"
	}
	return phrase + "s"
}

// Stem reduces a lower-case word to what its inflections share.
func Stem(word string) string { return english.Stem(Singular(word), true) }

// Stems gives the stems of the words of a name or sentence that carry meaning.
func Stems(text string) []string {
	var stems []string
	for _, word := range OfName(text) {
		if !IsFiller(word) {
			stems = append(stems, Stem(word))
		}
	}
	return stems
}

// IsFiller reports whether a lower-case word is English grammar rather than subject matter.
func IsFiller(word string) bool { return english.IsStopWord(word) }

var requestStems = Set(strings.Join(Stems(`show list give find return tell get number count total average sum many much top first
	last highest lowest most least different distinct unique order sort ascending descending alphabetical maximum minimum max min
	information detail record row value result data name id refers percentage calculate among along also include corresponding
	greater larger less smaller higher lower one two three four five largest smallest please`), " "))

// IsRequest reports whether a stem belongs to the asking, even where some column happens to be called so.
func IsRequest(stem string) bool { return requestStems[stem] }

// Abbreviates reports whether short is a way to shorten long: "cust" or "dept" for "customer" or "department".
func Abbreviates(short, long string) bool {
	if len(short) < 2 || len(short) >= len(long) || short[0] != long[0] {
		return false
	}
	if strings.HasPrefix(long, short) {
		return len(short) >= 3
	}
	rest := long
	for _, r := range short {
		at := strings.IndexRune(rest, r)
		if at < 0 || (at > 0 && strings.ContainsRune("aeiou", r)) {
			return false
		}
		rest = rest[at+1:]
	}
	return len(short) >= 3
}

// HasSuffix reports whether word ends in any of the suffixes.
func HasSuffix(word string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}

// Set makes a lookup table of the space-separated words in list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Glued is a name's words in the singular with nothing between them, so that its spellings compare equal.
func Glued(name string) string {
	parts := OfName(name)
	for i, part := range parts {
		parts[i] = Singular(part)
	}
	return strings.Join(parts, "")
}

// Unremarked is a name without a remark in brackets after it, such as "(final)" or "(EUR)".
func Unremarked(name string) string {
	if at := strings.IndexAny(name, "(["); at > 0 && HasSuffix(name, ")", "]") {
		return strings.TrimSpace(name[:at])
	}
	return name
}

// Noun is a table's name as a phrase for one of its rows.
func Noun(name string) string {
	parts := OfName(name)
	if len(parts) == 0 {
		return name
	}
	parts[len(parts)-1] = Singular(parts[len(parts)-1])
	return strings.Join(parts, " ")
}

var yesWords = Set("1 y yes t true")

// IsYes reports whether a flag's value means yes.
func IsYes(value string) bool { return yesWords[strings.ToLower(value)] }

// IsQuantity reports whether a column's name says that it counts the units of a line.
func IsQuantity(name string) bool {
	return HasSuffix(Glued(name), "quantity", "qty", "unitsold") || Glued(name) == "unit"
}
