package store

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// readerPatience is bounded so that a suspended reader cannot stall a save, or keep hidden values on the disk.
const readerPatience = 10 * time.Second

// sweep deletes the other generations, and what killed writers left. What cannot go now goes at the next save.
func (s *Store) sweep(keep string) {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, unfinishedPrefix):
			_ = os.RemoveAll(filepath.Join(s.dir, name))
		case strings.HasPrefix(name, generationPrefix) && name != keep:
			s.removeGeneration(filepath.Join(s.dir, name))
		}
	}
}

// removeGeneration waits for readers, because Badger ends the whole process if a folder goes while it is being opened.
func (s *Store) removeGeneration(dir string) {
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
