package duckdb

import (
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

func newColumn(name, sqlType string) *kg.Column {
	field := newField(name, sqlType)
	if strings.HasPrefix(sqlType, "ENUM(") && field.Kind == kg.Text {
		sqlType = "ENUM"
	}
	return &kg.Column{Name: name, Type: sqlType, Kind: field.Kind, Fields: field.Fields, Nullable: true}
}

// newField reads a type as DuckDB prints it, such as STRUCT(sku VARCHAR, "unit price" DOUBLE)[].
func newField(name, sqlType string) kg.Field {
	field := kg.Field{Name: name, Type: sqlType}
	base, _, _ := strings.Cut(sqlType, "(")
	switch {
	case strings.HasSuffix(sqlType, "]"):
		field.Kind, field.Fields = kg.List, newField(name, sqlType[:strings.LastIndex(sqlType, "[")]).Fields
	case base == "STRUCT":
		field.Kind, field.Fields = kg.Struct, structFields(sqlType)
	default:
		field.Kind = scalarKind(base)
	}
	return field
}

func structFields(sqlType string) []kg.Field {
	var fields []kg.Field
	tokens := sqlast.Tokenize(sqlType)
	for start, i := 2, 2; i < len(tokens); i++ {
		if ends := tokens[i].Depth == 0 || tokens[i].Depth == 1 && tokens[i].Is(","); ends && i > start+1 {
			name := tokens[start].Text
			if strings.HasPrefix(name, `"`) {
				name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
			}
			fields, start = append(fields, newField(name, sqlType[tokens[start+1].Start:tokens[i-1].End])), i+1
		}
	}
	return fields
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
