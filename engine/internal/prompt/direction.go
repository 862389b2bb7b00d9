package prompt

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/source"
)

var (
	rising = regexp.MustCompile(`(?i)\b(?:r[io]s(?:e[ns]?|ing)|gr[eo]w(?:s|n|ing)?|increas\w+|climb\w*|improv\w+|went up|(?:is|was|are|` +
		`were) up)\b`)
	falling = regexp.MustCompile(`(?i)\b(?:f[ae]ll(?:s|en|ing)?|drop\w*|de(?:creas|clin)\w+|shr[aiu]nk\w*|went down|(?:is|was|are|were) ` +
		`down)\b`)
	greater = regexp.MustCompile(`(?i)\b(?:more|most|(?:high|larg|great|bigg)e(?:r|st)|best|top|leads|exceed\w*)\b`)
	lesser  = regexp.MustCompile(`(?i)\b(?:less|least|(?:low|small|few)e(?:r|st)|worst)\b`)
	clause  = regexp.MustCompile(`(?i)[.;!]\s|,? (?:while|whereas|but|and) `)
)

// DirectionHolds reports whether the rows bear out what an English sentence says about rising and falling, and more and less.
// A claim that cannot be held against the rows does not hold.
func DirectionHolds(sentence string, rows source.Rows) bool {
	return !slices.ContainsFunc(clause.Split(sentence, -1), func(claim string) bool {
		trend, rank := direction(claim, rising, falling), direction(claim, greater, lesser)
		return trend != 0 && trend != trendOf(rows) || rank != 0 && !ranks(claim, rank, rows)
	})
}

// direction is 1 or -1 for a claim with words of one kind, 0 with none, and 2, which nothing bears out, with both.
func direction(claim string, up, down *regexp.Regexp) int {
	switch isUp, isDown := up.MatchString(claim), down.MatchString(claim); {
	case isUp && isDown:
		return 2
	case isUp:
		return 1
	case isDown:
		return -1
	}
	return 0
}

// figures are the numbers of the last column, where it has only numbers.
func figures(rows source.Rows) (numbers []float64) {
	for _, row := range rows.Rows {
		number, err := strconv.ParseFloat(source.Text(row[len(row)-1]), 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

var (
	differenceName = regexp.MustCompile(`(?i)growth|change|diff`)
	periodStart    = regexp.MustCompile(`^(?:19|20)\d\d(?:-|$)`)
)

// trendOf is the sign that all of a column of differences has, or else that of the last period less the first. It is 0 if there is none.
func trendOf(rows source.Rows) int {
	numbers := figures(rows)
	if len(numbers) == 0 {
		return 0
	}
	if differenceName.MatchString(rows.Columns[len(rows.Columns)-1].Name) {
		return (cmp.Compare(slices.Min(numbers), 0) + cmp.Compare(slices.Max(numbers), 0)) / 2
	}
	first, last := source.Text(rows.Rows[0][0]), source.Text(rows.Rows[len(numbers)-1][0])
	if len(rows.Columns) != 2 || !periodStart.MatchString(first) {
		return 0
	}
	return cmp.Compare(last, first) * cmp.Compare(numbers[len(numbers)-1], numbers[0])
}

// ranks reports whether the first row that a claim names lies in the direction that it says, from the others that it names or from all.
func ranks(claim string, direction int, rows source.Rows) bool {
	numbers := figures(rows)
	var named []int
	for i := range numbers {
		if strings.Contains(claim, source.Text(rows.Rows[i][0])) {
			named = append(named, i)
		}
	}
	if len(named) == 0 || len(rows.Rows) == 1 {
		return len(rows.Rows) == 1
	}
	place := func(row int) int { return strings.Index(claim, source.Text(rows.Rows[row][0])) }
	subject := slices.MinFunc(named, func(a, b int) int { return place(a) - place(b) })
	for other, number := range numbers {
		if (len(named) == 1 || slices.Contains(named, other)) && cmp.Compare(number, numbers[subject]) == direction {
			return false
		}
	}
	return direction != 2
}
