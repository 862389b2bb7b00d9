package repair

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
)

// NoCondition stands in for the ON that a JOIN lacks, until the graph supplies one. The SQL then parses, but still cannot run.
const NoCondition = "missing_join_condition"

// MissingOn first marks the joins that have no ON, and completes them once the SQL parses.
func MissingOn(a *analysis) {
	for _, s := range a.Scopes {
		if slices.ContainsFunc(s.Conditions, func(c query.Condition) bool { return a.Written(c.Expr) == NoCondition }) {
			rejoin(a, s)
		}
	}
	var edits rule.Edits
	for i, token := range a.Tokens {
		needsNone := tokenAt(a, i-1).Is("CROSS", "NATURAL", "POSITIONAL", "ARRAY") || tokenAt(a, i-2).Is("NATURAL")
		if !token.Is("JOIN") || needsNone {
			continue
		}
		end := i + 1
		for end < len(a.Tokens) && !endsJoin(a.Tokens[end], token.Depth) {
			end++
		}
		if !tokenAt(a, end).Is("ON", "USING") {
			edits = append(edits, sqlast.Insert(a.Tokens[end-1].End, " ON "+NoCondition))
		}
	}
	a.Report(rule.Issue{Edits: edits, Repair: "Marked a JOIN that has no ON.", Interim: true})
}

func endsJoin(token sqlast.Token, depth int) bool {
	return token.Depth < depth || token.Depth == depth && token.Is("ON", "USING", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "WHERE",
		"GROUP", "ORDER", "HAVING", "QUALIFY", "LIMIT", "UNION", "EXCEPT", "INTERSECT", ";", ",")
}

// BrokenJoins rebuilds a FROM clause that joins on columns or tables that do not exist.
func BrokenJoins(a *analysis, s *scope) {
	mistyped := slices.ContainsFunc(a.BadJoins(s), func(e query.Equality) bool { return e.Left.Column.Kind != e.Right.Column.Kind })
	broken := mistyped || slices.ContainsFunc(s.Conditions, a.IsBrokenJoin) || slices.ContainsFunc(s.Sources, func(source *query.Source) bool {
		resolved := slices.ContainsFunc(s.Equalities, func(e query.Equality) bool { return e.Right.Source == source })
		return source.Missing || source.Join != nil && len(source.Join.Using) > 0 && !resolved
	})
	if broken {
		rejoin(a, s)
	}
}

func rejoin(a *analysis, s *scope) {
	rebuilt := a.Rebuild(s, rule.Change{})
	// An invented table that bridged nothing may have been meant to pick or count rows.
	invented := slices.ContainsFunc(s.Sources, func(source *query.Source) bool { return source.Missing })
	rebuilt.Guess = rebuilt.Guess || invented && len(rebuilt.Added) == 0
	mendWith(a, rebuilt, "")
}

// mendWith reports a rebuilt FROM clause as a repair, after what else the edits do.
func mendWith(a *analysis, rebuilt rule.Rebuilt, repair string) {
	var joins []string
	for _, relationship := range rebuilt.Added {
		joins = append(joins, relationship.String())
	}
	if len(joins) > 0 {
		repair = fmt.Sprintf("%s Joined from the graph: %s.", repair, strings.Join(joins, ", "))
	} else if repair == "" {
		repair = "Wrote each join that can be made, with its condition after its ON."
	}
	a.Report(rule.Issue{Edits: rebuilt.Edits, Repair: strings.TrimSpace(repair), Guess: rebuilt.Guess})
}

// ManyRows reads "= (subquery)" as IN.
func ManyRows(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("=", "<>") && e.Args[1].Query != nil && e.Args[1].Name == "scalar" }) {
		if a.Count("%sSELECT count(*) FROM %s AS probed", a.With(s), a.Written(e.Args[1])) > 1 {
			operator := map[string]string{"=": " IN ", "<>": " NOT IN "}[e.Name]
			a.Report(rule.Issue{
				Edits:  rule.Replace(e, a.Written(e.Args[0])+operator+a.Written(e.Args[1])),
				Repair: "Compared with every row of a subquery that has several.",
				// A subquery that finds the extreme of each group was meant to be correlated.
				Guess: a.Inner(e.Args[1]).IsGrouped(),
			})
		}
	}
}
