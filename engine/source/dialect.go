package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
)

// Dialect is how one engine's SQL differs from another's. The formats take their arguments through fmt.
type Dialect struct {
	Name string
	// Quote makes any text an identifier, and Literal makes it a string.
	Quote   func(name string) string
	Literal func(text string) string
	// FoldsCase says that a name with capitals must be quoted.
	FoldsCase bool
	// DividesWhole says that dividing two integers drops the fraction.
	DividesWhole bool
	// AsText casts an expression to text.
	AsText string
	// ApproxDistinct estimates the number of distinct values of an expression.
	ApproxDistinct string
	// Unnest follows a table in FROM, to give a row named %[2]s for each element of its list %[1]s.
	Unnest string
	// Sample is a FROM item, less its alias, for about %[2]s percent of the rows of the table %[1]s, chosen at random.
	Sample string
	// WholeRows is the most rows that discovery reads of one table; a larger one is sampled. 0 means all, however long they take.
	WholeRows int64
	// Hints tell the model what it would otherwise get wrong.
	Hints string
}

// DoubleQuote quotes an identifier as standard SQL does.
func DoubleQuote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuotePath quotes each part of a dotted name as standard SQL does.
func QuotePath(path ...string) string {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = DoubleQuote(name)
	}
	return strings.Join(quoted, ".")
}

// SingleQuote quotes a string as standard SQL does.
func SingleQuote(text string) string { return `'` + strings.ReplaceAll(text, `'`, `''`) + `'` }

// BackslashQuote quotes a string for an engine in which a backslash escapes.
func BackslashQuote(text string) string { return SingleQuote(strings.ReplaceAll(text, `\`, `\\`)) }

// Backtick quotes an identifier as Spark does.
func Backtick(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

var reservedWords = strings.Fields(`all analyse analyze and anti any array as asc asof asymmetric at authorization
	between binary both by case cast check collate collation column columns concurrently constraint create cross
	current_date current_time current_timestamp current_user default deferrable desc describe distinct do else end except
	false fetch for foreign freeze from full generated glob grant group having ilike in initially inner intersect
	interval into is isnull join lambda lateral leading left like limit map natural not notnull null offset on only or
	order outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right
	select semi show similar some struct summarize symmetric table tablesample then to trailing true try_cast tuple
	union unique unpack unpivot user using values variadic verbose when where window with`)

// Ident spells a name, or a dotted path of names, quoting only those that need it.
func (d *Dialect) Ident(path ...string) string {
	parts := slices.Clone(path)
	for i, name := range parts {
		lower := strings.ToLower(name)
		if !plainName.MatchString(name) || slices.Contains(reservedWords, lower) || d.FoldsCase && lower != name {
			parts[i] = d.Quote(name)
		}
	}
	return strings.Join(parts, ".")
}

// Table spells a table's name.
func (d *Dialect) Table(table *kg.Table) string { return d.Ident(table.Path()...) }

// Text casts an expression to text.
func (d *Dialect) Text(expression string) string { return fmt.Sprintf(d.AsText, expression) }

// JoinCondition spells the ON condition of a step, given how its two tables are referred to in the SQL.
func (d *Dialect) JoinCondition(g *kg.Graph, step kg.Step, fromAlias, toAlias string) string {
	from, to := step.Columns()
	conditions := make([]string, len(from))
	for i := range from {
		conditions[i] = d.Equal(fromAlias, g.Table(step.From).Column(from[i]), toAlias, g.Table(step.To).Column(to[i]))
	}
	return strings.Join(conditions, " AND ")
}

// Equal compares two key columns. If only one is text, the other is cast, since casting text to a number can fail.
func (d *Dialect) Equal(leftAlias string, left *kg.Column, rightAlias string, right *kg.Column) string {
	spell := func(alias string, column, other *kg.Column) string {
		name := alias + "." + d.Ident(column.Name)
		if column.Kind == kg.Text || other.Kind != kg.Text {
			return name
		}
		if column.Kind == kg.Decimal {
			name = "CAST(" + name + " AS BIGINT)"
		}
		return d.Text(name)
	}
	return spell(leftAlias, left, right) + " = " + spell(rightAlias, right, left)
}

// From spells the tables and joins of a route that starts at the table, without the keyword FROM.
func (d *Dialect) From(g *kg.Graph, start string, route kg.Route) string {
	var clause strings.Builder
	clause.WriteString(d.Table(g.Table(start)))
	for _, step := range route.Steps {
		joined, alias := d.Table(g.Table(step.To)), d.Table(g.Table(step.To))
		if step.From == step.To {
			alias = d.Ident(g.Table(step.To).BareName() + "_2")
			joined += " AS " + alias
		}
		clause.WriteString(" JOIN " + joined + " ON " + d.JoinCondition(g, step, d.Table(g.Table(step.From)), alias))
	}
	return clause.String()
}

// Value spells a value of a column, given as the profile holds it.
func (d *Dialect) Value(column *kg.Column, value string) string {
	if column.Kind.IsNumber() || column.Kind == kg.Boolean {
		return value
	}
	return d.Literal(value)
}
