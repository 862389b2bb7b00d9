package explain

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

// subject is a metric over the rows that meet some conditions, in two periods.
type subject struct {
	*short.Anatomy
	view *workspace.View
	// metric is the expression, and title what people call it.
	metric, title string
	where         []string
	before, after period.Period
}

func newSubject(ctx context.Context, v *workspace.View, metric, where string) (*subject, error) {
	s := &subject{view: v}
	s.metric, s.title = metricCalled(v.Graph, strings.TrimSpace(metric))
	parsed, err := short.Parse("SELECT " + s.metric)
	if err != nil || len(parsed.Select) == 0 || parsed.String() != "SELECT "+parsed.Select[0].Expression {
		return nil, failure.Invalid("%q is not one metric: give a name, or an aggregate such as sum(table.column)", metric)
	}
	s.metric = parsed.Select[0].Expression
	if strings.TrimSpace(where) != "" {
		parsed, err := short.Parse("SELECT 1 WHERE " + where)
		if err != nil || parsed.String() != (&short.Query{Select: parsed.Select, Where: parsed.Where}).String() {
			return nil, failure.Invalid("%q is not a condition, such as customers.country = 'France'", where)
		}
		s.where = parsed.Where
	}
	s.Anatomy, err = execute.Compiler(v).Dissect(ctx, s.metric)
	if err != nil {
		return nil, rejected(err)
	}
	return s, nil
}

// rejected makes a complaint about what the person wrote one like the engine's.
func rejected(err error) error {
	if syntax, ok := errors.AsType[*sqlast.SyntaxError](err); ok {
		return &source.QueryError{Message: syntax.Error()}
	}
	return execute.Rejected(err)
}

// metricCalled reads a term's name with spaces, a table as the count of its rows, and a measure as its sum.
func metricCalled(g *kg.Graph, name string) (expression, title string) {
	if term := g.Term(name); term != nil {
		return termName(*term), term.Name
	}
	var measures []string
	for _, table := range g.Tables {
		isThing := slices.ContainsFunc(table.Things, func(thing kg.Thing) bool { return strings.EqualFold(thing.Name, name) })
		if isThing || strings.EqualFold(table.Name, name) && table.Column(name) == nil {
			return "COUNT(" + short.Name(name) + ")", "the number of " + words.Phrase(name)
		}
		for _, column := range table.Columns {
			if name == averageOf(table, column) {
				return name, "average " + words.Phrase(column.Name)
			}
			isNamed := words.Phrase(column.Name) == words.Phrase(name) || strings.EqualFold(table.Name+"."+column.Name, name)
			if isNamed && column.Role == kg.Measure {
				measures = append(measures, short.Name(table.Name, column.Name))
			}
		}
	}
	if len(measures) == 1 {
		return "SUM(" + measures[0] + ")", "total " + name
	}
	return name, name
}

func averageOf(table *kg.Table, column *kg.Column) string {
	return "AVG(" + short.Name(table.Name, column.Name) + ")"
}

func termName(term kg.Term) string { return short.Name(strings.ReplaceAll(term.Name, " ", "_")) }

// rowCount counts the rows that the metric reads.
func (s *subject) rowCount() string { return "COUNT(" + short.Name(s.Tables[0].Name) + ")" }

// ofCounted limits an aggregate of a table to the rows that the metric counts, such as those that were not cancelled.
func (s *subject) ofCounted(aggregate string, table *kg.Table) string {
	if condition := s.Counted[table]; condition != "" {
		return filtered(aggregate, condition)
	}
	return aggregate
}

// countedRows counts the rows that the metric counts, in all its tables.
func (s *subject) countedRows() string {
	var counts []string
	for _, table := range s.Tables {
		counts = append(counts, s.ofCounted("COUNT("+short.Name(table.Name)+")", table))
	}
	return strings.Join(counts, " + ")
}

// query selects expressions over the subject's rows.
func (s *subject) query(expressions ...string) *short.Query {
	q := &short.Query{Where: slices.Clone(s.where)}
	for _, expression := range expressions {
		q.Select = append(q.Select, short.Item{Expression: expression})
	}
	return q
}

// condition is all of the subject's conditions as one.
func (s *subject) condition() string {
	_, condition, _ := strings.Cut(s.query("1").String(), " WHERE ")
	return condition
}

// comparison selects groups, and then the metric in each period.
func (s *subject) comparison(groups ...string) *short.Query {
	q := s.query(groups...)
	q.Select = append(q.Select, s.inEach(s.metric, "")...)
	return q
}

func (s *subject) inEach(metric, prefix string) []short.Item {
	return []short.Item{
		{Expression: filtered(metric, s.before.Condition()), Alias: prefix + "before"},
		{Expression: filtered(metric, s.after.Condition()), Alias: prefix + "after"},
	}
}

func filtered(metric, condition string) string { return "filtered(" + metric + ", " + condition + ")" }

// inPeriods keeps only the rows of the two periods. The range around both is one that an index can serve.
func (s *subject) inPeriods(q *short.Query) *short.Query {
	q = q.Clone()
	around := period.Period{Start: min(s.before.Start, s.after.Start), End: max(s.before.End, s.after.End)}
	q.Where = append(q.Where, around.Condition())
	if around.Days() > s.before.Days()+s.after.Days() {
		q.Where = append(q.Where, s.before.Condition()+" OR "+s.after.Condition())
	}
	return q
}

// side is a group that is 0 in the earlier period and 1 in the later.
func (s *subject) side() string { return "CASE WHEN " + s.after.Condition() + " THEN 1 ELSE 0 END" }

// fetch runs a query that this package wrote, and so needs no checks.
func fetch(ctx context.Context, v *workspace.View, query string) ([][]any, error) {
	result, err := execute.Query(ctx, v, execute.Request{SQL: query, Limit: -1, Unchecked: true})
	if err != nil {
		return nil, err
	}
	return result.Rows.Rows, nil
}

// eachRow is a sink that keeps nothing.
type eachRow func(row []any) error

func (eachRow) Begin([]source.Column) error { return nil }
func (add eachRow) Add(row []any) error     { return add(row) }

// stream hands over a large result row by row, within the time limit.
func stream(ctx context.Context, v *workspace.View, sql string, add eachRow) error {
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	return source.Drain(ctx, v.Reader.(source.Streamer), source.Request{SQL: sql}, add)
}

// figure reads a cell of the metric. A sum of no rows is 0.
func (s *subject) figure(cell any) *json.Number {
	if cell == nil && s.Numerator == s.metric && !s.Balance {
		return new(json.Number("0"))
	}
	return exact(cell)
}

// known is a figure of a period, or nil if the data does not reach that period.
func (s *subject) known(cell any, p period.Period) *json.Number {
	if !s.To.IsZero() && (!p.To().After(s.From) || !p.From().Before(s.To)) {
		return nil
	}
	return s.figure(cell)
}

// exact is a cell as a number, or nil if it is not a finite one.
func exact(cell any) *json.Number {
	switch cell.(type) {
	case int64, json.Number:
		return new(json.Number(source.Text(cell)))
	}
	return nil
}

// approximate is a cell or a figure as a float, and 0 if it is no number.
func approximate(cell any) float64 {
	switch cell := cell.(type) {
	case int64:
		return float64(cell)
	case json.Number:
		number, _ := cell.Float64()
		return number
	case *json.Number:
		return approximate(cellOf(cell))
	}
	return 0
}

func cellOf[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

func rational(number *json.Number) *big.Rat {
	value := new(big.Rat)
	if number != nil {
		value.SetString(string(*number))
	}
	return value
}

// decimal spells a sum of decimals with all its digits.
func decimal(value *big.Rat) *json.Number {
	places, _ := value.FloatPrec()
	return new(json.Number(value.FloatString(places)))
}

func newMovement(before, after *json.Number, query string) Movement {
	m := Movement{Before: before, After: after, Query: query}
	if before == nil || after == nil {
		return m
	}
	m.Change = decimal(new(big.Rat).Sub(rational(after), rational(before)))
	if base := math.Abs(approximate(before)); base > 0 {
		m.Growth = new(100 * approximate(m.Change) / base)
	}
	return m
}

// rounded is a worked-out figure as a cell.
func rounded(number *float64) any {
	if number == nil {
		return nil
	}
	return json.Number(strconv.FormatFloat(*number, 'f', 6, 64))
}

func (m Movement) cells() []any {
	return []any{cellOf(m.Before), cellOf(m.After), cellOf(m.Change), rounded(m.Growth)}
}

// newTable starts a table whose first column is text and whose others are numbers.
func newTable(label string, numbers ...string) source.Rows {
	table := source.Rows{Columns: []source.Column{{Name: label, Type: "VARCHAR"}}, Rows: [][]any{}}
	for _, name := range numbers {
		table.Columns = append(table.Columns, source.Column{Name: name, Type: "DOUBLE"})
	}
	return table
}
