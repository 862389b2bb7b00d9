// Package server is what the sources on database servers share.
//
// A server's views cannot be created by a reader, so SQL is confined by
// rewriting it: each table becomes a subquery of the columns that may be seen.
// The rewriter knows only the outline of a query. Each engine therefore has the
// server parse the result, and refuses it if that finds a table which the rewriter did not.
package server

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// Tables are all that a reader may see.
type Tables struct {
	// Read spells a column in the subquery that stands for its table.
	Read func(column *kg.Column) string

	syntax *Syntax
	byPath map[string]*kg.Table
}

// NewTables indexes tables by their names in the graph, and by those on the server.
func NewTables(syntax *Syntax, tables []*kg.Table) *Tables {
	t := &Tables{syntax: syntax, byPath: map[string]*kg.Table{}}
	t.Read = func(column *kg.Column) string { return syntax.Quote(column.Name) }
	for _, table := range tables {
		t.byPath[pathKey(table.Path())] = table
		for object := table.Location.Object; len(object) > 1; object = object[1:] {
			t.byPath[pathKey(object)] = table
		}
	}
	return t
}

func pathKey(path []string) string { return strings.ToLower(strings.Join(path, "\x00")) }

// Statement is one query, with every table that was found in it confined.
type Statement struct {
	// Mark cannot be guessed. It is the alias of each real table, and starts the name of each CTE.
	Mark string
	// Calls are the names that a bracket follows, less aliases. Some are keywords.
	Calls []string
	// Fields are the names that follow a dot and may not be columns, and Types are those that values are cast to.
	Fields, Types []string

	tables     *Tables
	tokens     []token
	references map[int]*reference
	// aliases are the names that the SQL itself gives to things in FROM.
	aliases Words
	// scalars says that what precedes a dot may be a single value, which has no columns.
	scalars bool
}

// reference is a table in a FROM clause.
type reference struct {
	table *kg.Table
	// alias is empty where the SQL gives one itself.
	alias, sampling string
}

// Confine reads one query, and refuses anything else.
func (t *Tables) Confine(sql string) (*Statement, error) {
	tokens, err := t.syntax.tokenize(sql)
	if err != nil {
		return nil, err
	}
	mark := "joinery_" + strings.ToLower(rand.Text()[:12])
	s := &Statement{Mark: mark, tables: t, tokens: tokens, references: map[int]*reference{}, aliases: Words{}}
	if err := s.walk(0, len(tokens), level{}); err != nil {
		return nil, err
	}
	if !s.at(0).is("SELECT", "WITH", "VALUES", "(") {
		return nil, syntaxError("a query starts with SELECT or WITH")
	}
	for _, r := range s.references {
		s.Fields = slices.DeleteFunc(s.Fields, func(name string) bool { return !s.scalars && r.table.Column(name) != nil })
	}
	return s, s.dropSchemas()
}

// at is the token at an index, which may be past either end.
func (s *Statement) at(i int) token {
	if i < 0 || i >= len(s.tokens) {
		return token{}
	}
	return s.tokens[i]
}

// path reads the dotted name that starts at an index, and gives the index after it.
func (s *Statement) path(i int) (names []string, next int) {
	for names = []string{s.at(i).name}; s.at(i+1).is(".") && s.at(i+2).isName(); i += 2 {
		names = append(names, s.at(i+2).name)
	}
	return names, i + 1
}

// erase takes tokens out of the SQL, and returns their text.
func (s *Statement) erase(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		s.tokens[i].writeTo(&text)
		s.tokens[i] = token{spaced: true}
	}
	return text.String()
}

func (t token) writeTo(out *strings.Builder) {
	if t.spaced {
		out.WriteByte(' ')
	}
	out.WriteString(t.text)
}

// dropSchemas respells schema.table.column, since a subquery's alias has no schema. Where only the schema
// tells a table from a namesake, the table gets an alias of its own, unless that could change what table.column means.
func (s *Statement) dropSchemas() error {
	qualifiers, withSchema := Words{}, map[*kg.Table][]int{}
	for i, t := range s.tokens {
		if !t.isName() || s.at(i-1).is(".") || !s.at(i+1).is(".") {
			continue
		}
		if table := s.tables.byPath[pathKey([]string{t.name, s.at(i + 2).name})]; table != nil && s.at(i+3).is(".") {
			withSchema[table] = append(withSchema[table], i)
		} else {
			qualifiers[strings.ToLower(t.name)] = true
		}
	}
	unaliased := map[string]map[*kg.Table]bool{}
	for _, r := range s.references {
		if name := strings.ToLower(r.table.BareName()); r.alias != "" {
			if unaliased[name] == nil {
				unaliased[name] = map[*kg.Table]bool{}
			}
			unaliased[name][r.table] = true
		}
	}
	for _, r := range s.references {
		if r.alias == "" {
			continue
		}
		name, uses := r.table.BareName(), withSchema[r.table]
		hasNamesake := len(unaliased[strings.ToLower(name)]) > 1 || len(uses) > 0 && s.aliases.Has(name)
		if hasNamesake && !qualifiers.Has(name) {
			r.alias = s.tables.syntax.Quote(strings.Join(r.table.Location.Object, "_"))
		} else if hasNamesake && len(uses) > 0 {
			return &source.QueryError{Message: "two tables are both referred to as " + name + ": give each an alias of its own"}
		}
		for _, i := range uses {
			s.erase(i, i+3)
			s.tokens[i+2].text = r.alias
		}
	}
	return nil
}

// SQL is the confined query.
func (s *Statement) SQL() string {
	return s.spell(func(r *reference) string {
		columns := make([]string, len(r.table.Columns))
		for i, column := range r.table.Columns {
			columns[i] = s.tables.Read(column)
		}
		table := s.tables.syntax.QuotePath(r.table.Location.Object)
		return fmt.Sprintf("SELECT %s FROM %s AS %s%s", strings.Join(columns, ", "), table, s.Mark, r.sampling)
	})
}

// Subquery is the confined query inside another, where it can only be a SELECT, with the request's limit.
func (s *Statement) Subquery(request source.Request) string {
	return "SELECT * FROM (" + s.SQL() + ") AS q" + request.Limit()
}

// Hollow is the query with a row of NULLs in place of each table, so that it should read none.
func (s *Statement) Hollow() string {
	return s.spell(func(r *reference) string {
		columns := make([]string, len(r.table.Columns))
		for i, column := range r.table.Columns {
			columns[i] = fmt.Sprintf("CAST(NULL AS %s) AS %s", column.Type, s.tables.syntax.Quote(column.Name))
		}
		return "SELECT " + strings.Join(columns, ", ")
	})
}

func (s *Statement) spell(subquery func(*reference) string) string {
	var out strings.Builder
	for i, t := range s.tokens {
		if r := s.references[i]; r != nil {
			if t.text = "(" + subquery(r) + ") "; r.alias != "" {
				t.text += "AS " + r.alias + " "
			}
		}
		t.writeTo(&out)
	}
	return out.String()
}

// VetCalls passes a statement that calls only allowed functions. One that the
// server does not have either is a mistake, which other SQL may mend, and not a refusal.
func (s *Statement) VetCalls(allowed func(name string) bool, exists func(name string) (bool, error)) error {
	for _, name := range s.Calls {
		if bracketWords.Has(name) || allowed(name) {
			continue
		}
		if found, err := exists(name); err != nil {
			return err
		} else if found {
			return source.Refuse("the function %s is not allowed", name)
		}
		return &source.QueryError{Message: "function " + name + " does not exist"}
	}
	return nil
}
