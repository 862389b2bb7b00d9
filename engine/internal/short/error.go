package short

import "fmt"

// Code is the kind of an Error.
type Code string

// The reasons why a short query cannot be compiled.
const (
	UnknownName Code = "unknown_name"
	Ambiguous   Code = "ambiguous"
	NoRoute     Code = "no_route"
	NoDate      Code = "no_date"
	Unclear     Code = "unclear"
)

// Error is a short query that has no single meaning. Its message says what to write.
type Error struct {
	Code    Code
	Message string
	// Choices are the readings of an ambiguous query.
	Choices []Choice
}

func (e *Error) Error() string { return e.Message }

// Choice is one reading of an ambiguous name.
type Choice struct {
	// Label is the name, spelled so that it has only this reading.
	Label string `json:"label"`
	// Query is the whole query with that spelling. It is empty if the name is in a term's definition.
	Query string `json:"query,omitempty"`
}

// abort carries an error out of the compiler's recursion, as a panic that never leaves the package.
type abort struct{ error }

func fail(code Code, format string, args ...any) {
	panic(abort{&Error{Code: code, Message: fmt.Sprintf(format, args...)}})
}

// catch is deferred by each function that the package exports, to return the error of an abort.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case abort:
		*err = cause.error
	default:
		panic(cause)
	}
}
