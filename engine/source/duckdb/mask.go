package duckdb

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
)

// masker writes the SQL for a nested value less its hidden fields.
type masker struct {
	// spellings gives the names that a field goes by.
	spellings func(name string) []string
	// reach says which values with keys of their own are searched. A struct's fields are in its type, and always are.
	reach reach
}

type reach int

const (
	structsOnly reach = iota
	// keyedTypes adds JSON and maps.
	keyedTypes
	// everything adds text that holds JSON, and the types that masking turns into JSON.
	everything
)

// mask gives the value itself if nothing in it is hidden, and "" if everything is.
func (m masker) mask(value string, t *valueType, hiding source.Hiding) string {
	if len(hiding) == 0 {
		return value
	}
	switch {
	case t.base == "STRUCT":
		return m.maskStruct(value, t, hiding)
	case t.base == "LIST":
		return m.maskList(value, t, hiding)
	case t.base == "MAP":
		return m.maskMap(value, t, hiding)
	case t.base == "JSON" && m.reach >= keyedTypes, t.base == "VARIANT" && m.reach == everything:
		return scrubCall(value+"::JSON::VARCHAR", hiding) + "::JSON"
	case t.base == "UNION" && m.reach == everything:
		return scrubCall("to_json("+value+")::VARCHAR", hiding) + "::JSON"
	case t.base == "VARCHAR" && m.reach == everything:
		return fmt.Sprintf(`CASE WHEN regexp_matches(%s, '^\s*[{[]') THEN %s ELSE %[1]s END`, value, scrubCall(value, hiding))
	}
	return value
}

func (m masker) maskStruct(value string, t *valueType, hiding source.Hiding) string {
	var members []string
	changed := false
	for i, name := range t.names {
		member, masked := fmt.Sprintf("struct_extract(%s, %s)", value, source.SingleQuote(name)), ""
		if names := m.spellings(name); !hiding.Hides(names...) {
			masked = m.mask(member, t.child(i), hiding.Within(names...))
		}
		changed = changed || masked != member
		if masked != "" {
			members = append(members, source.SingleQuote(name)+": "+masked)
		}
	}
	switch {
	case !changed:
		return value
	case len(members) == 0:
		return ""
	}
	return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN {%s} END", value, strings.Join(members, ", "))
}

// A lambda's parameter may shadow the one outside it, since each level reads only its own.
const item = "joinery_item"

// maskList treats the elements as the list itself, so a path names no index.
func (m masker) maskList(value string, t *valueType, hiding source.Hiding) string {
	switch masked := m.mask(item, t.child(0), hiding); masked {
	case item:
		return value
	case "":
		return ""
	default:
		return fmt.Sprintf("list_transform(%s, lambda %s: %s)", value, item, masked)
	}
}

// maskMap drops the entries whose keys are hidden. A path to a field of the values has * for the key, or leaves it out.
func (m masker) maskMap(value string, t *valueType, hiding source.Hiding) string {
	key, held := "struct_extract("+item+", 'key')", "struct_extract("+item+", 'value')"
	masked := m.mask(held, t.child(1), slices.Concat(hiding, hiding.Within("*")))
	switch {
	case masked == "":
		return ""
	case masked == held && m.reach == structsOnly:
		return value
	}
	entries := "map_entries(" + value + ")"
	if m.reach != structsOnly {
		scrubbedKey := scrubCall("json_object("+key+"::VARCHAR, 0)::VARCHAR", hiding)
		entries = fmt.Sprintf("list_filter(%s, lambda %s: %s <> '{}')", entries, item, scrubbedKey)
	}
	return fmt.Sprintf("map_from_entries(list_transform(%s, lambda %s: {'key': %s, 'value': %s}))", entries, item, key, masked)
}
