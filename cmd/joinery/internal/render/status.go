package render

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"

	"joinery/engine"
)

// StatusLine shows progress on one line of a terminal. Anywhere else it shows only notices.
type StatusLine struct {
	mu    sync.Mutex
	w     io.Writer
	width int
	shown bool
}

// NewStatusLine shows progress on w.
func NewStatusLine(w io.Writer) *StatusLine {
	s := &StatusLine{w: w}
	if file, ok := w.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		s.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return s
}

// Show replaces the line with an event.
func (s *StatusLine) Show(event engine.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clear()
	message := Safe(event.Message)
	if event.Total > 0 {
		message = fmt.Sprintf("[%d/%d] %s", event.Done+1, event.Total, message)
	}
	if event.Stage == engine.Notice {
		_, _ = fmt.Fprintln(s.w, message)
	} else if s.shown = s.width > 0; s.shown {
		_, _ = fmt.Fprint(s.w, text.Snip(message+"…", s.width-1, "…"))
	}
}

// Clear removes the line.
func (s *StatusLine) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clear()
}

func (s *StatusLine) clear() {
	if s.shown {
		_, _ = fmt.Fprint(s.w, "\r\x1b[K")
	}
	s.shown = false
}
