package query

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// Term is a part of an aggregate's argument whose values all belong to one grain, as shipping_fee
// belongs to orders in sum(quantity * price + shipping_fee).
type Term struct {
	// Home names one of the things that the values belong to, such as "row of orders".
	Home string
	// ID is SQL that tells those rows apart, in the aggregate's own scope once the trace's edits are made.
	ID string
	// Causes name what may repeat a row. With none, the keys prove that nothing does.
	Causes []string
	// Deduplicated says that the values went through a DISTINCT, which may have merged different rows.
	Deduplicated bool
	// Sum is the inner sum that the values come from, and Within its scope, if they do.
	Sum    *sqlast.Expr
	Within *Scope
	// Sources are those of the scope in hand that the values are read from.
	Sources []*Source
}

// Trace follows values through subqueries, CTEs, groups and unions to the rows that they belong to.
// It collects the edits that carry each row's identity up to the aggregate, so that repeats can be counted.
type Trace struct {
	Writer
	// Lost says that some value could not be followed to its rows.
	Lost bool

	adding   bool
	numbered map[*Source]string
	added    int
}

// NewTrace starts a trace. adding says that the values are summed, which is what a balance must not be over time.
func NewTrace(w Writer, adding bool) *Trace {
	return &Trace{Writer: w, adding: adding, numbered: map[*Source]string{}}
}

// Terms splits an expression of a scope by grain.
func (t *Trace) Terms(s *Scope, e *sqlast.Expr) []Term { return t.afterJoins(s, t.split(s, e)) }

// Row is the term of a source's own rows.
func (t *Trace) Row(source *Source) Term { return t.afterJoins(source.Scope, []Term{t.row(source)})[0] }

func (t *Trace) afterJoins(s *Scope, terms []Term) []Term {
	for i, term := range terms {
		terms[i].Causes = slices.Clip(term.Causes)
		for _, repeater := range t.Repeaters(s, term.Sources, nil) {
			terms[i].Causes = append(terms[i].Causes, "the join to "+repeater.Title())
		}
	}
	return terms
}

func (t *Trace) split(s *Scope, e *sqlast.Expr) []Term {
	switch ref := t.refs[e]; {
	case ref != nil && ref.Item != nil:
		return t.split(s, ref.Item)
	case ref != nil:
		return t.named(ref)
	case e.Is("+", "-") && t.adding:
		var terms []Term
		for _, summand := range e.Args {
			for _, term := range t.split(s, summand) {
				term.ID = t.unlessZero(summand, term.ID)
				terms = append(terms, term)
			}
		}
		return terms
	case e.Is("/") && t.isCount(e.Args[1]):
		return nil // a value that is divided by a count is being shared out among its repeats
	case e.IsAggregate() || e.Kind == sqlast.WindowExpr:
		return t.folded(s, e)
	case e.Calls("unnest"):
		return nil
	case e.Query != nil:
		return t.lookedUp(s, e)
	case e.Kind == sqlast.CaseExpr:
		return t.combine(s, e.Outcomes())
	}
	return t.combine(s, e.Args)
}

// unlessZero blanks the identity of a summand that adds nothing, as CASE WHEN line = 1 THEN fee ELSE 0 END mostly does.
func (t *Trace) unlessZero(summand *sqlast.Expr, id string) string {
	if !summand.Contains(func(e *sqlast.Expr) bool { return e.Kind == sqlast.CaseExpr || e.Calls("if") }) {
		return id
	}
	return fmt.Sprintf("CASE WHEN (%s) <> 0 THEN %s END", t.Expr(summand), id)
}

// combine gives the terms of the one part that has any. If several do, as in quantity * price, the value belongs to them together.
func (t *Trace) combine(s *Scope, parts []*sqlast.Expr) []Term {
	var terms []Term
	contributors := 0
	for _, part := range parts {
		if found := t.split(s, part); len(found) > 0 {
			terms, contributors = append(terms, found...), contributors+1
		} else if part.Contains(func(e *sqlast.Expr) bool { return e.Calls("unnest") }) {
			return nil
		}
	}
	if contributors <= 1 {
		return terms
	}
	return []Term{t.merge(terms)}
}

func (t *Trace) merge(terms []Term) Term {
	var merged Term
	var ids, homes []string
	for _, term := range terms {
		if !slices.Contains(ids, term.ID) {
			ids, homes = append(ids, term.ID), append(homes, term.Home)
		}
		merged.Causes, merged.Sources = append(merged.Causes, term.Causes...), append(merged.Sources, term.Sources...)
	}
	merged.ID, merged.Home = t.Identity(ids), strings.Join(slices.Compact(homes), " and ")
	return merged
}

// Identity makes one value of several, which may be NULL.
func (t *Trace) Identity(parts []string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return t.concatenated(parts)
}

func (t *Trace) concatenated(parts []string) string {
	texts := []string{"''"}
	for _, part := range parts {
		texts = append(texts, "coalesce("+t.Dialect.Text(part)+", '')")
	}
	return "concat(" + strings.Join(texts, ", '|', ") + ")"
}

func (t *Trace) isCount(e *sqlast.Expr) bool {
	return e.Contains(func(part *sqlast.Expr) bool {
		if ref := t.refs[part]; ref != nil && ref.Source != nil && ref.Source.Has(ref.Name) {
			computed := ref.Source.origin(ref.Source.position(ref.Name))
			return computed != nil && t.isCount(computed)
		}
		return part.Folds("count", "count_star") || part.Query != nil && slices.ContainsFunc(part.Query.Select, t.isCount)
	})
}

// Computed is the expression that gives a column of a subquery, in the subquery's own select list, or nil.
func (s *Source) Computed(name string) *sqlast.Expr {
	if at := s.position(name); at >= 0 {
		return s.outputs[at].expr
	}
	return nil
}

// origin is the expression that computes a column of a subquery, or nil for a stored column.
func (s *Source) origin(position int) *sqlast.Expr {
	column := s.outputs[position]
	if column.source != nil {
		return column.source.origin(column.position)
	}
	return column.expr
}

// folded gives the term of an aggregate or window inside a subquery, which belongs to its group.
func (t *Trace) folded(s *Scope, e *sqlast.Expr) []Term {
	if e.Calls("min", "max", "any_value", "first", "last", "arbitrary") && len(t.GroupKeys(s)) > 0 {
		return t.split(s, e.Args[0]) // it picks one of the values, which keeps its grain
	}
	term := Term{Home: "figure of the subquery", ID: t.concatenated(t.Exprs(t.KeysOf(s, e))), Sources: s.Sources}
	switch {
	case e.Kind == sqlast.WindowExpr && (e.Running || !e.Folds("sum", "count", "count_star")):
		return []Term{{Home: term.Home, ID: rowNumber, Sources: s.Sources}}
	case e.Kind == sqlast.WindowExpr:
		term.Causes = []string{"its window"}
	case e.Calls("sum"):
		term.Sum, term.Within = e, s
	}
	return []Term{term}
}

// lookedUp gives the term of a subquery in an expression, which belongs to the outer rows that it refers to.
func (t *Trace) lookedUp(s *Scope, subquery *sqlast.Expr) []Term {
	var terms []Term
	for _, ref := range s.Refs {
		if ref.Scope != s && subquery.Span.Covers(ref.Expr.Span) {
			terms = append(terms, t.row(ref.Source))
		}
	}
	if terms == nil {
		return nil
	}
	return []Term{t.merge(terms)}
}

func (t *Trace) named(ref *Ref) []Term {
	source := ref.Source
	if source == nil {
		source = firstOpen(ref.Scope)
	}
	if source == nil {
		return nil
	}
	if source.Has(ref.Name) {
		return t.column(source, source.position(ref.Name))
	}
	t.Lost = t.Lost || source.unpivotsAround(ref.Name)
	return t.opaque(source)
}

// unpivotsAround reports whether a column is one that an UNPIVOT leaves alone, and so repeats.
func (s *Source) unpivotsAround(name string) bool {
	return s.Inner != nil && slices.ContainsFunc(s.Inner.Sources, func(within *Source) bool {
		return s.Inner.Unpivot && within.Has(name) || within.unpivotsAround(name)
	})
}

func firstOpen(s *Scope) *Source {
	if at := slices.IndexFunc(s.Sources, func(source *Source) bool { return source.open }); at >= 0 {
		return s.Sources[at]
	}
	return nil
}

// opaque gives the term of a column of which only the source is known.
func (t *Trace) opaque(source *Source) []Term {
	if source.Inner == nil {
		return nil // the elements of a list, or a function's rows
	}
	t.Lost = t.Lost || source.Inner.mayRepeat()
	return []Term{t.row(source)}
}

// mayRepeat reports whether anything in a scope could give a value twice.
func (s *Scope) mayRepeat() bool {
	within := func(source *Source) bool { return source.Inner != nil && source.Inner.mayRepeat() }
	return !s.Pivot && (len(s.Sources) > 1 || len(s.Operands) > 0 || slices.ContainsFunc(s.Sources, within))
}

func (t *Trace) column(source *Source, position int) []Term {
	switch {
	case source.Table != nil:
		return []Term{t.stored(source, source.outputs[position].column)}
	case source.Inner == nil || position >= len(source.Inner.outputs):
		return t.opaque(source)
	}
	terms := t.export(source.Inner, position)
	for i := range terms {
		terms[i].ID, terms[i].Sources = t.Column(source, terms[i].ID), []*Source{source}
	}
	return terms
}

// stored gives the term of a table's column. In a flat table or a table of snapshots its grain is coarser than the rows.
func (t *Trace) stored(source *Source, column *kg.Column) Term {
	table := source.Table
	coarser := func(home string, key []string, cause string) Term {
		return Term{Home: home, ID: t.columnsIdentity(source, key), Causes: []string{cause}, Sources: []*Source{source}}
	}
	if t.adding && slices.Contains(table.Balances, column.Name) {
		return coarser("balance", balanceKey(table), "every "+table.Date)
	}
	for _, thing := range slices.Backward(table.Things) {
		if slices.Contains(thing.Columns, column.Name) && !slices.Contains(thing.Sparse, column.Name) {
			return coarser(words.Noun(thing.Name), thing.Key, "every row of "+table.Name)
		}
	}
	return t.row(source)
}

// balanceKey names the columns that say whose balance a snapshot's row is.
func balanceKey(table *kg.Table) []string {
	if slices.Contains(table.PrimaryKey, table.Date) {
		return slices.DeleteFunc(slices.Clone(table.PrimaryKey), func(name string) bool { return name == table.Date })
	}
	return slices.DeleteFunc(table.ColumnNames(), func(name string) bool {
		column := table.Column(name)
		return column.Unique || name == table.Date || column.Role == kg.Measure || column.Kind.IsTime()
	})
}

func (t *Trace) columnsIdentity(source *Source, names []string) string {
	columns := make([]string, len(names))
	for i, name := range names {
		columns[i] = t.Column(source, name)
	}
	return t.Identity(columns)
}

// Every engine numbers rows this way. The order does not matter.
const rowNumber = "row_number() OVER (ORDER BY 1)"

// row identifies a source's rows by its key, or else by numbering them.
func (t *Trace) row(source *Source) Term {
	term := Term{Home: "row of " + source.Title(), Sources: []*Source{source}}
	if table := source.Table; table != nil && len(table.PrimaryKey) > 0 && source.Columns == nil {
		term.ID = t.columnsIdentity(source, table.PrimaryKey)
		return term
	}
	if t.numbered[source] == "" {
		t.numbered[source] = t.newName()
		closing := " AS numbered)"
		if source.Alias == "" {
			closing += " AS " + t.Dialect.Ident(source.Name)
		}
		t.insert(source.Span.Start, fmt.Sprintf("(SELECT *, %s AS %s FROM ", rowNumber, t.numbered[source]))
		t.insert(source.Span.End, closing)
	}
	term.ID = t.Column(source, t.numbered[source])
	return term
}

func (t *Trace) insert(offset int, text string) {
	t.Edits = append(t.Edits, sqlast.Insert(offset, text))
}

func (t *Trace) newName() string {
	t.added++
	return fmt.Sprint("joinery_row_", t.added)
}
