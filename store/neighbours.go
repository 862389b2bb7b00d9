package store

import (
	"os"
	"path/filepath"
)

// Neighbours are the stores of the other sets of sources under the same root.
func (s *Store) Neighbours() []*Store {
	root := filepath.Dir(s.dir)
	entries, _ := os.ReadDir(root)
	var neighbours []*Store
	for _, entry := range entries {
		name, own := entry.Name(), filepath.Base(s.dir)
		if entry.IsDir() && name != own && len(name) == len(own) {
			neighbours = append(neighbours, &Store{dir: filepath.Join(root, name)})
		}
	}
	return neighbours
}
