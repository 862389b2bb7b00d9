package server

import (
	"context"
	"fmt"
	"strings"

	"joinery/engine/source"
)

func syntaxError(format string, args ...any) error {
	return &source.QueryError{Message: "syntax error: " + fmt.Sprintf(format, args...)}
}

func onlyReading(keyword string) error {
	return source.Refuse("only reading with SELECT is allowed, and this SQL contains %s", strings.ToUpper(keyword))
}

func outside(name string) error {
	return source.Refuse("%s is not one of the tables, and nothing outside them can be read", name)
}

// ErrUnconfined refuses SQL in which the server found a table that the rewriter did not.
var ErrUnconfined = source.Refuse("this SQL reads a table in a way that cannot be confined: name each one after FROM or JOIN")

// Unavailable explains a failure to talk to a server, unless the caller gave up first.
func Unavailable(ctx context.Context, server string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fmt.Errorf("%w: %s: %w", source.ErrUnavailable, server, err)
}

// Exhausted explains a query that a server gave up for want of memory, or at a limit on what may be read.
func Exhausted(server, message string) error {
	return fmt.Errorf("%w: %s: %s", source.ErrExhausted, server, message)
}

// OutOfTime explains a query that a server ended itself.
func OutOfTime(message string) error {
	return fmt.Errorf("the server ended the query, and --timeout cannot raise its own limit (%s): %w", message, context.DeadlineExceeded)
}
