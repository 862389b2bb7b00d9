package store

import (
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// The YAML library's encoder changes some keys and texts as it writes them, so the editor spells its lines here.

func nodeOf(value any) (ast.Node, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	file, err := parser.ParseBytes(text, 0)
	if err != nil {
		return nil, err
	}
	return file.Docs[0].Body, nil
}

// blockLines spells a value in block style, with each scalar on one line.
func blockLines(node ast.Node) (lines []string) {
	switch node := node.(type) {
	case *ast.MappingNode:
		for _, entry := range node.Values {
			lines = append(lines, entryLines(entry.Key, entry.Value)...)
		}
	case *ast.SequenceNode:
		for _, value := range node.Values {
			item := blockLines(value)
			lines = append(append(lines, "- "+item[0]), prefixed("  ", item[1:])...)
		}
	case *ast.StringNode:
		return []string{quoteIfNeeded(node.Value)}
	case nil:
		return []string{"null"}
	}
	if len(lines) == 0 {
		return []string{node.String()}
	}
	return lines
}

func entryLines(key, value ast.Node) []string {
	name, lines := blockLines(key)[0]+":", blockLines(value)
	switch {
	case isEmpty(value):
	case value.Type() == ast.MappingType:
		return append([]string{name}, prefixed("  ", lines)...)
	case value.Type() == ast.SequenceType:
		return append([]string{name}, lines...)
	}
	return []string{name + " " + lines[0]}
}

func prefixed(prefix string, lines []string) []string {
	for i := range lines {
		lines[i] = prefix + lines[i]
	}
	return lines
}

var plainText = regexp.MustCompile(`^\pL[^\pC#:]*$`)

func quoteIfNeeded(text string) string {
	var read map[string]any
	if plainText.MatchString(text) && yaml.Unmarshal([]byte(text+": "+text), &read) == nil && read[text] == text {
		return text
	}
	return strconv.Quote(text)
}

func isEmpty(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.MappingNode:
		return len(node.Values) == 0
	case *ast.SequenceNode:
		return len(node.Values) == 0
	}
	return node == nil || node.Type() == ast.NullType
}

func isBracketed(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.MappingNode:
		return node.IsFlowStyle
	case *ast.SequenceNode:
		return node.IsFlowStyle
	}
	return false
}
