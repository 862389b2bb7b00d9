package repair

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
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
	postgresFormats = strings.NewReplacer("YYYY", "%Y", "Month", "%B", "Mon", "%b", "MM", "%m", "DD", "%d",
		"HH24", "%H", "MI", "%M", "SS", "%S", "Day", "%A")
)

// ForeignFunctions translates the habits of SQLite, MySQL and others.
func ForeignFunctions(a *analysis) {
	if !a.IsDuckDB() {
		return
	}
	// DuckDB cannot parse date() with modifiers, but it can parse datetime() with them, which is translated next.
	for i, token := range a.Tokens {
		if !token.Is("date") || !tokenAt(a, i+1).Is("(") {
			continue
		}
		closing := sqlast.Closing(a.Tokens, i+1)
		if slices.ContainsFunc(a.Tokens[i:closing], func(t sqlast.Token) bool { return t.Is(",") && t.Depth == token.Depth+1 }) {
			edits := rule.Edits{{Span: token.Span, Text: "CAST(datetime"}, sqlast.Insert(a.Tokens[closing].End, " AS DATE)")}
			a.Mend(edits, "Translated date to DuckDB.")
		}
	}
	for _, s := range a.Scopes {
		for _, call := range s.Find(func(e *expr) bool { return e.Kind == sqlast.CallExpr || e.Kind == sqlast.CastExpr }) {
			if text := translate(a, call); text != "" {
				a.Mend(rule.Replace(call, text), "Translated %s to DuckDB.", call.Name)
			}
		}
	}
}

const now = "current_localtimestamp()"

func translate(a *analysis, call *expr) string {
	var args, placeholders []string
	for i, arg := range call.Args {
		text := a.Written(arg)
		if strings.EqualFold(text, "'now'") {
			text = now
		}
		args, placeholders = append(args, text), append(placeholders, fmt.Sprint("$", i+1), text)
	}
	if template, known := translations[fmt.Sprintf("%s/%d", call.Name, len(args))]; known && call.Kind == sqlast.CallExpr {
		return strings.NewReplacer(placeholders...).Replace(template)
	}
	switch {
	case call.Name == "date" && slices.Equal(args, []string{now}):
		return "current_date"
	case len(args) < 2:
		return ""
	case call.Calls("datetime"):
		return shifted("%s", args[0], call.Args[1:])
	case call.Calls("strftime") && call.Args[0].Kind == sqlast.StringExpr && (len(args) > 2 || args[1] == now):
		return shifted("strftime(%s, "+args[0]+")", args[1], call.Args[2:])
	case call.Calls("date_format"):
		return fmt.Sprintf("strftime(%s, %s)", args[0], mysqlFormats.Replace(args[1]))
	case call.Calls("to_char"):
		return fmt.Sprintf("strftime(%s, %s)", args[0], postgresFormats.Replace(args[1]))
	case call.Calls("timestampdiff", "datediff") && len(args) == 3 && call.Args[0].Kind == sqlast.ColumnExpr:
		function := map[string]string{"timestampdiff": "date_sub", "datediff": "date_diff"}[call.Name] // whole units, or boundaries crossed
		return fmt.Sprintf("%s(%s, %s, %s)", function, a.Dialect.Literal(args[0]), args[1], args[2])
	case call.Calls("dateadd") && len(args) == 3:
		return fmt.Sprintf("(%s + INTERVAL (%s) %s)", args[2], args[1], strings.Trim(args[0], "'"))
	case call.Calls("count") && call.Distinct:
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
