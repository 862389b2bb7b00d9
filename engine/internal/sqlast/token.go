package sqlast

import (
	"regexp"
	"slices"
	"sort"
	"strings"
)

// Span is a range of bytes in the SQL.
type Span struct{ Start, End int }

// Empty reports whether the span covers nothing, as for a node that the parser made up.
func (s Span) Empty() bool { return s.End <= s.Start }

// Covers reports whether other lies within s.
func (s Span) Covers(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

func (s Span) union(other Span) Span {
	switch {
	case other.Empty():
		return s
	case s.Empty():
		return other
	}
	return Span{min(s.Start, other.Start), max(s.End, other.End)}
}

// Token is a word, literal, quoted name or sign.
type Token struct {
	Span
	Text string
	// Depth counts the brackets around the token. A bracket is not inside itself.
	Depth int
}

// Is reports whether the token is one of the keywords or signs.
func (t Token) Is(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(t.Text, text) })
}

var tokenPattern = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|"(?:[^"]|"")*"|` +
	"`[^`]*`" + `|\$\$.*?\$\$|\d+\.\d+|[\pL\pN_][\pL\pM\pN_$]*|[<>!=]=|<>|::|\|\||\S`)

// Tokenize cuts text into tokens, less comments. It accepts text that does not parse.
func Tokenize(sql string) []Token {
	var tokens []Token
	depth := 0
	for _, at := range tokenPattern.FindAllStringIndex(sql, -1) {
		token := Token{Span: Span{at[0], at[1]}, Text: sql[at[0]:at[1]], Depth: depth}
		switch {
		case strings.HasPrefix(token.Text, "--") || strings.HasPrefix(token.Text, "/*"):
			continue
		case token.Is("(", "[", "{"):
			depth++
		case token.Is(")", "]", "}"):
			depth--
			token.Depth = depth
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// OneLine is SQL with a single space for each comment and run of white space.
func OneLine(sql string) string {
	var line strings.Builder
	end := 0
	for _, token := range Tokenize(sql) {
		if token.Start > end && end > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(token.Text)
		end = token.End
	}
	return line.String()
}

// TokenAt is the index of the first token that ends after the offset.
func TokenAt(tokens []Token, offset int) int {
	return sort.Search(len(tokens), func(i int) bool { return tokens[i].End > offset })
}

// Closing is the index of the bracket that closes the one at open, or of the last token.
func Closing(tokens []Token, open int) int {
	for i := open + 1; i < len(tokens); i++ {
		if tokens[i].Depth <= tokens[open].Depth {
			return i
		}
	}
	return len(tokens) - 1
}

// balance widens a span until its brackets pair up.
func balance(tokens []Token, span Span) Span {
	first, last := TokenAt(tokens, span.Start), TokenAt(tokens, span.End-1)
	if span.Empty() || last >= len(tokens) || last < first {
		return span
	}
	depth := tokens[first].Depth
	for _, token := range tokens[first : last+1] {
		depth = min(depth, token.Depth)
	}
	for first > 0 && (tokens[first].Depth > depth || tokens[first].Is(")", "]", "}")) {
		first--
	}
	for last < len(tokens)-1 && (tokens[last].Depth > depth || tokens[last].Is("(", "[", "{")) {
		last++
	}
	return Span{tokens[first].Start, tokens[last].End}
}

// Edit replaces a span of the text. An empty span inserts.
type Edit struct {
	Span Span
	Text string
}

// Insert is the edit that puts text at an offset.
func Insert(offset int, text string) Edit { return Edit{Span{offset, offset}, text} }

// Apply makes the edits. Of two that overlap, only the one that starts first is made.
func Apply(sql string, edits ...Edit) string { return ApplyWithin(sql, Span{0, len(sql)}, edits...) }

// ApplyWithin gives the text of a span, with the edits that fall inside it made.
func ApplyWithin(sql string, span Span, edits ...Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var out strings.Builder
	done := span.Start
	for _, edit := range edits {
		if edit.Span.Start >= done && span.Covers(edit.Span) {
			out.WriteString(sql[done:edit.Span.Start])
			out.WriteString(edit.Text)
			done = edit.Span.End
		}
	}
	return out.String() + sql[done:span.End]
}
