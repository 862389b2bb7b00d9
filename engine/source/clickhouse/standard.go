package clickhouse

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

var (
	// neighbours give 0 or empty text where there is no such row, unless their argument may be NULL.
	neighbours = server.NewWords("lag lead lagInFrame leadInFrame nth_value")
	// frameEnds skip NULLs.
	frameEnds = server.NewWords("first_value last_value")
	division  = server.NewWords("divide")
)

// followStandard mends what no setting does: the places where ClickHouse would give a plausible number that SQL does not.
func followStandard(statement *server.Statement) {
	// A third argument is the query's own value for a missing row.
	statement.WrapFirstArgument(neighbours, 2, "toNullable")
	statement.RespectNulls(frameEnds)
	// A Decimal quotient is cut to the digits of its dividend.
	statement.WrapFirstArgument(division, 2, "toFloat64")
	statement.DivideAsFloats()
}

// timeType finds DateTime and DateTime64 within a type. It also matches quoted text, and a member of that name, to pass over them.
var timeType = regexp.MustCompile(quotedPart + `|\bDateTime |\bDateTime\b(?:\([^)]*\))?|\bDateTime64\(\d+[^)]*\)`)

// inZone reads a column with its times in a zone. Each column has a zone of its own, which outranks the session's.
func inZone(zone *time.Location, column *kg.Column) string {
	name, zoneName := syntax.Quote(column.Name), source.BackslashQuote(zone.String())
	if column.Kind == kg.Timestamp {
		return fmt.Sprintf("toTimeZone(%s, %s) AS %[1]s", name, zoneName)
	}
	zoned := timeType.ReplaceAllStringFunc(column.Type, func(part string) string {
		switch t := parseType(part); t.base {
		case "DateTime":
			return "DateTime(" + zoneName + ")"
		case "DateTime64":
			return "DateTime64(" + t.arguments[0] + ", " + zoneName + ")"
		}
		return part
	})
	if zoned == column.Type || strings.HasPrefix(column.Type, "AggregateFunction") {
		return name
	}
	return fmt.Sprintf("CAST(%s, %s) AS %[1]s", name, source.BackslashQuote(zoned))
}
