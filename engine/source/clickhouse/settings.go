package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
)

// Without these, a query that is right in standard SQL can give a wrong number, or part of its rows with no error.
var essentialSettings = map[string]string{
	"join_use_nulls": "1", "aggregate_functions_null_for_empty": "1", "final": "1", "limit": "0", "offset": "0",
	"result_overflow_mode": "throw", "read_overflow_mode": "throw", "read_overflow_mode_leaf": "throw",
	"timeout_overflow_mode": "throw", "timeout_overflow_mode_leaf": "throw", "group_by_overflow_mode": "throw",
	"sort_overflow_mode": "throw", "set_overflow_mode": "throw", "join_overflow_mode": "throw",
	"distinct_overflow_mode": "throw", "transfer_overflow_mode": "throw",
}

var preferredSettings = map[string]string{
	"group_by_use_nulls": "1", "cast_keep_nullable": "1",
	"union_default_mode": "DISTINCT", "intersect_default_mode": "DISTINCT", "except_default_mode": "DISTINCT",
	"output_format_json_quote_denormals": "1", "date_time_output_format": "iso",
	"cancel_http_readonly_queries_on_client_close": "1", "max_query_size": "10000000",
}

const (
	readOnlySetting  = "readonly"
	timeLimitSetting = "max_execution_time"
	zoneSetting      = "session_timezone"
	// The server's limit is this much later than ours, so that ours ends a query unless this process is gone.
	timeLimitMargin = 2 * time.Second
)

// setting is what a user's profile says of one setting. The zero value is one that the server does not have.
type setting struct {
	value      string
	changeable bool
	// lowest and highest are empty where there is no constraint.
	lowest, highest string
}

func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// nearest is the number closest to the wanted one that the constraints allow.
func (s setting) nearest(wanted float64) float64 {
	if s.highest != "" {
		wanted = min(wanted, number(s.highest))
	}
	return max(wanted, number(s.lowest))
}

func (s setting) allows(value string) bool {
	return s.changeable && s.nearest(number(value)) == number(value)
}

// profile is a user's settings, and the zone that the user's sessions start in.
type profile struct {
	settings map[string]setting
	zone     string
}

// readProfile takes the rows of system.settings. Versions differ in its columns, so they are read by name.
func readProfile(rows *source.Rows) profile {
	p := profile{settings: map[string]setting{}}
	records := byName(rows)
	isLockedUser := slices.ContainsFunc(records, func(r record) bool { return r["name"] == readOnlySetting && r["value"] == "1" })
	for _, r := range records {
		locked, isStated := r["readonly"]
		changeable := locked == "0" || !isStated && !isLockedUser
		p.settings[r["name"]], p.zone = setting{value: r["value"], changeable: changeable, lowest: r["min"], highest: r["max"]}, r["zone"]
	}
	return p
}

// changes are the settings to send with every query. It fails if results would be wrong without one that the profile forbids.
func (p profile) changes(zone *time.Location) (url.Values, error) {
	changes := url.Values{}
	ensure := func(name, value string) bool {
		current, exists := p.settings[name]
		if current.value != value && current.allows(value) {
			changes.Set(name, value)
		}
		return !exists || current.value == value || changes.Has(name)
	}
	for name, value := range preferredSettings {
		ensure(name, value)
	}
	for _, name := range slices.Sorted(maps.Keys(essentialSettings)) {
		if !ensure(name, essentialSettings[name]) {
			return nil, fmt.Errorf("results would be wrong without %s=%s, which this user may not set: "+
				"give its profile that setting, or readonly=2 and no constraint on it", name, essentialSettings[name])
		}
	}
	if p.settings[readOnlySetting].value == "0" {
		changes.Set(readOnlySetting, "1")
	}
	switch {
	case p.settings[zoneSetting].changeable:
		changes.Set(zoneSetting, zone.String())
	case strings.TrimPrefix(p.zone, "Etc/") != strings.TrimPrefix(zone.String(), "Etc/"):
		return nil, fmt.Errorf("days would begin in %s and not in %s, since this user or version cannot set %s: "+
			"give its profile readonly=2, or set calendar.time_zone to %[1]s in joinery.yaml", p.zone, zone, zoneSetting)
	}
	return changes, nil
}

// timeLimit is the server's limit, in seconds, for a query with so much time left. It is 0 if the profile's own should stand.
func (p profile) timeLimit(left time.Duration) int {
	limit := p.settings[timeLimitSetting]
	seconds := limit.nearest((max(0, left) + timeLimitMargin).Seconds())
	if own := number(limit.value); !limit.changeable || own > 0 && own <= seconds {
		return 0
	}
	return int(seconds)
}

// settings gives those to send with a query.
func (r *reader) settings(ctx context.Context) (url.Values, error) {
	p := r.profile.Load()
	if p == nil {
		names := slices.AppendSeq([]string{readOnlySetting, timeLimitSetting, zoneSetting}, maps.Keys(essentialSettings))
		names = slices.AppendSeq(names, maps.Keys(preferredSettings))
		sql := "SELECT *, timezone() AS zone FROM system.settings WHERE name IN ('" + strings.Join(names, "', '") + "')"
		var rows source.Collector
		if err := r.post(ctx, sql, url.Values{}, &rows); err != nil {
			return nil, err
		}
		p = new(readProfile(&rows.Result))
		r.profile.Store(p)
	}
	settings, err := p.changes(r.zone)
	if err != nil {
		r.profile.Store(nil) // the administrator may mend it
		return nil, server.Unavailable(ctx, r.identity, err)
	}
	// The server's own limit ends the query even if this process is killed.
	if deadline, ok := ctx.Deadline(); ok {
		if seconds := p.timeLimit(time.Until(deadline)); seconds > 0 {
			settings.Set(timeLimitSetting, strconv.Itoa(seconds))
		}
	}
	return settings, nil
}
