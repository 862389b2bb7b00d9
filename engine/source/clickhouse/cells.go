package clickhouse

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

// exceptionIn finds the message of a failure, which some versions wrap in the format that was asked for.
func exceptionIn(body []byte) string {
	var wrapped struct{ Exception string }
	if json.Unmarshal(body, &wrapped) == nil && wrapped.Exception != "" {
		return wrapped.Exception
	}
	return string(body)
}

// reply is a result in the format JSONCompact. Decoding it hands each row to a sink, and keeps none.
type reply struct {
	Meta      []source.Column `json:"meta"`
	Data      rowStream       `json:"data"`
	Exception string          `json:"exception"`
}

type rowStream struct {
	columns *[]source.Column
	zone    *time.Location
	sink    source.Sink
}

func readRows(body io.Reader, zone *time.Location, sink source.Sink) error {
	var decoded reply
	decoded.Data = rowStream{columns: &decoded.Meta, zone: zone, sink: sink}
	err := jsonv2.UnmarshalRead(body, &decoded, source.LenientJSON)
	switch {
	case decoded.Exception != "":
		return errors.New(decoded.Exception)
	case err == nil && len(decoded.Meta) == 0:
		return errors.New("it has no columns")
	}
	return err
}

// UnmarshalJSONFrom reads the array of rows, which follows the columns.
func (s *rowStream) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	types := make([]dataType, len(*s.columns))
	for i, column := range *s.columns {
		types[i] = parseType(column.Type)
	}
	if err := s.sink.Begin(*s.columns); err != nil {
		return err
	}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '[' {
		err = s.readRow(decoder, types)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func (s *rowStream) readRow(decoder *jsontext.Decoder, types []dataType) error {
	decoded, err := source.ReadCell(decoder)
	if err != nil {
		return err
	}
	row, _ := decoded.([]any)
	if len(row) != len(types) {
		return errors.New("a row does not fit the columns")
	}
	for i := range row {
		row[i] = cell(row[i], types[i], s.zone)
	}
	return s.sink.Add(row)
}

// cell converts a decoded value by its type, since settings and versions differ in what they quote.
func cell(value any, t dataType, zone *time.Location) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case []any:
		return list(value, t, zone)
	case source.Object:
		for i, member := range value {
			position := i
			if t.base == "Map" {
				position = 1
			}
			value[i].Value = cell(member.Value, t.member(position), zone)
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
		return server.InZone(strings.Replace(text, " ", "T", 1), zone)
	}
	return value
}

func list(items []any, t dataType, zone *time.Location) any {
	if t.kind() != kg.Struct {
		for i := range items {
			items[i] = cell(items[i], t.member(0), zone)
		}
		return items
	}
	object := make(source.Object, len(items))
	for i, item := range items {
		object[i] = source.Member{Name: t.member(i).name, Value: cell(item, t.member(i), zone)}
	}
	return object
}
