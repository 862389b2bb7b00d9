package check

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// findAll lists the expressions of every scope for which test holds.
func (a *analysis) findAll(test func(*expr) bool) []*expr {
	var found []*expr
	for _, s := range a.Scopes {
		found = append(found, s.Find(test)...)
	}
	return found
}

func (a *analysis) calls(functions ...string) bool {
	return len(a.findAll(func(e *expr) bool {
		return (e.Kind == sqlast.CallExpr || e.Kind == sqlast.WindowExpr) && slices.Contains(functions, e.Name)
	})) > 0
}

func (a *analysis) hasToken(texts ...string) bool {
	return slices.ContainsFunc(a.Tokens, func(token sqlast.Token) bool { return token.Is(texts...) })
}

// compareWithQuestion finds what the question asks for and the SQL does not do.
func (a *analysis) compareWithQuestion() {
	q := a.Question
	if q == nil {
		return
	}
	for _, mention := range a.unusedMentions() {
		if mention.Sure && !a.filtersByKey(mention) {
			a.warn("value_unused", "The question names %s (%s), but the SQL does not use it.", a.Dialect.Literal(mention.Values[0].Value), mention.Values[0].ColumnRef)
		}
	}
	for _, number := range q.Numbers {
		if defined := strings.Contains(q.Text, "= "+strconv.FormatFloat(number, 'f', -1, 64)); !defined && !a.usesNumber(number) {
			a.warn("value_unused", "The question has the number %s, but the SQL does not use it.", strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
	if unused := a.unusedColumns(); len(unused) > 0 {
		a.warn("column_unused", "The question names %s, but the SQL does not use it.", strings.TrimSuffix(unused[0].String(), "."))
	}
	a.checkComputation()
}

func (a *analysis) checkComputation() {
	q := a.Question
	// A stored figure, such as a population or an average score, may be the answer without any computing.
	stored := slices.ContainsFunc(a.Root.Select, func(item *expr) bool {
		ref := a.stored(item)
		return ref != nil && ref.Column.Kind.IsNumber() && !a.Graph.IsKey(ref.Table, ref.Column.Name)
	})
	used := a.usedStems(nil)
	if q.Count && !a.calls("count", "count_star", "count_if", "sum", "len", "length", "date_diff", "avg") && !stored {
		a.warn("not_computed", "The question asks how many, but the SQL counts nothing.")
	}
	if q.Average && !a.calls("avg", "mean") && !a.hasToken("/") && !used["averag"] && !used["avg"] && !used["mean"] {
		a.warn("not_computed", "The question asks for an average, but the SQL computes none.")
	}
	if q.Share && !a.hasToken("/") && !a.calls("avg", "divide") && !used["percentag"] && !used["ratio"] && !used["percent"] && !used["rate"] {
		a.warn("not_computed", "The question asks for a share, but the SQL divides nothing.")
	}
	if q.Excludes && !a.hasToken("NOT", "<>", "!=", "EXCEPT", "NULL", "ANTI", "0", "false", "'0'", "<", ">", "<=", ">=") && !a.testsFlag() {
		a.warn("not_computed", "The question leaves something out, but the SQL excludes nothing.")
	}
	ranked := a.calls("min", "max", "arg_min", "arg_max", "min_by", "max_by", "mode") || a.hasToken("ORDER", "ALL")
	if (q.Most || q.Least) && !ranked && !slices.ContainsFunc(words.Stems("highest lowest max maximum min minimum latest"), func(stem string) bool { return used[stem] }) {
		a.warn("not_computed", "The question asks for the most or least of something, but the SQL ranks nothing.")
	}
}

// testsFlag reports whether a literal may itself be the negation, as 'N' or 'unpaid' is.
func (a *analysis) testsFlag() bool {
	return slices.ContainsFunc(a.literals(), func(literal string) bool {
		return words.IsNo(literal) || strings.HasPrefix(literal, "no") || strings.HasPrefix(literal, "un") || strings.Contains(literal, " no")
	})
}

func (a *analysis) literals() []string {
	var texts []string
	for _, literal := range a.findAll(func(e *expr) bool { return e.Kind == sqlast.StringExpr }) {
		texts = append(texts, words.Fold(literal.Name))
	}
	return texts
}

// unusedMentions are the question's values of which no literal has any part.
func (a *analysis) unusedMentions() []link.Mention {
	literals, used := a.literals(), a.usedStems(nil)
	return slices.DeleteFunc(slices.Clone(a.Question.Values), func(mention link.Mention) bool {
		forms := []string{words.Fold(mention.Phrase)}
		for _, value := range mention.Values {
			forms = append(forms, words.Fold(value.Value))
		}
		written := slices.ContainsFunc(literals, func(literal string) bool {
			return slices.ContainsFunc(forms, func(form string) bool {
				return strings.Contains(literal, form) || len(literal) > 2 && strings.Contains(form, literal)
			})
		})
		return written || !slices.ContainsFunc(words.Stems(mention.Phrase), func(stem string) bool { return !used[stem] }) && len(words.Stems(mention.Phrase)) > 0
	})
}

// filtersByKey reports whether the SQL picks a mentioned thing by a key that the question gives too.
func (a *analysis) filtersByKey(mention link.Mention) bool {
	return slices.ContainsFunc(a.Scopes, func(s *scope) bool {
		return slices.ContainsFunc(a.filters(s), func(f filter) bool {
			domain := a.Graph.Domain(f.ref.Stored())
			return f.literal.Kind == sqlast.NumberExpr && a.Graph.IsKey(f.ref.Table, f.ref.Column.Name) && domain[len(domain)-1].Table == mention.Values[0].Table
		})
	})
}

// usesNumber allows for the neighbours and scales in which a number may be written: "over 2" as >= 3, "5%" as 0.05.
func (a *analysis) usesNumber(number float64) bool {
	written := link.Numbers(a.SQL)
	near := func(other float64) bool {
		return slices.Contains([]float64{number, number + 1, number - 1, number / 100, number * 1e3, number * 1e6, number * 1e9}, other)
	}
	return number <= 1 || number == 100 || slices.ContainsFunc(written, near) || slices.Contains(link.Numbers(a.Question.Given), number) || a.hasToken("INTERVAL")
}

// usedStems are those of every name and value that the SQL has, leaving out one source's.
func (a *analysis) usedStems(except *query.Source) map[string]bool {
	used := map[string]bool{}
	add := func(texts ...string) {
		for _, stem := range words.Stems(strings.Join(texts, " ")) {
			used[stem] = true
		}
	}
	addColumn := func(table *kg.Table, column *kg.Column) {
		add(append([]string{column.Name, words.Glued(column.Name), column.Description}, column.Synonyms...)...)
		if r := a.Graph.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name}); r != nil {
			add(r.RefTable)
		}
	}
	add(a.literals()...)
	for _, s := range a.Scopes {
		starred := slices.ContainsFunc(s.Select, func(item *expr) bool { return item.Kind == sqlast.StarExpr })
		for _, source := range s.Sources {
			if source.Table != nil && source != except {
				add(append([]string{source.Table.Name, words.Glued(source.Table.Name)}, source.Table.Synonyms...)...)
				for _, column := range source.Table.Columns {
					if r := a.Graph.Reference(kg.ColumnRef{Table: source.Table.Name, Column: column.Name}); starred {
						addColumn(source.Table, column)
					} else if r != nil && len(s.Aggregates()) > 0 && len(s.GroupBy) == 0 {
						add(r.RefTable) // a total over all children is one over their parents too
					}
				}
			}
		}
		for _, ref := range s.Refs {
			if add(ref.Expr.Path[len(ref.Expr.Path)-1]); ref.Column != nil && ref.Source != except {
				addColumn(ref.Table, ref.Column)
			}
		}
	}
	return used
}

// explains reports whether a stem is among those used, or glued into one.
func explains(used map[string]bool, stem string) bool {
	for other := range used {
		if other == stem || min(len(stem), len(other)) >= 3 && (strings.Contains(other, stem) || strings.HasPrefix(stem, other)) {
			return true
		}
	}
	return false
}

// unusedColumns lists the tables (with no column), and the columns of tables in or beside the SQL, that the question names and nothing in the SQL accounts for.
func (a *analysis) unusedColumns() []kg.ColumnRef {
	used := a.usedStems(nil)
	unaccounted := func(name string) bool {
		return slices.ContainsFunc(words.Stems(name), func(stem string) bool { return !words.IsRequest(stem) && !explains(used, stem) })
	}
	var names []kg.ColumnRef
	for _, name := range slices.Sorted(maps.Keys(a.Graph.Distances(a.tablesUsed(), 2.5))) {
		table := a.Graph.Table(name)
		if a.Question.Names(table.BareName()) && unaccounted(table.BareName()) {
			names = append(names, kg.ColumnRef{Table: table.Name})
			continue
		}
		for _, column := range table.Columns {
			if a.Question.Names(column.Name) && unaccounted(column.Name) {
				names = append(names, kg.ColumnRef{Table: table.Name, Column: column.Name})
			}
		}
	}
	return names
}

// unexplainedWords are the question's words that neither the asking nor the SQL, less one source, accounts for.
func (a *analysis) unexplainedWords(except *query.Source) []string {
	used := a.usedStems(except)
	return slices.DeleteFunc(words.Stems(a.Question.Text), func(stem string) bool {
		return words.IsRequest(stem) || explains(used, stem) || words.HasDigit(stem) || strings.HasSuffix(stem, "est")
	})
}

// alludesTo reports whether the question has a word of a table's name that no other table of the SQL has.
func (a *analysis) alludesTo(table *kg.Table) bool {
	others := words.Stems(strings.Join(slices.DeleteFunc(a.tablesUsed(), func(name string) bool { return name == table.Name }), " "))
	return a.saysTable(table) == 1 || slices.ContainsFunc(words.Stems(table.BareName()), func(stem string) bool { return a.Question.Stems[stem] && !slices.Contains(others, stem) })
}

// unaskedFilters finds a condition on a value that the question does not have.
func unaskedFilters(a *analysis, s *scope) {
	if a.Question == nil {
		return
	}
	for _, f := range a.filters(s) {
		if f.ref.Clause == sqlast.SelectClause || a.isAsked(f) {
			continue
		}
		found := issue{code: "unasked_filter", severity: Warning, message: fmt.Sprintf("The SQL filters on %s, which the question does not ask for.", a.text(f.expr))}
		// A word that nothing else accounts for may be this value by another name, as "the States" is.
		if q := a.Question; slices.Contains(s.Where.Conjuncts(), f.expr) && len(f.Args) == 2 && s.Clauses != nil && q.English && !q.FollowUp && len(a.strangeWords(f)) == 0 {
			found.edits, found.repair = edits{a.rewriteWhere(s, []*expr{f.expr}, nil)}, fmt.Sprintf("Left out %s, which the question does not ask for.", a.text(f.expr))
		}
		a.report(found)
	}
}

// strangeWords are the question's words that might stand for a filter's value. An id cannot be guessed from words, only from a value.
func (a *analysis) strangeWords(f filter) []string {
	if f.literal.Kind == sqlast.NumberExpr && a.Graph.IsKey(f.ref.Table, f.ref.Column.Name) && len(a.unusedMentions()) == 0 && len(a.Question.Values) > 0 {
		return nil
	}
	if a.saysColumn(f.ref.Column) > 0 {
		return []string{f.ref.Column.Name}
	}
	return a.unexplainedWords(nil)
}

func (a *analysis) isAsked(f filter) bool {
	q, column, value := a.Question, f.ref.Column, strings.Trim(f.value(), "%")
	if number, err := strconv.ParseFloat(value, 64); err == nil {
		scaled := func(given float64) bool {
			return slices.Contains([]float64{given + 1, given - 1, given / 100, given * 1e3, given * 1e6, given * 1e9, given * 60}, number)
		}
		return q.HasNumber(number) || slices.ContainsFunc(q.Numbers, scaled) || number == 0 || column.Form == kg.Flag || number == 1 && a.saysColumn(column) > 0
	}
	if column.Kind.IsTime() || column.Form == kg.DateAsText {
		return len(q.Numbers) > 0 || len(link.Numbers(q.Given)) > 0
	}
	// A code may stand for a word: F for female, NY for New York.
	abbreviated := slices.ContainsFunc(words.Split(words.Lower(q.Text)), func(word string) bool {
		return len(value) <= 3 && len(value) > 0 && word[0] == words.Lower(value)[0] || words.Abbreviates(words.Fold(value), word)
	})
	// An adjective may stand for a place: French for France.
	abbreviated = abbreviated || len(value) > 3 && strings.Contains(q.Text[1:], value[:2]) && value[:1] != words.Lower(value[:1])
	partly := slices.ContainsFunc(words.Stems(value), func(stem string) bool { return explains(q.Stems, stem) })
	return value == "" || q.HasText(value) || abbreviated || partly || column.Form == kg.Flag || f.tests("<>") && words.Fold(value) == "null"
}

// unaskedLimit drops a LIMIT that hides rows the question asks for.
func unaskedLimit(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root || s.Limit == nil || s.Clauses == nil || s.Offset != nil || !a.Question.English || a.Question.FollowUp {
		return
	}
	limit, err := strconv.ParseFloat(s.Limit.Name, 64)
	if err != nil || a.Question.Extreme || a.Question.HasNumber(limit) || len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 {
		return
	}
	whole := edits{{Span: sqlast.Span{Start: s.Through(sqlast.OrderClause).End, End: s.Clauses[sqlast.LimitClause].End}}}
	if a.count("SELECT count(*) FROM (%s) AS q", strings.TrimRight(sqlast.Apply(a.SQL, replace(s.Limit, fmt.Sprint(limit+1))...), "; \n")) > int64(limit) {
		a.report(issue{
			code: "unasked_limit", severity: Warning, message: fmt.Sprintf("LIMIT %s hides rows, and the question asks for no top or first ones.", s.Limit.Name),
			edits: whole, repair: "Left out a LIMIT that the question does not ask for.",
		})
	}
}

// sortDirection holds the direction of a ranking against the question's superlative.
func sortDirection(a *analysis, s *scope) {
	q := a.Question
	if q == nil || s != a.Root || q.Most == q.Least || s.Limit == nil || len(s.OrderBy) == 0 || s.Clauses == nil || len(a.Scopes) > 1 {
		return
	}
	first := s.OrderBy[0]
	key := a.Item(s, first.Expr)
	ref := a.stored(key)
	// For dates and ranks, "most" and "highest" can mean either end.
	quantity := key.Calls("count", "count_star", "sum", "avg") || ref != nil && ref.Column.Kind.IsNumber() && !strings.Contains(words.Glued(ref.Column.Name), "rank") && !strings.Contains(words.Glued(ref.Column.Name), "year")
	if first.Descending == q.Most || !quantity {
		return
	}
	span, direction := sqlast.Span{Start: first.Expr.Span.End, End: first.Expr.Span.End}, map[bool]string{true: " DESC", false: " ASC"}[q.Most]
	if next := sqlast.TokenAt(a.Tokens, span.End); next < len(a.Tokens) && a.Tokens[next].Is("ASC", "DESC") {
		span.End = a.Tokens[next].End
	}
	found := issue{code: "sort_direction", severity: Warning, message: "The ranking runs the other way from what the question asks.", edits: edits{{Span: span, Text: direction}}}
	if ref == nil || a.saysColumn(ref.Column) > 0 {
		found.repair = "Turned the ranking the way that the question asks."
	}
	a.report(found)
}
