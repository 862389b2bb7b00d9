package workspace

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// shiftedDays warns of each column whose file wrote its times on other days than they have in the zone.
func (v *View) shiftedDays(ctx context.Context, sql string, times []namedColumn) []finding.Finding {
	var findings []finding.Finding
	for _, named := range times {
		written := v.writtenOffsets(named)
		if len(written) == 0 || !readsCalendar(ctx, sql, times) {
			continue
		}
		if doubt := v.describeShift(ctx, named, written); doubt != "" {
			findings = append(findings, finding.Finding{Code: CodeTimeZone, Severity: finding.Warning, Message: fmt.Sprintf(
				"%s.%s was written at %s, and %s another day in %s. For the file's own days, set calendar.time_zone to its zone.",
				named.table.Name, named.column.Name, strings.Join(written, " and "), doubt, v.Zone)})
		}
	}
	return findings
}

// writtenOffsets are those that the import saw, such as "-07:00". A column written wholly in UTC has none: it names no local day.
func (v *View) writtenOffsets(named namedColumn) []string {
	var offsets []string
	for _, note := range v.Snapshot.Notes {
		if note.Subject == named.table.Name && note.Column == named.column.Name {
			offsets = append(offsets, strings.Fields(note.Offsets)...)
		}
	}
	return offsets
}

func (v *View) describeShift(ctx context.Context, named namedColumn, written []string) string {
	rows, err := v.countShifted(ctx, named, written)
	switch {
	case err != nil:
		return "its rows may fall on"
	case rows == 0:
		return ""
	case len(written) > 1: // which row had which offset is not kept
		return fmt.Sprintf("up to %d of its %d rows fall on", rows, named.table.Rows)
	}
	return fmt.Sprintf("%d of its %d rows fall on", rows, named.table.Rows)
}

// shiftQuery gives, for each offset that the zone has among a column's times, the rows that one of the written offsets
// puts on another day. Every offset is whole quarter hours, so the zone is looked up once for each of those.
const shiftQuery = `WITH quarters AS (
		SELECT CAST(floor(epoch(%[1]s) / 900) * 900 AS BIGINT) AS instant, count(*) AS n FROM %[2]s WHERE isfinite(%[1]s) GROUP BY 1),
	clocks AS (SELECT *, CAST(epoch(CAST(to_timestamp(instant) AS TIMESTAMP)) AS BIGINT) AS clock FROM quarters)
	SELECT clock - instant, sum(n) FILTER (WHERE %[3]s) FROM clocks GROUP BY 1`

// countShifted counts the rows that may have been written on another day than the zone gives them. It reads a column once for each view.
func (v *View) countShifted(ctx context.Context, named namedColumn, written []string) (int64, error) {
	if known, ok := v.shifted.Load(named.column); ok {
		return known.(int64), nil
	}
	isWritten := map[int64]bool{}
	var differs []string
	for _, offset := range written {
		parsed, err := time.Parse("-07:00", offset)
		if err != nil {
			return 0, err
		}
		_, seconds := parsed.Zone()
		isWritten[int64(seconds)] = true
		differs = append(differs, "floor(clock / 86400) <> floor((instant + "+strconv.Itoa(seconds)+") / 86400)")
	}
	sql := fmt.Sprintf(shiftQuery, v.Dialect.Quote(named.column.Name), v.Dialect.Table(named.table), strings.Join(differs, " OR "))
	result, err := v.Run(ctx, source.Request{SQL: sql, OwnTables: []*kg.Table{named.table}})
	if err != nil {
		return 0, err
	}
	var rows int64
	isZonesOwn := len(result.Rows) == len(written)
	for _, row := range result.Rows {
		rows += source.Count(row[1])
		isZonesOwn = isZonesOwn && isWritten[source.Count(row[0])]
	}
	if isZonesOwn { // the file follows the zone's own summer and winter time
		rows = 0
	}
	v.shifted.Store(named.column, rows)
	return rows, nil
}

var (
	// calendarText is a cast, a date written out, or today's.
	calendarText = regexp.MustCompile(`(?i)::|cast\s*\(|'\s*\d{4}|\bcurrent_date\b|\blocaltime`)
	// instantFunctions give the same for an instant in every zone.
	instantFunctions = strings.Fields(`count count_star min max sum avg median round abs coalesce first last any_value
		arg_min arg_max min_by max_by lag lead row_number rank dense_rank epoch epoch_ms`)
)

// readsCalendar reports whether SQL could ask for the day of a zoned time. It cannot if it only shows, orders and counts
// instants, and it has no need to if it names a zone itself. Whatever is not recognised as one of those is taken to ask.
func readsCalendar(ctx context.Context, sql string, times []namedColumn) bool {
	statement, err := sqlast.Parse(ctx, sql)
	if err != nil {
		return true
	}
	asks := calendarText.MatchString(sql) || slices.ContainsFunc(times, func(named namedColumn) bool { return !named.zoned })
	for _, path := range statement.Uses.Functions {
		function := strings.ToLower(path[len(path)-1])
		if function == "timezone" { // also AT TIME ZONE
			return false
		}
		isOperator := !strings.ContainsFunc(function, unicode.IsLetter)
		asks = asks || !isOperator && !slices.Contains(instantFunctions, function)
	}
	return asks
}
