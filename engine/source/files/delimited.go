package files

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"joinery/kg"
)

const (
	headBytes = 256 << 10
	// Rows are handed from the parser to their reader in batches that grow to this many cells.
	batchCells = 1 << 17
)

// readText calls read with a file's text as UTF-8.
func readText(path, encoding string, read func(text *bufio.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var raw io.Reader = file
	if _, gzipped := extension(path); gzipped {
		if raw, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return err
		}
		decoder = named.NewDecoder()
	}
	return read(bufio.NewReaderSize(transform.NewReader(bufio.NewReaderSize(raw, headBytes), unicode.BOMOverride(decoder)), headBytes))
}

func notUTF8(path string, line int) error {
	return fmt.Errorf("row %d is not UTF-8, and nothing in the file says what it is: %s, or whichever encoding it has",
		line, advice(path, "encoding: windows-1252"))
}

// delimited is how a text file splits into rows.
type delimited struct {
	*sheet
	// oldMac says that lines end in a bare CR, and spaced that a space stands between a separator and a quote.
	oldMac, spaced bool
}

func openDelimited(path string, settings kg.FileSettings) (*sheet, error) {
	d := &delimited{sheet: &sheet{path: path, settings: settings}}
	err := readText(path, settings.Encoding, func(text *bufio.Reader) error {
		head, err := text.Peek(headBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if firstLine, _, _ := bytes.Cut(head, []byte("\n")); bytes.Count(firstLine, []byte{0}) > len(firstLine)/4 {
			return fmt.Errorf("it is not text, or is UTF-16 without a byte-order mark; if so, %s", advice(path, "encoding: utf-16le"))
		}
		d.oldMac = bytes.Count(head, []byte("\r")) > 2*bytes.Count(head, []byte("\n"))+bytes.Count(head, []byte("\r\r\n"))
		d.separator, _ = utf8.DecodeRuneInString(settings.Separator)
		if settings.Separator == "" {
			d.separator = d.findSeparator(head)
		}
		d.spaced = d.separator != '\t' && hasSpacesBeforeQuotes(string(head), string(d.separator))
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, gzipped := extension(path)
	d.plain, d.each = !gzipped && settings.Encoding == "" && !d.oldMac && !d.spaced, d.eachRow
	return d.sheet, d.findHeader()
}

// hasSpacesBeforeQuotes reports whether a space follows each separator of the first line, and somewhere a quote follows that.
func hasSpacesBeforeQuotes(head, separator string) bool {
	firstLine, _, _ := strings.Cut(head, "\n")
	separators := strings.Count(firstLine, separator)
	allSpaced := separators > 0 && strings.Count(firstLine, separator+" ") == separators
	return allSpaced && strings.Contains(head, separator+` "`)
}

func (d *delimited) parser(text io.Reader, separator rune, lazy bool) *csv.Reader {
	if d.oldMac {
		returns := runes.Predicate(func(r rune) bool { return r == '\r' })
		text = transform.NewReader(text, runes.If(returns, runes.Map(func(rune) rune { return '\n' }), nil))
	}
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = separator, -1, true
	parser.LazyQuotes, parser.TrimLeadingSpace = lazy, d.spaced
	return parser
}

// findSeparator picks the one that splits the most rows into the same number of values. The comma loses a tie, being common inside values.
func (d *delimited) findSeparator(head []byte) rune {
	best, bestScore := ',', 0
	for _, separator := range "\t;|," {
		parser := d.parser(bytes.NewReader(head), separator, true)
		var widths []int
		for record, err := parser.Read(); err == nil && len(widths) < headRows; record, err = parser.Read() {
			widths = append(widths, len(record))
		}
		rowsOf, score := map[int]int{}, 0
		for _, width := range widths {
			rowsOf[width]++
			if width > 1 {
				score = max(score, rowsOf[width])
			}
		}
		// A few values of a lone column may contain any character.
		if score > bestScore && (widths[0] > 1 || score*3 >= len(widths) && score > 1) {
			best, bestScore = separator, score
		}
	}
	return best
}

// eachRow parses on another core than the one that visits the rows.
func (d *delimited) eachRow(visit func(row) error) error {
	batches, stop := make(chan []row, 4), make(chan struct{})
	var parseErr error
	var odd bool
	go func() {
		defer close(batches)
		odd, parseErr = d.parse(func(batch []row) bool {
			select {
			case batches <- batch:
				return true
			case <-stop:
				return false
			}
		})
	}()
	var err error
	for batch := range batches {
		for i := 0; i < len(batch) && err == nil; i++ {
			if err = visit(batch[i]); err != nil {
				close(stop)
			}
		}
	}
	d.plain = d.plain && !odd
	if err != nil {
		return err
	}
	return parseErr
}

// parse reads strictly. At a stray quote, as in 5" nail, it goes on leniently, and reports that it did.
func (d *delimited) parse(send func([]row) bool) (lenient bool, err error) {
	lastLine := 0
	for {
		err = readText(d.path, d.settings.Encoding, func(text *bufio.Reader) error {
			return d.parseFrom(d.parser(text, d.separator, lenient), &lastLine, send)
		})
		if lenient || !errors.Is(err, csv.ErrBareQuote) {
			break
		}
		lenient = true
	}
	if mistake, ok := errors.AsType[*csv.ParseError](err); ok {
		err = unbalancedQuote(mistake.StartLine)
	}
	return lenient, err
}

func unbalancedQuote(line int) error {
	return fmt.Errorf(`row %d opens a quote that does not close at the end of its value: write a quote inside a quoted value as ""`, line)
}

// parseFrom sends the rows after lastLine, which it advances.
func (d *delimited) parseFrom(parser *csv.Reader, lastLine *int, send func([]row) bool) error {
	var batch []row
	var cells []cell
	for {
		record, err := parser.Read()
		if err == nil {
			line, _ := parser.FieldPos(0)
			if line <= *lastLine {
				continue
			}
			if err = d.checkRecord(record, line, parser.LazyQuotes); err == nil {
				if cap(cells)-len(cells) < len(record) {
					if !send(batch) {
						return nil
					}
					batch, cells = make([]row, 0, len(batch)), make([]cell, 0, max(min(batchCells, 4*cap(cells)), len(record)))
				}
				for _, text := range record {
					cells = append(cells, cell{text: text})
				}
				batch, *lastLine = append(batch, row{line, slices.Clip(cells[len(cells)-len(record):])}), line
				continue
			}
		}
		if !send(batch) || errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}

func (d *delimited) checkRecord(record []string, line int, lenient bool) error {
	for _, text := range record {
		if !utf8.ValidString(text) {
			return notUTF8(d.path, line)
		}
		// Read leniently, a quote that is never closed would swallow the rows below it.
		if lenient && strings.Contains(text, "\n") && strings.Contains(text, string(d.separator)) {
			return unbalancedQuote(line)
		}
	}
	return nil
}
