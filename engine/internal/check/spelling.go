package check

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// spellingIssues finds, in text that may not parse, the quoting and paging of other dialects, and names that need quotes.
func (c *Checker) spellingIssues(sql string) []issue {
	tokens := sqlast.Tokenize(sql)
	awkward := c.awkwardNames()
	var quoting, paging, dates, joins edits
	for i := 0; i < len(tokens); i++ {
		token := tokens[i]
		at := func(offset int) sqlast.Token {
			if i+offset < 0 || i+offset >= len(tokens) {
				return sqlast.Token{}
			}
			return tokens[i+offset]
		}
		through := func(offset int) sqlast.Span { return sqlast.Span{Start: token.Start, End: at(offset).End} }
		switch {
		case len(token.Text) > 1 && token.Text[0] == '`' && c.Dialect.Quote("")[0] != '`':
			quoting = append(quoting, sqlast.Edit{Span: token.Span, Text: c.Dialect.Ident(strings.Trim(token.Text, "`"))})
		case token.Is("[") && c.isName(sql[token.End:max(token.End, tokens[sqlast.Closing(tokens, i)].Start)]) && (at(-1).End < token.Start || at(-1).Is(".", "(", ",")):
			last := sqlast.Closing(tokens, i)
			quoting = append(quoting, sqlast.Edit{Span: through(last - i), Text: c.Dialect.Ident(sql[token.End:tokens[last].Start])})
			i = last
		case token.Is("LIMIT") && at(2).Is(",") && at(3).Text != "" && at(1).Depth == at(3).Depth:
			paging = append(paging, sqlast.Edit{Span: through(3), Text: "LIMIT " + at(3).Text + " OFFSET " + at(1).Text})
		case token.Is("TOP") && at(-1).Is("SELECT", "DISTINCT") && token.Depth == 0 && strings.Trim(at(1).Text, "0123456789") == "" && at(2).Text != "":
			end := len(strings.TrimRight(sql, "; \t\r\n"))
			paging = append(paging, sqlast.Edit{Span: sqlast.Span{Start: token.Start, End: at(2).Start}}, sqlast.Insert(end, " LIMIT "+at(1).Text))
		case token.Is("date") && at(1).Is("(") && slices.ContainsFunc(tokens[i:sqlast.Closing(tokens, i+1)], func(t sqlast.Token) bool { return t.Is(",") && t.Depth == token.Depth+1 }):
			// DuckDB cannot parse date() with modifiers, but can parse datetime() with them, which is translated next.
			dates = append(dates, sqlast.Edit{Span: token.Span, Text: "CAST(datetime"}, sqlast.Insert(tokens[sqlast.Closing(tokens, i+1)].End, " AS DATE)"))
		case token.Is("JOIN") && !at(-1).Is("CROSS", "NATURAL", "POSITIONAL", "ARRAY") && !at(-2).Is("NATURAL"):
			joins = append(joins, missingOn(tokens, i)...)
		default:
			if name := awkwardNameAt(sql, tokens, i, awkward); name != "" {
				quoting = append(quoting, sqlast.Edit{Span: sqlast.Span{Start: token.Start, End: token.Start + len(name)}, Text: c.Dialect.Quote(name)})
				i = sqlast.TokenAt(tokens, token.Start+len(name)) - 1
			}
		}
	}
	return slices.DeleteFunc([]issue{
		{code: "quoting", edits: quoting, repair: "Quoted names as " + c.Dialect.Name + " does."},
		{code: "dialect", edits: paging, repair: "Wrote the row limit as " + c.Dialect.Name + " does."},
		{code: "dialect", edits: dates, repair: "Translated date to " + c.Dialect.Name + "."},
		{code: "missing_join_condition", edits: joins, repair: "Completed a JOIN that had no ON.", interim: true},
	}, func(found issue) bool { return found.edits == nil })
}

const emptyCondition = "true"

// missingOn gives an empty condition to the JOIN at a token if it has none, so that it parses and the graph can supply one.
func missingOn(tokens []sqlast.Token, join int) edits {
	end := join + 1
	for ; end < len(tokens) && tokens[end].Depth >= tokens[join].Depth; end++ {
		if tokens[end].Depth > tokens[join].Depth {
			continue
		}
		if tokens[end].Is("ON", "USING") {
			return nil
		}
		if tokens[end].Is("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "WHERE", "GROUP", "ORDER", "HAVING", "LIMIT", "UNION", "EXCEPT", "INTERSECT", ";", ",") {
			break
		}
	}
	return edits{sqlast.Insert(tokens[end-1].End, " ON "+emptyCondition)}
}

func (c *Checker) isName(name string) bool {
	return c.Graph.Table(name) != nil || slices.ContainsFunc(c.Graph.Tables, func(table *kg.Table) bool { return table.Column(name) != nil })
}

// awkwardNames are the names of tables and columns that must be quoted, longest first.
func (c *Checker) awkwardNames() []string {
	var names []string
	for _, table := range c.Graph.Tables {
		for _, name := range append(table.ColumnNames(), table.BareName()) {
			if name != "" && c.Dialect.Ident(name) != name && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names
}

// awkwardNameAt is the awkward name written without quotes at a token, or "". A keyword counts only where no keyword could stand.
func awkwardNameAt(sql string, tokens []sqlast.Token, i int, awkward []string) string {
	start := tokens[i].Start
	for _, name := range awkward {
		end := start + len(name)
		if i == 0 || end > len(sql) || !strings.EqualFold(sql[start:end], name) || strings.Trim(name, "0123456789.") == "" {
			continue
		}
		next := sqlast.TokenAt(tokens, end)
		if next == i || tokens[next-1].End != end {
			continue
		}
		after := sqlast.Token{Text: ";"}
		if next < len(tokens) {
			after = tokens[next]
		}
		opens := tokens[i-1].Is("SELECT", "DISTINCT", "FROM", "JOIN", "BY", "WHERE", "AND", "OR", "ON", ",", "(")
		isOperand := opens && !after.Is("(", "BY") && !tokens[i].Is("SELECT", "DISTINCT", "CASE", "NOT", "NULL", "TRUE", "FALSE", "ALL", "INTERVAL")
		if next > i+1 || isOperand || tokens[i-1].Is(".") && tokens[i].Text != name || after.Is(".") {
			return name
		}
	}
	return ""
}
