package workspace

import (
	"strings"
	"unicode/utf8"

	"joinery/engine/internal/failure"
	"joinery/kg/link"
)

// MaxQuestionLength is the most characters in a question.
const MaxQuestionLength = 4000

// Link finds what a question refers to.
func (v *View) Link(question string) (*link.Question, error) {
	if err := CheckQuestion(question); err != nil {
		return nil, err
	}
	return v.Linker().Link(strings.TrimSpace(question), v.Today()), nil
}

// CheckQuestion refuses a question that is empty, too long or not text.
func CheckQuestion(question string) error {
	switch length := utf8.RuneCountInString(question); {
	case strings.TrimSpace(question) == "":
		return failure.Invalid("the question is empty")
	case length > MaxQuestionLength:
		return failure.Invalid("the question has %d characters, and the limit is %d", length, MaxQuestionLength)
	case !utf8.ValidString(question):
		return failure.Invalid("the question is not valid UTF-8")
	}
	return nil
}
