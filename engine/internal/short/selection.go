package short

import (
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
)

// selection is a SELECT of ordinary SQL, in parts.
type selection struct {
	distinct               bool
	columns                []string
	from                   string
	where, groupBy, having []string
	orderBy                []string
	limit, offset          string
}

const lineWidth = 100

func (s selection) String() string {
	lines := []string{list("SELECT"+when(s.distinct, " DISTINCT"), s.columns)}
	add := func(present bool, line string) {
		if present {
			lines = append(lines, line)
		}
	}
	add(s.from != "", "FROM "+s.from)
	add(len(s.where) > 0, "WHERE "+strings.Join(s.where, "\n  AND "))
	add(len(s.groupBy) > 0, list("GROUP BY", s.groupBy))
	add(len(s.having) > 0, "HAVING "+strings.Join(s.having, "\n  AND "))
	add(len(s.orderBy) > 0, list("ORDER BY", s.orderBy))
	add(s.limit != "", "LIMIT "+s.limit)
	add(s.offset != "", "OFFSET "+s.offset)
	return strings.Join(lines, "\n")
}

func list(keyword string, items []string) string {
	if line := keyword + " " + strings.Join(items, ", "); len(line) <= lineWidth || len(items) == 1 {
		return line
	}
	return keyword + "\n" + indent(strings.Join(items, ",\n"))
}

// indent moves SQL to the right, but not the lines within a string or a quoted name.
func indent(sql string) string {
	var indented strings.Builder
	indented.WriteString("  ")
	done := 0
	if strings.ContainsAny(sql, `'"`) {
		for _, token := range sqlast.Tokenize(sql) {
			indented.WriteString(strings.ReplaceAll(sql[done:token.Start], "\n", "\n  ") + token.Text)
			done = token.End
		}
	}
	return indented.String() + strings.ReplaceAll(sql[done:], "\n", "\n  ")
}

func bracket(sql string) string { return "(\n" + indent(sql) + "\n)" }

// as names a column of a SELECT, unless it has that name already.
func (c *compilation) as(sql, name string) string {
	name = c.dialect.Ident(name)
	qualifier, same := strings.CutSuffix(sql, "."+name)
	if same && plainWord.MatchString(strings.ToLower(qualifier)) && !c.dialect.KeepsQualifier {
		return sql
	}
	return sql + " AS " + name
}

// step adds a query to the WITH clause under a name that no table has, and gives that name as SQL.
func (p *plan) step(wanted string, body selection) string {
	for p.graph.Table(wanted) != nil {
		wanted += "_rows"
	}
	name := p.dialect.Ident(p.cteNames.fresh(wanted))
	p.ctes = append(p.ctes, name+" AS "+bracket(body.String()))
	return name
}

// namer gives out names, no two of which differ only in case.
type namer struct {
	taken map[string]bool
	byKey map[string]string
}

// maxName leaves room for a number within PostgreSQL's 63 bytes.
const maxName = 58

func (n *namer) fresh(wanted string) string {
	if n.taken == nil {
		n.taken, n.byKey = map[string]bool{}, map[string]string{}
	}
	wanted = strings.ToValidUTF8(wanted[:min(len(wanted), maxName)], "")
	name := wanted
	for i := 2; n.taken[strings.ToLower(name)]; i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	n.taken[strings.ToLower(name)] = true
	return name
}

// of gives the same name each time that it is given the same key.
func (n *namer) of(key, wanted string) string {
	if _, known := n.byKey[key]; !known {
		name := n.fresh(wanted)
		n.byKey[key] = name
	}
	return n.byKey[key]
}
