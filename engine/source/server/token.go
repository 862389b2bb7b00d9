package server

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"joinery/engine/source"
)

const (
	maxSQLBytes = 1 << 20
	maxNesting  = 200
)

// Syntax is what must be known of an engine's SQL to confine it.
type Syntax struct {
	// Backslashes says that a backslash escapes in every string, not only in E'…'.
	Backslashes bool
	// Quote spells a name for the server, whichever quotes it came in.
	Quote func(name string) string
	// Comments are the signs, besides -- and /*, that would start a comment on the server.
	Comments []string
	// TableFunctions only compute rows from their arguments.
	TableFunctions Words
	// Implied are the words after a table's name that the connection's settings apply to every table.
	Implied Words
}

// QuotePath spells a dotted name for the server.
func (s *Syntax) QuotePath(names []string) string {
	spelt := make([]string, len(names))
	for i, name := range names {
		spelt[i] = s.Quote(name)
	}
	return strings.Join(spelt, ".")
}

type tokenKind int

const (
	end tokenKind = iota
	word
	quoted
	literal
	number
	sign
)

type token struct {
	kind tokenKind
	// text is what the server is sent, and name is a word or quoted name without its quotes.
	text, name string
	spaced     bool
	// closing is the index of an opening bracket's partner.
	closing int
}

func (t token) isName() bool { return t.kind == word || t.kind == quoted }

func (t token) is(texts ...string) bool {
	return (t.kind == word || t.kind == sign) && slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(t.text, text) })
}

func (t token) in(words Words) bool { return t.kind == word && words.Has(t.text) }

const escapedString = `'(?:[^'\\]|\\.|'')*'`

func tokenPattern(literals string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(?:(\s+|--[^\r\n]*|/\*.*?\*/)|(` + literals + `)|("(?:[^"]|"")*"|` + "`(?:[^`]|``)*`" +
			`)|([\pL_][\pL\pM\pN_]*)|(\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)|(::|[-+*/%<>=!~^&|,.;:?@#()\[\]]))`)
	})
}

var (
	standardTokens  = tokenPattern(`[eE]` + escapedString + `|'(?:[^']|'')*'`)
	backslashTokens = tokenPattern(escapedString)
	// Some versions of Spark read a doubled quote as the end of one string and the start of another.
	escapeQuotes = strings.NewReplacer(`\\`, `\\`, `\'`, `\'`, `''`, `\'`)
)

// tokenize cuts SQL into tokens and pairs its brackets. The server is sent
// these tokens and not the text, so it cannot disagree about where a comment,
// string or name ends.
func (s *Syntax) tokenize(sql string) ([]token, error) {
	if len(sql) > maxSQLBytes {
		return nil, source.Refuse("the SQL has %d bytes, and the limit is %d", len(sql), maxSQLBytes)
	}
	if strings.ContainsRune(sql, 0) {
		return nil, syntaxError("the SQL holds a NUL character")
	}
	pattern := standardTokens()
	if s.Backslashes {
		pattern = backslashTokens()
	}
	var tokens []token
	for spaced := false; sql != ""; {
		match := pattern.FindStringSubmatch(sql)
		if match == nil || match[6] != "" && slices.ContainsFunc(s.Comments, func(start string) bool { return strings.HasPrefix(sql, start) }) {
			return nil, syntaxError("cannot read the SQL from %.20q", sql)
		}
		if len(tokens) == 0 && statementWords.Has(match[4]) {
			return nil, onlyReading(match[4])
		}
		if sql = sql[len(match[0]):]; match[1] == "" {
			tokens = append(tokens, s.newToken(match, spaced))
		}
		spaced = match[1] != ""
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens, pairBrackets(tokens)
}

// newToken sets strings and quoted names apart from their neighbours, so that no prefix such as U& changes how they are read.
func (s *Syntax) newToken(match []string, spaced bool) token {
	text := match[0]
	switch {
	case match[2] != "":
		if s.Backslashes {
			text = "'" + escapeQuotes.Replace(text[1:len(text)-1]) + "'"
		}
		return token{kind: literal, text: text + " ", spaced: true}
	case match[3] != "":
		name := strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
		return token{kind: quoted, text: s.Quote(name), name: name, spaced: true}
	case match[4] != "":
		return token{kind: word, text: text, name: text, spaced: spaced}
	case match[5] != "":
		return token{kind: number, text: text, spaced: spaced}
	}
	return token{kind: sign, text: text, spaced: spaced}
}

func pairBrackets(tokens []token) error {
	var open []int
	for i, t := range tokens {
		switch {
		case t.is(";"):
			return source.Refuse("only one statement can be run")
		case t.is("(", "["):
			if open = append(open, i); len(open) > maxNesting {
				return source.Refuse("the SQL is nested more than %d deep", maxNesting)
			}
		case t.is(")", "]"):
			if len(open) == 0 || tokens[open[len(open)-1]].is("(") != t.is(")") {
				return syntaxError("%s closes no bracket", t.text)
			}
			tokens[open[len(open)-1]].closing, open = i, open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return syntaxError("a bracket is not closed")
	}
	return nil
}
