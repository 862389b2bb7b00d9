package server

import (
	"fmt"
	"maps"
	"strings"

	"joinery/engine/source"
)

var (
	statementWords = NewWords(`abort add alter analyze attach backup begin cache call check checkpoint clear close cluster comment commit copy
		create deallocate declare delete desc describe detach discard do drop end exchange execute exists explain export fetch grant import insert
		install kill list listen load lock merge move msck notify optimize pragma prepare reassign refresh reindex release rename repair replace
		reset restore revoke rollback savepoint security set show start system table truncate uncache undrop unlisten update use vacuum watch`)
	writingWords = NewWords("insert update delete merge copy")
	// clauseWords end a FROM clause.
	clauseWords = NewWords("where prewhere group having qualify window order limit offset fetch union intersect except minus settings for")
	// joinWords may follow a table, and are not its alias.
	joinWords = NewWords(`join inner left right full cross natural semi anti any all asof global paste array lateral
		on using pivot unpivot tablesample`)
	// bracketWords are the keywords that a bracket may follow without making a call.
	bracketWords = NewWords(`select from where prewhere having qualify on using join lateral by and or not in exists any some all distinct
		as case when then else between like ilike rlike over filter group sets rollup cube union intersect except minus values
		limit offset with interval div pivot unpivot for tablesample repeatable zone`)
)

// level is the state of the walk within one pair of brackets.
type level struct {
	// ctes maps the CTEs in scope to their new names.
	ctes                                         map[string]string
	inWith, recursive, selecting, inFrom, inCast bool
	expectTable                                  bool
}

// walk finds the tables, CTEs and calls among the tokens of one pair of brackets.
func (s *Statement) walk(from, to int, l level) (err error) {
	for i := from; i < to && err == nil; {
		switch t := s.tokens[i]; {
		case t.is("(", "["):
			inside := level{ctes: l.ctes, expectTable: l.expectTable, inFrom: l.expectTable, inCast: s.at(i-1).is("CAST", "TRY_CAST")}
			err = s.walk(i+1, t.closing, inside)
			if i = t.closing + 1; l.expectTable {
				i, l.expectTable = s.skipAlias(i), false
			}
		case t.isName() && s.at(i-1).is("."):
			s.Fields, s.scalars = append(s.Fields, t.name), s.scalars || !s.at(i-2).isName()
			i, err = i+1, s.noteName(i, l)
		case s.writes(i, from, l):
			err = onlyReading(t.text)
		case s.steer(i, from, &l):
			i++
		case l.inWith && s.cteBody(i) > 0:
			i, err = s.readCTE(i, &l)
		case l.expectTable:
			l.expectTable = false
			i, err = s.readTable(i, l)
		default:
			i, err = i+1, s.noteName(i, l)
		}
	}
	return err
}

// writes recognises the ways in which a query can hold more than reading. The server would refuse them too, less clearly.
func (s *Statement) writes(i, first int, l level) bool {
	t, next := s.at(i), s.at(i+1)
	startsStatement := i == first || l.inWith && s.at(i-1).is(")")
	return t.is("INTO") || t.is("USING") && next.kind == literal || t.is("TABLE") && next.isName() && !next.is("FROM", "AS") ||
		t.in(writingWords) && startsStatement && next.isName()
}

// steer follows the keywords that say where tables are named, and reports whether the token was one.
func (s *Statement) steer(i, first int, l *level) bool {
	switch t, previous := s.at(i), s.at(i-1); {
	case previous.is("AS"):
		return false
	case t.is("WITH") && i == first:
		l.inWith, l.inFrom, l.expectTable = true, false, false
	case t.is("RECURSIVE") && previous.is("WITH"):
		l.recursive = true
	case t.is("SELECT"):
		l.selecting, l.inWith, l.inFrom, l.expectTable = true, false, false, false
	case t.is("FROM") && l.selecting && (!previous.is("DISTINCT") || !s.at(i-2).is("IS", "NOT")), t.is(",") && l.inFrom && !l.expectTable:
		l.inFrom, l.expectTable = true, true
	case t.is("JOIN"):
		l.inFrom = !previous.is("ARRAY")
		l.expectTable = l.inFrom
	case t.is("LATERAL") && !s.at(i+1).is("VIEW"):
	case t.is("VALUES", "LATERAL"), t.in(clauseWords) && !l.expectTable && !l.inWith:
		l.inFrom, l.expectTable = false, false
	default:
		return false
	}
	return true
}

// noteName records a name that is called, or that a value is cast to.
func (s *Statement) noteName(i int, l level) error {
	t, previous := s.at(i), s.at(i-1)
	switch {
	case !t.isName():
	case previous.is("::"), previous.is("AS") && l.inCast:
		path, _ := s.path(i)
		s.Types = append(s.Types, path[len(path)-1])
	case s.at(i+1).kind == literal:
		s.Types = append(s.Types, t.name)
	case !s.at(i + 1).is("("), previous.is("AS"):
	case previous.is("."):
		return source.Refuse("the function %s.%s is not allowed: call built-in functions, without a schema", s.at(i-2).name, t.name)
	default:
		s.Calls = append(s.Calls, t.name)
	}
	return nil
}

// cteBody is the index of the bracket around the query of a CTE whose name is at i, or 0 if there is none.
func (s *Statement) cteBody(i int) int {
	if !s.at(i).isName() || !s.at(i-1).is("WITH", "RECURSIVE", ",") {
		return 0
	}
	if i++; s.at(i).is("(") {
		i = s.at(i).closing + 1
	}
	if !s.at(i).is("AS") {
		return 0
	}
	for i++; s.at(i).is("NOT", "MATERIALIZED"); {
		i++
	}
	if !s.at(i).is("(") {
		return 0
	}
	return i
}

// readCTE renames a CTE, so that a name which the server scopes differently cannot fall through to a real table.
func (s *Statement) readCTE(i int, l *level) (next int, err error) {
	body, within := s.cteBody(i), l.ctes
	s.tokens[i].text, s.tokens[i].spaced = fmt.Sprintf("%s_%d ", s.Mark, i), true
	l.ctes = map[string]string{}
	maps.Copy(l.ctes, within)
	name := strings.ToLower(s.at(i).name)
	l.ctes[name], s.aliases[name] = s.at(i).text, true
	if l.recursive {
		within = l.ctes
	}
	return s.at(body).closing + 1, s.walk(body+1, s.at(body).closing, level{ctes: within})
}

// readTable reads a table, CTE or table function in a FROM clause, with its alias.
func (s *Statement) readTable(i int, l level) (next int, err error) {
	if s.at(i).kind == literal {
		return 0, outside(strings.TrimSpace(s.at(i).text))
	} else if !s.at(i).isName() {
		return 0, syntaxError("a table must follow %s", s.at(i-1).text)
	}
	path, next := s.path(i)
	name := strings.Join(path, ".")
	if arguments := s.at(next); arguments.is("(") {
		if !s.tables.syntax.TableFunctions.Has(name) {
			return 0, source.Refuse("the table function %s could read outside the sources", name)
		}
		s.Calls, s.scalars = append(s.Calls, name), true
		after := arguments.closing + 1
		if s.at(after).is("WITH") && s.at(after+1).is("ORDINALITY") {
			after += 2
		}
		return s.skipAlias(after), s.walk(next+1, arguments.closing, level{ctes: l.ctes})
	}
	r := &reference{table: s.tables.byPath[pathKey(path)], alias: s.at(next - 1).text}
	afterName := s.readModifiers(next, r)
	afterAlias := s.skipAlias(afterName)
	if afterAlias > afterName {
		r.alias = ""
	}
	s.erase(i, next)
	switch cte, isCTE := l.ctes[pathKey(path)]; {
	case isCTE && r.sampling != "":
		return 0, syntaxError("only a table can be sampled")
	case isCTE && r.alias != "":
		s.tokens[i].text = cte + "AS " + r.alias + " "
	case isCTE:
		s.tokens[i].text = cte
	case r.table != nil:
		s.references[i] = r
	case len(path) > 2 || strings.ContainsAny(name, `/\:`):
		return 0, outside(name)
	default:
		return 0, &source.QueryError{Message: "Catalog Error: Table with name " + name + " does not exist"}
	}
	return s.readModifiers(afterAlias, r), nil
}

// readModifiers takes out the words that apply to a table, and cannot follow the subquery which replaces it.
func (s *Statement) readModifiers(i int, r *reference) (next int) {
	if s.at(i).in(s.tables.syntax.Implied) {
		s.erase(i, i+1)
		return i + 1
	}
	// Only a plain number may move, since nothing inside the clause is walked.
	isNumber := func(at int) bool { return s.at(at).is("(") && s.at(at+1).kind == number && s.at(at+2).is(")") }
	if !s.at(i).is("TABLESAMPLE") || !s.at(i+1).is("SYSTEM", "BERNOULLI") || !isNumber(i+2) {
		return i
	}
	if next = i + 5; s.at(next).is("REPEATABLE") && isNumber(next+1) {
		next += 4
	}
	r.sampling = " " + s.erase(i, next)
	return next
}

// skipAlias passes an alias and its list of columns, if there is one.
func (s *Statement) skipAlias(i int) int {
	switch t := s.at(i); {
	case t.is("AS") && s.at(i+1).isName():
		i += 2
	case t.isName() && !t.in(clauseWords) && !t.in(joinWords) && !t.in(bracketWords) && !t.is("INTO"):
		i++
	default:
		return i
	}
	if s.aliases[strings.ToLower(s.at(i-1).name)] = true; !s.at(i).is("(") {
		return i
	}
	for _, t := range s.tokens[i+1 : s.at(i).closing] {
		if !t.isName() && !t.is(",") || t.in(bracketWords) {
			return i - 1 // not a list of columns, so it is vetted as a call
		}
	}
	return s.at(i).closing + 1
}
