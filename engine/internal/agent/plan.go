package agent

import (
	"regexp"
	"slices"
	"strings"

	"joinery/kg/words"
)

// MaxParts is the most steps that one question becomes.
const MaxParts = 4

// seam is a place where a new question may begin. The second group is that question's first word.
var seam = regexp.MustCompile(`(?i)(?:([.?;,]?\s+(?:and\s+)?then,?\s+|[?;]\s+(?:and\s+|also,?\s+)?|,?\s+and\s+(?:also\s+)?))(what|which|who|how|when|where|list|show|find|give|count|tell|for)\b`)

// Plan splits a question into the questions it holds, in order. Each later part is
// asked as a follow-up of those before, so it can use their results. A part that
// only asks for more about the same rows stays with them, since one query does both.
func Plan(text string, linker Linker) []string {
	var parts []string
	start := 0
	for _, at := range seam.FindAllStringSubmatchIndex(text, -1) {
		first, rest := text[start:at[0]], text[at[4]:]
		joint, opener := strings.ToLower(text[at[2]:at[3]]), strings.ToLower(text[at[4]:at[5]])
		asks := slices.Contains([]string{"what", "which", "who", "how", "when", "where"}, opener)
		if len(parts) == MaxParts-1 || len(words.Split(first)) < 3 || len(words.Split(rest)) < 3 {
			continue
		}
		if strings.Contains(joint, "then") || asks && movesOn(first, rest, linker) {
			parts, start = append(parts, strings.TrimSpace(first)+"?"), at[4]
		}
	}
	return append(parts, text[start:])
}

// movesOn reports whether the rest of a question is about a table that its first part does not name, and not one row for each of the first's.
func movesOn(first, rest string, linker Linker) bool {
	before, after := Reading{Question: linker(first)}, Reading{Question: linker(rest)}
	named := before.namedTables()
	perRow := before.Each && !before.Extreme || strings.Contains(" "+words.Fold(rest)+" ", " each ")
	return !perRow && len(named) > 0 && slices.ContainsFunc(after.namedTables(), func(table string) bool { return !slices.Contains(named, table) })
}
