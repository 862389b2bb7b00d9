package store

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"joinery/kg"
)

// The keys that every graph has. Those of its tables, relationships and metrics are listed in its summary.
const (
	summaryKey  = "summary"
	valuesKey   = "values"
	evidenceKey = "evidence"
)

// encoded is a snapshot as records.
type encoded struct{ summary, schema, values, evidence records }

// summary is a snapshot less what has keys of its own. It lists those keys, in order.
type summary struct {
	Rest          kg.Snapshot `json:"rest"`
	Tables        []string    `json:"tables"`
	Relationships []string    `json:"relationships"`
	Candidates    []string    `json:"candidates"`
	Metrics       []string    `json:"metrics"`
	Sketches      []string    `json:"sketches"`
}

// tableSketches is the evidence about one table.
type tableSketches struct {
	Table   string               `json:"table"`
	Columns map[string]kg.Sketch `json:"columns"`
}

// recordFormat gives equal values equal bytes, which is how a save knows what has not changed.
var recordFormat = json.JoinOptions(json.Deterministic(true), json.OmitZeroStructFields(true),
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func pageKey(number int) string { return fmt.Sprintf("%s/%06d", valuesKey, number) }

func encode(snapshot *kg.Snapshot) (encoded, error) {
	e := encoded{records{}, records{}, records{}, records{}}
	s := summary{Rest: *snapshot}
	s.Rest.Tables, s.Rest.Relationships, s.Rest.Candidates, s.Rest.Metrics = nil, nil, nil, nil
	var errs [8]error
	s.Tables, errs[0] = e.schema.putEach("table", snapshot.Tables, func(t *kg.Table) string { return t.Name })
	s.Relationships, errs[1] = e.schema.putEach("relationship", snapshot.Relationships, (*kg.Relationship).String)
	s.Candidates, errs[2] = e.schema.putEach("candidate", snapshot.Candidates, (*kg.Relationship).String)
	s.Metrics, errs[3] = e.schema.putEach("metric", snapshot.Metrics, func(t kg.Term) string { return t.Name })
	s.Sketches, errs[4] = e.evidence.putEach("sketches", byTable(snapshot.Evidence.Sketches), func(t tableSketches) string { return t.Table })

	otherEvidence, buffer := *snapshot.Evidence, bytes.Buffer{}
	otherEvidence.Sketches = nil
	errs[5] = gob.NewEncoder(&buffer).Encode(otherEvidence)
	e.evidence[evidenceKey] = buffer.Bytes()

	for number, page := range snapshot.Values.Pages {
		e.values[pageKey(number)] = page.Packed
	}
	e.values[valuesKey], errs[6] = json.Marshal(snapshot.Values, recordFormat)
	e.summary[summaryKey], errs[7] = json.Marshal(s, recordFormat)
	return e, errors.Join(errs[:]...)
}

func byTable(sketches map[kg.ColumnRef]kg.Sketch) []tableSketches {
	tables := map[string]tableSketches{}
	for column, sketch := range sketches {
		if tables[column.Table].Columns == nil {
			tables[column.Table] = tableSketches{column.Table, map[string]kg.Sketch{}}
		}
		tables[column.Table].Columns[column.Column] = sketch
	}
	return slices.SortedFunc(maps.Values(tables), func(a, b tableSketches) int { return cmp.Compare(a.Table, b.Table) })
}

// putEach gives each item a key, such as "table/orders", and lists the keys.
func (r records) putEach[T any](kind string, items []T, name func(T) string) ([]string, error) {
	var keys []string
	for _, item := range items {
		key := fmt.Sprintf("%s/%.500s", kind, url.PathEscape(name(item)))
		for r[key] != nil {
			key += "'"
		}
		data, err := json.Marshal(item, recordFormat)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		r[key], keys = data, append(keys, key)
	}
	return keys, nil
}

// get fails on a missing key too, since nothing is not JSON.
func (r records) get(key string, into any) error {
	if err := json.Unmarshal(r[key], into, recordFormat); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (r records) getEach[T any](keys []string, into *[]T) error {
	if len(keys) > 0 {
		*into = make([]T, len(keys))
	}
	return inParallel(len(keys), func(i int) error { return r.get(keys[i], &(*into)[i]) })
}

func decode(r records, withEvidence bool) (*kg.Snapshot, error) {
	var s summary
	if err := r.get(summaryKey, &s); err != nil {
		return nil, err
	}
	snapshot := &s.Rest
	var work errgroup.Group
	work.Go(func() error { return r.getEach(s.Tables, &snapshot.Tables) })
	work.Go(func() error { return r.getEach(s.Relationships, &snapshot.Relationships) })
	work.Go(func() error { return r.getEach(s.Candidates, &snapshot.Candidates) })
	work.Go(func() error { return r.getEach(s.Metrics, &snapshot.Metrics) })
	work.Go(func() (err error) { snapshot.Values, err = decodeValues(r); return err })
	if withEvidence {
		work.Go(func() (err error) { snapshot.Evidence, err = decodeEvidence(r, s.Sketches); return err })
	}
	return snapshot, work.Wait()
}

func decodeValues(r records) (*kg.ValueIndex, error) {
	values := &kg.ValueIndex{}
	if err := r.get(valuesKey, values); err != nil {
		return nil, err
	}
	for number, page := range values.Pages {
		page.Packed = r[pageKey(number)]
		if page.Packed == nil {
			return nil, fmt.Errorf("%s is missing", pageKey(number))
		}
	}
	return values, nil
}

func decodeEvidence(r records, sketchKeys []string) (*kg.Evidence, error) {
	evidence := &kg.Evidence{Sketches: map[kg.ColumnRef]kg.Sketch{}}
	var tables []tableSketches
	if err := errors.Join(gob.NewDecoder(bytes.NewReader(r[evidenceKey])).Decode(evidence), r.getEach(sketchKeys, &tables)); err != nil {
		return nil, err
	}
	for _, table := range tables {
		for column, sketch := range table.Columns {
			evidence.Sketches[kg.ColumnRef{Table: table.Table, Column: column}] = sketch
		}
	}
	return evidence, nil
}
