package files

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidy removes the differences that nobody can see: spaces around a value, no-break spaces, and accents as separate characters.
func tidy(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' && isASCII(text) {
		return text
	}
	return norm.NFC.String(strings.ReplaceAll(strings.TrimSpace(text), "\u00a0", " "))
}

func isASCII(text string) bool {
	var bits byte
	for i := range len(text) {
		bits |= text[i]
	}
	return bits < utf8.RuneSelf
}

// spellings are the signs, in a column's first rows, that the way a value is written means something.
type spellings struct {
	// sameNumber are two spellings of one number, such as 4000.1 and 4000.10.
	sameNumber [2]string
	// outline says that such values number things: 1.10 follows 1.9, or one number is written in three ways.
	outline bool
	// sameLabel are two spellings of a label that repeats, such as Oslo and OSLO.
	sameLabel [2]string
}

func (c *column) compareSpellings(rows []row, index int) {
	var texts []string
	for _, r := range rows {
		if value := r.at(index); value.kind == written && !value.isBlank() {
			texts = append(texts, tidy(value.text))
		}
	}
	switch {
	case c.paddedFraction.count > 0:
		c.spellings.compareNumbers(texts)
	case c.numbers[byPoint].fits == 0 && c.booleans.fits == 0:
		c.spellings.compareLabels(texts)
	}
}

func (s *spellings) compareNumbers(texts []string) {
	seen, ways := map[string]bool{}, map[string][]string{}
	for i, text := range texts {
		n, ok := parseNumber(text, '.')
		if !ok || !n.plain || n.fraction == "" || seen[text] {
			continue
		}
		seen[text] = true
		ways[n.String()] = append(ways[n.String()], text)
		same := ways[n.String()]
		if len(same) == 2 {
			s.sameNumber = [2]string(same)
		}
		stem, isTenth := strings.CutSuffix(text, ".10")
		followsNinth := isTenth && i > 0 && texts[i-1] == stem+".9"
		s.outline = s.outline || followsNinth || len(same) > 2
	}
}

func (s *spellings) compareLabels(texts []string) {
	const shortestLabel = 3 // below it, case tells mA from MA
	first := map[string]string{}
	var rivals [2]string
	for _, text := range texts {
		key := strings.ToLower(norm.NFKC.String(strings.TrimSuffix(text, ".")))
		if earlier, known := first[key]; !known {
			first[key] = text
		} else if earlier != text && len(key) >= shortestLabel {
			rivals = [2]string{earlier, text}
		}
	}
	if len(first)*3 <= len(texts)*2 {
		s.sameLabel = rivals
	}
}
