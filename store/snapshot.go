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
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"golang.org/x/sync/errgroup"

	"joinery/kg"
)

const (
	headFile         = "head.json"
	generationPrefix = "graph-"
	chunkBytes       = 200 << 10
	memTableBytes    = 8 << 20
	memTables        = 2
	// Badger cannot open read-only on Windows, so readers take turns there.
	sharedReading = runtime.GOOS != "windows"
	readLock      = "read"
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
// A generation is written once, so it is never compacted, and its tables never change.
func (s *Store) open(generation string, readOnly bool) (*badger.DB, error) {
	return badger.Open(badger.DefaultOptions(filepath.Join(s.dir, generation)).
		WithReadOnly(readOnly).WithLogger(nil).WithMetricsEnabled(false).WithDetectConflicts(false).
		WithMemTableSize(memTableBytes).WithNumMemtables(memTables).WithValueLogFileSize(16 << 20).WithValueThreshold(256 << 10).
		WithBlockCacheSize(0).WithCompression(options.None).WithNumCompactors(0).WithNumLevelZeroTablesStall(math.MaxInt32))
}

// Load reads the stored graph and names its generation. The snapshot is nil if there is none.
func (s *Store) Load(ctx context.Context, withEvidence bool) (*kg.Snapshot, string, error) {
	if !sharedReading {
		unlock, err := s.Lock(ctx, readLock)
		if err != nil {
			return nil, "", err
		}
		defer unlock()
	}
	for {
		current, err := s.readHead()
		if current.Generation == "" {
			return nil, "", err
		}
		snapshot, err := s.read(current, withEvidence)
		if err == nil {
			return snapshot, current.Generation, nil
		}
		if errors.Is(err, fs.ErrPermission) {
			return nil, "", s.cannotRead(err)
		}
		// A save may have replaced the generation while it was being read.
		if latest, _ := s.Generation(); latest == current.Generation {
			return nil, "", s.damaged(err)
		}
	}
}

func (s *Store) read(current head, withEvidence bool) (snapshot *kg.Snapshot, err error) {
	defer contain(&err)
	if err := checkTables(filepath.Join(s.dir, current.Generation), current.Tables); err != nil {
		return nil, err
	}
	db, err := s.open(current.Generation, sharedReading)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	values := &kg.ValueIndex{}
	snapshot = &kg.Snapshot{Values: values}
	decoders := map[string]func([]byte) error{
		graphPart:        func(data []byte) error { return json.Unmarshal(data, snapshot) },
		valueColumnsPart: func(data []byte) error { return json.Unmarshal(data, &values.Columns) },
		valueOffsetsPart: func(data []byte) error { values.Offsets = data; return nil },
		valueEntriesPart: func(data []byte) error { values.Entries = string(data); return nil },
	}
	if withEvidence {
		decoders[evidencePart] = func(data []byte) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(&snapshot.Evidence) }
	}
	var work errgroup.Group
	for part, decode := range decoders {
		work.Go(func() (err error) {
			defer contain(&err)
			data, err := readPart(db, part)
			if err == nil {
				err = decode(data)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", part, err)
			}
			return nil
		})
	}
	return snapshot, work.Wait()
}

// contain turns a panic into an error, since Badger panics on some damaged files.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%.200v", cause)
	}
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
	parts, err := encode(snapshot)
	if err != nil {
		return "", fmt.Errorf("cannot encode the graph: %w", err)
	}
	generation := generationPrefix + strings.ToLower(rand.Text()[:12])
	if err := s.publish(generation, parts); err != nil {
		_ = os.RemoveAll(filepath.Join(s.dir, generation))
		return "", s.cannotWrite(err)
	}
	s.sweep(generation)
	return generation, nil
}

func encode(snapshot *kg.Snapshot) (map[string][]byte, error) {
	graph, graphErr := json.Marshal(snapshot)
	columns, columnsErr := json.Marshal(snapshot.Values.Columns)
	var evidence bytes.Buffer
	evidenceErr := gob.NewEncoder(&evidence).Encode(snapshot.Evidence)
	return map[string][]byte{
		graphPart: graph, valueColumnsPart: columns, evidencePart: evidence.Bytes(),
		valueOffsetsPart: slices.Clone(snapshot.Values.Offsets), valueEntriesPart: []byte(snapshot.Values.Entries),
	}, errors.Join(graphErr, columnsErr, evidenceErr)
}

// publish writes a generation, and only then points the head at it.
func (s *Store) publish(generation string, parts map[string][]byte) error {
	dir := filepath.Join(s.dir, generation)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := checkRoom(dir, parts); err != nil {
		return err
	}
	if err := s.write(generation, parts); err != nil {
		return err
	}
	tables, err := checksumTables(dir)
	if err != nil {
		return err
	}
	pointer, _ := json.Marshal(head{Format, generation, tables})
	return replaceFile(filepath.Join(s.dir, headFile), pointer, 0o600)
}

func (s *Store) write(generation string, parts map[string][]byte) error {
	db, err := s.open(generation, false)
	if err != nil {
		return err
	}
	batch := db.NewWriteBatch()
	for part, data := range parts {
		data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
		for number, chunk := range slices.Collect(slices.Chunk(data, chunkBytes)) {
			err = errors.Join(err, batch.Set(chunkKey(part, number), chunk))
		}
	}
	return errors.Join(err, batch.Flush(), db.Close())
}
