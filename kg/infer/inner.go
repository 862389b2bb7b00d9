package infer

import (
	"slices"

	"joinery/kg"
)

// InnerKeys finds the columns that refer to something with several rows: an order inside a flat table, or a customer
// in a table of versions. The tables' grains must be known.
func InnerKeys(schema *kg.Schema, measure Measure) ([]*kg.Relationship, error) {
	entities := readEntities(schema)
	owners := map[string][]*field{}
	for _, e := range entities {
		for _, key := range e.all(isInnerKey) {
			owners[innerName(key)] = append(owners[innerName(key)], key)
		}
	}
	var found []*kg.Relationship
	for _, e := range entities {
		for _, f := range e.all(func(f *field) bool {
			return f.refers == nil && !isInnerKey(f) && f.Role != kg.Measure && f.Distinct > 0
		}) {
			r, err := linkToOwner(f, owners[innerName(f)], measure)
			if err != nil {
				return nil, err
			}
			if r != nil {
				found = append(found, r)
			}
		}
	}
	return withoutRepeats(found, schema.Relationships), nil
}

// isInnerKey reports whether a column identifies something that its table says more about.
func isInnerKey(f *field) bool {
	key := []string{f.Name}
	described := slices.ContainsFunc(f.of.Things, func(thing kg.Thing) bool {
		return slices.Equal(thing.Key, key) && (len(thing.Columns) > 0 || f.of.noun.has(f.subject.last()))
	})
	return f.refers == nil && (described || f.of.History != nil && slices.Equal(f.of.History.Key, key))
}

// innerName is the same for "Order ID" and "order_no", and for "id" in orders.
func innerName(f *field) string {
	if f.glued == "" || nameWords[f.glued] {
		return f.of.noun.glued()
	}
	return f.glued
}

func linkToOwner(f *field, owners []*field, measure Measure) (*kg.Relationship, error) {
	for _, key := range owners[:min(len(owners), maxParents)] {
		if key.of == f.of || key.of.family != f.of.family && key.Kind != kg.Text {
			continue
		}
		link := kg.Link{Table: f.of.Name, Columns: []string{f.Name}, RefTable: key.of.Name, RefColumns: []string{key.Name}}
		matched, err := measure(link)
		if err != nil {
			return nil, err
		}
		if matched >= minCompositeMatched {
			return &kg.Relationship{
				Link: link, Origin: kg.Inferred, Cardinality: kg.ManyToMany, Confidence: confidence(2.5), Matched: matched,
				Evidence: []string{"names something that has several rows in " + key.of.Name},
			}, nil
		}
	}
	return nil, nil
}
