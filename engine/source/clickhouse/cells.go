package clickhouse

import (
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

// reply is a result in the format JSONCompact.
type reply struct {
	Meta      []source.Column   `json:"meta"`
	Data      []json.RawMessage `json:"data"`
	Exception string            `json:"exception"`
}

// exceptionIn finds the message of a failure, which some versions wrap in the format that was asked for.
func exceptionIn(body []byte) string {
	var wrapped reply
	if json.Unmarshal(body, &wrapped) == nil && wrapped.Exception != "" {
		return wrapped.Exception
	}
	return string(body)
}

func readRows(body io.Reader) (*source.Rows, error) {
	var decoded reply
	if err := json.NewDecoder(body).Decode(&decoded); err != nil {
		return nil, err
	} else if decoded.Exception != "" {
		return nil, errors.New(decoded.Exception)
	} else if len(decoded.Meta) == 0 {
		return nil, errors.New("it has no columns")
	}
	types := make([]dataType, len(decoded.Meta))
	for i, column := range decoded.Meta {
		types[i] = parseType(column.Type)
	}
	result := &source.Rows{Columns: decoded.Meta, Rows: make([][]any, len(decoded.Data))}
	for i, encoded := range decoded.Data {
		row, _ := source.FromJSON(string(encoded)).([]any)
		if len(row) != len(types) {
			return nil, errors.New("a row does not fit the columns")
		}
		for j := range row {
			row[j] = cell(row[j], types[j])
		}
		result.Rows[i] = row
	}
	return result, nil
}

// cell converts a decoded value by its type, since settings and versions differ in what they quote.
func cell(value any, t dataType) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		return list(value, t)
	case source.Object:
		for i, member := range value {
			position := i
			if t.base == "Map" {
				position = 1
			}
			value[i].Value = cell(member.Value, t.member(position))
		}
		return value
	}
	switch text := source.Text(value); {
	case t.kind() == kg.Integer:
		return source.Whole(text)
	case t.base == "Decimal" && len(t.arguments) == 2:
		// ClickHouse leaves out trailing zeros.
		whole, fraction, _ := strings.Cut(text, ".")
		scale, _ := strconv.Atoi(t.arguments[1])
		return json.Number(strings.TrimSuffix(whole+"."+fraction+strings.Repeat("0", max(0, scale-len(fraction))), "."))
	case t.kind() == kg.Decimal:
		return server.Float(text)
	case t.kind() == kg.Timestamp:
		return server.InUTC(strings.Replace(text, " ", "T", 1))
	}
	return value
}

func list(items []any, t dataType) any {
	if t.kind() != kg.Struct {
		for i := range items {
			items[i] = cell(items[i], t.member(0))
		}
		return items
	}
	object := make(source.Object, len(items))
	for i, item := range items {
		object[i] = source.Member{Name: t.member(i).name, Value: cell(item, t.member(i))}
	}
	return object
}
