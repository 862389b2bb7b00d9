// Package short compiles short queries: SELECTs with no FROM, JOIN or GROUP BY, for which the graph writes the rest.
// It reads no data. docs/short-queries.md gives their meaning.
//
// A query is bound to the graph (bind, names, term), its bare names and homes are settled (settle, route, dates), its
// dates are normalised (refine), and its functions of metrics become aggregates and windows (lower, timeline). Each
// home is then aggregated by itself (block, scope), and the results are combined (combine, stages).
package short

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// Compiler writes one engine's SQL for short queries about one graph.
type Compiler struct {
	Graph   *kg.Graph
	Dialect *source.Dialect
	// Today is what current_date means. If it is zero, the clock says.
	Today time.Time
}

// Result is a compiled query.
type Result struct {
	// Query is the short form, SQL what is run, and Reading its meaning in words.
	Query, SQL, Reading string
	// Nested says that there is ordinary SQL around the short queries. Columns is then empty.
	Nested  bool
	Columns []Column
	// Keys are what keeps two rows with the same name apart, as expressions. Select them too to tell such rows from each other.
	Keys []string
	// Tables, Relationships and Terms are those that the short queries use.
	Tables        []*kg.Table
	Relationships []*kg.Relationship
	Terms         []kg.Term
	Findings      []finding.Finding

	compiler Compiler
	from     *needlessFrom
}

// Kind is what a column of a result, or a term, is.
type Kind string

// The kinds. Only a term is a Condition, and only a column a Period.
const (
	Group     Kind = "group"
	Period    Kind = "period"
	Metric    Kind = "metric"
	Condition Kind = "condition"
)

// Column describes a column of a short query's result.
type Column struct {
	Name string `json:"name"`
	// Expression is the select item, less its alias.
	Expression string `json:"expression"`
	Kind       Kind   `json:"kind"`
	// Grain is a Period's time word: date, week, month, quarter, year or fiscal_year.
	Grain   string `json:"grain,omitempty"`
	Percent bool   `json:"percent,omitempty"`
	// Additive says that a Metric's rows add up to its total.
	Additive bool `json:"additive,omitempty"`
}

// compilation is the state of one call of the compiler.
type compilation struct {
	*router
	ctx      context.Context
	dialect  *source.Dialect
	calendar calendar
	today    time.Time
	terms    []kg.Term
	// definitions are the terms parsed so far, and nodes counts what has been bound.
	definitions map[*kg.Term]*sqlast.Statement
	nodes       int
	// text is the statement, and spans are where it has each name.
	text  string
	spans map[string][]sqlast.Span

	result   Result
	readings []string
}

func (c Compiler) start(ctx context.Context) *compilation {
	today := c.Today
	if today.IsZero() {
		today = time.Now()
	}
	return &compilation{
		router: newRouter(c.Graph), ctx: ctx, dialect: c.Dialect, calendar: calendar(c.Graph.Knowledge.Calendar),
		today: dateOf(today.Date()), terms: c.Graph.Terms,
		definitions: map[*kg.Term]*sqlast.Statement{}, spans: map[string][]sqlast.Span{},
	}
}

// Compile gives the SQL for a short query, or for ordinary SQL with short queries in it.
// The result is nil for any other text, even if it does not parse. A query with no single meaning gives an *Error.
func (c Compiler) Compile(ctx context.Context, text string) (_ *Result, err error) {
	defer catch(&err)
	run := c.start(ctx)
	statement := run.parse(text)
	if statement == nil {
		return nil, nil
	}
	result := &run.result
	result.Query, result.compiler = strings.TrimSpace(statement.SQL), c
	if len(statement.Query.CTEs) == 0 && run.isShort(statement.Query, surroundings{}) {
		p := run.plan(statement, statement.Query, surroundings{})
		result.SQL, result.Columns, result.Keys = p.sql(), p.columns(), p.keys
		result.from = p.from
		run.readings = []string{strings.Join(append([]string{p.reading()}, run.readings...), ". Within it: ")}
	} else {
		edits := run.nested(statement, statement.Query, surroundings{})
		if len(edits) == 0 {
			return nil, nil
		}
		result.SQL, result.Nested = sqlast.Apply(statement.SQL, edits...), true
		run.readings[0] = "Full SQL over: " + run.readings[0]
	}
	result.Reading = strings.Join(run.readings, ". And over: ")
	result.Tables, result.Relationships = distinct(result.Tables, itself), distinct(result.Relationships, itself)
	result.Terms = distinct(result.Terms, func(term kg.Term) string { return term.Name })
	return result, nil
}

// parse reads the text, putting a short query's clauses in order if need be. It gives nil if that fails.
func (c *compilation) parse(text string) *sqlast.Statement {
	statement, err := sqlast.Parse(c.ctx, text)
	if _, isSyntax := errors.AsType[*sqlast.SyntaxError](err); isSyntax {
		if q, notShort := Parse(asFilteredCalls(text)); notShort == nil {
			statement, err = sqlast.Parse(c.ctx, q.String())
		}
	}
	if cause := c.ctx.Err(); cause != nil {
		panic(abort{cause})
	}
	if err != nil {
		return nil
	}
	c.text = statement.SQL
	return statement
}

// report adds a finding.
func (c *compilation) report(code string, severity finding.Severity, message string) {
	found := finding.Finding{Code: code, Severity: severity, Message: message}
	if !slices.Contains(c.result.Findings, found) {
		c.result.Findings = append(c.result.Findings, found)
	}
}
