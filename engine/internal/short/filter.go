package short

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// Filter is one condition of a query: a test of a field, or else any Condition.
type Filter struct {
	// Clause is having or qualify. It is empty for WHERE.
	Clause    string `json:"clause,omitempty"`
	Condition string `json:"condition,omitempty"`

	Field string    `json:"field,omitempty"`
	Type  FieldType `json:"type,omitempty"`
	// Operator is the name of one of the operators, such as "is not".
	Operator string   `json:"operator,omitempty"`
	Values   []string `json:"values,omitempty"`
	// OrMissing also keeps the rows that have no value, which SQL's "is not" would drop.
	OrMissing bool `json:"or_missing,omitempty"`

	// Label is the whole filter in words, and FieldLabel its field.
	Label      string `json:"label,omitempty"`
	FieldLabel string `json:"field_label,omitempty"`
}

// FieldType says how a filter's values are written.
type FieldType string

// The types. A TotalField is a number that is worked out from many rows.
const (
	TextField    FieldType = "text"
	DateField    FieldType = "date"
	NumberField  FieldType = "number"
	TotalField   FieldType = "total"
	BooleanField FieldType = "boolean"
)

// operator is one form of a test. It takes a number of values, or any number if that is several.
type operator struct {
	name   string
	values int
	// format has the field as its first argument, and the values, joined by the separator, as its second.
	format, separator string
}

const several = -1

var operators = []operator{
	{"is", 1, "%s = %s", ""}, {"is", several, "%s IN (%s)", ", "},
	{"is not", 1, "%s <> %s", ""}, {"is not", 1, "%s != %s", ""}, {"is not", several, "%s NOT IN (%s)", ", "},
	{"is over", 1, "%s > %s", ""}, {"is at least", 1, "%s >= %s", ""}, {"is under", 1, "%s < %s", ""}, {"is at most", 1, "%s <= %s", ""},
	{"is between", 2, "%s BETWEEN %s", " AND "},
	{"contains", 1, "contains(lower(%s), lower(%s))", ""},
	{"is missing", 0, "%s IS NULL%s", ""}, {"is present", 0, "%s IS NOT NULL%s", ""},
}

func (o operator) takes(values int) bool {
	return o.values == values || o.values == several && values > 0
}

func (o operator) spell(field string, literals []string, orMissing bool) string {
	return fmt.Sprintf(o.format, field, strings.Join(literals, o.separator)) + when(orMissing, " OR "+field+" IS NULL")
}

// spell writes the filter as a condition.
func (f Filter) spell() string {
	if f.Field == "" {
		return f.Condition
	}
	at := slices.IndexFunc(operators, func(o operator) bool { return o.name == f.Operator && o.takes(len(f.Values)) })
	if at < 0 {
		fail(Unclear, "a filter cannot say that %s %s %d values", f.Field, f.Operator, len(f.Values))
	}
	return operators[at].spell(f.Field, mapped(f.Values, f.Type.literal), f.OrMissing)
}

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// literal spells a value so that nothing in it is read as SQL.
func (t FieldType) literal(value string) string {
	switch {
	case t == BooleanField && value != "true" && value != "false":
		fail(Unclear, "%q is neither true nor false", value)
	case t.isNumeric() && !plainNumber.MatchString(value):
		fail(Unclear, "%q is not a number: write one as 1200 or -0.5", value)
	case t == BooleanField || t.isNumeric():
		return value
	}
	return source.SingleQuote(value)
}

func (t FieldType) isNumeric() bool { return t == NumberField || t == TotalField }

// describe is a test in words.
func (f Filter) describe() string {
	last := map[bool]string{true: "and", false: "or"}[f.Operator == "is between"]
	values := mapped(f.Values, func(value string) string { return cmp.Or(strings.TrimSpace(value), "blank") })
	return strings.TrimSpace(f.FieldLabel+" "+f.Operator+" "+listed(values, last)) + when(f.OrMissing, ", or is missing")
}

func phraseOf(text string) phrase { return sqlast.Tokenize(text) }

// filterOf takes a condition apart, but only if putting it together again gives the same words. So nothing can be lost.
func filterOf(condition string) Filter {
	written := phraseOf(condition).unbracketed()
	rest := written
	if len(rest) > 4 && rest[0].Is("contains") && rest[2].Is("lower") {
		rest = rest[4:]
	}
	field := rest.leadingOperand()
	f := Filter{Field: field.String()}
	rest = rest[len(field):]
	if or := slices.IndexFunc(rest, func(token sqlast.Token) bool { return token.Is("OR") }); or >= 0 {
		rest, f.OrMissing = rest[:or], true
	}
	f.Values, f.Type = rest.literals()
	for _, o := range operators {
		if len(field) == 0 || !o.takes(len(f.Values)) {
			continue
		}
		if written.equals(phraseOf(o.spell(f.Field, mapped(f.Values, f.Type.literal), f.OrMissing))) {
			f.Operator = o.name
			return f
		}
	}
	return Filter{Condition: condition}
}

func (p phrase) unbracketed() phrase {
	for len(p) > 2 && p[0].Is("(") && sqlast.Closing(p, 0) == len(p)-1 {
		p = p[1 : len(p)-1]
	}
	return p
}

var nameStart = regexp.MustCompile(`^["\pL_]`)

// leadingOperand is the dotted name, the call or the bracket that the phrase starts with, if any.
func (p phrase) leadingOperand() phrase {
	end := 0
	if len(p) > 0 && nameStart.MatchString(p[0].Text) && !p[0].Is("NOT") {
		for end = 1; end+1 < len(p) && p[end].Is("."); {
			end += 2
		}
	}
	if end < len(p) && p[end].Is("(") {
		end = min(len(p), max(end, sqlast.Closing(p, end)+1))
	}
	return p[:end]
}

// literals are the values in a phrase. If they are not all of one type, they are taken for text.
func (p phrase) literals() (values []string, of FieldType) {
	var types []FieldType
	for i, token := range p {
		switch text := token.Text; {
		case len(text) > 1 && text[0] == '\'':
			values, types = append(values, strings.ReplaceAll(text[1:len(text)-1], "''", "'")), append(types, TextField)
		case plainNumber.MatchString(text):
			values, types = append(values, when(i > 0 && p[max(i-1, 0)].Is("-"), "-")+text), append(types, NumberField)
		case token.Is("true", "false"):
			values, types = append(values, strings.ToLower(text)), append(types, BooleanField)
		}
	}
	if types = distinct(types, itself); len(types) != 1 {
		return values, TextField
	}
	return values, types[0]
}

// equals ignores spacing, and the case of what is not quoted.
func (p phrase) equals(other phrase) bool {
	return slices.EqualFunc(p, other, func(a, b sqlast.Token) bool { return a.Text == b.Text || a.Text[0] != '\'' && a.Is(b.Text) })
}
