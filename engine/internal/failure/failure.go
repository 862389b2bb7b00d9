// Package failure gives every error a stable code.
package failure

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/llm"
	"joinery/store"
)

// The codes of a Failure that callers commonly act on.
const (
	CodeInvalid   = "invalid_request"
	CodeRefused   = "refused"
	CodeSQL       = "sql_error"
	CodeCancelled = "cancelled"
	CodeTimeout   = "timeout"
	CodeMemory    = "out_of_memory"
)

// Failure is an error with a stable code.
type Failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Invalid is the error for a request that is wrong in itself.
func Invalid(format string, args ...any) error {
	return &Failure{CodeInvalid, fmt.Sprintf(format, args...)}
}

var failureCodes = []struct {
	cause error
	code  string
}{
	{source.ErrRefused, CodeRefused},
	{sqlast.ErrNotAQuery, CodeRefused},
	{sqlast.ErrTooLarge, CodeRefused},
	{context.Canceled, CodeCancelled},
	{context.DeadlineExceeded, CodeTimeout},
	{source.ErrUnavailable, "source_unavailable"},
	{llm.ErrNoServer, "no_ollama"},
	{llm.ErrNoModel, "no_model"},
	{llm.ErrCloud, "cloud_model"},
	{llm.ErrPromptTooLong, "prompt_too_long"},
	{store.ErrConfig, "config"},
	{store.ErrDamaged, "store_damaged"},
	{store.ErrNewer, "store_newer"},
}

// Of gives the code of any error that an Engine returns.
func Of(err error) *Failure {
	var failure *Failure
	var query *source.QueryError
	switch {
	case errors.As(err, &failure):
		return &Failure{failure.Code, err.Error()}
	case errors.As(err, &query):
		return &Failure{CodeSQL, err.Error()}
	case strings.Contains(err.Error(), syscall.ENOMEM.Error()): // Badger keeps only the text of a cause, and the store blames itself
		return &Failure{CodeMemory, "out of memory: the system would give this process no more; close other programs, or raise its limit"}
	}
	for _, known := range failureCodes {
		if errors.Is(err, known.cause) {
			return &Failure{known.code, err.Error()}
		}
	}
	return &Failure{"failed", err.Error()}
}
