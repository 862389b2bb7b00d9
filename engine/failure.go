package engine

import "joinery/engine/internal/failure"

// Failure is an error with a stable code.
type Failure = failure.Failure

// The codes of a Failure that callers commonly act on.
const (
	CodeInvalid   = failure.CodeInvalid
	CodeRefused   = failure.CodeRefused
	CodeSQL       = failure.CodeSQL
	CodeCancelled = failure.CodeCancelled
	CodeTimeout   = failure.CodeTimeout
)

// FailureOf gives the code of any error that an Engine returns.
func FailureOf(err error) *Failure { return failure.Of(err) }
