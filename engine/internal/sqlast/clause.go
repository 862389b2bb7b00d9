package sqlast

import "strings"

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

// findClauses locates the clauses of the SELECT whose first item starts at the offset.
func findClauses(tokens []Token, firstItem int) map[Clause]Span {
	start := TokenAt(tokens, firstItem) - 1
	for start >= 0 && !tokens[start].Is("SELECT") {
		start--
	}
	if start < 0 {
		return nil
	}
	clauses := map[Clause]Span{}
	current, depth := SelectClause, tokens[start].Depth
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
	return tokens[i].Is("WHERE", "HAVING", "WINDOW", "QUALIFY", "LIMIT", "OFFSET")
}
