package workspace

import (
	"cmp"
	"slices"
	"time"

	"joinery/engine/source"
	"joinery/kg"
)

// isZoned reports whether a type, or any of its fields, holds instants.
func isZoned(dialect *source.Dialect, sqlType string, fields []kg.Field) bool {
	return dialect.ZonedType.MatchString(sqlType) ||
		slices.ContainsFunc(fields, func(field kg.Field) bool { return isZoned(dialect, field.Type, field.Fields) })
}

// dependsOnZone reports whether a table's profile may differ from zone to zone. A view may turn instants into days.
func (s *setup) dependsOnZone(table *kg.Table) bool {
	return table.View || slices.ContainsFunc(table.Columns, func(c *kg.Column) bool { return isZoned(s.source.Dialect(), c.Type, c.Fields) })
}

func (s *setup) isSameZone(snapshot *kg.Snapshot) bool {
	return cmp.Or(snapshot.TimeZone, time.UTC.String()) == s.config.Zone().String()
}

// fitsZone reports whether every profile holds in the zone of now.
func (s *setup) fitsZone(snapshot *kg.Snapshot) bool {
	return s.isSameZone(snapshot) || !slices.ContainsFunc(snapshot.Tables, s.dependsOnZone)
}

// inZone is a snapshot without the tables that must be profiled again in the zone of now.
func (s *setup) inZone(snapshot *kg.Snapshot) *kg.Snapshot {
	if snapshot == nil || s.isSameZone(snapshot) {
		return snapshot
	}
	kept := *snapshot
	kept.Tables = slices.DeleteFunc(slices.Clone(snapshot.Tables), s.dependsOnZone)
	return &kept
}
