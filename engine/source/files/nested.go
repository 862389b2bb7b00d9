package files

import (
	"encoding/json/jsontext"
	"slices"
	"strings"
)

// Nested values with more keys than this use their keys as data, and stay JSON.
const maxNestedKeys = 400

// lenientJSON accepts what the reader of records did.
var lenientJSON = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// shape is what the JSON values at one place of a nested column have in common.
type shape struct {
	// kind is that of their first token, with t for either boolean. It is 0 while all are null.
	kind jsontext.Kind
	// mixed says that they have no one type, and stay JSON.
	mixed   bool
	numbers numberRange
	// fractional says that some number has a point or an exponent.
	fractional bool
	element    *shape
	// members are in the order they were met, and name is the first spelling of a member's key.
	members []*shape
	name    string
	// respelt says that the key is also written in another case.
	respelt bool
	// keys counts those of the whole column, in its outermost shape.
	keys int
}

func (s *shape) add(value string) {
	if s.keys <= maxNestedKeys {
		s.read(jsontext.NewDecoder(strings.NewReader(value), lenientJSON...), &s.keys)
	}
}

// read takes in the decoder's next value, which is known to be valid.
func (s *shape) read(in *jsontext.Decoder, keys *int) {
	token, _ := in.ReadToken()
	kind := token.Kind()
	switch kind {
	case 'n':
		return
	case 'f':
		kind = 't'
	case '0':
		n, ok := parseNumber(numberCell(token.String()).text, '.')
		s.numbers.add(n)
		s.mixed = s.mixed || !ok
		s.fractional = s.fractional || strings.ContainsAny(token.String(), ".eE")
	case '[':
		if s.element == nil {
			s.element = &shape{}
		}
		for in.PeekKind() != ']' {
			s.element.read(in, keys)
		}
		_, _ = in.ReadToken()
	case '{':
		s.readMembers(in, keys)
	}
	s.mixed = s.mixed || s.kind != 0 && s.kind != kind
	s.kind = kind
}

func (s *shape) readMembers(in *jsontext.Decoder, keys *int) {
	var met []*shape
	for key, _ := in.ReadToken(); key.Kind() == '"'; key, _ = in.ReadToken() {
		name := key.String()
		member := s.member(name)
		if member == nil {
			member = &shape{name: name}
			*keys++
			if *keys <= maxNestedKeys {
				s.members = append(s.members, member)
			}
		}
		// A struct has no member without a name, and cannot tell two apart by case.
		s.mixed = s.mixed || name == "" || slices.Contains(met, member)
		member.respelt = member.respelt || name != member.name
		met = append(met[:min(len(met), maxNestedKeys)], member)
		member.read(in, keys)
	}
}

func (s *shape) member(name string) *shape {
	for _, member := range s.members {
		if strings.EqualFold(member.name, name) {
			return member
		}
	}
	return nil
}

// contains reports whether a test holds for the shape or for one within it.
func (s *shape) contains(test func(*shape) bool) bool {
	within := func(inner *shape) bool { return inner != nil && inner.contains(test) }
	return test(s) || within(s.element) || slices.ContainsFunc(s.members, within)
}

// isLong reports whether the numbers have more digits than DuckDB keeps when it parses JSON.
func (s *shape) isLong() bool {
	sqlType := s.numbers.sqlType()
	return sqlType == "VARCHAR" || strings.HasPrefix(sqlType, "DECIMAL") && s.numbers.whole+s.numbers.scale > 15
}

// structure is the shape as DuckDB's json_transform takes it.
func (s *shape) structure() string {
	switch {
	case s.mixed || s.kind == '{' && len(s.members) == 0:
		return `"JSON"`
	case s.kind == '[':
		return "[" + s.element.structure() + "]"
	case s.kind == '{':
		var members []string
		for _, member := range s.members {
			name, _ := jsontext.AppendQuote(nil, member.name)
			members = append(members, string(name)+":"+member.structure())
		}
		return "{" + strings.Join(members, ",") + "}"
	case s.kind == 't':
		return `"BOOLEAN"`
	case s.kind != '0':
		return `"VARCHAR"`
	case s.isLong():
		return `"` + s.numbers.sqlType() + `"`
	case s.fractional:
		return `"DOUBLE"`
	}
	return `"BIGINT"`
}

// fitsStructure reports whether the values can become lists and structs with nothing lost.
func (s *shape) fitsStructure() bool {
	losesDigits := func(inner *shape) bool { return inner.mixed && inner.contains((*shape).isLong) }
	return s.keys <= maxNestedKeys && s.structure() != `"JSON"` && !s.contains(losesDigits)
}

// rewrite copies the decoder's next value with each key in its first spelling, and long numbers as text, which DuckDB casts exactly.
func (s *shape) rewrite(in *jsontext.Decoder, out *jsontext.Encoder) {
	if kind := in.PeekKind(); s == nil || s.mixed || kind != '[' && kind != '{' {
		value, _ := in.ReadValue()
		if s != nil && kind == '0' && s.isLong() {
			n, _ := parseNumber(numberCell(string(value)).text, '.')
			value = jsontext.Value(`"` + n.String() + `"`)
		}
		_ = out.WriteValue(value)
		return
	}
	token, _ := in.ReadToken()
	_ = out.WriteToken(token)
	for kind := in.PeekKind(); kind != ']' && kind != '}'; kind = in.PeekKind() {
		inner := s.element
		if s.kind == '{' {
			key, _ := in.ReadToken()
			name := key.String()
			if inner = s.member(name); inner != nil {
				name = inner.name
			}
			_ = out.WriteToken(jsontext.String(name))
		}
		inner.rewrite(in, out)
	}
	token, _ = in.ReadToken()
	_ = out.WriteToken(token)
}

func (f *field) asNested() conversion {
	how := conversion{sqlType: "JSON", respell: unchanged}
	respelt := f.shape.contains(func(s *shape) bool { return s.respelt })
	if !f.shape.fitsStructure() {
		if respelt && f.shape.keys <= maxNestedKeys {
			f.note(true, "stays JSON and has keys that differ only in case, which a path such as %s.key tells apart", f.name)
		}
		return how
	}
	if respelt {
		f.note(false, "has keys that differ only in case, which are read as one unless an object has both")
	}
	if respelt || f.shape.contains((*shape).isLong) {
		how.respell = func(_ *column, value cell) string {
			var text strings.Builder
			f.shape.rewrite(jsontext.NewDecoder(strings.NewReader(value.text), lenientJSON...), jsontext.NewEncoder(&text, lenientJSON...))
			return strings.TrimSpace(text.String())
		}
	}
	return how
}
