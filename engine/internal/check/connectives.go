package check

import (
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// lostAlternative finds conditions that must all hold, where the question offers them as alternatives.
func lostAlternative(a *analysis, s *scope) {
	if !a.answers(s) || !a.Question.Alternatives || len(a.findAll(func(e *expr) bool { return e.Is("in") })) > 0 || a.hasToken("OR", "UNION", "CASE", "BETWEEN", "regexp_matches", "SIMILAR") {
		return
	}
	filters := a.filtersOn(s, func(*query.Ref) bool { return true })
	if len(filters) < 2 {
		return
	}
	found := issue{code: "lost_alternative", severity: Warning, message: "The question says \"or\", but the SQL needs all its conditions to hold."}
	before, after, _ := strings.Cut(" "+words.Fold(a.Question.Text)+" ", " or ")
	within := func(filter *expr, half string) bool {
		return slices.ContainsFunc(a.findAll((*expr).IsLiteral), func(e *expr) bool {
			return filter.Span.Covers(e.Span) && strings.Contains(" "+half+" ", " "+words.Fold(e.Name)+" ")
		})
	}
	if len(filters) == 2 && !a.Question.Negated && (within(filters[0], before) && within(filters[1], after) || within(filters[1], before) && within(filters[0], after)) {
		found.edits, found.repair = edits{a.rewriteWhere(s, filters, nil, "("+strings.Join(a.texts(filters), " OR ")+")")}, "Took either condition, as the question asks."
	}
	a.report(found)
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
		sides[i] = sqlast.ApplyWithin(a.SQL, whole, selectOnly(s, shared...), a.rewriteWhere(s, drop, nil, side))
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
