package files

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"encoding/json/jsontext"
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
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), lenientJSON...)
	_, _ = decoder.ReadToken()
	for key, _ := decoder.ReadToken(); key.Kind() == '"'; key, _ = decoder.ReadToken() {
		name := key.String()
		value, _ := decoder.ReadValue()
		end := int(decoder.InputOffset())
		members = append(members, member{name, object[end-len(value) : end]})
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
	head = bytes.TrimSpace(head)
	if len(head) == 0 {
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
	keys := &recordKeys{lastRecord: map[string]int{}, lastInAnyCase: map[string]int{}, together: map[string]bool{}, repeated: map[string]int{}}
	err := records(func(number int, record json.RawMessage) error {
		for _, m := range membersOf(record) {
			keys.add(m.name, number)
		}
		if len(keys.spellings) > maxColumns {
			return fmt.Errorf("its records have more than %d different keys", maxColumns)
		}
		return ctx.Err()
	})
	if err == nil && len(keys.spellings) == 0 {
		err = errEmpty
	}
	if object != nil {
		s.note(false, "the rows are those of the member %q", object[0])
	}
	positions := keys.nameColumns(s)
	s.each = func(visit func(row) error) error {
		return records(func(number int, record json.RawMessage) error {
			cells := make([]cell, len(s.names))
			for _, m := range membersOf(record) {
				cells[positions[m.name]] = jsonCell(m.value)
			}
			return visit(row{number, cells})
		})
	}
	return s, err
}

// recordKeys are the keys of a file's records, which count from 1.
type recordKeys struct {
	// spellings are in the order they were met.
	spellings []string
	// lastRecord is where each spelling was last met, and lastInAnyCase the same for keys in lower case.
	lastRecord, lastInAnyCase map[string]int
	// together are the keys, in lower case, that some record spells in two ways.
	together map[string]bool
	// repeated gives a record that has a spelling twice.
	repeated map[string]int
}

func (k *recordKeys) add(spelling string, record int) {
	key := strings.ToLower(spelling)
	switch {
	case k.lastRecord[spelling] == record:
		k.repeated[spelling] = record
	case k.lastInAnyCase[key] == record:
		k.together[key] = true
	}
	if k.lastRecord[spelling] == 0 {
		k.spellings = append(k.spellings, spelling)
	}
	k.lastRecord[spelling], k.lastInAnyCase[key] = record, record
}

// nameColumns makes one column of the keys that differ only in case, unless some record has both. It gives each spelling's column.
func (k *recordKeys) nameColumns(s *sheet) map[string]int {
	positions, firstOfKey := map[string]int{}, map[string]int{}
	for _, spelling := range k.spellings {
		key := strings.ToLower(spelling)
		first, known := firstOfKey[key]
		if known && !k.together[key] {
			positions[spelling] = first
			s.note(false, "the keys %q and %q are read as one column", s.written[first], spelling)
			continue
		}
		if known {
			s.noteColumn(s.written[first], "lacks the values of the key %q, which is a column of its own because some record has both", spelling)
		} else {
			firstOfKey[key] = len(s.written)
		}
		positions[spelling], s.written = len(s.written), append(s.written, spelling)
	}
	s.names = distinctNames(s.written)
	for _, spelling := range k.spellings {
		if record := k.repeated[spelling]; record > 0 {
			s.noteColumn(s.names[positions[spelling]], "has two values in record %d, of which the last is read", record)
		}
	}
	return positions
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
		_ = json.Unmarshal(value, &text)
		if text == "" {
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
