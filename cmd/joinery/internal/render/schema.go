package render

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"joinery/kg"
)

// Schema describes the JSON of a type.
func Schema(t reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		// The generator cannot follow a type that contains itself.
		reflect.TypeFor[kg.Field]():    {Type: "object", Description: "name, type, kind, and its own fields if it is nested"},
		reflect.TypeFor[json.Number](): {Type: "number"},
	}})
	describeRows(schema)
	return schema, err
}

// describeRows adds the cells of every result. The generator misses them where engine.Rows is embedded,
// since the struct's name hides its field's.
func describeRows(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	for _, property := range schema.Properties {
		describeRows(property)
	}
	describeRows(schema.Items)
	if schema.Properties["columns"] != nil && schema.Properties["truncated"] != nil {
		schema.Properties["rows"] = &jsonschema.Schema{
			Type: "array", Items: &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{}},
			Description: "one array of cells a row; numbers have every digit, and dates and times are ISO 8601",
		}
	}
}
