package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"joinery/engine"
)

// The outcomes of a question or draft.
const (
	right         = "right"
	wrongFlagged  = "wrong_flagged"
	silentlyWrong = "silently_wrong"
	declined      = "declined"
	failed        = "failed"
)

// Record is the outcome of one item in one arm of a suite.
type Record struct {
	Suite    string `json:"suite"`
	Arm      string `json:"arm"`
	Set      string `json:"set"`
	Database string `json:"database"`
	ID       string `json:"id"`
	Outcome  string `json:"outcome"`
	// Flagged says that an error or warning came with the rows.
	Flagged  bool             `json:"flagged,omitempty"`
	Question string           `json:"question,omitempty"`
	Expected string           `json:"expected,omitempty"`
	SQL      string           `json:"sql,omitempty"`
	Findings []engine.Finding `json:"findings,omitempty"`
	Repairs  []engine.Repair  `json:"repairs,omitempty"`
	Steps    []engine.Step    `json:"steps,omitempty"`
	Usage    engine.Usage     `json:"usage,omitzero"`
	// Turn lets a stopped dialogue go on.
	Turn *engine.Turn `json:"turn,omitempty"`
}

func (r Record) key() string { return r.Suite + "\x00" + r.Arm + "\x00" + r.Database + "\x00" + r.ID }

// journal is a run's records. With a file, a stopped run goes on where it left off.
type journal struct {
	file *os.File
	done map[string]Record
	// records are those of this run's items, whether made now or read back.
	records []Record
}

func openJournal(path string) (*journal, error) {
	j := &journal{done: map[string]Record{}}
	if path == "" {
		return j, nil
	}
	earlier, err := readRecords(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, record := range earlier {
		j.done[record.key()] = record
	}
	j.file, err = os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	return j, err
}

// readRecords passes over a line that a kill cut short.
func readRecords(path string) ([]Record, error) {
	data, err := os.ReadFile(path)
	var records []Record
	for line := range bytes.Lines(data) {
		var record Record
		if json.Unmarshal(line, &record) == nil && record.Suite != "" {
			records = append(records, record)
		}
	}
	if err == nil && len(records) == 0 && len(bytes.TrimSpace(data)) > 0 {
		err = errors.New(path + " is not a run of joinery eval")
	}
	return records, err
}

// once records an item, calling score only if no earlier run did.
func (j *journal) once(record Record, score func(*Record) error) error {
	if earlier, ok := j.done[record.key()]; ok {
		j.records = append(j.records, earlier)
		return nil
	}
	if err := score(&record); err != nil || record.Outcome == "" {
		return err
	}
	if j.records = append(j.records, record); j.file == nil {
		return nil
	}
	line, err := json.Marshal(record)
	if err == nil {
		_, err = j.file.Write(append([]byte("\n"), line...))
	}
	return err
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close()
	}
}
