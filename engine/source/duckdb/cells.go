package duckdb

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

// cell converts a value from the driver to one of the types that source.Rows holds.
func cell(value any, of *valueType, zone *time.Location) any {
	switch value := value.(type) {
	case nil, bool, int64:
		return value
	case string:
		if (of.base == "JSON" || of.base == "VARIANT") && json.Valid([]byte(value)) {
			return source.FromJSON(value)
		}
		return value
	case int8, int16, int32:
		return reflect.ValueOf(value).Int()
	case uint8, uint16, uint32, uint64, *big.Int:
		return source.Whole(fmt.Sprint(value))
	case float32:
		return source.Float(float64(value), 32)
	case float64:
		return source.Float(value, 64)
	case duckdb.Decimal:
		return source.Decimal(value.Value, int(value.Scale))
	case time.Time:
		return timeText(value, of.base, zone)
	case duckdb.Interval:
		return intervalText(value)
	case []byte:
		if of.base == "UUID" {
			return fmt.Sprintf("%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
		}
		return files.BlobText(value)
	case duckdb.Union:
		return cell(value.Value, of.member(value.Tag), zone)
	case []any, map[string]any, duckdb.OrderedMap:
		return nestedCell(value, of, zone)
	}
	return fmt.Sprint(value)
}

func nestedCell(value any, of *valueType, zone *time.Location) any {
	object := source.Object{}
	switch value := value.(type) {
	case []any:
		for i := range value {
			value[i] = cell(value[i], of.child(0), zone)
		}
		return value
	case map[string]any:
		names := of.names
		if len(names) != len(value) {
			names = slices.Sorted(maps.Keys(value))
		}
		for _, name := range names {
			object = append(object, source.Member{Name: name, Value: cell(value[name], of.member(name), zone)})
		}
	case duckdb.OrderedMap:
		values := value.Values()
		for i, key := range value.Keys() {
			name := source.Text(cell(key, of.child(0), zone))
			object = append(object, source.Member{Name: name, Value: cell(values[i], of.child(1), zone)})
		}
	}
	return object
}

const clockLayout = "15:04:05.999999999"

func timeText(moment time.Time, base string, zone *time.Location) string {
	switch {
	case base == "TIME" && moment.Day() == 2:
		return "24:00:00"
	case base == "TIME":
		return moment.Format(clockLayout)
	case base == "TIMETZ" || base == "TIME WITH TIME ZONE":
		return moment.Format(clockLayout + "Z07:00")
	case isInfinite(moment, base) && moment.Year() > 1970:
		return "infinity"
	case isInfinite(moment, base):
		return "-infinity"
	case base == "DATE":
		return moment.Format(time.DateOnly)
	case base == "TIMESTAMPTZ" || base == "TIMESTAMP WITH TIME ZONE":
		return source.Instant(moment, zone)
	}
	return moment.UTC().Format(time.DateOnly + "T" + clockLayout)
}

// isInfinite recognises DuckDB's infinities, which the driver hands over as the extremes of each unit.
func isInfinite(moment time.Time, base string) bool {
	extreme := func(count int64) bool { return count == math.MaxInt64 || count == -math.MaxInt64 }
	switch base {
	case "DATE":
		return math.Abs(float64(moment.Unix()/86400)) >= math.MaxInt32
	case "TIMESTAMP_S":
		return extreme(moment.Unix())
	case "TIMESTAMP_MS":
		return extreme(moment.UnixMilli())
	case "TIMESTAMP_NS":
		return extreme(moment.UnixNano())
	}
	return extreme(moment.UnixMicro())
}

// intervalText spells an interval as an ISO 8601 duration, each part with its own sign.
func intervalText(interval duckdb.Interval) string {
	part := func(count int64, unit string) string {
		if count == 0 {
			return ""
		}
		return strconv.FormatInt(count, 10) + unit
	}
	const minute, hour = 60_000_000, 3_600_000_000
	date := part(int64(interval.Months/12), "Y") + part(int64(interval.Months%12), "M") + part(int64(interval.Days), "D")
	clock := part(interval.Micros/hour, "H") + part(interval.Micros%hour/minute, "M")
	if micros := interval.Micros % minute; micros != 0 || date+clock == "" {
		clock += strconv.FormatFloat(float64(micros)/1e6, 'f', -1, 64) + "S"
	}
	return strings.TrimSuffix("P"+date+"T"+clock, "T")
}
