package clickhouse

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"joinery/engine/source"
)

// Without these, a query that is right in standard SQL can give a wrong number.
var essentialSettings = map[string]string{
	"join_use_nulls": "1", "aggregate_functions_null_for_empty": "1", "final": "1",
	"result_overflow_mode": "throw", "read_overflow_mode": "throw", "timeout_overflow_mode": "throw",
}

var preferredSettings = map[string]string{
	"group_by_use_nulls": "1", "cast_keep_nullable": "1",
	"union_default_mode": "DISTINCT", "intersect_default_mode": "DISTINCT", "except_default_mode": "DISTINCT",
	"output_format_json_quote_denormals": "1", "date_time_output_format": "iso",
	"cancel_http_readonly_queries_on_client_close": "1", "max_query_size": "10000000",
	"max_execution_time": "0", "readonly": "1",
}

// negotiate gives a copy of the settings to send. Versions differ in which they have, and a read-only user may change none.
func (r *reader) negotiate(ctx context.Context) (url.Values, error) {
	if known := r.settings.Load(); known != nil {
		return maps.Clone(*known), nil
	}
	wanted := maps.Clone(preferredSettings)
	maps.Copy(wanted, essentialSettings)
	names := "'" + strings.Join(slices.Sorted(maps.Keys(wanted)), "', '") + "'"
	rows, err := r.post(ctx, "SELECT name, value FROM system.settings WHERE name IN ("+names+")", url.Values{})
	if err != nil {
		return nil, err
	}
	current := map[string]string{}
	for _, row := range rows.Rows {
		current[source.Text(row[0])] = source.Text(row[1])
	}
	settings := url.Values{}
	for _, name := range slices.Sorted(maps.Keys(current)) {
		switch _, essential := essentialSettings[name]; {
		case current["readonly"] == "1" && essential && current[name] != wanted[name]:
			return nil, fmt.Errorf("%w: %s: results would be wrong without %s=%s, and this user may change no setting: give its profile readonly=2, or that setting",
				source.ErrUnavailable, r.identity, name, wanted[name])
		case current["readonly"] == "0", current["readonly"] == "2" && name != "readonly":
			settings.Set(name, wanted[name])
		}
	}
	r.settings.Store(&settings)
	return maps.Clone(settings), nil
}
