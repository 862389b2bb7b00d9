package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine"
	"joinery/kg"
)

const untouched = "untouched"

// plant puts one fault in SQL, or returns "" if the SQL has no place for it.
type plant func(sql string, g *kg.Graph) string

var plants = []struct {
	kind  string
	plant plant
}{
	{untouched, func(sql string, _ *kg.Graph) string { return sql }},
	{"wrong join column", func(sql string, g *kg.Graph) string { return wrongJoinColumn(sql, g, false) }},
	{"other key to the same table", func(sql string, g *kg.Graph) string { return wrongJoinColumn(sql, g, true) }},
	{"lost join condition", lostJoinCondition},
	{"misspelt value", misspeltValue}, {"fan-out", fanOut},
}

// faults checks, with the question and without, each expected SQL as it is and with each fault that changes its result.
func (r *runner) faults(ctx context.Context, db *database, e *engine.Engine) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	for _, q := range db.questions {
		expected, err := runGold(ctx, e, q)
		for _, p := range plants {
			sql := p.plant(q.SQL, g)
			if sql == "" || err != nil {
				continue
			}
			score := func(arm, text string) error {
				return r.journal.once(db.record(Faults, arm, q.ID), func(record *Record) error {
					result, failure := e.Query(ctx, engine.QueryRequest{SQL: sql, Limit: maxFaultRows, Question: text})
					err := record.grade(q, expected, result, failure)
					if p.kind != untouched && (record.Outcome == right || record.Outcome == failed) {
						record.Outcome = "" // the fault changed nothing, or the engine itself refuses it
					}
					return err
				})
			}
			err = errors.Join(score(p.kind, q.text()), score(p.kind+", SQL alone", ""))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	maxFaultRows = 100_000
	name         = `("[^"]+"|\w+)`
)

var (
	joinCondition = regexp.MustCompile(`(?i)\bON ` + name + `\.` + name + ` = ` + name + `\.` + name)
	textFilter    = regexp.MustCompile(`= '(\pL\pL)(\pL)([^']+)'`)
	firstTable    = regexp.MustCompile(`(?i)^SELECT (?:[^()]*\b(?:SUM|AVG|COUNT)\([^()]*\))+[^()]*? FROM ` + name + `(?: AS ` + name + `)?`)
)

func unquote(identifier string) string { return strings.Trim(identifier, `"`) }

// wrongJoinColumn swaps a join's first column for another of the same kind in its table: a key to the same parent, or else not.
func wrongJoinColumn(sql string, g *kg.Graph, sameParent bool) string {
	at := joinCondition.FindStringSubmatchIndex(sql)
	if at == nil {
		return ""
	}
	alias := sql[at[2]:at[3]]
	table := g.Table(unquote(alias))
	if declared := regexp.MustCompile(`(?i)(?:FROM|JOIN) ` + name + ` AS ` + regexp.QuoteMeta(alias) + `\s`).FindStringSubmatch(sql); declared != nil {
		table = g.Table(unquote(declared[1]))
	}
	if table == nil || table.Column(unquote(sql[at[4]:at[5]])) == nil {
		return ""
	}
	column := table.Column(unquote(sql[at[4]:at[5]]))
	other := slices.IndexFunc(table.Columns, func(c *kg.Column) bool {
		return c != column && c.Kind == column.Kind && sameParent == g.SameDomain(kg.ColumnRef{Table: table.Name, Column: c.Name}, kg.ColumnRef{Table: table.Name, Column: column.Name})
	})
	if other < 0 {
		return ""
	}
	return sql[:at[4]] + engine.QuoteName(table.Columns[other].Name) + sql[at[5]:]
}

func lostJoinCondition(sql string, _ *kg.Graph) string {
	if at := joinCondition.FindStringIndex(sql); at != nil {
		return sql[:at[0]] + "ON true" + sql[at[1]:]
	}
	return ""
}

// misspeltValue doubles the third letter of a filter's value.
func misspeltValue(sql string, _ *kg.Graph) string {
	if at := textFilter.FindStringSubmatchIndex(sql); at != nil {
		return sql[:at[5]] + sql[at[4]:]
	}
	return ""
}

// fanOut joins a table of children to the first table of a query that sums, averages or counts.
func fanOut(sql string, g *kg.Graph) string {
	match := firstTable.FindStringSubmatch(sql)
	if match == nil || strings.Contains(match[0], "(DISTINCT") || g.Table(unquote(match[1])) == nil {
		return ""
	}
	parent, alias := g.Table(unquote(match[1])), cmp.Or(match[2], match[1])
	for _, r := range g.Touching(parent.Name) {
		if r.RefTable == parent.Name && r.Cardinality == kg.ManyToOne && len(r.Columns) == 1 && !strings.Contains(strings.ToLower(sql), strings.ToLower(r.Table)) {
			return fmt.Sprintf("%s JOIN %s AS extra ON extra.%s = %s.%s%s", match[0], engine.QuoteName(g.Table(r.Table).Path()...), engine.QuoteName(r.Columns[0]), alias, engine.QuoteName(r.RefColumns[0]), sql[len(match[0]):])
		}
	}
	return ""
}
