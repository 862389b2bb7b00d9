package discover

import (
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/infer"
)

// A claim is tried on this many rows, or on the lines of this many orders.
const claimRows = 1000

// Holds tries claims on a table's first rows.
func (p *prober) Holds(rows infer.Rows, claims []infer.Formula) []float64 {
	table := p.table(rows.Table)
	aliases := map[string]string{table.Name: "c"}
	column := func(ref kg.ColumnRef) string {
		if aliases[ref.Table] == "" {
			aliases[ref.Table] = fmt.Sprintf("p%d", len(aliases))
		}
		name := aliases[ref.Table] + "." + p.dialect.Quote(ref.Column)
		if p.table(ref.Table).Column(ref.Column).Kind.IsNumber() {
			return "(" + name + " * 1e0)" // narrow integers and decimals would overflow
		}
		return name
	}
	var verdicts, totals []string
	for i, claim := range claims {
		verdicts = append(verdicts, fmt.Sprintf("CASE WHEN %[1]s THEN 1 WHEN NOT (%[1]s) THEN 0 END AS v%[2]d", claim.Spell(column), i))
		totals = append(totals, fmt.Sprintf("sum(v%[1]d), count(v%[1]d)", i))
	}
	where := ""
	if rows.Where != nil {
		where = " WHERE " + rows.Where.Spell(column)
	}
	from, read := p.claimedRows(rows, where, aliases)
	sql := fmt.Sprintf("SELECT %s FROM (SELECT %s FROM %s) AS verdicts", strings.Join(totals, ", "), strings.Join(verdicts, ", "), from)
	shares := make([]float64, len(claims))
	if p.untested != "" {
		return shares
	}
	counts := p.numbers(sql, 2*len(claims), max(p.allowance(1), lastChance), read...)
	if counts == nil {
		p.untested = table.Name
		return shares
	}
	for i := range shares {
		shares[i] = counts[2*i] / max(counts[2*i+1], 1)
	}
	return shares
}

// claimedRows joins the parents that have an alias. It limits the table's rows, or else those of the parent that groups them.
func (p *prober) claimedRows(rows infer.Rows, where string, aliases map[string]string) (from string, read []*kg.Table) {
	table := p.table(rows.Table)
	first := fmt.Sprintf("(SELECT * FROM %s AS c%s LIMIT %d)", p.dialect.Table(table), where, claimRows)
	joins, read := "", []*kg.Table{table}
	for _, link := range rows.Parents {
		parent, alias := p.table(link.RefTable), aliases[link.RefTable]
		if alias == "" {
			continue
		}
		parents := p.dialect.Table(parent)
		if slices.Equal(link.Columns, rows.Per) {
			first, parents = p.dialect.Table(table), p.head(parent, claimRows)
		}
		joins += fmt.Sprintf(" JOIN %s AS %s ON %s", parents, alias, p.joinCondition(link, table, parent, alias))
		read = append(read, parent)
	}
	from = first + " AS c" + joins
	if len(rows.Per) > 0 {
		from += " GROUP BY " + p.columnList("c.", rows.Per)
	}
	return from, read
}

// joinCondition joins a child, known as c, to its parent.
func (r *run) joinCondition(link kg.Link, child, parent *kg.Table, alias string) string {
	equal := make([]string, len(link.Columns))
	for i, name := range link.Columns {
		equal[i] = r.dialect.Equal("c", child.Column(name), alias, parent.Column(link.RefColumns[i]))
	}
	return strings.Join(equal, " AND ")
}

func (r *run) columnList(prefix string, names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = prefix + r.dialect.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
