package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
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
	if mode&0o200 == 0 { // renaming over the file would succeed regardless
		return fmt.Errorf("%s is read-only: %w", path, fs.ErrPermission)
	}
	config, err := ReadConfig(path)
	if errors.Is(err, fs.ErrNotExist) {
		config, err = parseConfig(path, fmt.Appendf(nil, "version: %d\n", ConfigVersion))
	}
	if err != nil {
		return err
	}
	text := string(config.text)
	editor := &Editor{Config: config}
	for line := range strings.Lines(text) {
		editor.lines = append(editor.lines, strings.TrimRight(line, "\r\n"))
	}
	if edit(editor); editor.err != nil {
		return fmt.Errorf("cannot edit %s, so make the change by hand: %w", path, editor.err)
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
	parent, entry, missing := e.find(path)
	if entry != nil { // it is the key itself, or one above it that holds nothing yet
		e.replace(entry, e.parse(nest(missing, value)))
		return
	}
	end, indent := len(e.lines), 0
	if parent != nil {
		last := line(parent.Values[len(parent.Values)-1].Key)
		end, indent = e.blockEnd(last, true), e.indent(last)
	}
	e.splice(end, end, indent, blockLines(e.parse(nest(missing, value))))
}

// Append adds items to the list at the path.
func (e *Editor) Append[T any](path []string, items ...T) {
	if len(items) == 0 {
		return
	}
	starts := e.items(path)
	if len(starts) == 0 {
		e.Set(path, items)
		return
	}
	last := starts[len(starts)-1]
	end := e.blockEnd(last, false)
	e.splice(end, end, e.indent(last), blockLines(e.parse(items)))
}

// Remove takes the item at an index out of the list at the path. A negative index removes nothing.
func (e *Editor) Remove(path []string, index int) {
	if index < 0 {
		return
	}
	if items := e.items(path); index < len(items) {
		e.splice(items[index], e.blockEnd(items[index], false), e.indent(items[index]), nil)
	} else {
		e.fail(fmt.Errorf("%s has no item %d", strings.Join(path, "."), index+1))
	}
}

// Delete takes away the key at the path, if there is one, and then those above it that hold nothing more.
func (e *Editor) Delete(path []string) {
	if _, entry, missing := e.find(path); len(missing) == 0 {
		start := line(entry.Key)
		e.splice(start, e.blockEnd(start, true), e.indent(start), nil)
		e.Prune(path[:len(path)-1])
	}
}

// Prune takes away the key at the path if it holds nothing, not even a comment, and so on upwards.
func (e *Editor) Prune(path []string) {
	if len(path) == 0 {
		return
	}
	_, entry, missing := e.find(path)
	if len(missing) > 0 || !isEmpty(entry.Value) {
		return
	}
	if start := line(entry.Key); len(e.comments(start, e.blockEnd(start, true))) == 0 {
		e.Delete(path)
	}
}

func (e *Editor) text() string { return strings.Join(e.lines, "\n") + "\n" }

func (e *Editor) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *Editor) parse(value any) ast.Node {
	node, err := nodeOf(value)
	e.fail(err)
	return node
}

// find walks as far down the path as the file goes, and returns the rest. It stops either at
// an entry, or at a parent that lacks the next key. Brackets on the way are rewritten as blocks.
func (e *Editor) find(path []string) (parent *ast.MappingNode, entry *ast.MappingValueNode, missing []string) {
	file, err := parser.ParseBytes([]byte(e.text()), 0)
	if e.fail(err); e.err != nil || len(file.Docs) == 0 {
		return nil, nil, path
	}
	node := file.Docs[0].Body
	for i, key := range path {
		mapping, isMapping := node.(*ast.MappingNode)
		switch {
		case isEmpty(node):
			return nil, entry, path[i:]
		case !isMapping || mapping.IsFlowStyle:
			e.fail(fmt.Errorf("line %d is an anchor, an alias or a whole file in braces", line(node)+1))
			return nil, nil, path
		}
		hasKey := func(v *ast.MappingValueNode) bool { return strings.EqualFold(v.Key.GetToken().Value, key) }
		at := slices.IndexFunc(mapping.Values, hasKey)
		if at < 0 {
			return mapping, nil, path[i:]
		}
		if entry, node = mapping.Values[at], mapping.Values[at].Value; isBracketed(node) && !isEmpty(node) {
			e.replace(entry, node)
			return e.find(path)
		}
	}
	return nil, entry, nil
}

// items gives the first line of each item of the list at the path.
func (e *Editor) items(path []string) (starts []int) {
	_, entry, missing := e.find(path)
	if len(missing) > 0 || isEmpty(entry.Value) {
		return nil
	}
	list, isList := entry.Value.(*ast.SequenceNode)
	if !isList {
		e.fail(fmt.Errorf("line %d is not a plain list", line(entry.Key)+1))
		return nil
	}
	for _, item := range list.Entries {
		starts = append(starts, item.Start.Position.Line-1)
	}
	return starts
}

func line(node ast.Node) int { return node.GetToken().Position.Line - 1 }

func (e *Editor) indent(line int) int {
	return len(e.lines[line]) - len(strings.TrimLeft(e.lines[line], " "))
}

var listItem = regexp.MustCompile(`^-(\s|$)`)

// blockEnd is the line after the last that belongs to the one at start. A key's list items may stand level with it.
func (e *Editor) blockEnd(start int, isKey bool) int {
	end := start + 1
	for i := end; i < len(e.lines); i++ {
		text, level := strings.TrimSpace(e.lines[i]), e.indent(i)-e.indent(start)
		switch {
		case text == "":
		case level > 0, text[0] == ']', text[0] == '}', level == 0 && isKey && listItem.MatchString(text):
			end = i + 1
		case text[0] != '#':
			return end
		}
	}
	return end
}

func (e *Editor) replace(entry *ast.MappingValueNode, value ast.Node) {
	start := line(entry.Key)
	e.splice(start, e.blockEnd(start, true), e.indent(start), entryLines(entry.Key, value))
}

// splice puts lines in the place of others, whose comments it keeps just above them.
func (e *Editor) splice(start, end, indent int, lines []string) {
	e.lines = slices.Replace(e.lines, start, end, prefixed(strings.Repeat(" ", indent), append(e.comments(start, end), lines...))...)
}

func (e *Editor) comments(start, end int) (comments []string) {
	for _, t := range lexer.Tokenize(strings.Join(e.lines[start:end], "\n")) {
		if t.Type == token.CommentType {
			comments = append(comments, "#"+t.Value)
		}
	}
	return comments
}

func nest(path []string, value any) any {
	for _, key := range slices.Backward(path) {
		value = map[string]any{key: value}
	}
	return value
}
