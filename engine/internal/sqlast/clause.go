package sqlast

import (
	"slices"
	"strings"
)

// Clause is a part of a SELECT, named by its first keyword.
type Clause string

// The clauses. OnClause is the condition of a join, which lies within FromClause.
const (
	SelectClause  Clause = "SELECT"
	FromClause    Clause = "FROM"
	OnClause      Clause = "ON"
	WhereClause   Clause = "WHERE"
	GroupClause   Clause = "GROUP"
	HavingClause  Clause = "HAVING"
	WindowClause  Clause = "WINDOW"
	QualifyClause Clause = "QUALIFY"
	OrderClause   Clause = "ORDER"
	LimitClause   Clause = "LIMIT"
	OffsetClause  Clause = "OFFSET"
)

var clauseOrder = []Clause{
	SelectClause, FromClause, WhereClause, GroupClause, HavingClause,
	WindowClause, QualifyClause, OrderClause, LimitClause, OffsetClause,
}

// Through spans the query from its SELECT to the end of the last clause that comes no later than the given one.
func (q *Query) Through(last Clause) Span {
	var span Span
	for _, clause := range clauseOrder {
		span = span.union(q.Clauses[clause])
		if clause == last {
			break
		}
	}
	return span
}

// placeClauses locates a query's clauses, starting from whichever of SELECT and FROM is written first.
func (s *Statement) placeClauses(q *Query) {
	if len(q.Select) > 0 && !q.Select[0].Span.Empty() {
		q.Places = findClauses(s.Tokens, SelectClause, q.Select[0].Span.Start)
	}
	if q.From == nil || !q.Places[FromClause].Empty() {
		q.Clauses = q.Places
		return
	}
	first := q.From
	for first.Left != nil {
		first = first.Left
	}
	q.Places = findClauses(s.Tokens, FromClause, first.Span.Start)
}

// definition finds the brackets of "name AS (body)".
func (s *Statement) definition(name string, body *Query) Span {
	for len(body.Operands) > 0 {
		body = body.Operands[0]
	}
	inside := body.Places[SelectClause].union(body.Places[FromClause])
	for i, token := range s.Tokens {
		if i == 0 || !s.Tokens[i-1].Is("WITH", "RECURSIVE", ",") || !token.Is(name, `"`+name+`"`) {
			continue
		}
		open := i + 1
		if open < len(s.Tokens) && s.Tokens[open].Is("(") {
			open = Closing(s.Tokens, open) + 1
		}
		keywords := slices.IndexFunc(s.Tokens[open:], func(t Token) bool { return !t.Is("AS", "NOT", "MATERIALIZED") })
		if keywords <= 0 || !s.Tokens[open+keywords].Is("(") {
			continue
		}
		span := Span{s.Tokens[open+keywords].Start, s.Tokens[Closing(s.Tokens, open+keywords)].End}
		if inside.Empty() || span.Covers(inside) {
			return span
		}
	}
	return Span{}
}

// findClauses locates the clauses of the query whose first clause has an item at the offset.
func findClauses(tokens []Token, first Clause, firstItem int) map[Clause]Span {
	start := TokenAt(tokens, firstItem) - 1
	for start >= 0 && !tokens[start].Is(string(first)) {
		start--
	}
	if start < 0 {
		return nil
	}
	clauses := map[Clause]Span{}
	current, depth := first, tokens[start].Depth
	for i := start; i < len(tokens) && tokens[i].Depth >= depth; i++ {
		if tokens[i].Depth == depth && i > start && !tokens[i-1].Is(".", "AS") {
			if tokens[i].Is(";", "UNION", "EXCEPT", "INTERSECT") {
				break
			}
			if opensClause(tokens, i) {
				current = Clause(strings.ToUpper(tokens[i].Text))
			}
		}
		clauses[current] = clauses[current].union(tokens[i].Span)
	}
	return clauses
}

func opensClause(tokens []Token, i int) bool {
	switch {
	case tokens[i].Is("FROM"):
		return !tokens[i-1].Is("DISTINCT")
	case tokens[i].Is("GROUP", "ORDER"):
		return i+1 < len(tokens) && tokens[i+1].Is("BY")
	}
	return tokens[i].Is("SELECT", "WHERE", "HAVING", "WINDOW", "QUALIFY", "LIMIT", "OFFSET")
}
