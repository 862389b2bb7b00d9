package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// maxPivotValues is the most values that one expression of a PIVOT may turn into columns.
const maxPivotValues = 1000

// ExpandPivots gives local SQL with the values listed for every PIVOT that leaves them to the data. Other SQL comes back as it is.
//
// DuckDB would find the values with a statement that creates a type, which the gate refuses. Here they come from an
// ordinary query, and both that and the expanded SQL pass the gate like any other.
func (v *View) ExpandPivots(ctx context.Context, sql string) (string, error) {
	if !v.isLocal || len(sql) > sqlast.MaxBytes || !strings.Contains(strings.ToLower(sql), "pivot") {
		return sql, nil
	}
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	for len(sql) <= sqlast.MaxBytes {
		open, found := pivotText{sql, sqlast.Tokenize(sql)}.firstOpen()
		if !found {
			break
		}
		rows, err := v.Reader.Query(ctx, source.Request{SQL: open.valuesSQL, MaxRows: maxPivotValues})
		switch {
		case err != nil:
			return sql, err
		case rows.Truncated:
			message := fmt.Sprintf("PIVOT would make more than %d columns of %s: list those wanted with IN", maxPivotValues, open.name)
			return sql, &source.QueryError{Message: message}
		case len(rows.Rows) == 0:
			return sql, &source.QueryError{Message: fmt.Sprintf("PIVOT has no columns to make, because %s has no values", open.name)}
		}
		literals := make([]string, len(rows.Rows))
		for i, row := range rows.Rows {
			literals[i] = source.SingleQuote(source.Text(row[0]))
		}
		sql = sqlast.Apply(sql, sqlast.Edit{Span: open.span, Text: open.spelt + " IN (" + strings.Join(literals, ", ") + ")"})
	}
	return sql, nil
}

// openPivot is an expression after ON whose values are not listed.
type openPivot struct {
	name string
	// span is all of the item, and spelt the expression as it must stand before IN.
	span      sqlast.Span
	spelt     string
	valuesSQL string
}

// pivotText finds the parts of a PIVOT by their keywords, since the parser gives no tree of it.
// Whatever SQL comes of it must still pass the gate.
type pivotText struct {
	sql    string
	tokens []sqlast.Token
}

func (p pivotText) text(from, to int) string { return p.sql[p.tokens[from].Start:p.tokens[to-1].End] }

// next finds the first of some words at a depth, or else where that level of brackets ends.
func (p pivotText) next(from, depth int, words ...string) int {
	for i := from; i < len(p.tokens); i++ {
		if token := p.tokens[i]; token.Depth < depth || token.Depth == depth && token.Is(words...) && !p.tokens[i-1].Is(".") {
			return i
		}
	}
	return len(p.tokens)
}

// firstOpen gives the open expression that ends first, so any PIVOT that it reads is already expanded.
func (p pivotText) firstOpen() (first openPivot, found bool) {
	for i, token := range p.tokens {
		if !token.Is("PIVOT", "PIVOT_WIDER") || i > 0 && !p.tokens[i-1].Is("(", ")", "UNION", "ALL", "NAME", "INTERSECT", "EXCEPT") {
			continue
		}
		if open, ok := p.openAt(i); ok && (!found || open.span.End < first.span.End) {
			first, found = open, true
		}
	}
	return first, found
}

func (p pivotText) openAt(pivot int) (openPivot, bool) {
	depth := p.tokens[pivot].Depth
	// FROM t PIVOT (sum(x) FOR y IN (…)) is the other form, which always lists its values.
	if pivot+1 == len(p.tokens) || p.tokens[pivot+1].Is("(") && p.next(pivot+2, depth+1, "FOR") < sqlast.Closing(p.tokens, pivot+1) {
		return openPivot{}, false
	}
	on := p.next(pivot+1, depth, "ON", "JOIN", "USING")
	for on < len(p.tokens) && p.tokens[on].Is("JOIN") {
		condition := on
		if !slices.ContainsFunc(p.tokens[max(pivot, on-3):on], func(t sqlast.Token) bool { return t.Is("CROSS", "NATURAL", "POSITIONAL") }) {
			condition = p.next(on+1, depth, "ON", "USING")
		}
		on = p.next(condition+1, depth, "ON", "JOIN", "USING")
	}
	if on == len(p.tokens) || on == pivot+1 || !p.tokens[on].Is("ON") {
		return openPivot{}, false
	}
	end := p.next(on+1, depth, "USING", "GROUP", "ORDER", "LIMIT", "OFFSET", "UNION", "INTERSECT", "EXCEPT", ";")
	for from := on + 1; from < end; {
		to := min(end, p.next(from, depth, ","))
		if open, ok := p.openItem(from, to, p.text(pivot+1, on)); ok {
			open.valuesSQL = p.inScope(pivot, open.valuesSQL)
			return open, true
		}
		from = to + 1
	}
	return openPivot{}, false
}

// openItem reads one item after ON: an expression alone, or with IN and a query.
func (p pivotText) openItem(from, to int, table string) (openPivot, bool) {
	in := min(to, p.next(from, p.tokens[from].Depth, "IN"))
	if in == from {
		return openPivot{}, false
	}
	open := openPivot{name: p.text(from, in), span: sqlast.Span{Start: p.tokens[from].Start, End: p.tokens[to-1].End}}
	if open.spelt = open.name; in > from+1 {
		open.spelt = "(" + open.name + ")"
	}
	switch {
	case in == to:
		const distinct = "SELECT CAST(v AS VARCHAR) FROM (SELECT DISTINCT %s AS v FROM %s) WHERE v IS NOT NULL ORDER BY v"
		open.valuesSQL = fmt.Sprintf(distinct, open.name, table)
	case in+2 < to && p.tokens[in+2].Is("SELECT", "FROM", "WITH"):
		open.valuesSQL = fmt.Sprintf("SELECT CAST(v AS VARCHAR) FROM %s AS listed(v) WHERE v IS NOT NULL", p.text(in+1, to))
	}
	return open, open.valuesSQL != ""
}

// inScope wraps a query in the common table expressions that a token can see.
func (p pivotText) inScope(at int, query string) string {
	depth, end := p.tokens[at].Depth, at
	for i := at - 1; i >= 0; i-- {
		if p.tokens[i].Depth < depth {
			depth, end = p.tokens[i].Depth, i
		}
		if p.tokens[i].Depth != depth || !p.tokens[i].Is("WITH") {
			continue
		}
		if defined := p.definitionsEnd(i, end); defined > i {
			query = p.text(i, defined) + " SELECT * FROM (" + query + ")"
		}
	}
	return query
}

// definitionsEnd gives the index after the last definition of a WITH that is complete before the limit.
func (p pivotText) definitionsEnd(with, limit int) int {
	end, depth := with, p.tokens[with].Depth
	for {
		open := p.next(p.next(end+1, depth, "AS"), depth, "(")
		if open >= limit {
			return end
		}
		if end = sqlast.Closing(p.tokens, open) + 1; end >= limit || !p.tokens[end].Is(",") {
			return end
		}
	}
}
