package exchange

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// expression is one parsed SQL expression.
type expression struct {
	*sqlast.Statement
	root *sqlast.Expr
}

const selectPrefix = "SELECT "

func parse(ctx context.Context, sql string) (expression, error) {
	if strings.Contains(sql, "{{") || strings.Contains(sql, "{%") {
		return expression{}, errors.New("it has a template, which only dbt can fill in")
	}
	statement, err := sqlast.Parse(ctx, selectPrefix+sqlast.OneLine(sql))
	if err != nil {
		return expression{}, fmt.Errorf("its SQL cannot be read: %w", err)
	}
	q := statement.Query
	if len(q.Select) != 1 || len(q.Clauses) > 1 || q.Select[0].Alias != "" {
		return expression{}, errors.New("its SQL is more than one expression")
	}
	readsOtherRows := func(e *sqlast.Expr) bool { return e.Kind == sqlast.SubqueryExpr || e.Kind == sqlast.WindowExpr }
	if q.Select[0].Contains(readsOtherRows) {
		return expression{}, errors.New("it has a subquery or a window function")
	}
	return expression{statement, q.Select[0]}, nil
}

// maxExpansions bounds a definition with those that it names written out, which can double in size at each step.
const maxExpansions = 250

// nesting follows the definitions that are being written out.
type nesting struct {
	within  []string
	entered int
}

func (n *nesting) enter(name string) error {
	n.entered++
	switch {
	case slices.Contains(n.within, name):
		return fmt.Errorf("%s is defined by itself", name)
	case n.entered > maxExpansions:
		return fmt.Errorf("it is made of more than %d other definitions", maxExpansions)
	}
	n.within = append(n.within, name)
	return nil
}

func (n *nesting) leave() { n.within = n.within[:len(n.within)-1] }

// isName reports whether e names something in the data, and is not one of SQL's words for the present.
func isName(e *sqlast.Expr) bool {
	return e.Kind == sqlast.ColumnExpr && !slices.Contains([]string{"current_date", "current_timestamp"}, strings.ToLower(e.Path[0]))
}

// rewrite gives the expression with each name replaced, and with more edits.
func (x expression) rewrite(replace func(name *sqlast.Expr) (string, error), edits ...sqlast.Edit) (string, error) {
	for e := range x.root.All() {
		if !isName(e) {
			continue
		}
		text, err := replace(e)
		if err != nil {
			return "", err
		}
		if e != x.root {
			text = operand(text)
		}
		edits = append(edits, sqlast.Edit{Span: e.Span, Text: text})
	}
	return strings.TrimPrefix(sqlast.Apply(x.SQL, edits...), selectPrefix), nil
}

var nameOrCall = regexp.MustCompile(`^([A-Za-z_]\w*|"[^"]*")(\.([A-Za-z_]\w*|"[^"]*"))*(\(\))?$`)

// operand puts brackets around SQL, unless it is a name or a call.
func operand(sql string) string {
	var outermost []string
	for _, token := range sqlast.Tokenize(sql) {
		if token.Depth == 0 {
			outermost = append(outermost, token.Text)
		}
	}
	hasKeywords := len(outermost) > 1 && !slices.Contains([]string{".", "("}, outermost[1])
	if !hasKeywords && nameOrCall.MatchString(strings.Join(outermost, "")) {
		return sql
	}
	return "(" + sql + ")"
}

var quoting = &source.Dialect{Quote: source.DoubleQuote}

func spellTable(table *kg.Table) string { return quoting.Table(table) }

func findColumn(table *kg.Table, name string) (*kg.Column, error) {
	if column := table.Column(name); column != nil {
		return column, nil
	}
	return nil, fmt.Errorf("the data has no column %s.%s", table.Name, name)
}

// plainColumn is the column that SQL names, if that is all it does.
func plainColumn(table *kg.Table, sql string) *kg.Column {
	return table.Column(strings.Trim(sql, "\"`"))
}

// checkEveryRowCounts refuses a column that joinery does not add up row by row, as other tools do.
func checkEveryRowCounts(table *kg.Table, column *kg.Column) error {
	if slices.Contains(table.Balances, column.Name) {
		return fmt.Errorf("%s.%s is a balance, which joinery takes at the last date and other tools add over time", table.Name, column.Name)
	}
	for _, thing := range table.Things {
		repeats := slices.Contains(thing.Columns, column.Name) && !slices.Contains(thing.Sparse, column.Name)
		if repeats {
			return fmt.Errorf("joinery counts %s.%s once for each of the %s, and other tools on every row", table.Name, column.Name, thing.Name)
		}
	}
	return nil
}

// ignoresRepeats reports whether an aggregate gives the same however often a value is repeated.
func ignoresRepeats(aggregate *sqlast.Expr) bool {
	return aggregate.Distinct || aggregate.Calls("min", "max")
}

// checkGrain refuses SQL, whose columns are all spelt with their tables, if joinery and another tool would count different rows for it.
func checkGrain(ctx context.Context, g *kg.Graph, sql string) error {
	x, err := parse(ctx, sql)
	if err != nil {
		return err
	}
	for aggregate := range x.root.All() {
		if !aggregate.IsAggregate() || len(aggregate.Args) == 0 {
			continue
		}
		if err := checkAggregate(g, aggregate); err != nil {
			return err
		}
	}
	return nil
}

func checkAggregate(g *kg.Graph, aggregate *sqlast.Expr) error {
	var coarser error
	hasRowColumn := false
	for e := range aggregate.Args[0].All() {
		table, column := qualifiedColumn(g, e)
		if column == nil {
			continue
		}
		switch err := checkEveryRowCounts(table, column); {
		case slices.Contains(table.Balances, column.Name):
			return err
		case err != nil:
			coarser = err
		default:
			hasRowColumn = true
		}
	}
	// An aggregate is taken over the finest rows among its columns.
	if hasRowColumn || ignoresRepeats(aggregate) {
		return nil
	}
	return coarser
}

func qualifiedColumn(g *kg.Graph, e *sqlast.Expr) (*kg.Table, *kg.Column) {
	if e.Kind != sqlast.ColumnExpr {
		return nil, nil
	}
	last := len(e.Path) - 1
	table := g.Table(strings.Join(e.Path[:last], "."))
	if table == nil {
		return nil, nil
	}
	return table, table.Column(e.Path[last])
}

// rowCounts locates the * or the number in each COUNT(*) and COUNT(1).
func (x expression) rowCounts() (spans []sqlast.Span) {
	for i := 0; i+3 < len(x.Tokens); i++ {
		if call := x.Tokens[i : i+4]; call[0].Is("count") && call[1].Is("(") && call[2].Is("*", "1") && call[3].Is(")") {
			spans = append(spans, call[2].Span)
		}
	}
	return spans
}
