package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	yamltoken "github.com/goccy/go-yaml/token"
)

// Editor changes a knowledge file line by line, so that comments and layout elsewhere stay as people wrote them.
type Editor struct {
	// Config is the file as it was before the edits.
	Config *Config
	lines  []string
	err    error
}

// EditConfig applies edits to a knowledge file, which it creates if need be. It writes nothing unless the result is valid.
func EditConfig(path string, edit func(*Editor)) error {
	mode := fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	config, err := ReadConfig(path)
	if errors.Is(err, fs.ErrNotExist) {
		config, err = parseConfig(path, []byte("version: 1\n"))
	}
	if err != nil {
		return err
	}
	text := string(config.text)
	editor := &Editor{Config: config, lines: strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")}
	if edit(editor); editor.err != nil {
		return editor.err
	}
	edited := editor.text()
	if strings.Contains(text, "\r\n") {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if _, err := parseConfig(path, []byte(edited)); err != nil {
		return err
	}
	return replaceFile(path, []byte(edited), mode)
}

// Set gives the key at the path a value.
func (e *Editor) Set(path []string, value any) {
	entry, missing := e.find(path)
	switch {
	case e.err != nil:
	case entry == nil:
		e.splice(len(e.lines), len(e.lines), 0, nest(path, value))
	case len(missing) == 0:
		e.replace(entry, value)
	case isBlock(entry.Value):
		first := entry.Value.(*ast.MappingNode).Values[0]
		e.splice(e.end(entry), e.end(entry), e.indent(line(first)), nest(missing, value))
	default:
		e.replace(entry, setIn(e.decode(entry.Value), missing, value))
	}
}

// Append adds an item to the list at the path.
func (e *Editor) Append(path []string, item any) {
	if entry, missing := e.find(path); entry != nil && len(missing) == 0 && isBlock(entry.Value) {
		e.splice(e.end(entry), e.end(entry), e.indent(entry.Value.GetToken().Position.Line-1), []any{item})
		return
	}
	e.Set(path, append(e.list(path), item))
}

// Remove takes the item at an index out of the list at the path. A negative index removes nothing.
func (e *Editor) Remove(path []string, index int) {
	if index < 0 {
		return
	}
	entry, missing := e.find(path)
	if len(missing) > 0 || !isBlock(entry.Value) {
		e.Set(path, slices.Delete(e.list(path), index, index+1))
		return
	}
	start := entry.Value.(*ast.SequenceNode).Entries[index].Start.Position.Line - 1
	e.lines = slices.Delete(e.lines, start, e.blockEnd(start, false))
}

func (e *Editor) text() string { return strings.Join(e.lines, "\n") + "\n" }

// find walks block mappings as far down the path as they go, and returns the last entry and the rest of the path.
func (e *Editor) find(path []string) (entry *ast.MappingValueNode, missing []string) {
	file, err := parser.ParseBytes([]byte(e.text()), 0)
	if e.err = errors.Join(e.err, err); e.err != nil || len(file.Docs) == 0 {
		return nil, path
	}
	node := file.Docs[0].Body
	for i, key := range path {
		mapping, ok := node.(*ast.MappingNode)
		if !ok || mapping.IsFlowStyle {
			return entry, path[i:]
		}
		at := slices.IndexFunc(mapping.Values, func(v *ast.MappingValueNode) bool { return strings.EqualFold(v.Key.GetToken().Value, key) })
		if at < 0 {
			return entry, path[i:]
		}
		entry, node = mapping.Values[at], mapping.Values[at].Value
	}
	return entry, nil
}

func isBlock(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.MappingNode:
		return !node.IsFlowStyle
	case *ast.SequenceNode:
		return !node.IsFlowStyle
	}
	return false
}

func line(entry *ast.MappingValueNode) int { return entry.Key.GetToken().Position.Line - 1 }

func (e *Editor) indent(line int) int {
	return len(e.lines[line]) - len(strings.TrimLeft(e.lines[line], " "))
}

func (e *Editor) end(entry *ast.MappingValueNode) int { return e.blockEnd(line(entry), true) }

// blockEnd is the line after the last that belongs to the one at start. A key's list items may stand level with it.
func (e *Editor) blockEnd(start int, isKey bool) int {
	end := start + 1
	for i := end; i < len(e.lines); i++ {
		text := strings.TrimSpace(e.lines[i])
		if text == "" || strings.HasPrefix(text, "#") {
			continue
		}
		level := e.indent(i) - e.indent(start)
		if level < 0 || level == 0 && !strings.HasPrefix(text, "]") && (!isKey || !strings.HasPrefix(text, "-")) {
			break
		}
		end = i + 1
	}
	return end
}

// replace rewrites an entry, and moves the comments within it to just above it.
func (e *Editor) replace(entry *ast.MappingValueNode, value any) {
	start, end, indent := line(entry), e.end(entry), e.indent(line(entry))
	var comments []string
	for _, token := range lexer.Tokenize(strings.Join(e.lines[start:end], "\n")) {
		if token.Type == yamltoken.CommentType {
			comments = append(comments, strings.Repeat(" ", indent)+"#"+token.Value)
		}
	}
	e.splice(start, end, indent, nest([]string{entry.Key.GetToken().Value}, value))
	e.lines = slices.Insert(e.lines, start, comments...)
}

func (e *Editor) splice(start, end, indent int, value any) {
	text, err := yaml.MarshalWithOptions(value, yaml.Indent(2), yaml.CustomMarshaler(quoteIfNeeded))
	e.err = errors.Join(e.err, err)
	lines := strings.Split(strings.TrimRight(string(text), "\n"), "\n")
	for i := range lines {
		lines[i] = strings.Repeat(" ", indent) + lines[i]
	}
	e.lines = slices.Replace(e.lines, start, end, lines...)
}

// quoteIfNeeded keeps any text on one line, in a form that reads back the same.
func quoteIfNeeded(text string) ([]byte, error) {
	var read any
	if plainText.MatchString(text) && yaml.Unmarshal([]byte(text), &read) == nil && read == text {
		return []byte(text), nil
	}
	return []byte(strconv.Quote(text)), nil
}

var plainText = regexp.MustCompile(`^\pL[^\pC#:]*$`)

func (e *Editor) decode(node ast.Node) any {
	var value any
	e.err = errors.Join(e.err, yaml.NodeToValue(node, &value, yaml.UseOrderedMap()))
	return value
}

func (e *Editor) list(path []string) []any {
	entry, missing := e.find(path)
	if entry == nil {
		return nil
	}
	value := e.decode(entry.Value)
	for _, key := range missing {
		mapping, _ := value.(yaml.MapSlice)
		value = mapping.ToMap()[key]
	}
	list, _ := value.([]any)
	return list
}

func nest(path []string, value any) any { return setIn(nil, path, value) }

func setIn(container any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	mapping, _ := container.(yaml.MapSlice)
	for i, item := range mapping {
		if key, _ := item.Key.(string); strings.EqualFold(key, path[0]) {
			mapping[i].Value = setIn(item.Value, path[1:], value)
			return mapping
		}
	}
	return append(mapping, yaml.MapItem{Key: path[0], Value: nest(path[1:], value)})
}
