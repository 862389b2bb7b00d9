package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"

	"joinery/kg"
)

const (
	headFile         = "head.json"
	generationPrefix = "graph-"
	chunkBytes       = 200 << 10
	// Badger cannot open read-only on Windows, so readers take turns there.
	sharedReading = runtime.GOOS != "windows"
)

// The parts of a snapshot. Each is stored as numbered chunks under its name, and ends in a checksum.
const (
	graphPart        = "graph"
	valueColumnsPart = "value-columns"
	valueOffsetsPart = "value-offsets"
	valueEntriesPart = "value-entries"
	evidencePart     = "evidence"
)

// open is tuned for a few megabytes: Badger's defaults map over 2 GB.
func (s *Store) open(generation string, readOnly bool) (*badger.DB, error) {
	return badger.Open(badger.DefaultOptions(filepath.Join(s.dir, generation)).
		WithReadOnly(readOnly).WithLogger(nil).WithMetricsEnabled(false).WithDetectConflicts(false).
		WithMemTableSize(8 << 20).WithNumMemtables(2).WithValueLogFileSize(16 << 20).WithValueThreshold(256 << 10).
		WithBlockCacheSize(0).WithCompression(options.None).WithNumCompactors(2))
}

// Load reads the stored graph and names its generation. The snapshot is nil if there is none.
func (s *Store) Load(ctx context.Context, withEvidence bool) (*kg.Snapshot, string, error) {
	if !sharedReading {
		unlock, err := s.Lock(ctx, "read")
		if err != nil {
			return nil, "", err
		}
		defer unlock()
	}
	for {
		generation, err := s.Generation()
		if generation == "" {
			return nil, "", err
		}
		snapshot, err := s.read(generation, withEvidence)
		if err == nil {
			return snapshot, generation, nil
		}
		// A save may have replaced the generation while it was being read.
		if latest, _ := s.Generation(); latest == generation {
			return nil, "", s.damaged(err)
		}
	}
}

func (s *Store) read(generation string, withEvidence bool) (snapshot *kg.Snapshot, err error) {
	defer func() {
		if cause := recover(); cause != nil { // Badger panics on some damaged files
			err = fmt.Errorf("%.200v", cause)
		}
	}()
	db, err := s.open(generation, sharedReading)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	snapshot = &kg.Snapshot{Values: &kg.ValueIndex{}}
	decoders := map[string]func([]byte) error{
		graphPart:        func(data []byte) error { return json.Unmarshal(data, snapshot) },
		valueColumnsPart: func(data []byte) error { return json.Unmarshal(data, &snapshot.Values.Columns) },
		valueOffsetsPart: func(data []byte) error { snapshot.Values.Offsets = data; return nil },
		valueEntriesPart: func(data []byte) error { snapshot.Values.Entries = string(data); return nil },
	}
	if withEvidence {
		decoders[evidencePart] = func(data []byte) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(&snapshot.Evidence) }
	}
	for part, decode := range decoders {
		data, err := readPart(db, part)
		if err == nil {
			err = decode(data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", part, err)
		}
	}
	return snapshot, nil
}

func chunkKey(part string, number int) []byte { return fmt.Appendf(nil, "%s/%06d", part, number) }

func readPart(db *badger.DB, part string) ([]byte, error) {
	var chunks [][]byte
	var data []byte
	err := db.View(func(txn *badger.Txn) error {
		for {
			item, err := txn.Get(chunkKey(part, len(chunks)))
			if errors.Is(err, badger.ErrKeyNotFound) {
				data = bytes.Join(chunks, nil)
				return nil
			}
			if err == nil {
				// Chunks are under the value threshold, so they stay mapped until the transaction ends.
				err = item.Value(func(chunk []byte) error { chunks = append(chunks, chunk); return nil })
			}
			if err != nil {
				return err
			}
		}
	})
	end := len(data) - crc32.Size
	if err == nil && (end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:])) {
		err = errors.New("wrong checksum")
	}
	return data[:max(end, 0)], err
}

// Save replaces the stored graph and names the new generation. The caller holds a lock that excludes other savers.
func (s *Store) Save(snapshot *kg.Snapshot) (string, error) {
	generation := generationPrefix + strings.ToLower(rand.Text()[:12])
	err := s.write(generation, snapshot)
	if err == nil {
		pointer, _ := json.Marshal(head{Format, generation})
		err = replaceFile(filepath.Join(s.dir, headFile), pointer, 0o600)
	}
	if err != nil {
		_ = os.RemoveAll(filepath.Join(s.dir, generation))
		return "", s.cannotWrite(err)
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), generationPrefix) && entry.Name() != generation {
			_ = os.RemoveAll(filepath.Join(s.dir, entry.Name())) // what cannot go now goes at the next save
		}
	}
	return generation, nil
}

func (s *Store) write(generation string, snapshot *kg.Snapshot) error {
	graph, graphErr := json.Marshal(snapshot)
	columns, columnsErr := json.Marshal(snapshot.Values.Columns)
	var evidence bytes.Buffer
	if err := errors.Join(graphErr, columnsErr, gob.NewEncoder(&evidence).Encode(snapshot.Evidence)); err != nil {
		return err
	}
	db, err := s.open(generation, false)
	if err != nil {
		return err
	}
	batch := db.NewWriteBatch()
	for part, data := range map[string][]byte{
		graphPart: graph, valueColumnsPart: columns, evidencePart: evidence.Bytes(),
		valueOffsetsPart: slices.Clone(snapshot.Values.Offsets), valueEntriesPart: []byte(snapshot.Values.Entries),
	} {
		data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
		for number, chunk := range slices.Collect(slices.Chunk(data, chunkBytes)) {
			err = errors.Join(err, batch.Set(chunkKey(part, number), chunk))
		}
	}
	return errors.Join(err, batch.Flush(), db.Close())
}
