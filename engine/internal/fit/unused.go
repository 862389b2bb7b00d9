// Package fit compares a question's values, numbers, periods and tables with a query's. Its rules give findings, and never edit.
package fit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

type (
	analysis = rule.Analysis
	scope    = query.Scope
	expr     = sqlast.Expr
)

// UnusedValues finds a stored value that the question plainly names, and that the SQL neither tests nor shows.
func UnusedValues(a *analysis) {
	near := a.Graph.Distances(a.TableNames(), 8)
	for _, mention := range a.Question.Values {
		value := mention.Values[0]
		_, isNear := near[value.Table]
		if !mention.Sure || mention.Included || !isNear || mention.ByChance || isAccountedFor(a, mention) {
			continue
		}
		table := a.Graph.Table(value.Table)
		operator := map[bool]string{false: " = ", true: " <> "}[mention.Negated]
		predicate := a.Dialect.Ident(table.BareName(), value.Column) + operator + a.Dialect.Literal(value.Value)
		var fix rule.Edits
		if !a.UsesColumn(table.Column(value.Column)) {
			fix = addPredicate(a, table, predicate)
		}
		a.Warn(fix, "The question names %s (%s), but the SQL does not use it.", a.Dialect.Literal(value.Value), value.ColumnRef)
	}
}

// isAccountedFor reports whether the SQL has the value in some form, has its words in a name, or shows every value of its column.
func isAccountedFor(a *analysis, mention link.Mention) bool {
	written := " " + words.Fold(strings.ReplaceAll(a.SQL, "_", " ")) + " "
	stems := words.Stems(mention.Phrase)
	inNames := len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool { return !strings.Contains(written, stem) })
	return inNames || slices.ContainsFunc(mention.Values, func(v kg.Value) bool {
		column := a.Graph.Column(v.ColumnRef)
		isTested := slices.ContainsFunc(predicates(a), func(p query.Predicate) bool { return p.Ref.Column == column && p.Tests("=", "in") })
		isPicked := slices.ContainsFunc(predicates(a), func(p query.Predicate) bool { return picks(a, p, v) })
		return strings.Contains(written, " "+words.Fold(v.Value)+" ") || a.UsesColumn(column) && !isTested || isPicked
	})
}

// picks reports whether a predicate on a key picks out the row that has a value.
func picks(a *analysis, p query.Predicate, v kg.Value) bool {
	domain, d := a.Graph.Domain(p.Ref.Stored()), a.Dialect
	key := domain[len(domain)-1]
	return key.Table == v.Table && p.Literal.Kind == sqlast.NumberExpr &&
		a.Exists(a.Graph.Table(v.Table), d.Ident(key.Column)+" = "+p.Value()+" AND "+d.Ident(v.Column)+" = "+d.Literal(v.Value)) == 1
}

func predicates(a *analysis) []query.Predicate {
	var all []query.Predicate
	for _, s := range a.Scopes {
		all = append(all, a.Predicates(s)...)
	}
	return all
}

// addPredicate narrows a simple query by a predicate that calls its table by name, joining that table if need be.
func addPredicate(a *analysis, table *kg.Table, predicate string) rule.Edits {
	s := a.Root
	if s.Clauses == nil || s.From == nil {
		return nil
	}
	if joined := s.SourceOf(table); joined != nil {
		predicate = strings.ReplaceAll(predicate, a.Dialect.Ident(table.BareName())+".", a.Dialect.Ident(joined.Name)+".")
		return rule.Edits{a.RewriteWhere(s, nil, nil, predicate)}
	}
	return a.Rebuild(s, rule.Change{Add: []*kg.Table{table}, Filters: []string{predicate}}).Edits
}

// UnusedNumbers finds a lost year, bound or LIMIT.
func UnusedNumbers(a *analysis) {
	written := link.Numbers(a.SQL)
	for _, number := range a.Question.Numbers {
		isUsed := slices.ContainsFunc(written, func(other float64) bool { return standsFor(number, other) })
		isGiven := slices.Contains(link.Numbers(a.Question.Given), number)
		if !isUsed && !isGiven && number > 1 && number != 100 && !a.HasToken("INTERVAL") {
			a.Warn(nil, "The question has the number %s, but the SQL does not use it.", strconv.FormatFloat(number, 'f', -1, 64))
		}
	}
}

// standsFor allows for the neighbours and scales in which a number is written: "over 2" as >= 3, "5%" as 0.05, minutes as seconds.
func standsFor(said, written float64) bool {
	return slices.ContainsFunc([]float64{1, 0.01, 60, 1e3, 6e4, 1e6, 1e9}, func(scale float64) bool {
		return math.Abs(written-said*scale) < 1e-9
	}) || written == said+1 || written == said-1
}

// UnusedPeriods accepts any date in or beside the period, since "March last year" and "before last month" both name one.
func UnusedPeriods(a *analysis) {
	for _, period := range a.Question.Periods {
		column, table := a.Question.DateColumn(a.TableNames())
		days := daysTested(a)
		touches := slices.ContainsFunc(days, func(day string) bool { return period.Start <= day && day <= period.End })
		// A period can also be picked by its parts, as year(d) = 2024 AND month(d) = 3 does.
		byParts := len(days) == 0 && strings.Contains(a.SQL, period.Start[:len("2006")])
		// A column may hold the period's figure, as sales_last_year does. What lies ahead, or is said to be of another year, is no filter.
		stored := words.InName(a.SQL, period.Phrase)
		aside := period.Ahead || !period.Named && slices.ContainsFunc(a.Question.Numbers, link.IsYear)
		if column == nil || touches || byParts || stored || aside {
			continue
		}
		var fix rule.Edits
		if name := a.Dialect.Ident(table.BareName(), column.Name); len(days) == 0 && len(a.Question.Periods) == 1 {
			fix = addPredicate(a, table, fmt.Sprintf("%s >= '%s' AND %[1]s < '%[3]s'", name, period.Start, period.End))
		}
		a.Warn(fix, "%s, but the SQL does not use those dates.", period)
	}
}

// daysTested lists the days that the SQL has as literals, or works out from today.
func daysTested(a *analysis) (days []string) {
	for _, token := range a.Tokens {
		if day := rule.Day(&expr{Name: strings.Trim(token.Text, "'")}); day != "" {
			days = append(days, day)
		}
	}
	for _, s := range a.Scopes {
		for _, e := range s.Find(func(e *expr) bool { return e.Is("=", "<", "<=", ">", ">=", "between") }) {
			if bound := e.Args[1]; len(a.Refs(bound)) == 0 && !bound.Uncast().IsLiteral() && bound.Query == nil {
				for _, row := range a.Probe("SELECT CAST(%s AS DATE)", a.Written(bound)) {
					days = append(days, source.Text(row[0]))
				}
			}
		}
	}
	return days
}

// UnusedTerms holds the SQL to the definitions that people have given.
func UnusedTerms(a *analysis) {
	for _, term := range a.Question.Terms {
		table := a.Graph.Table(term.Table)
		if table == nil || term.SQL == "" {
			continue
		}
		defined, err := a.Analyse(a.Context, fmt.Sprintf("SELECT %s FROM %s", term.SQL, a.Dialect.Table(table)))
		if err != nil || len(defined.Root.Select) != 1 {
			continue
		}
		definition := defined.Root.Select[0]
		isUnused := func(ref *query.Ref) bool { return ref.Column != nil && !a.UsesColumn(ref.Column) }
		var fix rule.Edits
		if !definition.Contains((*expr).IsAggregate) && !definition.Is("+", "-", "*", "/") {
			fix = addPredicate(a, table, defined.ByTableNames(defined.Root, definition))
		}
		if slices.ContainsFunc(defined.Refs(definition), isUnused) || !hasLiteralsOf(a, term.SQL) {
			a.Warn(fix, "%q is defined as %s, which the SQL does not use.", term.Name, term.SQL)
		}
	}
}

// hasLiteralsOf reports whether the SQL has every literal of other SQL.
func hasLiteralsOf(a *analysis, sql string) bool {
	return !slices.ContainsFunc(sqlast.Tokenize(sql), func(token sqlast.Token) bool {
		isLiteral := strings.HasPrefix(token.Text, "'") || words.HasDigit(token.Text[:1])
		return isLiteral && !a.HasToken(token.Text, strings.Trim(token.Text, "'"), "'"+token.Text+"'")
	})
}
