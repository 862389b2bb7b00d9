package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// standardFunctions mean the same in the tools that read Ossie.
var standardFunctions = words.Set(`sum count count_star avg min max median stddev_pop stddev_samp var_pop var_samp
	coalesce nullif abs round floor ceil power sqrt ln exp greatest least upper lower trim substring replace date_trunc date_part`)

// standardiser writes a term in standard SQL, with the terms that it names written out.
type standardiser struct {
	ctx   context.Context
	graph *kg.Graph
	// tables are those that the term reads, among which a bare name is sought.
	tables []*kg.Table
	// bare leaves out the names of tables, as a field does.
	bare bool
}

// Standard writes a term, which is known to compile and to read the given tables, in standard SQL.
func Standard(ctx context.Context, g *kg.Graph, term kg.Term, tables []*kg.Table, isMetric bool) (Portable, error) {
	s := standardiser{ctx: ctx, graph: g, tables: tables, bare: !isMetric}
	if !isMetric {
		if len(tables) != 1 {
			return Portable{}, errors.New("it reads several tables, and an Ossie field has one")
		}
		if tables[0].Column(identifier(term.Name)) != nil {
			return Portable{}, errors.New("a column has its name")
		}
		term.Table = tables[0].Name
	}
	var err error
	term.SQL, err = s.write(term.SQL, g.Table(term.Table), "", nil)
	if err == nil && isMetric {
		err = checkGrain(ctx, g, term.SQL)
	}
	return Portable{term, isMetric}, err
}

// scope is where a part of an expression stands.
type scope struct {
	standardiser
	expression
	table *kg.Table
	// condition restricts every aggregate. It is in standard SQL.
	condition string
	within    []string
	inRow     bool
}

func (s standardiser) write(sql string, table *kg.Table, condition string, within []string) (string, error) {
	x, err := parse(s.ctx, sql)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(x.Tokens, func(token sqlast.Token) bool { return token.Is("::", "try_cast", "ilike", "[") }) {
		return "", errors.New("its SQL is not standard")
	}
	at := scope{standardiser: s, expression: x, table: table, condition: condition, within: within}
	return at.around(sqlast.Span{Start: len(selectPrefix), End: len(x.SQL)}, x.root)
}

// around gives the text of a span, with the expressions in it rewritten.
func (s scope) around(span sqlast.Span, parts ...*sqlast.Expr) (string, error) {
	var edits []sqlast.Edit
	for _, part := range parts {
		if part.Span.Empty() || part.IsLiteral() {
			continue
		}
		text, err := s.part(part)
		if err != nil {
			return "", err
		}
		if (part.Kind == sqlast.ColumnExpr || part.Calls("filtered")) && part != s.root {
			text = operand(text)
		}
		edits = append(edits, sqlast.Edit{Span: part.Span, Text: text})
	}
	return sqlast.ApplyWithin(s.SQL, span, edits...), nil
}

func (s scope) part(e *sqlast.Expr) (string, error) {
	switch {
	case isName(e):
		return s.name(e.Path)
	case e.Calls("filtered"):
		narrowed, err := s.where(e.Args[1])
		if err != nil {
			return "", err
		}
		return narrowed.part(e.Args[0])
	case e.Kind == sqlast.CallExpr && !standardFunctions[e.Name]:
		return "", fmt.Errorf("%s is not a function of standard SQL", e.Name)
	case e.IsAggregate():
		return s.aggregate(e)
	case e.Is("/"):
		// In standard SQL whole numbers divide to a whole number, and division by zero is an error.
		dividend, dividendErr := s.part(e.Args[0])
		divisor, divisorErr := s.part(e.Args[1])
		if !e.Args[1].IsLiteral() {
			divisor = "NULLIF(" + divisor + ", 0)"
		}
		return "1.0 * " + operand(dividend) + " / " + divisor, cmp.Or(dividendErr, divisorErr)
	}
	return s.around(e.Span, e.Args...)
}

// where narrows the scope's aggregates to the rows that meet a condition.
func (s scope) where(condition *sqlast.Expr) (scope, error) {
	row := s
	row.inRow = true
	text, err := row.part(condition)
	if s.condition != "" {
		text = "(" + s.condition + ") AND (" + text + ")"
	}
	s.condition = text
	return s, err
}

func (s scope) aggregate(e *sqlast.Expr) (string, error) {
	if len(e.Modifiers) > 1 || len(e.Args) > 1 {
		return "", fmt.Errorf("%s is not standard SQL", s.Text(e.Span))
	}
	var err error
	for _, filter := range e.Modifiers {
		if s, err = s.where(filter); err != nil {
			return "", err
		}
	}
	s.inRow = true
	value, distinct, err := s.aggregated(e)
	if s.condition != "" {
		value = "CASE WHEN " + s.condition + " THEN " + value + " END"
	}
	if distinct {
		value = "DISTINCT " + value
	}
	return strings.ToUpper(strings.TrimSuffix(e.Name, "_star")) + "(" + value + ")", err
}

// aggregated is the value that an aggregate is given. A count of rows is given a column that is never NULL, which says whose rows.
func (s scope) aggregated(e *sqlast.Expr) (value string, distinct bool, err error) {
	counted := s.table
	if len(e.Args) == 1 && (e.Name != "count" || !e.Args[0].IsLiteral()) {
		name := strings.Join(e.Args[0].Path, ".")
		counted = s.graph.Table(name)
		if table, key := s.thingKey(name); e.Name == "count" && counted == nil && key != nil {
			return s.spell(table, key), true, nil
		}
		if e.Name != "count" || counted == nil {
			value, err = s.part(e.Args[0])
			return value, e.Distinct, err
		}
	}
	if counted == nil {
		return "", false, errors.New("it does not say whose rows it counts")
	}
	for _, name := range slices.Concat(counted.PrimaryKey, counted.ColumnNames()) {
		if column := counted.Column(name); column.Nulls == 0 && checkEveryRowCounts(counted, column) == nil {
			return s.spell(counted, column), false, nil
		}
	}
	return "", false, fmt.Errorf("%s has no column by which to count its rows", counted.Name)
}

// thingKey is the one column that identifies a thing inside a flat table.
func (s scope) thingKey(name string) (*kg.Table, *kg.Column) {
	for _, table := range s.tables {
		for _, thing := range table.Things {
			if kg.SameTermName(thing.Name, name) && len(thing.Key) == 1 {
				return table, table.Column(thing.Key[0])
			}
		}
	}
	return nil, nil
}

func (s scope) spell(table *kg.Table, column *kg.Column) string {
	if s.bare {
		return quoting.Ident(column.Name)
	}
	return quoting.Ident(table.Name, column.Name)
}

func (s scope) name(path []string) (string, error) {
	name := path[len(path)-1]
	owners := slices.DeleteFunc(slices.Clone(s.tables), func(table *kg.Table) bool {
		return table.Column(name) == nil || len(path) > 1 && table != s.graph.Table(strings.Join(path[:len(path)-1], "."))
	})
	if slices.Contains(owners, s.table) {
		owners = []*kg.Table{s.table}
	}
	term := s.graph.Term(name)
	isColumn := len(path) > 1 || len(owners) > 0 && (s.inRow || s.bare)
	if term != nil && !isColumn && !slices.Contains(s.within, term.Name) {
		condition := s.condition
		if s.inRow {
			condition = ""
		}
		return s.write(term.SQL, s.graph.Table(term.Table), condition, append(slices.Clip(s.within), term.Name))
	}
	if len(owners) != 1 {
		return "", fmt.Errorf("%s is not a plain column of one table", strings.Join(path, "."))
	}
	return s.spell(owners[0], owners[0].Column(name)), nil
}
