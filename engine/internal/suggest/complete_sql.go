package suggest

import (
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

var (
	// openName is a name as far as it has been typed, after any that qualifies it.
	openName       = regexp.MustCompile(`(?:("[^"]+"|[\pL_][\pL\pM\pN_]*)\.)?([\pL_][\pL\pM\pN_]*)?$`)
	shortFunctions = strings.Fields("filtered share previous change growth running moving_average rank_in")
)

func (c *completions) ofSQL(v *workspace.View, typing Typing) {
	if len(typing.Before)+len(typing.After) > sqlast.MaxBytes {
		return
	}
	before := sqlast.Tokenize(typing.Before)
	// A quote that nothing closes is a token by itself.
	if open := slices.IndexFunc(before, func(token sqlast.Token) bool { return token.Is("'") }); open >= 0 {
		c.ofLiteral(v, typing.Before[before[open].Start:], strings.HasPrefix(typing.After, "'"))
		return
	}
	isInComment := len(before) == 0 || before[len(before)-1].End < len(typing.Before)
	match := openName.FindStringSubmatch(typing.Before[max(0, len(typing.Before)-maxTyped):])
	qualifier, typed := strings.Trim(match[1], `"`), match[2]
	if isInComment || qualifier == "" && len(typed) < minPrefix {
		return
	}
	add := func(detail string, path ...string) {
		if name := path[len(path)-1]; len(*c) < maxCompletions && len(name) >= len(typed) && strings.EqualFold(name[:len(typed)], typed) {
			c.add(short.Name(path...), typed, detail)
		}
	}
	named := tablesNamed(v.Graph, sqlast.Tokenize(typing.Before+typing.After))
	if qualifier == "" {
		bareNames(v.Graph, named, add)
		return
	}
	for _, table := range v.Graph.Tables {
		if strings.EqualFold(table.Schema, qualifier) {
			add("table", table.BareName())
		}
		if strings.EqualFold(table.BareName(), qualifier) || named[strings.ToLower(qualifier)] == table {
			for _, column := range table.Columns {
				add(column.Type, column.Name)
			}
		}
	}
}

func (c *completions) ofLiteral(v *workspace.View, typed string, isClosed bool) {
	prefix := words.Fold(typed)
	if prefix == "" || len(prefix) > maxTyped {
		return
	}
	for _, value := range v.Snapshot.Values.WithPrefix(prefix, 4*maxCompletions) {
		literal := source.SingleQuote(value.Value)
		if isClosed {
			literal = strings.TrimSuffix(literal, "'")
		}
		c.add(literal, typed, "in "+value.String())
	}
}

// bareNames gives what a word with no qualifier may be. SQL that reads from tables has their columns as they are,
// and a short query has any column after its table.
func bareNames(g *kg.Graph, named map[string]*kg.Table, add func(detail string, path ...string)) {
	tables := largestFirst(g)
	if len(named) == 0 {
		for _, term := range g.Terms {
			add(termDetail(term), strings.ReplaceAll(term.Name, " ", "_"))
		}
		for _, word := range slices.Concat(timeWords, shortFunctions) {
			add("of short queries", word)
		}
	}
	for _, table := range tables {
		add("table", table.Path()...)
	}
	for _, table := range tables {
		if len(named) > 0 && named[strings.ToLower(table.Name)] == nil {
			continue
		}
		for _, column := range table.Columns {
			if len(named) > 0 {
				add(table.Name, column.Name)
			} else {
				add(column.Type, append(table.Path(), column.Name)...)
			}
		}
	}
}

// tablesNamed finds the tables that SQL reads from, by their names and aliases in lower case. The SQL need not parse.
func tablesNamed(g *kg.Graph, tokens []sqlast.Token) map[string]*kg.Table {
	named := map[string]*kg.Table{}
	word := func(i int) string {
		if i >= len(tokens) {
			return ""
		}
		return strings.ToLower(strings.Trim(tokens[i].Text, `"`))
	}
	inFrom := false
	for i, token := range tokens {
		inFrom = token.Is("FROM") || inFrom && !token.Is("SELECT", "WHERE", "GROUP", "ORDER")
		if !inFrom || !token.Is("FROM", "JOIN", ",") {
			continue
		}
		name, next := word(i+1), i+2
		if word(next) == "." {
			name, next = name+"."+word(next+1), next+2
		}
		if word(next) == "as" {
			next++
		}
		if table := g.Table(name); table != nil {
			named[name], named[word(next)] = table, table
		}
	}
	return named
}
