package duckdb

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// valueType is a type as DuckDB prints it, such as STRUCT(sku VARCHAR, "unit price" DOUBLE)[], taken apart.
type valueType struct {
	text string
	// base is the name before any bracket, or LIST.
	base string
	// children are a list's element, a map's key and value, or the members of a struct or union, which have names.
	children []*valueType
	names    []string
	// isKey says that this is the key of a map.
	isKey bool
}

func parseType(text string) *valueType {
	t := &valueType{text: text}
	if strings.HasSuffix(text, "]") {
		t.base, t.children = "LIST", []*valueType{parseType(text[:strings.LastIndex(text, "[")])}
		return t
	}
	if t.base, _, _ = strings.Cut(text, "("); t.base != "STRUCT" && t.base != "UNION" && t.base != "MAP" {
		return t
	}
	tokens := sqlast.Tokenize(text)
	for start, i := 2, 2; i < len(tokens); i++ {
		if ends := tokens[i].Depth == 0 || tokens[i].Depth == 1 && tokens[i].Is(","); !ends || i == start {
			continue
		}
		if t.base != "MAP" && i > start+1 {
			name := tokens[start].Text
			if strings.HasPrefix(name, `"`) {
				name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
			}
			t.names, start = append(t.names, name), start+1
		}
		t.children, start = append(t.children, parseType(text[tokens[start].Start:tokens[i-1].End])), i+1
	}
	t.child(0).isKey = t.base == "MAP"
	return t
}

func (t *valueType) child(i int) *valueType {
	if i < 0 || i >= len(t.children) {
		return &valueType{}
	}
	return t.children[i]
}

func (t *valueType) member(name string) *valueType { return t.child(slices.Index(t.names, name)) }

func isHugeInteger(t *valueType) bool { return t.base == "HUGEINT" || t.base == "UHUGEINT" }

// isAwkward reports whether the driver rounds values of the type, or cannot read them.
func isAwkward(t *valueType) bool {
	return slices.Contains([]string{"JSON", "VARIANT", "TIME_NS", "TIMESTAMPTZ_NS", "GEOMETRY", "TUPLE", "TYPE"}, t.base) ||
		t.isKey && (len(t.children) > 0 || t.base == "BLOB" || t.base == "UUID")
}

// respellType replaces the matching types wherever they occur in a type.
func respellType(t *valueType, matches func(*valueType) bool, replacement string) string {
	if matches(t) {
		return replacement
	}
	parts, changed := make([]string, len(t.children)), false
	for i, child := range t.children {
		parts[i] = respellType(child, matches, replacement)
		if changed = changed || parts[i] != child.text; i < len(t.names) {
			parts[i] = source.DoubleQuote(t.names[i]) + " " + parts[i]
		}
	}
	switch {
	case !changed:
		return t.text
	case t.base == "LIST":
		return parts[0] + "[]"
	}
	return t.base + "(" + strings.Join(parts, ", ") + ")"
}

func newColumn(name, sqlType string) *kg.Column {
	field := newField(name, parseType(sqlType))
	if strings.HasPrefix(sqlType, "ENUM(") && field.Kind == kg.Text {
		sqlType = "ENUM"
	}
	return &kg.Column{Name: name, Type: sqlType, Kind: field.Kind, Fields: field.Fields, Nullable: true}
}

func newField(name string, t *valueType) kg.Field {
	field := kg.Field{Name: name, Type: t.text, Kind: scalarKind(t.base)}
	switch t.base {
	case "LIST":
		field.Kind, field.Fields = kg.List, newField(name, t.child(0)).Fields
	case "STRUCT":
		field.Kind = kg.Struct
		for i, member := range t.names {
			field.Fields = append(field.Fields, newField(member, t.child(i)))
		}
	}
	return field
}

func scalarKind(base string) kg.Kind {
	switch {
	case strings.HasSuffix(base, "INT") || strings.HasSuffix(base, "INTEGER"):
		return kg.Integer
	case base == "DECIMAL" || base == "DOUBLE" || base == "FLOAT":
		return kg.Decimal
	case base == "VARCHAR" || base == "ENUM":
		return kg.Text
	case base == "BOOLEAN":
		return kg.Boolean
	case base == "DATE":
		return kg.Date
	case strings.HasPrefix(base, "TIMESTAMP"):
		return kg.Timestamp
	case base == "UUID":
		return kg.UUID
	}
	return kg.Other
}
