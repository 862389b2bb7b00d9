package clickhouse

import (
	"regexp"
	"strconv"
	"strings"

	"joinery/kg"
)

// dataType is a type as ClickHouse prints it, such as Array(Tuple(sku String, price Decimal(9, 2))),
// less the wrappers that do not change its values.
type dataType struct {
	text, base string
	arguments  []string
	// members are the types inside an array, map or tuple. Those of a tuple have names.
	members []dataType
	name    string
}

// quotedPart matches a string or a quoted name within a type.
const quotedPart = `'(?:[^'\\]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`"

var (
	typePart    = regexp.MustCompile(quotedPart + `|[(),]`)
	namedMember = regexp.MustCompile("(?s)^(\\w+|`(?:[^`\\\\]|\\\\.)*`)\\s+(.+)")
)

func parseType(text string) dataType {
	t := dataType{text: text}
	t.base, _, _ = strings.Cut(text, "(")
	depth, start := 0, len(t.base)+1
	for _, at := range typePart.FindAllStringIndex(text, -1) {
		switch sign := text[at[0]]; {
		case depth == 1 && (sign == ',' || sign == ')'):
			t.arguments, start = append(t.arguments, strings.TrimSpace(text[start:at[0]])), at[1]
		case sign == '(':
			depth++
		case sign == ')':
			depth--
		}
	}
	switch t.base {
	case "Nullable", "LowCardinality", "SimpleAggregateFunction":
		if len(t.arguments) > 0 {
			t = parseType(t.arguments[len(t.arguments)-1])
			t.text = text
		}
	case "Nested":
		t.base, t.members = "Array", []dataType{parseType("Tuple" + strings.TrimPrefix(text, "Nested"))}
	case "Array", "Map", "Tuple":
		for i, argument := range t.arguments {
			name := strconv.Itoa(i + 1)
			if match := namedMember.FindStringSubmatch(argument); match != nil {
				name, argument = strings.Trim(match[1], "`"), match[2]
			}
			t.members = append(t.members, parseType(argument))
			t.members[i].name = name
		}
	}
	return t
}

// member is the type at a position inside a nested one, or an unknown type.
func (t dataType) member(i int) dataType {
	if i < len(t.members) {
		return t.members[i]
	}
	return dataType{}
}

var kindByPrefix = []struct {
	prefix string
	kind   kg.Kind
}{
	{"Interval", kg.Other}, {"Int", kg.Integer}, {"UInt", kg.Integer}, {"Float", kg.Decimal}, {"Decimal", kg.Decimal},
	{"String", kg.Text}, {"FixedString", kg.Text}, {"Enum", kg.Text}, {"Bool", kg.Boolean},
	{"DateTime", kg.Timestamp}, {"Date", kg.Date}, {"UUID", kg.UUID}, {"Array", kg.List}, {"Tuple", kg.Struct},
}

func (t dataType) kind() kg.Kind {
	for _, known := range kindByPrefix {
		if strings.HasPrefix(t.base, known.prefix) {
			return known.kind
		}
	}
	return kg.Other
}

func (t dataType) fields() []kg.Field {
	var fields []kg.Field
	switch t.kind() {
	case kg.List:
		return t.member(0).fields()
	case kg.Struct:
		for _, member := range t.members {
			fields = append(fields, kg.Field{Name: member.name, Type: member.text, Kind: member.kind(), Fields: member.fields()})
		}
	}
	return fields
}
