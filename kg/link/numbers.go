package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	englishPattern = regexp.MustCompile(`(?i)\b(?:the|what|which|who|how|show|list|find|of|are|is|give|by|per)\b`)
	numberPattern  = regexp.MustCompile(`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`)
)

// NumberWords are the numbers that are read as words, each at its own index.
var NumberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

// Numbers lists the numbers written in digits in a text.
func Numbers(text string) []float64 {
	var numbers []float64
	for _, digits := range numberPattern.FindAllString(text, -1) {
		number, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		numbers = append(numbers, number)
	}
	return numbers
}

// IsYear reports whether a number is likely to be a year.
func IsYear(number float64) bool { return number > 1900 && number < 2100 }

// HasNumber reports whether the question, or what is given with it, has a number in digits or as a word.
func (q *Question) HasNumber(number float64) bool {
	spelt := slices.ContainsFunc(words.Split(words.Lower(q.Text)), func(word string) bool {
		return float64(slices.Index(NumberWords, word)) == number
	})
	return spelt || slices.Contains(q.Numbers, number) || slices.Contains(Numbers(q.Given), number)
}

// HasText reports whether the question, or what is given with it, has a value's words, in any form that linking accepts.
func (q *Question) HasText(value string) bool {
	folded := words.Fold(value)
	if strings.Contains(" "+words.Fold(q.Text+" "+q.Given)+" ", " "+folded+" ") || share(words.Stems(value), q.Stems) == 1 {
		return true
	}
	return q.MentionOf(value) != nil
}

// MentionOf is the mention whose phrase or stored value is the text, or nil.
func (q *Question) MentionOf(text string) *Mention {
	folded := words.Fold(text)
	for i, mention := range q.Values {
		isStored := slices.ContainsFunc(mention.Values, func(v kg.Value) bool { return words.Fold(v.Value) == folded })
		if isStored || words.Fold(mention.Phrase) == folded {
			return &q.Values[i]
		}
	}
	return nil
}
