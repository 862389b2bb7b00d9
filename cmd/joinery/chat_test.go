//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"joinery/llm/ollamatest"
)

// terminal is joinery on a real pseudo-terminal.
type terminal struct {
	*testing.T
	tty    *os.File
	output chan string
	unread string
}

func (w *workplace) terminal(args ...string) (*terminal, *exec.Cmd) {
	command := exec.CommandContext(w.Context(), "joinery", args...)
	command.Dir, command.Env = w.dir, slices.Concat(w.env, []string{"TERM=xterm"})
	tty, err := pty.StartWithSize(command, &pty.Winsize{Rows: 40, Cols: 200})
	must(w, err)
	w.Cleanup(func() { _ = tty.Close() })
	term := &terminal{T: w.T, tty: tty, output: make(chan string, 1000)}
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := tty.Read(buffer)
			if term.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term, command
}

// types sends keys, and waits for each text to appear in turn.
func (t *terminal) types(keys string, awaited ...string) {
	t.Helper()
	_, err := io.WriteString(t.tty, keys)
	must(t, err)
	for _, text := range awaited {
		for !strings.Contains(t.unread, text) {
			select {
			case more, open := <-t.output:
				if t.unread += more; !open {
					t.Fatalf("joinery ended before showing %q:\n%s", text, t.unread)
				}
			case <-time.After(time.Minute):
				t.Fatalf("%q never came:\n%s", text, t.unread)
			}
		}
		_, t.unread, _ = strings.Cut(t.unread, text)
	}
}

func TestChatOnATerminal(t *testing.T) {
	t.Parallel()
	const up, backspace, ctrlC, ctrlD, prompt = "\x1b[A", "\x7f", "\x03", "\x04", "\n> "
	w := newShop(t)
	term, process := w.terminal("chat", "--conversation", "talk")
	term.types("", "6 tables", prompt)
	term.types("How many orders exist?\r", "600", "SQL: SELECT count(*) FROM orders", prompt)
	term.types(up+"\r", "600", prompt)
	term.types("/edit\r", "sql> SELECT count(*) FROM orders")
	term.types(" WHERE order_id < 50111"+backspace+"\r", "10 │", prompt)
	term.types("/verify\r", "Saved in", prompt)
	term.types("/export out.csv\r", "out.csv", prompt)
	term.types("/sch\t order_items\r", "unit_price", prompt)

	w.ollama.Handle("/api/chat", ollamatest.Stall)
	term.types("How many products exist?\r", "Writing the query")
	term.types(ctrlC, "Cancelled.", prompt)
	term.types("How many orders exist?\r", "10 │", "no model was asked", prompt)
	term.types(ctrlD)
	must(t, process.Wait())
	if !strings.HasSuffix(strings.TrimSpace(w.read("out.csv")), "10") {
		t.Errorf("the export is %q", w.read("out.csv"))
	}

	term, process = w.terminal("chat")
	term.types("", prompt)
	term.types("/conversations\r", "talk (5 turns", prompt)
	term.types("/resume talk\r", "Last asked: How many orders exist?", prompt)
	term.types("bye\r", "Goodbye.")
	must(t, process.Wait())
}
