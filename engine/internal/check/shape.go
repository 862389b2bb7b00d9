package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// equalsNull finds a comparison with NULL, which no row passes.
func equalsNull(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("=", "<>") && strings.EqualFold(a.text(e.Args[1]), "null") }) {
		test := map[string]string{"=": " IS NULL", "<>": " IS NOT NULL"}[e.Name]
		a.report(issue{
			code: "equals_null", severity: Error, message: fmt.Sprintf("%s is true for no row.", a.text(e)),
			edits: replace(e, a.text(e.Args[0])+test), repair: fmt.Sprintf("Wrote %s as%s.", a.text(e), test),
		})
	}
}

// unlabelledGroups shows the keys of groups that the select list leaves out: a column of figures means nothing without them.
func unlabelledGroups(a *analysis, s *scope) {
	bare := slices.ContainsFunc(s.Select, func(item *expr) bool { return !item.Contains((*expr).IsAggregate) })
	if a.Question == nil || s != a.Root || s.Clauses == nil || len(s.GroupBy) == 0 || bare || s.Distinct || s.Limit != nil {
		return
	}
	if q := a.Question; q.Count && !q.Each && s.Having != nil && len(s.Select) == 1 && s.Select[0].Calls("count", "count_star") && s.CTEs == nil && len(s.OrderBy) == 0 {
		whole := s.Through(sqlast.OffsetClause)
		a.mend("not_computed", edits{{Span: whole, Text: "SELECT COUNT(*) FROM (" + a.Text(whole) + ") AS groups"}}, "Counted the groups, as the question asks how many there are.")
		return
	}
	a.mend("unlabelled_groups", edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+strings.Join(a.texts(a.GroupKeys(s)), ", "))}, "Showed what each figure is for.")
}

// repeatedRows notes a list whose rows a join repeats, and makes it distinct if the question says so.
func repeatedRows(a *analysis, s *scope) {
	if s != a.Root || s.Clauses == nil || s.Distinct || len(s.GroupBy) > 0 || len(s.Aggregates()) > 0 || s.Limit != nil || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	distinct := edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].Start+len("SELECT"), " DISTINCT")}
	if a.Question != nil && a.Question.Distinct {
		a.mend("repeated_rows", distinct, "Listed each value once, as the question asks.")
		return
	}
	var shown []*query.Source
	for _, item := range s.Select {
		shown = append(shown, a.Sources(item)...)
	}
	known := !slices.ContainsFunc(s.Sources, func(source *query.Source) bool { return source.Table == nil })
	if repeaters := a.repeaters(s, shown, nil); known && a.isSmall() && len(shown) > 0 && len(repeaters) > 0 && a.repetition(s, shown, nil) > 1 {
		found := issue{code: "repeated_rows", severity: Note, edits: distinct, message: fmt.Sprintf("The join to %s lists some rows of %s more than once.", sourceNames(repeaters), sourceNames(shown))}
		if a.Question != nil && a.Question.Bound(1) == ">=" {
			found.repair = "Listed each row once, as the question asks only that it have at least one."
		}
		a.report(found)
	}
}

// keyAsQuantity finds an id that is summed, averaged or compared by size, where the question does not speak of ids.
func keyAsQuantity(a *analysis, s *scope) {
	if a.Question == nil || !a.Question.English || a.Question.Stems["id"] {
		return
	}
	for _, e := range s.Find(func(e *expr) bool {
		return e.Calls("sum", "avg") || e.Is("<", "<=", ">", ">=") && e.Args[1].Kind == sqlast.NumberExpr
	}) {
		if ref := a.stored(e.Args[0]); ref != nil && a.Graph.IsKey(ref.Table, ref.Column.Name) && words.HasSuffix(words.Glued(ref.Column.Name), "id", "key") {
			a.warn("key_as_quantity", "%s treats an id as a quantity.", a.text(e))
		}
	}
}

// mismatchedMembership casts a key that is text on one side of IN and a number on the other.
func mismatchedMembership(a *analysis, s *scope) {
	a.memberships(s, func(outer, inner *query.Ref) {
		for _, sides := range [][2]*query.Ref{{outer, inner}, {inner, outer}} {
			if sides[0].Column.Form == kg.NumberAsText && sides[1].Column.Kind.IsNumber() {
				a.mend("stored_as_text", a.wrap(sides[0].Expr, a.asNumber()), "Read %s as a number.", sides[0].Stored())
			}
		}
	})
}

// bothValues turns "x = 1 AND x = 2", which no row meets, into the things that have a row for each. So too an OR, where the question says "both".
func bothValues(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root || s.Clauses == nil || s.Where == nil || s.Limit != nil || len(s.OrderBy) > 0 || len(s.Aggregates()) > 0 || s.CTEs != nil {
		return
	}
	var sides []string
	var drop []*expr
	for _, conjunct := range s.Where.Conjuncts() {
		same := a.filtersOn(s, func(ref *query.Ref) bool {
			return slices.ContainsFunc(a.Refs(conjunct), func(own *query.Ref) bool { return own.Source == ref.Source && own.Name == ref.Name })
		})
		saysBoth := strings.Contains(" "+words.Fold(a.Question.Text)+" ", " both ") && !a.Question.Either && len(same) == 1 && same[0] == conjunct
		switch {
		case len(same) == 2 && same[0] == conjunct && a.Question.Either && a.excludeEachOther(s, same):
			a.mend("either_value", edits{a.rewriteWhere(s, same, nil, "("+strings.Join(a.texts(same), " OR ")+")")}, "Took either of two conditions that no row meets together.")
			return
		case len(same) == 2 && same[0] == conjunct && a.excludeEachOther(s, same):
			sides, drop = a.texts(same), same
		case conjunct.Is("or") && len(conjunct.Args) == 2 && (saysBoth || len(same) == 1 && a.spansBothEnds(s, conjunct)):
			sides, drop = a.texts(conjunct.Args), same
		case saysBoth && conjunct.Is("in") && len(conjunct.Args) == 3:
			sides, drop = []string{a.text(conjunct.Args[0]) + " = " + a.text(conjunct.Args[1]), a.text(conjunct.Args[0]) + " = " + a.text(conjunct.Args[2])}, same
		}
	}
	if sides == nil {
		return
	}
	// The column that differs between the two rows cannot be part of what they share.
	var shared []string
	for _, item := range s.Select {
		if !a.Same(item, a.Refs(drop[0])[0].Expr) {
			shared = append(shared, a.text(item))
		}
	}
	if len(shared) == 0 {
		return
	}
	whole := s.Through(sqlast.OffsetClause)
	for i, side := range sides {
		sides[i] = sqlast.ApplyWithin(a.SQL, whole, sqlast.Edit{Span: s.Clauses[sqlast.SelectClause], Text: "SELECT " + strings.Join(shared, ", ")}, a.rewriteWhere(s, drop, nil, side))
	}
	a.mend("both_values", edits{{Span: whole, Text: strings.Join(sides, " INTERSECT ")}}, "Looked for what has a row for each of the two conditions.")
}

// spansBothEnds recognises "below 5 and above 9" asked of a category, which can have rows at both ends where one row cannot.
func (a *analysis) spansBothEnds(s *scope, either *expr) bool {
	bound := func(e *expr) bool { return e.Is("<", "<=", ">", ">=") }
	category := func(item *expr) bool {
		ref := a.stored(item)
		return ref != nil && ref.Column.Kind == kg.Text && !ref.Column.Unique && ref.Column != a.Graph.Label(ref.Table)
	}
	return !a.Question.Either && !a.Question.Negated && strings.Contains(a.Question.Text, " and ") && len(s.Select) == 1 && category(s.Select[0]) &&
		bound(either.Args[0]) && bound(either.Args[1]) && a.opposite(either.Args[0], either.Args[1])
}

func (a *analysis) excludeEachOther(s *scope, conditions []*expr) bool {
	table, texts := a.Text(s.Clauses[sqlast.FromClause]), a.texts(conditions)
	some := func(condition string) bool { return a.count("SELECT count(*) %s WHERE %s", table, condition) > 0 }
	opposed := conditions[0].Is("=") && conditions[1].Is("=") || conditions[0].Is("<", "<=", ">", ">=") && conditions[1].Is("<", "<=", ">", ">=") && a.opposite(conditions[0], conditions[1])
	return opposed && some(texts[0]) && some(texts[1]) && !some(texts[0]+" AND "+texts[1])
}

// opposite reports whether two bounds leave no room between them, as "< 5" and "> 9" do.
func (a *analysis) opposite(x, y *expr) bool {
	if x.Name[0] == '>' {
		x, y = y, x
	}
	below, errBelow := strconv.ParseFloat(x.Args[1].Name, 64)
	above, errAbove := strconv.ParseFloat(y.Args[1].Name, 64)
	return x.Name[0] == '<' && y.Name[0] == '>' && errBelow == nil && errAbove == nil && below <= above
}

// echoedValue finds an answer that can only repeat the value that the question gave.
func echoedValue(a *analysis, s *scope) {
	if !a.answers(s) || len(s.Select) != 1 || a.stored(s.Select[0]) == nil {
		return
	}
	for _, conjunct := range s.Where.Conjuncts() {
		if conjunct.Is("=") && conjunct.Args[1].IsLiteral() && a.Same(conjunct.Args[0], s.Select[0]) {
			a.warn("not_computed", "The SQL shows only %s, which its own filter fixes.", a.text(s.Select[0]))
		}
	}
}
