package exchange

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

// MaxFileBytes is the size of the largest file that is imported.
const MaxFileBytes = 16 << 20

// node is a YAML mapping. These formats allow a text, a list or a mapping in many places, so they fit no struct.
type node map[string]any

func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.Size() > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, MaxFileBytes>>20)
	}
	text, err := os.ReadFile(path)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}

func readYAML(path, format string) (node, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	var root node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("%s is not %s: %s", path, format, yaml.FormatError(err, false, false))
	}
	return root, nil
}

// asNode reads a bare name as a mapping with that name.
func asNode(value any) node {
	if name, isName := value.(string); isName {
		return node{"name": name}
	}
	mapping, _ := value.(map[string]any)
	return mapping
}

// asList reads a single value as a list of one.
func asList(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

func asText(value any) string {
	switch value.(type) {
	case nil, []any, map[string]any:
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(value))
}

func (n node) text(key string) string { return asText(n[key]) }
func (n node) child(key string) node  { return asNode(n[key]) }

func (n node) list(keys ...string) (nodes []node) {
	for _, key := range keys {
		for _, item := range asList(n[key]) {
			nodes = append(nodes, asNode(item))
		}
	}
	return nodes
}

func (n node) texts(key string) (texts []string) {
	for _, item := range asList(n[key]) {
		texts = append(texts, asText(item))
	}
	return texts
}

// with adds the entries of other mappings, which win.
func (n node) with(others ...node) node {
	merged := node{}
	for _, each := range append([]node{n}, others...) {
		maps.Copy(merged, each)
	}
	return merged
}

// onlyHas refuses a key that is not in the list, since it may change what the rest means.
func (n node) onlyHas(known string) error {
	for _, key := range slices.Sorted(maps.Keys(n)) {
		if n[key] != nil && !slices.Contains(strings.Fields(known), key) {
			return fmt.Errorf("joinery does not know what its %s means", key)
		}
	}
	return nil
}
