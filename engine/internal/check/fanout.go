package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// fanOut finds a sum, average or count over rows that a join repeats.
func fanOut(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	for _, aggregate := range s.Find(func(e *expr) bool {
		return e.Calls("sum", "avg", "mean", "median", "count", "count_star", "count_if") && !e.Distinct
	}) {
		var grain []*query.Source
		for _, arg := range aggregate.Args {
			grain = append(grain, a.measured(arg)...)
		}
		switch {
		case len(grain) == 0 && len(s.Sources) > 1:
			a.branching(s, aggregate, keys)
		case len(grain) == 0:
		case aggregate.Calls("count") && a.countsRowsOfGroup(s, grain[0], keys):
			a.branching(s, aggregate, keys)
		default:
			a.repeated(s, aggregate, grain, keys)
			a.repeatedWithin(aggregate, grain)
		}
	}
}

// measured are the sources whose values an aggregate adds up. Those that a CASE only tests do not count.
func (a *analysis) measured(e *expr) []*query.Source {
	var sources []*query.Source
	for _, part := range outcomes(e) {
		sources = append(sources, a.Sources(part)...)
	}
	return sources
}

// countsRowsOfGroup recognises COUNT(parent.id) grouped by that parent, a common way to write COUNT(*).
func (a *analysis) countsRowsOfGroup(s *scope, counted *query.Source, keys []*expr) bool {
	return slices.Contains(a.Determined(s, nil, keys), counted) || slices.ContainsFunc(keys, func(key *expr) bool {
		ref := a.stored(key)
		return ref != nil && ref.Source == counted && ref.Column == a.Graph.Label(ref.Table)
	})
}

// repeaters are the sources that may give several rows for one row of the grain.
func (a *analysis) repeaters(s *scope, grain []*query.Source, keys []*expr) []*query.Source {
	determined := a.Determined(s, grain, keys)
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source *query.Source) bool { return slices.Contains(determined, source) })
}

// repetition measures how often, on average, each row of the grain occurs in its group. It gives 0 if it cannot.
func (a *analysis) repetition(s *scope, grain []*query.Source, keys []*expr) float64 {
	identity, present := a.texts(keys), "true"
	for _, source := range grain {
		key, ok := a.Key(source)
		if !ok {
			key = source.ColumnNames()
		}
		for _, name := range key {
			identity = append(identity, a.qualified(source, name))
		}
		if source.Optional && len(key) > 0 {
			present = a.qualified(source, key[0]) + " IS NOT NULL"
		}
	}
	with, from, ok := a.rowsOf(s)
	if !ok {
		return 0
	}
	if len(identity) > 0 {
		from += " GROUP BY " + strings.Join(identity, ", ")
	}
	rows := a.probe("%sSELECT count(*), sum(n) FROM (SELECT sum(CASE WHEN %s THEN 1 ELSE 0 END) AS n %s) AS q WHERE n > 0", with, present, from)
	if len(rows) == 0 {
		return 0
	}
	return max(1, float64(source.Count(rows[0][1]))/float64(max(1, source.Count(rows[0][0]))))
}

func sourceNames(sources []*query.Source) string {
	var names []string
	for _, source := range sources {
		name := source.Name
		if source.Table != nil {
			name = source.Table.Name
		} else if source.Kind == sqlast.FunctionFrom {
			name = "the unnested list"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

func (a *analysis) repeated(s *scope, aggregate *expr, grain []*query.Source, keys []*expr) {
	repeaters := a.repeaters(s, grain, keys)
	// The elements of an unnested list determine the row that holds them.
	if len(repeaters) == 0 || slices.ContainsFunc(grain, func(source *query.Source) bool { return source.Table == nil && source.Inner == nil }) {
		return
	}
	if slices.ContainsFunc(a.Refs(aggregate), func(ref *query.Ref) bool { return ref.Source == nil }) {
		return
	}
	found := issue{code: "fan_out", severity: Warning}
	switch factor := a.repetition(s, grain, keys); factor {
	case 0:
		found.message = fmt.Sprintf("%s may count rows of %s more than once, because of the join to %s. This could not be measured.", a.text(aggregate), sourceNames(grain), sourceNames(repeaters))
	case 1:
		return
	default:
		found.message = fmt.Sprintf("%s counts each row of %s %s times on average, because the join to %s repeats it.", a.text(aggregate), sourceNames(grain), spellFactor(factor), sourceNames(repeaters))
	}
	found.edits = a.onceEach(s, aggregate, grain[0], repeaters)
	if aggregate.Calls("count") && found.edits != nil && a.isCounted(grain[0].Table) {
		found.repair = fmt.Sprintf("Counted each row of %s once.", sourceNames(grain))
	}
	a.report(found)
}

func spellFactor(factor float64) string {
	if factor < 1.005 {
		return "just over 1"
	}
	return fmt.Sprintf("%.2f", factor)
}

// repeatedWithin follows an aggregate into a subquery or CTE that does the joining.
func (a *analysis) repeatedWithin(aggregate *expr, grain []*query.Source) {
	refs := a.Refs(aggregate)
	if len(refs) != 1 || refs[0].Table == nil || grain[0].Inner == nil {
		return
	}
	inner := grain[0].Inner
	for len(inner.Sources) == 1 && inner.Sources[0].Inner != nil && !inner.Distinct && len(inner.GroupBy) == 0 {
		inner = inner.Sources[0].Inner
	}
	origin := inner.SourceOf(refs[0].Table)
	if origin == nil || inner.Distinct || inner.Qualify != nil || len(a.GroupKeys(inner)) > 0 || len(inner.Find(func(e *expr) bool { return e.Kind == sqlast.WindowExpr })) > 0 {
		return
	}
	before := len(a.issues)
	a.repeated(inner, aggregate, []*query.Source{origin}, nil)
	for i := range a.issues[before:] {
		a.issues[before+i].edits, a.issues[before+i].repair = nil, ""
	}
}

// branching finds a count of rows where no table is the finest: two to-many joins multiply each other.
func (a *analysis) branching(s *scope, aggregate *expr, keys []*expr) {
	least := 0.0
	for _, source := range s.Sources {
		if source.Table == nil && source.Inner == nil || len(a.repeaters(s, []*query.Source{source}, keys)) == 0 {
			return
		}
	}
	for _, source := range s.Sources {
		factor := a.repetition(s, []*query.Source{source}, keys)
		if factor <= 1 {
			return
		}
		if least == 0 || factor < least {
			least = factor
		}
	}
	a.warn("fan_out", "%s counts combinations of rows: the joins repeat the rows of every table, at least %s times on average.", a.text(aggregate), spellFactor(least))
}

// onceEach rewrites an aggregate to take each row once: a count by its key, others by looking the repeating tables up instead of joining them.
func (a *analysis) onceEach(s *scope, aggregate *expr, grain *query.Source, repeaters []*query.Source) edits {
	if grain.Table == nil || len(grain.Table.PrimaryKey) != 1 || grain.Scope != s {
		return nil
	}
	key := a.qualified(grain, grain.Table.PrimaryKey[0])
	if aggregate.Calls("count_star") || aggregate.Calls("count") && a.stored(aggregate.Args[0]) != nil && a.stored(aggregate.Args[0]).Column.Nulls == 0 {
		return replace(aggregate, "COUNT(DISTINCT "+key+")")
	}
	shown := slices.ContainsFunc(s.Refs, func(ref *query.Ref) bool {
		return slices.Contains(repeaters, ref.Source) && ref.Clause != sqlast.OnClause && ref.Clause != sqlast.WhereClause
	})
	_, from, ok := a.rowsOf(s)
	if shown || !ok || countsAllRows(s) {
		return nil
	}
	lookedUp := a.rebuild(s, change{remove: repeaters, filters: []string{fmt.Sprintf("%s IN (SELECT %[1]s %s)", key, from)}})
	if len(lookedUp.added) > 0 {
		return nil
	}
	return lookedUp.edits
}
