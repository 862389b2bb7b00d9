package store

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// readerPatience is bounded so that a suspended reader cannot stall a save, or keep hidden values on the disk.
const readerPatience = 10 * time.Second

// sweep deletes the volumes that are no longer in use, and what killed writers left. What cannot go now goes at the next save.
func (s *Store) sweep(keep []volume) {
	isKept := func(folder string) bool {
		return slices.ContainsFunc(keep, func(v volume) bool { return v.Folder == folder })
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, unfinishedPrefix):
			_ = os.RemoveAll(filepath.Join(s.dir, name))
		case strings.HasPrefix(name, graphPrefix) && !isKept(name):
			s.removeVolume(filepath.Join(s.dir, name))
		}
	}
}

// removeVolume waits for readers, because Badger ends the whole process if a folder goes while it is being opened.
func (s *Store) removeVolume(dir string) {
	ctx, cancel := context.WithTimeout(context.Background(), readerPatience)
	defer cancel()
	if sharedReading {
		// Badger's readers share a lock on the folder itself. One that comes too late fails, and reads the head again.
		readers := flock.New(dir, flock.SetFlag(os.O_RDONLY))
		_, _ = readers.TryLockContext(ctx, time.Millisecond)
		defer func() { _ = readers.Unlock() }()
	} else if unlock, err := s.Lock(ctx, readLock); err == nil {
		defer unlock()
	}
	_ = os.RemoveAll(dir)
}
