package source

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
)

// Rows is a query's result.
type Rows struct {
	Columns []Column `json:"columns"`
	// Rows hold only nil, bool, int64, json.Number (every other finite number,
	// with all its digits), string (also ISO 8601 dates and times, NaN and the
	// infinities), []any and Object.
	Rows [][]any `json:"rows"`
	// Truncated says that the query has more rows than were asked for.
	Truncated bool `json:"truncated"`
}

// Column is a column of a result.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// Object is a struct or map value, with its members in order.
type Object []Member

// Member is one field of an Object.
type Member struct {
	Name  string
	Value any
}

// MarshalJSON writes the members as a JSON object.
func (o Object) MarshalJSON() ([]byte, error) {
	out := []byte{'{'}
	for i, member := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(append(out, plainJSON(member.Name)...), ':'), plainJSON(member.Value)...)
	}
	return append(out, '}'), nil
}

// Text spells a cell exactly. NULL is empty, and nested values are JSON.
func Text(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case string:
		return cell
	case int64:
		return strconv.FormatInt(cell, 10)
	case json.Number:
		return string(cell)
	case []any, Object:
		return string(plainJSON(cell))
	}
	return fmt.Sprint(cell)
}

// Count reads a cell that holds a count. NULL is 0.
func Count(cell any) int64 {
	number, _ := strconv.ParseFloat(Text(cell), 64)
	return int64(number)
}

func plainJSON(cell any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(cell) // every type that a cell may hold encodes
	return bytes.TrimSpace(out.Bytes())
}
