package store

import (
	_ "embed"
	"errors"
	"os"
)

//go:embed template.yaml
var configTemplate []byte

// CreateConfig writes a new knowledge file for the sources, with an example of every kind of entry.
func CreateConfig(path string, sources []string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(configTemplate)
	if err := errors.Join(err, file.Close()); err != nil || len(sources) == 0 {
		return err
	}
	return EditConfig(path, func(editor *Editor) { editor.Set([]string{"sources"}, sources) })
}
