package source

import (
	"cmp"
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
	// NotInSkipsNulls says that NOT IN ignores a NULL in its list, where standard SQL then matches no row.
	NotInSkipsNulls bool
	// SortsNullsLast says that ORDER BY puts NULLs last in both directions.
	SortsNullsLast bool
	// TypesNullAsText says that a column of a UNION that starts with two NULLs is taken to be text.
	TypesNullAsText bool
	// ZonedType matches the types that hold instants, whose day depends on the time zone.
	ZonedType *regexp.Regexp
	// KeepsQualifier says that a selected t.c may be named "t.c", unless it is given a name.
	KeepsQualifier bool
	// Functions spell those of a short query that the engine does not spell as DuckDB does; see Call.
	Functions map[string]string
	// DatePattern rewrites a strftime format in the engine's own letters. It is nil if they are the same.
	DatePattern *strings.Replacer
	// AsText casts an expression to text.
	AsText string
	// ApproxDistinct estimates the number of distinct values of an expression.
	ApproxDistinct string
	// Unnest follows a table in FROM, to give a row named %[2]s for each element of its list %[1]s.
	Unnest string
	// AnyOrder is what a window must have in it where the order of its rows does not matter.
	AnyOrder string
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

// commonFunctions are spelled alike by most engines. A name with a space is a step that has no function of its own.
var commonFunctions = map[string]string{
	"cast date":    "CAST(%s AS DATE)",
	"cast double":  "CAST(%s AS DOUBLE)",
	"cast integer": "CAST(%s AS INTEGER)",
	"cast bigint":  "CAST(%s AS BIGINT)",
	"cast boolean": "CAST(%s AS BOOLEAN)",
	"read number":  "TRY_CAST(%s AS DOUBLE)",
	"read time":    "try_strptime(%s, %s)",
	"each day":     "unnest(generate_series(%s, %s, INTERVAL '1' DAY))",
}

// Call spells a call of one of DuckDB's functions. One that takes a unit first may have a spelling for each, as "date_diff day",
// and one with optional arguments for each count of them, as "round/2".
func (d *Dialect) Call(name string, args ...string) string {
	format := cmp.Or(d.Functions[fmt.Sprint(name, "/", len(args))], d.Functions[name], commonFunctions[name])
	if format == "" && len(args) > 1 {
		if format = d.Functions[name+" "+strings.Trim(args[0], "'")]; format != "" {
			args = args[1:]
		}
	}
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = arg
	}
	// With too few or too many arguments, the call is left for the engine to complain of.
	if format == "" || strings.Contains(fmt.Sprintf(format, slices.Repeat([]any{""}, len(args))...), "%!") {
		return name + "(" + strings.Join(args, ", ") + ")"
	}
	return fmt.Sprintf(format, values...)
}

// Pattern spells a strftime format as a string.
func (d *Dialect) Pattern(format string) string {
	if d.DatePattern != nil {
		format = d.DatePattern.Replace(format)
	}
	return d.Literal(format)
}

// JavaDatePattern is the DatePattern of an engine that follows Java. It reads days and months of one digit or two.
var JavaDatePattern = strings.NewReplacer("%Y%m%d", "yyyyMMdd", "%Y-%m-%d", "yyyy-MM-dd", "%Y-%m", "yyyy-MM", "%Y", "yyyy", "%y", "yy",
	"%m", "M", "%d", "d", "%H", "H", "%M", "mm", "%S", "ss", "%b", "MMM", "%B", "MMMM", "T", "'T'", "Z", "'Z'")

// JoinCondition spells the ON condition of a step, given how its two tables are referred to in the SQL.
func (d *Dialect) JoinCondition(g *kg.Graph, step kg.Step, fromAlias, toAlias string) string {
	from, to := step.Columns()
	conditions := make([]string, len(from))
	for i := range from {
		conditions[i] = d.Equal(fromAlias, g.Table(step.From).Column(from[i]), toAlias, g.Table(step.To).Column(to[i]))
	}
	return strings.Join(conditions, " AND ")
}

// Equal compares two key columns.
func (d *Dialect) Equal(leftAlias string, left *kg.Column, rightAlias string, right *kg.Column) string {
	return d.Comparable(leftAlias+"."+d.Ident(left.Name), left, right) + " = " + d.Comparable(rightAlias+"."+d.Ident(right.Name), right, left)
}

// Comparable is a key column as it is compared with another.
// If only one is text, the other is cast, since casting text to a number can fail.
func (d *Dialect) Comparable(sql string, column, other *kg.Column) string {
	if column.Kind == kg.Text || other.Kind != kg.Text {
		return sql
	}
	if column.Kind == kg.Decimal {
		sql = "CAST(" + sql + " AS BIGINT)"
	}
	return d.Text(sql)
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
