package files

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"joinery/kg"
)

// listJSON finds one table in a list or stream of records, and in a lone object one for each member that is a list of records.
func listJSON(ctx context.Context, path string, settings Settings) (*Listing, error) {
	var objects [][]string
	if ext, _ := extension(path); ext == ".json" {
		members, err := loneObject(path, settings.For(path, nil))
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			if bytes.HasPrefix(member.value, []byte("[")) && bytes.HasPrefix(bytes.TrimSpace(member.value[1:]), []byte("{")) {
				objects = append(objects, []string{member.name})
			}
		}
	}
	if objects == nil {
		objects = [][]string{nil}
	}
	listing := &Listing{}
	for _, object := range objects {
		s, err := openJSON(ctx, path, object, settings.For(path, object))
		if err != nil {
			return nil, err
		}
		listing.Tables = append(listing.Tables, s.table(JSON, object, len(objects) == 1))
	}
	return listing, nil
}

type member struct {
	name  string
	value json.RawMessage
}

// membersOf splits an object that is known to be valid.
func membersOf(object json.RawMessage) []member {
	var members []member
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token()
	for decoder.More() {
		token, _ := decoder.Token()
		next := member{name: fmt.Sprint(token)}
		_ = decoder.Decode(&next.value)
		members = append(members, next)
	}
	return members
}

// loneObject gives the members of a file that is one object, and else none.
func loneObject(path string, settings kg.FileSettings) (members []member, err error) {
	err = readText(path, settings.Encoding, func(text *bufio.Reader) error {
		var object json.RawMessage
		decoder := json.NewDecoder(text)
		if firstByte(text) == '{' && decoder.Decode(&object) == nil && !decoder.More() {
			members = membersOf(object)
		}
		return nil
	})
	return members, err
}

func firstByte(text *bufio.Reader) byte {
	head, _ := text.Peek(text.Size())
	if head = bytes.TrimSpace(head); len(head) == 0 {
		return 0
	}
	return head[0]
}

func openJSON(ctx context.Context, path string, object []string, settings kg.FileSettings) (*sheet, error) {
	s := &sheet{path: path, settings: settings}
	records := func(visit func(number int, record json.RawMessage) error) error {
		if object == nil {
			return readText(path, settings.Encoding, func(text *bufio.Reader) error { return eachRecord(path, text, visit) })
		}
		members, err := loneObject(path, settings)
		if at := slices.IndexFunc(members, func(m member) bool { return m.name == object[0] }); at >= 0 {
			return eachRecord(path, bufio.NewReader(bytes.NewReader(members[at].value)), visit)
		}
		return errors.Join(err, fmt.Errorf("it has no member %q", object[0]))
	}
	positions := map[string]int{}
	err := records(func(_ int, record json.RawMessage) error {
		for _, m := range membersOf(record) {
			if _, known := positions[m.name]; !known {
				positions[m.name], s.names = len(s.names), append(s.names, m.name)
			}
		}
		if len(s.names) > maxColumns {
			return fmt.Errorf("its records have more than %d different keys", maxColumns)
		}
		return ctx.Err()
	})
	if err == nil && len(s.names) == 0 {
		err = errEmpty
	}
	s.written = s.names
	if s.names = distinctNames(s.names); object != nil {
		s.note(false, "the rows are those of the member %q", object[0])
	}
	s.each = func(visit func(row) error) error {
		return records(func(number int, record json.RawMessage) error {
			var values map[string]json.RawMessage
			if err := json.Unmarshal(record, &values); err != nil {
				return err
			}
			cells := make([]cell, len(positions))
			for name, value := range values {
				cells[positions[name]] = jsonCell(value)
			}
			return visit(row{number, cells})
		})
	}
	return s, err
}

// eachRecord visits the objects of a list, or of a stream such as JSON Lines.
func eachRecord(path string, text *bufio.Reader, visit func(number int, record json.RawMessage) error) error {
	decoder, number := json.NewDecoder(text), 1
	invalid := func(err error) error {
		return fmt.Errorf("record %d is not valid JSON: %w", number, err)
	}
	listed := firstByte(text) == '['
	if listed {
		_, _ = decoder.Token()
	}
	for ; decoder.More(); number++ {
		var record json.RawMessage
		switch err := decoder.Decode(&record); {
		case err != nil:
			return invalid(err)
		case !utf8.Valid(record):
			return notUTF8(path, number)
		case record[0] != '{':
			return fmt.Errorf("record %d is not an object, so it has no column names", number)
		}
		if err := visit(number, record); err != nil {
			return err
		}
	}
	if listed {
		if _, err := decoder.Token(); err != nil {
			return invalid(fmt.Errorf("the list is not closed: %w", err))
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return invalid(errors.Join(err, errors.New("something follows the last record")))
	}
	return nil
}

func jsonCell(value json.RawMessage) cell {
	switch value[0] {
	case 'n':
		return cell{}
	case 't', 'f':
		return cell{text: string(value)}
	case '[', '{':
		var compact bytes.Buffer
		_ = json.Compact(&compact, value)
		return cell{compact.String(), nestedJSON}
	case '"':
		var text string
		if _ = json.Unmarshal(value, &text); text == "" {
			return cell{kind: emptyText}
		}
		return cell{text: text}
	}
	return numberCell(string(value))
}

// numberCell takes a number that a program wrote, in which 1e5 is not a code.
func numberCell(text string) cell {
	if at := strings.IndexAny(text, "eE"); at > 0 && !strings.Contains(text, ".") {
		text = text[:at] + ".0" + text[at:]
	}
	return cell{text, exactNumber}
}
