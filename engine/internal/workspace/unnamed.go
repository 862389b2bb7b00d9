package workspace

import (
	"slices"
	"strings"
	"unicode"

	"joinery/engine/internal/sqlast"
)

// usesUnnamedColumns reports whether a column could shape the result though neither the SQL nor the result has its name.
func usesUnnamedColumns(statement *sqlast.Statement) bool {
	tokens := statement.Tokens
	has := func(words ...string) bool {
		return slices.ContainsFunc(tokens, func(token sqlast.Token) bool { return token.Is(words...) })
	}
	if has("COLUMNS", "#", "NATURAL", "SUMMARIZE", "DESCRIBE", "UNPIVOT", "PIVOT_LONGER") || has("PIVOT", "PIVOT_WIDER") && !has("GROUP") {
		return true
	}
	// A star's columns reach the result under their names, unless they are compared or renamed on the way.
	return hasStar(tokens) && has("DISTINCT", "ALL", "UNION", "INTERSECT", "EXCEPT", "IN", "ANY") || usesWholeRows(statement)
}

// hasStar reports whether some query selects every column, by a star or by having no SELECT.
func hasStar(tokens []sqlast.Token) bool {
	for i, token := range tokens {
		startsQuery := i == 0 || tokens[i-1].Is("(", ")", "UNION", "ALL", "INTERSECT", "EXCEPT", "NAME") && !hasSelectBefore(tokens, i)
		if token.Is("FROM") && startsQuery || token.Is("*") && i > 0 && tokens[i-1].Is("SELECT", "DISTINCT", ",", ".") {
			return true
		}
	}
	return false
}

// hasSelectBefore reports whether the query that a token belongs to has begun with SELECT.
func hasSelectBefore(tokens []sqlast.Token, at int) bool {
	for i := at - 1; i >= 0 && tokens[i].Depth >= tokens[at].Depth; i-- {
		if tokens[i].Depth == tokens[at].Depth && tokens[i].Is("SELECT", "UNION", "INTERSECT", "EXCEPT") {
			return tokens[i].Is("SELECT")
		}
	}
	return false
}

// usesWholeRows reports whether a table is used as a value, as in to_json(t), or has its columns renamed, as in t(a, b).
// Where a star passes columns on, that goes for subqueries and common table expressions too.
func usesWholeRows(statement *sqlast.Statement) bool {
	uses, passesOn := &rowUses{tokens: statement.Tokens, declared: map[int]bool{}}, hasStar(statement.Tokens)
	for _, path := range statement.Uses.Tables {
		uses.names = append(uses.names, path[len(path)-1])
	}
	for i, token := range uses.tokens {
		startsDefinition := passesOn && uses.at(i+1).Is("AS") && uses.at(i+2).Is("(")
		isItem := (uses.isName(token) || passesOn && token.Is(")")) && !uses.at(i+1).Is(".") && isInFrom(uses.tokens, i)
		switch {
		case startsDefinition && token.Is(")"), isItem && uses.declare(i):
			return true
		case startsDefinition:
			uses.names = append(uses.names, unquoted(token))
		}
	}
	for i, token := range uses.tokens {
		if uses.isName(token) && !uses.declared[i] && !uses.at(i+1).Is(".", "(", "AS") && !uses.at(i-1).Is(".", "AS") {
			return true
		}
	}
	return false
}

// rowUses follows the names that stand for whole rows.
type rowUses struct {
	tokens []sqlast.Token
	names  []string
	// declared are the places where such a name is brought in.
	declared map[int]bool
}

func (u *rowUses) at(i int) sqlast.Token {
	if i < 0 || i >= len(u.tokens) {
		return sqlast.Token{}
	}
	return u.tokens[i]
}

func unquoted(token sqlast.Token) string { return strings.Trim(token.Text, `"`) }

func (u *rowUses) isName(token sqlast.Token) bool {
	return sqlast.Token{Text: unquoted(token)}.Is(u.names...)
}

// declare notes an item of FROM that ends at a token, with its alias, and reports whether that renames its columns.
func (u *rowUses) declare(item int) bool {
	u.declared[item] = true
	alias := item + 1
	if u.at(alias).Is("AS") {
		alias++
	}
	if !strings.ContainsFunc(u.at(alias).Text, unicode.IsLetter) || u.at(alias).Is(afterTable...) {
		return false
	}
	u.names, u.declared[alias] = append(u.names, unquoted(u.at(alias))), true
	return u.at(alias + 1).Is("(")
}

// afterTable is what may follow a table in FROM without being its alias.
var afterTable = strings.Fields(`AND OR SELECT WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET UNION INTERSECT EXCEPT
	JOIN INNER LEFT RIGHT FULL CROSS NATURAL ASOF SEMI ANTI POSITIONAL ON USING TABLESAMPLE PIVOT UNPIVOT`)

// isInFrom reports whether a token starts an item of a FROM clause, or ends its dotted name.
func isInFrom(tokens []sqlast.Token, at int) bool {
	for i := at - 1; i >= 0 && tokens[i].Depth >= tokens[at].Depth; i-- {
		if tokens[i].Depth == tokens[at].Depth && tokens[i].Is("FROM", "JOIN", "PIVOT", "SELECT", "WHERE", "BY", "HAVING") {
			return tokens[i].Is("FROM", "JOIN", "PIVOT")
		}
	}
	return false
}
