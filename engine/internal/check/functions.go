package check

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// translations spell other dialects' functions in DuckDB, by name and number of arguments.
var translations = map[string]string{
	"julianday/1":      "(epoch(CAST($1 AS TIMESTAMP)) / 86400 + 2440587.5)",
	"iif/3":            "CASE WHEN $1 THEN $2 ELSE $3 END",
	"isnull/2":         "coalesce($1, $2)",
	"nvl/2":            "coalesce($1, $2)",
	"total/1":          "coalesce(sum($1), 0)",
	"curdate/0":        "current_date",
	"getdate/0":        "current_timestamp",
	"sysdate/0":        "current_timestamp",
	"datetime/1":       "CAST($1 AS TIMESTAMP)",
	"datediff/2":       "date_diff('day', CAST($2 AS DATE), CAST($1 AS DATE))",
	"date_sub/2":       "($1 - $2)",
	"subdate/2":        "($1 - $2)",
	"adddate/2":        "($1 + $2)",
	"from_unixtime/1":  "to_timestamp($1)",
	"unix_timestamp/1": "epoch($1)",
	"unixepoch/1":      "epoch(CAST($1 AS TIMESTAMP))",
	"locate/2":         "instr($2, $1)",
	"charindex/2":      "instr($2, $1)",
}

var (
	shiftModifier   = regexp.MustCompile(`^([+-]?)\s*(\d+) (second|minute|hour|day|month|year)s?$`)
	mysqlFormats    = strings.NewReplacer("%i", "%M", "%s", "%S", "%M", "%B", "%W", "%A", "%e", "%-d", "%c", "%-m")
	postgresFormats = strings.NewReplacer("YYYY", "%Y", "Month", "%B", "Mon", "%b", "MM", "%m", "DD", "%d", "HH24", "%H", "MI", "%M", "SS", "%S", "Day", "%A")
)

func (a *analysis) isDuckDB() bool { return a.Dialect.Name == "DuckDB" }

// foreignFunctions translates the habits of SQLite, MySQL and others.
func foreignFunctions(a *analysis, s *scope) {
	if !a.isDuckDB() {
		return
	}
	for _, call := range s.Find(func(e *expr) bool { return e.Kind == sqlast.CallExpr || e.Kind == sqlast.CastExpr }) {
		if text := a.translate(call); text != "" {
			a.mend("dialect", replace(call, text), "Translated %s to DuckDB.", call.Name)
		}
	}
}

func (a *analysis) translate(call *expr) string {
	args := make([]string, len(call.Args))
	for i, arg := range call.Args {
		if args[i] = a.text(arg); arg.Kind == sqlast.StringExpr && strings.EqualFold(arg.Name, "now") {
			args[i] = "current_localtimestamp()"
		}
	}
	if template, ok := translations[fmt.Sprintf("%s/%d", call.Name, len(args))]; ok && call.Kind == sqlast.CallExpr {
		var pairs []string
		for i, arg := range args {
			pairs = append(pairs, fmt.Sprintf("$%d", i+1), arg)
		}
		return strings.NewReplacer(pairs...).Replace(template)
	}
	formatted := len(args) == 2 && call.Args[1].Kind == sqlast.StringExpr
	switch {
	case len(args) > 0 && call.Name == "date" && args[0] != a.text(call.Args[0]):
		return "current_date"
	case call.Calls("datetime") && len(args) > 1:
		return shifted("%s", args[0], call.Args[1:])
	case call.Calls("strftime") && len(args) >= 2 && call.Args[0].Kind == sqlast.StringExpr && (len(args) > 2 || args[1] != a.text(call.Args[1])):
		return shifted("strftime(%s, "+args[0]+")", args[1], call.Args[2:])
	case call.Calls("date_format") && formatted:
		return fmt.Sprintf("strftime(%s, %s)", args[0], mysqlFormats.Replace(args[1]))
	case call.Calls("to_char") && formatted:
		return fmt.Sprintf("strftime(%s, %s)", args[0], postgresFormats.Replace(args[1]))
	case call.Calls("timestampdiff", "datediff") && len(args) == 3 && call.Args[0].Kind == sqlast.ColumnExpr:
		function := map[string]string{"timestampdiff": "date_sub", "datediff": "date_diff"}[call.Name] // whole units, or boundaries crossed
		return fmt.Sprintf("%s(%s, %s, %s)", function, a.Dialect.Literal(args[0]), args[1], args[2])
	case call.Calls("dateadd") && len(args) == 3:
		return fmt.Sprintf("(%s + INTERVAL (%s) %s)", args[2], args[1], strings.Trim(args[0], "'"))
	case call.Calls("count") && len(args) > 1 && call.Distinct:
		return "count(DISTINCT (" + strings.Join(args, ", ") + "))"
	}
	return ""
}

// shifted applies SQLite's date modifiers to a moment, and puts it in place of a format's %s. It gives "" for one it does not know.
func shifted(format, moment string, modifiers []*expr) string {
	if len(modifiers) > 0 && modifiers[0].Name == "unixepoch" {
		moment, modifiers = "to_timestamp("+moment+")", modifiers[1:]
	}
	moment = "CAST(" + moment + " AS TIMESTAMP)"
	for _, modifier := range modifiers {
		text := strings.ToLower(modifier.Name)
		if unit, ok := strings.CutPrefix(text, "start of "); ok && (unit == "day" || unit == "month" || unit == "year") {
			moment = fmt.Sprintf("date_trunc('%s', %s)", unit, moment)
		} else if match := shiftModifier.FindStringSubmatch(text); match != nil {
			moment = fmt.Sprintf("(%s %s INTERVAL %s %s)", moment, cmp.Or(match[1], "+"), match[2], strings.ToUpper(match[3]))
		} else if text != "localtime" {
			return ""
		}
	}
	return strings.Replace(format, "%s", moment, 1)
}

var (
	dateFunctions = strings.Fields("strftime year month day quarter week dayofweek dayname monthname date_part date_trunc date_diff datediff date_sub age epoch")
	textFunctions = strings.Fields("substr substring left right length instr")
)

// mistypedArguments casts a column that a function or operator cannot take as it is stored.
func mistypedArguments(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Kind == sqlast.CallExpr || e.Kind == sqlast.OperatorExpr }) {
		for i, arg := range e.Args {
			ref := a.stored(arg)
			switch {
			case e.Is("+", "-", "*", "/") && arg.Calls("strftime"):
				a.mend("dialect", a.wrap(arg, "CAST(%s AS INTEGER)"), "Read a formatted date as a number.")
			case e.Is("<", "<=", ">", ">=", "between") && arg.Calls("strftime") && e.Args[len(e.Args)-1].Kind == sqlast.NumberExpr:
				a.mend("dialect", a.wrap(arg, "CAST(%s AS INTEGER)"), "Read a formatted date as a number.")
			case i == 1 && e.Is("like", "ilike") && arg.Kind == sqlast.NumberExpr:
				a.mend("quoting", replace(arg, a.Dialect.Literal(a.text(arg))), "Read a pattern as text.")
			case ref == nil:
			case e.Calls(dateFunctions...) && a.asMoment(ref.Column) != "":
				a.mend("stored_as_text", a.wrap(arg, a.asMoment(ref.Column)), "Read %s as a date.", ref.Stored())
			case e.Calls("year") && ref.Column.Kind == kg.Integer && len(ref.Column.Min) == 4 && len(ref.Column.Max) == 4:
				a.mend("dialect", replace(e, a.text(arg)), "%s already is a year.", ref.Stored())
			case i == 0 && ref.Column.Kind != kg.Text && ref.Column.Kind.IsScalar() && (e.Is("like", "not like", "ilike", "not ilike") || e.Calls(textFunctions...)):
				a.mend("dialect", replace(arg, a.Dialect.Text(a.text(arg))), "Read %s as text.", ref.Stored())
			case ref.Column.Form == kg.NumberAsText && (e.Is("+", "-", "*", "/") || e.Calls("sum", "avg", "round", "median", "abs")):
				a.mend("stored_as_text", a.wrap(arg, a.asNumber()), "Read %s as a number.", ref.Stored())
			}
		}
	}
}

func (a *analysis) asNumber() string {
	if a.isDuckDB() {
		return "TRY_CAST(%s AS DOUBLE)"
	}
	return "CAST(%s AS DECIMAL(38, 10))"
}

// asMoment is the format that turns a column of text or epoch numbers into timestamps, or "".
func (a *analysis) asMoment(column *kg.Column) string {
	if !a.isDuckDB() {
		return ""
	}
	switch column.Form {
	case kg.EpochSeconds:
		return "CAST(to_timestamp(%s) AS TIMESTAMP)"
	case kg.EpochMillis:
		return "epoch_ms(%s)"
	case kg.EpochMicros:
		return "make_timestamp(%s)"
	case kg.DateAsText:
		if isISO(column) {
			return "TRY_CAST(%s AS TIMESTAMP)"
		} else if column.Layout != "" {
			return "try_strptime(%s, '" + column.Layout + "')"
		}
	}
	return ""
}

func isISO(column *kg.Column) bool { return strings.HasPrefix(column.Layout, "%Y-") }

// singlePrecision widens REAL, which has 8 bytes in SQLite but only 7 digits in DuckDB.
func singlePrecision(a *analysis, s *scope) {
	for _, cast := range s.Find(func(e *expr) bool { return a.isDuckDB() && e.Kind == sqlast.CastExpr && e.Name == "float" }) {
		a.mend("dialect", replace(cast, "CAST("+a.text(cast.Args[0])+" AS DOUBLE)"), "Computed in double precision.")
	}
}

// manyRowScalars reads "= (subquery)" as IN where the subquery has several rows.
func manyRowScalars(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool {
		return e.Is("=", "<>") && e.Args[1].Kind == sqlast.SubqueryExpr && e.Args[1].Name == "scalar"
	}) {
		inner := a.Inner(e.Args[1])
		with, ok := a.With(s, a.Dialect.Quote)
		if !ok || inner.Correlated || a.SingleRow(inner) || len(inner.Aggregates()) > 0 || a.count("%sSELECT count(*) FROM %s AS q", with, a.text(e.Args[1])) <= 1 {
			continue
		}
		operator := map[string]string{"=": " IN ", "<>": " NOT IN "}[e.Name]
		a.report(issue{
			code: "many_rows", severity: Error, message: "A subquery that is compared as one value has several rows.",
			edits: replace(e, a.text(e.Args[0])+operator+a.text(e.Args[1])), repair: "Compared with every row of a subquery that has several.",
		})
	}
}
