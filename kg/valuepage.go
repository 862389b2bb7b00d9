package kg

import (
	"encoding/binary"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// pageEntries is part of the store's format.
const pageEntries = 1024

// ValuePage is a run of the index's entries. It stays compressed until a search reaches it.
type ValuePage struct {
	// First is the page's first entry, by which a search passes over the page.
	First []byte `json:"first"`
	// Packed holds each entry after its length.
	Packed []byte `json:"-"`

	unpacked atomic.Pointer[[]string]
}

// PackValues makes an index of entries that are in order. An entry is: key, NUL, kind,
// column number, and the value unless it equals the key.
func PackValues(columns []ColumnRef, entries []string) *ValueIndex {
	index := &ValueIndex{Columns: columns, Count: len(entries)}
	var plain, packed []byte
	for run := range slices.Chunk(entries, pageEntries) {
		plain = plain[:0]
		for _, entry := range run {
			plain = append(binary.AppendUvarint(plain, uint64(len(entry))), entry...)
		}
		packed = s2.Encode(packed[:cap(packed)], plain)
		index.Pages = append(index.Pages, &ValuePage{First: []byte(run[0]), Packed: slices.Clone(packed)})
	}
	return index
}

func (p *ValuePage) unpack() []string {
	plain, err := s2.Decode(nil, p.Packed)
	if err != nil {
		panic(err) // the store has compared its checksum
	}
	text, entries := string(plain), make([]string, 0, pageEntries)
	for at := 0; at < len(plain); {
		length, width := binary.Uvarint(plain[at:])
		at += width + int(length)
		entries = append(entries, text[at-int(length):at])
	}
	return entries
}

func (x *ValueIndex) entry(i int) string {
	page := x.Pages[i/pageEntries]
	entries := page.unpacked.Load()
	if entries == nil {
		entries = new(page.unpack())
		page.unpacked.Store(entries)
	}
	return (*entries)[i%pageEntries]
}

// search finds the first entry from lo to hi that is past what is sought, or else hi. It unpacks one page at most.
func (x *ValueIndex) search(lo, hi int, isPast func(entry string) bool) int {
	if lo >= hi {
		return hi
	}
	page := lo / pageEntries
	later := x.Pages[page+1 : (hi-1)/pageEntries+1]
	page += sort.Search(len(later), func(i int) bool { return isPast(string(later[i].First)) })
	lo, hi = max(lo, page*pageEntries), min(hi, (page+1)*pageEntries)
	return lo + sort.Search(hi-lo, func(i int) bool { return isPast(x.entry(lo + i)) })
}
