package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	headFile = "head.json"
	// graphPrefix begins the name of each generation, and of each Badger folder.
	graphPrefix = "graph-"
)

// head says what the stored graph is made of.
type head struct {
	Format int `json:"format"`
	// Generation is new at each save.
	Generation string   `json:"generation"`
	Volumes    []volume `json:"volumes"`
	// Tables are for format 1, whose generation is one folder: the checksums of its table files.
	Tables map[string]uint32 `json:"tables,omitempty"`
}

// Generation names the stored graph, or is empty if there is none. It is cheap enough to ask at every request.
func (s *Store) Generation() (string, error) {
	current, err := s.readHead()
	return current.Generation, err
}

func (s *Store) readHead() (head, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, headFile))
	if errors.Is(err, fs.ErrNotExist) {
		return head{}, nil
	}
	if err != nil {
		return head{}, s.cannotRead(err)
	}
	// The format is filled in even when a later release has changed the type of another field.
	var current head
	switch err := json.Unmarshal(data, &current); {
	case current.Format > Format:
		return head{}, fmt.Errorf("%w (format %d, and this one reads up to %d): upgrade, or choose another --store",
			ErrNewer, current.Format, Format)
	case err != nil || !strings.HasPrefix(current.Generation, graphPrefix):
		return head{}, s.damaged(errors.New(headFile + " is unreadable"))
	}
	return current, nil
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%w in %s (%w); `joinery refresh --full` rebuilds it, and keeps conversations and joinery.yaml",
		ErrDamaged, s.dir, cause)
}
