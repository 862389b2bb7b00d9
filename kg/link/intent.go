package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Intent is the little that linking takes from a question's wording.
type Intent struct {
	English bool
	// Average and Extreme say that it asks for a mean, and for a superlative or rank. Each says that it wants a row for each of something.
	Average, Extreme, Each bool
	// Negated says that it may negate something.
	Negated bool
	// Numbers are those written in digits.
	Numbers []float64
}

var (
	englishPattern  = regexp.MustCompile(`\b(?:the|what|which|who|how|show|list|find|of|are|is|give)\b`)
	averagePattern  = regexp.MustCompile(`\b(?:average|avg|mean)\b`)
	extremePattern  = regexp.MustCompile(`\b(?:most|least|max|min|maximum|minimum|top|bottom|best|worst|first|last|\w{3,}est|rank\w*)\b`)
	negationPattern = regexp.MustCompile(`\b(?:not|no|never|without|except|exclud\w+|none|neither|other than|outside|non|\w+n t)\b`)
	eachPattern     = regexp.MustCompile(`\b(?:each|per|every|by|across)\b`)
	numberPattern   = regexp.MustCompile(`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?`)
)

func readIntent(text string) Intent {
	folded := words.Fold(text)
	return Intent{
		English: englishPattern.MatchString(folded), Average: averagePattern.MatchString(folded), Extreme: extremePattern.MatchString(folded),
		Each: eachPattern.MatchString(folded), Negated: negationPattern.MatchString(folded), Numbers: Numbers(text),
	}
}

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

// Flagged is the value that means yes, if a column holds yes or no and the question puts its name before its table's: "active customers".
func (q *Question) Flagged(table *kg.Table, column *kg.Column) string {
	at := slices.IndexFunc(column.Values, words.IsYes)
	adjective := slices.DeleteFunc(words.OfName(column.Name), func(word string) bool { return words.IsFiller(word) || word == "flag" })
	if at < 0 || column.Kind != kg.Boolean && column.Form != kg.Flag || len(adjective) == 0 {
		return ""
	}
	said := words.OfName(q.Text)
	end := slices.Index(said, adjective[len(adjective)-1])
	if end < 0 || includedAfter.MatchString(strings.Join(said[end+1:], " ")) || includedBefore.MatchString(strings.Join(said[:end], " ")) {
		return ""
	}
	if !q.Names(strings.Join(adjective, " ")) || q.SaysTable(table) < 1 || q.Each {
		return ""
	}
	return column.Values[at]
}
