package store

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
)

// Badger maps its files into memory and works on them in goroutines of its own. There a full
// disk is a SIGBUS and a damaged table a panic, and neither can be recovered from. So both are
// ruled out before it opens.

// checkRoom finds out whether the records will fit, by writing as much as Badger will at its peak:
// everything as tables, and the newest of it in logs too. Unlike asking the file system, this heeds quotas.
func checkRoom(dir string, content records) error {
	const smallFiles, keyOverhead = 512 << 10, 64
	probe, err := os.Create(filepath.Join(dir, "room"))
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(probe, smallFiles)
	write := func(data []byte) { _, _ = buffered.Write(data) } // Flush gives the first error
	write(make([]byte, smallFiles))
	logged := (memTables + 2) * memTableBytes // those queued, the one being flushed and the one being filled
	for key, data := range content {
		write(make([]byte, 3*(len(key)+keyOverhead))) // in a table, its index and the log
		write(data)
		write(data[:min(len(data), logged)])
		logged -= min(len(data), logged)
	}
	return errors.Join(buffered.Flush(), probe.Close(), os.Remove(probe.Name()))
}

// checksumTables gives the checksum of each of Badger's tables, by file name.
func checksumTables(dir string) (map[string]uint32, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	sums := map[string]uint32{}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".sst" {
			continue
		}
		file, err := os.Open(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		sum := crc32.NewIEEE()
		_, err = io.Copy(sum, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		sums[entry.Name()] = sum.Sum32()
	}
	return sums, nil
}

func checkTables(dir string, want map[string]uint32) error {
	sums, err := checksumTables(dir)
	if err == nil && !maps.Equal(sums, want) {
		return fmt.Errorf("the files of %s are not as they were written", filepath.Base(dir))
	}
	return err
}
