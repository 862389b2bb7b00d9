package kg

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"joinery/kg/words"
)

// MatchKind says which part of a stored value a key stands for.
type MatchKind byte

// The kinds of key.
const (
	WholeValue MatchKind = iota
	ValueInitials
	// ValuePart is the end of a value from one of its later words on, such as a surname.
	ValuePart
)

const (
	// Initials and parts are indexed only in columns small enough for them to single a value out.
	maxValuesWithParts = 5000
	maxWordsWithParts  = 4
	entryHeader        = 6 // the NUL that ends the key, the kind, and the column's number
)

// Value is a stored value and where it is.
type Value struct {
	ColumnRef
	Value string    `json:"value"`
	Kind  MatchKind `json:"-"`
}

// ValueIndex finds stored text by its folded form. Its entries are sorted, so it is ready as soon as it is loaded.
type ValueIndex struct {
	Columns []ColumnRef  `json:"columns"`
	Count   int          `json:"count"`
	Pages   []*ValuePage `json:"pages"`
}

// NewValueIndex indexes each column's values.
func NewValueIndex(columns []ColumnRef, values map[ColumnRef][]string) *ValueIndex {
	var entries []string
	add := func(key string, kind MatchKind, column int, value string) {
		if key == "" {
			return
		}
		if value == key {
			value = ""
		}
		header := binary.BigEndian.AppendUint32([]byte{0, byte(kind)}, uint32(column))
		entries = append(entries, key+string(header)+value)
	}
	for number, column := range columns {
		withParts := len(values[column]) <= maxValuesWithParts
		for _, value := range values[column] {
			key := words.Fold(value)
			add(key, WholeValue, number, value)
			if spaces := strings.Count(key, " "); !withParts || spaces == 0 || spaces >= maxWordsWithParts || words.HasDigit(key) {
				continue
			}
			add(words.Initials(value), ValueInitials, number, value)
			for _, rest, more := strings.Cut(key, " "); more; _, rest, more = strings.Cut(rest, " ") {
				add(rest, ValuePart, number, value)
			}
		}
	}
	slices.Sort(entries)
	return PackValues(columns, entries)
}

func (x *ValueIndex) value(entry string) Value {
	at := strings.IndexByte(entry, 0)
	value := Value{
		ColumnRef: x.Columns[binary.BigEndian.Uint32([]byte(entry[at+2:at+entryHeader]))],
		Value:     entry[at+entryHeader:],
		Kind:      MatchKind(entry[at+1]),
	}
	if value.Value == "" {
		value.Value = entry[:at]
	}
	return value
}

// span narrows the entries from lo to hi to those that begin with prefix.
func (x *ValueIndex) span(lo, hi int, prefix string) (int, int) {
	lo = x.search(lo, hi, func(entry string) bool { return entry >= prefix })
	return lo, x.search(lo, hi, func(entry string) bool { return !strings.HasPrefix(entry, prefix) })
}

// Find lists the values with exactly this folded key.
func (x *ValueIndex) Find(key string) []Value { return x.WithPrefix(key+"\x00", x.Count) }

// WithPrefix lists up to limit values whose key begins with the folded prefix.
func (x *ValueIndex) WithPrefix(prefix string, limit int) []Value {
	var values []Value
	for i, end := x.span(0, x.Count, prefix); i < end && len(values) < limit; i++ {
		values = append(values, x.value(x.entry(i)))
	}
	return values
}

// Near lists the whole values whose key is within the given number of edits
// (a letter added, dropped, changed or swapped with the next) of the folded key.
func (x *ValueIndex) Near(key string, edits int) []Value {
	found := map[int]bool{}
	x.walk(0, x.Count, "", key, edits, found)
	var values []Value
	for i := range found {
		if value := x.value(x.entry(i)); value.Kind == WholeValue {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b Value) int { return strings.Compare(a.String()+a.Value, b.String()+b.Value) })
	return values
}

// walk treats the sorted entries as a trie: those from lo to hi begin with prefix, and rest is still to be matched.
func (x *ValueIndex) walk(lo, hi int, prefix, rest string, edits int, found map[int]bool) {
	for i, end := x.span(lo, hi, prefix+rest+"\x00"); i < end; i++ {
		found[i] = true
	}
	if edits == 0 {
		return
	}
	next, width := utf8.DecodeRuneInString(rest)
	if rest != "" {
		x.walk(lo, hi, prefix, rest[width:], edits-1, found)
		if _, second := utf8.DecodeRuneInString(rest[width:]); second > 0 {
			x.walk(lo, hi, prefix, rest[width:width+second]+rest[:width]+rest[width+second:], edits-1, found)
		}
	}
	for lo < hi {
		r, _ := utf8.DecodeRuneInString(x.entry(lo)[len(prefix):])
		longer := prefix + string(r)
		_, end := x.span(lo, hi, longer)
		switch {
		case r == 0:
		case r == next && rest != "":
			x.walk(lo, end, longer, rest[width:], edits, found)
		default:
			x.walk(lo, end, longer, rest, edits-1, found)
			x.walk(lo, end, longer, rest[width:], edits-1, found)
		}
		lo = max(end, lo+1)
	}
}

// ByColumn gives back the whole values of the columns that keep accepts.
func (x *ValueIndex) ByColumn(keep func(ColumnRef) bool) map[ColumnRef][]string {
	values := map[ColumnRef][]string{}
	for _, page := range x.Pages {
		for _, entry := range page.unpack() {
			if value := x.value(entry); value.Kind == WholeValue && keep(value.ColumnRef) {
				values[value.ColumnRef] = append(values[value.ColumnRef], value.Value)
			}
		}
	}
	return values
}
