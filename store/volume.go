package store

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

const (
	// volumeBytes is about the most that a volume holds, and so what one changed record costs to write.
	volumeBytes = 2 << 20
	// A longer record takes several keys. That keeps it in Badger's tables, which have checksums, and out of its log.
	chunkBytes    = 200 << 10
	memTableBytes = 8 << 20
	memTables     = 2
)

// records are values by their keys, which have no NUL.
type records map[string][]byte

func (r records) size() (size int) {
	for _, data := range r {
		size += len(data)
	}
	return size
}

func (r records) digest() string {
	sum := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(r)) {
		_, _ = fmt.Fprintln(sum, key, len(r[key]))
		_, _ = sum.Write(r[key])
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// split deals the records out by key, so that a record stays in its share when others come, go or change.
func (r records) split() []records {
	shares := make([]records, 1<<bits.Len(uint(r.size()/volumeBytes)))
	for i := range shares {
		shares[i] = records{}
	}
	for key, data := range r {
		shares[crc32.ChecksumIEEE([]byte(key))%uint32(len(shares))][key] = data
	}
	return slices.DeleteFunc(shares, func(share records) bool { return len(share) == 0 })
}

// volume is a Badger database that is written once. It is replaced whole, and not updated,
// because Badger keeps old values on the disk, and a writer shuts out every reader.
type volume struct {
	Folder string `json:"folder"`
	// ForRefresh says that only a refresh needs it.
	ForRefresh bool `json:"for_refresh,omitempty"`
	// Digest and Bytes are those of its records.
	Digest string `json:"digest"`
	Bytes  int    `json:"bytes"`
	// Tables are the checksums of Badger's table files.
	Tables map[string]uint32 `json:"tables"`
}

func newGraphName() string { return graphPrefix + strings.ToLower(rand.Text()[:12]) }

// open is tuned for a few megabytes: Badger's defaults map over 2 GB. A volume is never compacted, so its tables never change.
func (s *Store) open(folder string, readOnly bool) (*badger.DB, error) {
	return badger.Open(badger.DefaultOptions(filepath.Join(s.dir, folder)).
		WithReadOnly(readOnly).WithLogger(nil).WithMetricsEnabled(false).WithDetectConflicts(false).
		WithMemTableSize(memTableBytes).WithNumMemtables(memTables).WithValueLogFileSize(16 << 20).WithValueThreshold(256 << 10).
		WithBlockCacheSize(0).WithCompression(options.None).WithNumCompactors(0).WithNumLevelZeroTablesStall(math.MaxInt32))
}

func (s *Store) readVolume(v volume) (records, error) {
	content, err := s.readFolder(v.Folder, v.Tables)
	if err == nil && content.size() != v.Bytes {
		return nil, fmt.Errorf("%s lacks some of its records", v.Folder)
	}
	return content, err
}

func (s *Store) readFolder(folder string, checksums map[string]uint32) (content records, err error) {
	defer contain(&err)
	if err := checkTables(filepath.Join(s.dir, folder), checksums); err != nil {
		return nil, err
	}
	db, err := s.open(folder, sharedReading)
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	content = records{}
	return content, db.View(func(txn *badger.Txn) error {
		items := txn.NewIterator(badger.IteratorOptions{})
		defer items.Close()
		for items.Rewind(); items.Valid(); items.Next() {
			key, _, _ := strings.Cut(string(items.Item().Key()), "\x00")
			err := items.Item().Value(func(chunk []byte) error {
				content[key] = append(content[key], chunk...)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// contain turns a panic into an error, since Badger panics on some damaged files.
func contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%.200v", cause)
	}
}

// writeFolder gives the checksums of what it wrote.
func (s *Store) writeFolder(folder string, content records) (map[string]uint32, error) {
	dir := filepath.Join(s.dir, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if err := checkRoom(dir, content); err != nil {
		return nil, err
	}
	db, err := s.open(folder, false)
	if err != nil {
		return nil, err
	}
	batch := db.NewWriteBatch()
	for key, data := range content {
		for number, chunk := range slices.Collect(slices.Chunk(data, chunkBytes)) {
			err = errors.Join(err, batch.Set(chunkKey(key, number), chunk))
		}
	}
	if err := errors.Join(err, batch.Flush(), db.Close()); err != nil {
		return nil, err
	}
	return checksumTables(dir)
}

func chunkKey(key string, number int) []byte {
	if number == 0 {
		return []byte(key)
	}
	return fmt.Appendf(nil, "%s\x00%06d", key, number)
}
