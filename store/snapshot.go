package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"joinery/kg"
)

const (
	// Badger cannot open read-only on Windows, so readers take turns there.
	sharedReading = runtime.GOOS != "windows"
	readLock      = "read"
)

// takeTurn waits until volumes may be read.
func (s *Store) takeTurn(ctx context.Context) (done func(), err error) {
	if sharedReading {
		return func() {}, nil
	}
	return s.Lock(ctx, readLock)
}

// Load reads the stored graph and names its generation. The snapshot is nil if there is none.
func (s *Store) Load(ctx context.Context, withEvidence bool) (*kg.Snapshot, string, error) {
	done, err := s.takeTurn(ctx)
	if err != nil {
		return nil, "", err
	}
	defer done()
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
		// A save may have replaced a volume while it was being read.
		if latest, _ := s.Generation(); latest == current.Generation {
			return nil, "", s.damaged(err)
		}
	}
}

func (s *Store) read(current head, withEvidence bool) (*kg.Snapshot, error) {
	if current.Format == 1 {
		return s.readFormat1(current, withEvidence)
	}
	contents := make([]records, len(current.Volumes))
	err := inParallel(len(contents), func(i int) (err error) {
		if withEvidence || !current.Volumes[i].ForRefresh {
			contents[i], err = s.readVolume(current.Volumes[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return decode(merge(contents...), withEvidence)
}

func merge(contents ...records) records {
	all := records{}
	for _, content := range contents {
		maps.Copy(all, content)
	}
	return all
}

// inParallel does each of count jobs, on all cores.
func inParallel(count int, do func(job int) error) error {
	var work errgroup.Group
	workers := min(count, runtime.GOMAXPROCS(0))
	for first := range workers {
		work.Go(func() (err error) {
			for job := first; job < count && err == nil; job += workers {
				err = do(job)
			}
			return err
		})
	}
	return work.Wait()
}

// Save replaces the stored graph and names the new generation. It writes only the volumes
// in which a record changed. The caller holds a lock that excludes other savers.
func (s *Store) Save(snapshot *kg.Snapshot) (string, error) {
	encoded, err := encode(snapshot)
	if err != nil {
		return "", fmt.Errorf("cannot encode the graph: %w", err)
	}
	previous, _ := s.readHead() // if it is damaged, nothing is kept
	next := head{Format: Format, Generation: newGraphName()}
	var written []string
	for _, planned := range encoded.plan() {
		v, isKept := s.findIntact(previous.Volumes, planned.Digest)
		if !isKept {
			v = planned.volume
			written = append(written, v.Folder)
			if v.Tables, err = s.writeFolder(v.Folder, planned.content); err != nil {
				break
			}
		}
		next.Volumes = append(next.Volumes, v)
	}
	if err == nil {
		pointer, _ := json.Marshal(next)
		err = replaceFile(filepath.Join(s.dir, headFile), pointer, 0o600)
	}
	if err != nil {
		for _, folder := range written {
			_ = os.RemoveAll(filepath.Join(s.dir, folder))
		}
		return "", s.cannotWrite(err)
	}
	s.sweep(next.Volumes)
	return next.Generation, nil
}

// findIntact finds the volume with a digest, unless it is damaged: saving again must mend a store.
func (s *Store) findIntact(volumes []volume, digest string) (volume, bool) {
	at := slices.IndexFunc(volumes, func(v volume) bool { return v.Digest == digest })
	if at < 0 {
		return volume{}, false
	}
	ctx, cancel := context.WithTimeout(context.Background(), readerPatience)
	defer cancel()
	done, err := s.takeTurn(ctx)
	if err != nil {
		return volume{}, false
	}
	defer done()
	_, err = s.readVolume(volumes[at])
	return volumes[at], err == nil
}

// plannedVolume is a volume that is yet to be written.
type plannedVolume struct {
	volume
	content records
}

// plan keeps apart what changes at different times. A small graph is quicker to read and write as one volume.
func (e encoded) plan() []plannedVolume {
	var planned []plannedVolume
	add := func(forRefresh bool, shares ...records) {
		for _, share := range shares {
			v := volume{Folder: newGraphName(), ForRefresh: forRefresh, Digest: share.digest(), Bytes: share.size()}
			planned = append(planned, plannedVolume{v, share})
		}
	}
	if all := merge(e.summary, e.schema, e.values, e.evidence); all.size() < volumeBytes/2 {
		add(false, all)
		return planned
	}
	add(false, slices.Concat(e.schema.split(), e.values.split(), e.summary.split())...)
	add(true, e.evidence.split()...)
	return planned
}
