package workspace

import (
	"context"
	"fmt"
	"slices"

	"joinery/engine/internal/finding"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// The codes of the findings that Circumstances gives.
const (
	CodeTimeZone    = "time_zone"
	CodeRowSecurity = "row_security"
)

// fromEpoch are the functions that turn a count of seconds into an instant, and so bring in the zone.
var fromEpoch = []string{
	"to_timestamp", "from_unixtime", "fromunixtimestamp", "todatetime", "timestamp_seconds", "timestamp_millis", "timestamp_micros",
}

// Circumstances names what, besides the SQL and the data, decided a result: the time zone, and the rows that this user may see.
func (v *View) Circumstances(ctx context.Context, sql string, returned ...source.Column) []finding.Finding {
	var findings []finding.Finding
	words := files.Words(sql)
	usesZone := slices.ContainsFunc(returned, func(c source.Column) bool { return isZoned(v.Dialect, c.Type, nil) }) ||
		slices.ContainsFunc(fromEpoch, func(function string) bool { return slices.Contains(words, function) })
	var times []namedColumn
	for _, table := range v.Graph.Tables {
		if !files.Mentions(words, table.BareName()) {
			continue
		}
		if table.Restricted {
			findings = append(findings, rowSecurity(table))
		}
		for _, column := range table.Columns {
			zoned := isZoned(v.Dialect, column.Type, column.Fields)
			if (zoned || column.Kind.IsTime()) && files.Mentions(words, column.Name) {
				times, usesZone = append(times, namedColumn{table, column, zoned}), usesZone || zoned
			}
		}
	}
	if !usesZone {
		return findings
	}
	return slices.Concat(findings, v.shiftedDays(ctx, sql, times), []finding.Finding{v.zoneNote()})
}

// namedColumn is a date or time that some SQL names.
type namedColumn struct {
	table  *kg.Table
	column *kg.Column
	zoned  bool
}

func (v *View) zoneNote() finding.Finding {
	origin := "calendar.time_zone"
	if v.config.Calendar.TimeZone == "" {
		origin = "this machine's zone; calendar.time_zone in joinery.yaml sets another"
	}
	return finding.Finding{Code: CodeTimeZone, Severity: finding.Note, Message: fmt.Sprintf("Days and times are in %s (%s).", v.Zone, origin)}
}

// rowSecurity is a warning only if the policy hides every row, since a policy is usually meant to apply.
func rowSecurity(table *kg.Table) finding.Finding {
	if table.Rows == 0 {
		return finding.Finding{Code: CodeRowSecurity, Severity: finding.Warning, Message: fmt.Sprintf(
			"At the last refresh, row-level security let this role see no row of %s. That does not mean that it is empty.", table.Name)}
	}
	return finding.Finding{Code: CodeRowSecurity, Severity: finding.Note, Message: fmt.Sprintf(
		"Only the rows of %s that row-level security lets this role see are counted.", table.Name)}
}
