package chat

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"joinery/engine"
)

// lineReader edits lines on a terminal, and otherwise just reads them.
type lineReader struct {
	editor *liner.State
	plain  *bufio.Reader
}

func newLineReader(in io.Reader, e *engine.Engine, completions []string) lineReader {
	if in != os.Stdin || !term.IsTerminal(int(os.Stdin.Fd())) {
		return lineReader{plain: bufio.NewReader(in)}
	}
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetWordCompleter(func(line string, position int) (head string, matches []string, tail string) {
		before := string([]rune(line)[:position])
		start := strings.LastIndexByte(before, ' ') + 1
		matches = slices.DeleteFunc(slices.Clone(completions), func(word string) bool {
			return !strings.HasPrefix(strings.ToLower(word), strings.ToLower(before[start:]))
		})
		return before[:start], matches, line[len(before):]
	})
	// The history is the stored conversations' questions, so hiding a column purges it too.
	conversations, _ := e.Conversations()
	for _, conversation := range slices.Backward(conversations) {
		for _, turn := range conversation.Turns {
			editor.AppendHistory(turn.Question)
		}
	}
	return lineReader{editor: editor}
}

func (r lineReader) interactive() bool { return r.editor != nil }

// read gives the next line, which on a terminal starts out as the suggestion. Ctrl-C gives an empty one.
func (r lineReader) read(prompt, suggestion string) (string, error) {
	if r.editor == nil {
		line, err := r.plain.ReadString('\n')
		if line != "" {
			return line, nil
		}
		return "", err
	}
	line, err := r.editor.PromptWithSuggestion(prompt, suggestion, -1)
	if errors.Is(err, liner.ErrPromptAborted) {
		return "", nil
	}
	if len(line) > 1 {
		r.editor.AppendHistory(line)
	}
	return line, err
}

func (r lineReader) close() {
	if r.editor != nil {
		_ = r.editor.Close()
	}
}
