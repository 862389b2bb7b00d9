package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"joinery/kg"
)

// readFormat1 reads a graph that is five parts in one folder. The next save writes it in today's format.
func (s *Store) readFormat1(current head, withEvidence bool) (*kg.Snapshot, error) {
	chunks, err := s.readFolder(current.Generation, current.Tables)
	if err != nil {
		return nil, err
	}
	parts := records{}
	for _, name := range []string{"graph", "value-columns", "value-offsets", "value-entries", "evidence"} {
		if parts[name], err = joinPart(chunks, name); err != nil {
			return nil, err
		}
	}
	snapshot := &kg.Snapshot{}
	var columns []kg.ColumnRef
	err = errors.Join(json.Unmarshal(parts["graph"], snapshot), json.Unmarshal(parts["value-columns"], &columns))
	if withEvidence {
		err = errors.Join(err, gob.NewDecoder(bytes.NewReader(parts["evidence"])).Decode(&snapshot.Evidence))
	}
	snapshot.Values = kg.PackValues(columns, cutAt(string(parts["value-entries"]), parts["value-offsets"]))
	return snapshot, err
}

// joinPart joins a part's numbered chunks, which end in a checksum.
func joinPart(chunks records, name string) ([]byte, error) {
	var data []byte
	for number := 0; ; number++ {
		chunk, found := chunks[fmt.Sprintf("%s/%06d", name, number)]
		if !found {
			break
		}
		data = append(data, chunk...)
	}
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, fmt.Errorf("%s: wrong checksum", name)
	}
	return data[:end], nil
}

// cutAt cuts text into the pieces that begin at the offsets, which are four bytes each.
func cutAt(text string, offsets []byte) []string {
	pieces := make([]string, len(offsets)/4)
	for i := len(pieces) - 1; i >= 0; i-- {
		start := binary.BigEndian.Uint32(offsets[4*i:])
		text, pieces[i] = text[:start], text[start:]
	}
	return pieces
}
