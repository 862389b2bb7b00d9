package spark

import (
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"joinery/kg"
)

var scalarTypes = map[arrow.Type]kg.Field{
	arrow.BOOL: {Type: "BOOLEAN", Kind: kg.Boolean},
	arrow.INT8: {Type: "TINYINT", Kind: kg.Integer}, arrow.INT16: {Type: "SMALLINT", Kind: kg.Integer},
	arrow.INT32: {Type: "INT", Kind: kg.Integer}, arrow.INT64: {Type: "BIGINT", Kind: kg.Integer},
	arrow.FLOAT32: {Type: "FLOAT", Kind: kg.Decimal}, arrow.FLOAT64: {Type: "DOUBLE", Kind: kg.Decimal},
	arrow.STRING: {Type: "STRING", Kind: kg.Text}, arrow.LARGE_STRING: {Type: "STRING", Kind: kg.Text},
	arrow.DATE32: {Type: "DATE", Kind: kg.Date}, arrow.TIMESTAMP: {Type: "TIMESTAMP", Kind: kg.Timestamp},
	arrow.DURATION: {Type: "INTERVAL", Kind: kg.Other}, arrow.INTERVAL_MONTHS: {Type: "INTERVAL", Kind: kg.Other},
}

// newField names a type as Spark does.
func newField(from arrow.Field) kg.Field {
	field, known := scalarTypes[from.Type.ID()]
	switch t := from.Type.(type) {
	case *arrow.Decimal128Type:
		field = kg.Field{Type: fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale), Kind: kg.Decimal}
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			field.Type = "TIMESTAMP_NTZ"
		}
	case *arrow.MapType:
		field = kg.Field{Type: fmt.Sprintf("MAP<%s, %s>", newField(t.KeyField()).Type, newField(t.ItemField()).Type), Kind: kg.Other}
	case arrow.ListLikeType:
		element := newField(t.ElemField())
		field = kg.Field{Type: "ARRAY<" + element.Type + ">", Kind: kg.List, Fields: element.Fields}
	case *arrow.StructType:
		var members []string
		for _, inner := range t.Fields() {
			member := newField(inner)
			field.Fields, members = append(field.Fields, member), append(members, Dialect.Ident(member.Name)+": "+member.Type)
		}
		field.Type, field.Kind = "STRUCT<"+strings.Join(members, ", ")+">", kg.Struct
	default:
		if !known {
			field = kg.Field{Type: strings.ToUpper(t.Name()), Kind: kg.Other}
		}
	}
	field.Name = from.Name
	return field
}
