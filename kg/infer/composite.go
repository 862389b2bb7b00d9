package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

const minCompositeMatched = 0.95

// compositeLinks finds the tables that hold a counterpart for every column of another's composite key.
func compositeLinks(tables []*kg.Table, ends []*end, single []*kg.Relationship, measure Measure) ([]*kg.Relationship, error) {
	g := kg.New(kg.Schema{Tables: tables, Relationships: single}, nil, kg.Knowledge{})
	byTable := map[*kg.Table][]*end{}
	for _, e := range ends {
		byTable[e.of.Table] = append(byTable[e.of.Table], e)
	}
	var found []*kg.Relationship
	for _, parent := range tables {
		key := compositeKey(parent, byTable[parent])
		if key == nil || isPanel(g, key) {
			continue
		}
		for _, child := range tables {
			columns, least := counterparts(g, key, byTable[child])
			if child == parent || columns == nil {
				continue
			}
			link := kg.Link{Table: child.Name, Columns: columns, RefTable: parent.Name, RefColumns: parent.PrimaryKey}
			matched, err := measure(link)
			if err != nil {
				return nil, err
			}
			if matched >= least {
				found = append(found, compositeRelationship(link, child, parent, matched))
			}
		}
	}
	return oneParentEach(withoutRepeats(found, nil)), nil
}

func compositeRelationship(link kg.Link, child, parent *kg.Table, matched float64) *kg.Relationship {
	// Where the link holds both ways, the table with more rows is the parent.
	odds := 3.0
	if child.Rows < parent.Rows {
		odds = 4
	}
	return &kg.Relationship{
		Link: link, Origin: kg.Inferred, Cardinality: Cardinality(link, child, parent),
		Confidence: confidence(odds), Matched: matched, Evidence: []string{"has every column of the parent's key"},
	}
}

// compositeKey gives the parts of a key of several columns, or nil.
func compositeKey(table *kg.Table, ends []*end) []*end {
	var key []*end
	for _, name := range table.PrimaryKey {
		if at := slices.IndexFunc(ends, func(e *end) bool { return e.Name == name }); at >= 0 {
			key = append(key, ends[at])
		}
	}
	if len(key) < 2 || len(key) < len(table.PrimaryKey) {
		return nil
	}
	return key
}

// isPanel recognises a table with a row for most combinations of its key, such as each shop in each year.
// Any other table's combinations are in it by chance. One that numbers its own rows within a parent is no panel.
func isPanel(g *kg.Graph, key []*end) bool {
	combinations := 1.0
	for _, part := range key {
		if part.keyLike && part.ownsName() && g.Reference(part.ref()) == nil {
			return false
		}
		combinations *= float64(part.Distinct)
	}
	rows := key[0].of.Rows
	return float64(rows) > 0.5*combinations && rows > 30
}

// oneParentEach drops a link to a table whose own key refers onwards to a parent that the child also has.
func oneParentEach(found []*kg.Relationship) []*kg.Relationship {
	linked := map[[2]string]bool{}
	for _, r := range found {
		linked[[2]string{r.Table, r.RefTable}] = true
	}
	return slices.DeleteFunc(slices.Clone(found), func(r *kg.Relationship) bool {
		return slices.ContainsFunc(found, func(onward *kg.Relationship) bool {
			return onward.Table == r.RefTable && len(onward.Columns) == len(r.Columns) && linked[[2]string{r.Table, onward.RefTable}]
		})
	})
}

// counterparts finds the child's column for each part of a key, and says what share of rows must match.
// A part has the same name or refers to the same parent. If one does, the others may merely be named alike, and then all rows must match.
func counterparts(g *kg.Graph, key, child []*end) (columns []string, least float64) {
	columns, least = make([]string, len(key)), minCompositeMatched
	find := func(part *end, test func(*end) bool) string {
		at := slices.IndexFunc(child, func(c *end) bool {
			return c.sketch.Whole == part.sketch.Whole && !slices.Contains(columns, c.Name) && test(c)
		})
		if at < 0 {
			return ""
		}
		return child[at].Name
	}
	for i, part := range key {
		columns[i] = find(part, func(c *end) bool { return c.whole == part.whole && len(part.glued) > 1 })
		if columns[i] == "" && g.Reference(part.ref()) != nil {
			columns[i] = find(part, func(c *end) bool { return g.Reference(c.ref()) != nil && g.SameDomain(c.ref(), part.ref()) })
		}
	}
	if !slices.ContainsFunc(columns, func(name string) bool { return name != "" }) {
		return nil, 0
	}
	for i, part := range key {
		if columns[i] != "" {
			continue
		}
		columns[i], least = find(part, func(c *end) bool { return g.Reference(c.ref()) == nil && resembles(c, part) }), 1
		if columns[i] == "" {
			return nil, 0
		}
	}
	return columns, least
}

// resembles recognises "order_line" for "line_no" in order lines, and "c_d_id" for "d_id" in districts.
func resembles(c, part *end) bool {
	if c.primary || c.measure && !c.subject.says(lineNumberWords) || c.sketch.Low < part.sketch.Low || c.sketch.High > part.sketch.High {
		return false
	}
	namesTable := part.glued == "" && c.keyLike && (c.likeness(part.of.noun, part.of.glued) >= 0.65 || c.subject.last() == part.of.prefix)
	endsAlike := part.glued != "" && len(c.said) > len(part.said) && slices.Equal(c.said[len(c.said)-len(part.said):], part.said)
	bothLines := c.subject.says(lineNumberWords) && (part.numbersLines || part.subject.says(lineNumberWords))
	return namesTable || endsAlike && part.keyLike || bothLines
}

var lineNumberWords = words.Set("line seq sequence position pos")
