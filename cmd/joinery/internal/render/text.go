// Package render presents the engine's results for people and programs.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"joinery/engine"
)

// JSON writes one JSON document.
func JSON(w io.Writer, document any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// The encoder escapes only the controls below the space, and terminals obey U+0080 to U+009F too.
	escaped := encoded.Bytes()
	for control := rune(0x80); control <= 0x9f; control++ {
		if raw := []byte(string(control)); bytes.Contains(escaped, raw) {
			escaped = bytes.ReplaceAll(escaped, raw, fmt.Appendf(nil, `\u%04x`, control))
		}
	}
	_, err := w.Write(escaped)
	return err
}

// Safe spells out control characters, so that data cannot drive a terminal.
func Safe(text string) string { return engine.SafeText(text) }

// Lines is Safe, but keeps line breaks.
func Lines(text string) string { return engine.SafeLines(text) }

// page gathers text for a terminal, to be written at once.
type page struct{ text strings.Builder }

func (p *page) line(format string, args ...any) {
	p.text.WriteString(Lines(fmt.Sprintf(format, args...)) + "\n")
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.text.String())
	return err
}

// count spells a number of things: "1 row", "2 rows".
func count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
