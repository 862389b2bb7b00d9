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

const (
	untouched = "untouched"
	sqlAlone  = ", SQL alone"
)

// plant puts one fault in SQL, or returns "" if the SQL has no place for it.
type plant func(sql string, g *kg.Graph) string

var plants = []struct {
	kind  string
	plant plant
	// needsQuestion says that the faulty SQL is as sound as any, and only answers another question.
	needsQuestion bool
}{
	{kind: untouched, plant: func(sql string, _ *kg.Graph) string { return sql }},
	{kind: "wrong join column", plant: func(sql string, g *kg.Graph) string { return wrongJoinColumn(sql, g, false) }},
	{kind: "other key to the same table", plant: func(sql string, g *kg.Graph) string { return wrongJoinColumn(sql, g, true) }},
	{kind: "lost join condition", plant: lostJoinCondition},
	{kind: "misspelt value", plant: misspeltValue},
	{kind: "fan-out", plant: fanOut},
	{kind: "lost filter", plant: lostFilter, needsQuestion: true},
	{kind: "another value", plant: anotherValue, needsQuestion: true},
}

// faults checks each expected SQL as it is, which the repairs must leave alone, and with each fault that changes its result.
func (r *runner) faults(ctx context.Context, db *database, e *engine.Engine) error {
	g, err := e.Graph(ctx)
	if err != nil {
		return err
	}
	for _, q := range db.questions {
		expected, err := runGold(ctx, e, q)
		if err != nil {
			return err
		}
		score := func(arm string, request engine.QueryRequest) error {
			return r.journal.once(db.record(Faults, arm, q.ID), func(record *Record) error {
				return record.gradeFault(ctx, e, q, expected, request)
			})
		}
		for _, p := range plants {
			request := engine.QueryRequest{SQL: p.plant(q.SQL, g), Limit: maxFaultRows, Question: q.text(), Repair: p.kind == untouched}
			if request.SQL == "" {
				continue
			}
			err = errors.Join(err, score(p.kind, request))
			if !p.needsQuestion {
				request.Question = ""
				err = errors.Join(err, score(p.kind+sqlAlone, request))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (record *Record) gradeFault(ctx context.Context, e *engine.Engine, q question, expected gold, request engine.QueryRequest) error {
	result, failure := e.Query(ctx, request)
	err := record.grade(q, expected, result, failure)
	if request.SQL != q.SQL && (record.Outcome == right || record.Outcome == failed) {
		record.Outcome = "" // the fault changed nothing, or the engine itself refuses it
	}
	return err
}

const (
	maxFaultRows = 100_000
	name         = `("[^"]+"|\w+)`
)

var (
	joinCondition = regexp.MustCompile(`(?i)\bON ` + name + `\.` + name + ` = ` + name + `\.` + name)
	textFilter    = regexp.MustCompile(`= '(\pL\pL)(\pL)([^']+)'`)
	anyFilter     = regexp.MustCompile(`(?i)(\b(?:WHERE|AND) )(?:year\()?[\w."]+\)? (?:=|>|<|>=|<=) (?:'[^']*'|[\d.]+)`)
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
	declaration := regexp.MustCompile(`(?i)(?:FROM|JOIN) ` + name + ` AS ` + regexp.QuoteMeta(alias) + `\s`)
	if declared := declaration.FindStringSubmatch(sql); declared != nil {
		table = g.Table(unquote(declared[1]))
	}
	if table == nil || table.Column(unquote(sql[at[4]:at[5]])) == nil {
		return ""
	}
	column := table.Column(unquote(sql[at[4]:at[5]]))
	other := slices.IndexFunc(table.Columns, func(c *kg.Column) bool {
		related := g.SameDomain(kg.ColumnRef{Table: table.Name, Column: c.Name}, kg.ColumnRef{Table: table.Name, Column: column.Name})
		return c != column && c.Kind == column.Kind && sameParent == related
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

// lostFilter takes out the first comparison of a column with a value.
func lostFilter(sql string, _ *kg.Graph) string {
	if at := anyFilter.FindStringSubmatchIndex(sql); at != nil {
		return sql[:at[3]] + "true" + sql[at[1]:]
	}
	return ""
}

// anotherValue swaps a filter's value for another of a categorical column that holds it.
func anotherValue(sql string, g *kg.Graph) string {
	at := textFilter.FindStringSubmatchIndex(sql)
	if at == nil {
		return ""
	}
	for _, table := range g.Tables {
		for _, column := range table.Columns {
			if i := slices.Index(column.Values, sql[at[2]:at[7]]); i >= 0 && strings.Contains(sql, column.Name) {
				return sql[:at[2]] + strings.ReplaceAll(column.Values[(i+1)%len(column.Values)], "'", "''") + sql[at[7]:]
			}
		}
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
		isChild := r.RefTable == parent.Name && r.Cardinality == kg.ManyToOne && len(r.Columns) == 1
		if isChild && !strings.Contains(strings.ToLower(sql), strings.ToLower(r.Table)) {
			return fmt.Sprintf("%s JOIN %s AS extra ON extra.%s = %s.%s%s", match[0], engine.QuoteName(g.Table(r.Table).Path()...),
				engine.QuoteName(r.Columns[0]), alias, engine.QuoteName(r.RefColumns[0]), sql[len(match[0]):])
		}
	}
	return ""
}
