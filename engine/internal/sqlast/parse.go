package sqlast

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	_ "github.com/duckdb/duckdb-go/v2" // the parser
)

// The largest SQL that is parsed.
const (
	MaxBytes   = 256 << 10
	MaxNesting = 100
)

var (
	// ErrNotAQuery is returned for a statement that is not a SELECT, and for several statements.
	ErrNotAQuery = errors.New("only a single SELECT query can be run")
	// ErrTooLarge is returned for SQL past MaxBytes or MaxNesting.
	ErrTooLarge = fmt.Errorf("SQL may have at most %d KiB and %d levels of brackets", MaxBytes>>10, MaxNesting)
)

// SyntaxError is SQL that does not parse.
type SyntaxError struct{ Message string }

func (e *SyntaxError) Error() string { return "Parser Error: " + e.Message }

// parser holds no data and can reach no file, so any text is safe to give it.
var parser = sync.OnceValues(func() (*sql.DB, error) {
	return sql.Open("duckdb", "?threads=1&enable_external_access=false&autoinstall_known_extensions=false&autoload_known_extensions=false")
})

// Warm starts the parser in the background, for a process that is about to need it.
func Warm() { go func() { _, _ = parser() }() }

// Parse parses one query without running any of it.
func Parse(ctx context.Context, text string) (*Statement, error) {
	tokens, err := tokenizeWithinLimits(text)
	if err != nil {
		return nil, err
	}
	db, err := parser()
	if err != nil {
		return nil, fmt.Errorf("starting the SQL parser: %w", err)
	}
	var serialized []byte
	const serialize = `SELECT json_serialize_sql(?::VARCHAR, skip_null := true, skip_empty := true)::VARCHAR`
	if err := db.QueryRowContext(ctx, serialize, text).Scan(&serialized); err != nil {
		return nil, err
	}
	var root node
	if err := json.Unmarshal(serialized, &root); err != nil {
		return nil, fmt.Errorf("reading the parse tree: %w", err)
	}
	statements := root.list("statements")
	if root.text("error_type") == "parser" {
		return nil, &SyntaxError{root.text("error_message")}
	}
	if root.flag("error") || len(statements) != 1 {
		return nil, ErrNotAQuery
	}
	statement := &Statement{SQL: text, Tokens: tokens}
	statement.Uses.collect(statements[0], nil)
	statement.Query = statement.query(statements[0].child("node"))
	return statement, nil
}

func tokenizeWithinLimits(text string) ([]Token, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLarge
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, &SyntaxError{"the SQL contains a NUL or is not UTF-8"}
	}
	tokens := Tokenize(text)
	if len(tokens) == 0 {
		return nil, &SyntaxError{"the SQL is empty"}
	}
	for _, token := range tokens {
		if token.Depth > MaxNesting {
			return nil, ErrTooLarge
		}
	}
	return tokens, nil
}

// node is an object of the serialised tree, whose shape depends on its "type".
type node map[string]any

func (n node) text(key string) string { value, _ := n[key].(string); return value }
func (n node) flag(key string) bool   { value, _ := n[key].(bool); return value }
func (n node) child(key string) node  { value, _ := n[key].(map[string]any); return value }
func (n node) texts(key string) []string {
	return elements[string](n[key])
}

func (n node) list(key string) []node {
	var nodes []node
	for _, object := range elements[map[string]any](n[key]) {
		nodes = append(nodes, object)
	}
	return nodes
}

func elements[T any](list any) []T {
	items, _ := list.([]any)
	var typed []T
	for _, item := range items {
		if value, ok := item.(T); ok {
			typed = append(typed, value)
		}
	}
	return typed
}
