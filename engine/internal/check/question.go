package check

import (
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
	if unused := a.unusedNames(); len(unused) > 0 {
		a.warn("column_unused", "The question names %s, but the SQL does not use it.", unused[0])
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
					} else if r != nil && (len(s.Aggregates()) > 0 && (len(s.GroupBy) == 0 || s.Having != nil) || s != a.Root) {
						add(r.RefTable) // counting or looking up children stands for doing so with their parents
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

// unusedNames lists the tables and columns, in or near the SQL, that the question names in full and nothing in the SQL accounts for.
func (a *analysis) unusedNames() []link.Name {
	used, near := a.usedStems(nil), a.Graph.Distances(a.tablesUsed(), 2.5)
	return slices.DeleteFunc(slices.Clone(a.Question.Named), func(name link.Name) bool {
		_, isNear := near[name.Table.Name]
		return !isNear || !a.Question.Names(name.Spelling()) || name.Column != nil && a.usesSameKey(kg.ColumnRef{Table: name.Table.Name, Column: name.Column.Name}) ||
			!slices.ContainsFunc(words.Stems(name.Spelling()), func(stem string) bool { return !words.IsRequest(stem) && !explains(used, stem) })
	})
}

// usesSameKey reports whether the SQL has a column that identifies the same things as the given one.
func (a *analysis) usesSameKey(column kg.ColumnRef) bool {
	return slices.ContainsFunc(a.Scopes, func(s *scope) bool {
		return slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool { return ref.Column != nil && a.Graph.SameDomain(column, ref.Stored()) })
	})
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
	return a.saysTable(table) == 1 || slices.ContainsFunc(words.Stems(table.Noun()), func(stem string) bool { return a.Question.Stems[stem] && !slices.Contains(others, stem) })
}
