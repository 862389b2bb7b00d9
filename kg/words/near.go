package words

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// Similarity rates from 0 to 1 how alike two texts are, regardless of case and accents.
func Similarity(a, b string) float64 {
	a, b = Fold(a), Fold(b)
	shorter, longer := min(utf8.RuneCountInString(a), utf8.RuneCountInString(b)), max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	if shorter == 0 || longer > 300 {
		return 0
	}
	similarity := 1 - float64(edlib.OSADamerauLevenshteinDistance(a, b))/float64(longer)
	if shorter >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return max(similarity, 0.6)
	}
	return similarity
}

// Nearest lists up to limit of the choices that resemble text, nearest first.
func Nearest(text string, choices []string, limit int) []string {
	similarity := map[string]float64{}
	near := slices.DeleteFunc(slices.Clone(choices), func(choice string) bool {
		similarity[choice] = Similarity(text, choice)
		return similarity[choice] < 0.5
	})
	slices.SortStableFunc(near, func(a, b string) int { return cmp.Compare(similarity[b], similarity[a]) })
	return near[:min(len(near), limit)]
}
