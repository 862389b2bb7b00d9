package infer

import (
	"slices"

	"joinery/kg"
)

const minCompositeMatched = 0.95

// compositeLinks finds the tables that hold a counterpart for every column of
// another's composite key: one of the same name, or one that refers to the same parent.
func compositeLinks(tables []*kg.Table, ends []*end, single []*kg.Relationship, measure Measure) ([]*kg.Relationship, error) {
	g := kg.New(kg.Schema{Tables: tables, Relationships: single}, nil, kg.Knowledge{})
	byTable := map[*kg.Table][]*end{}
	for _, e := range ends {
		byTable[e.table] = append(byTable[e.table], e)
	}
	var found []*kg.Relationship
	for _, parent := range tables {
		if len(parent.PrimaryKey) < 2 || isPanel(parent) {
			continue
		}
		for _, child := range tables {
			columns := counterparts(g, parent.PrimaryKey, byTable[parent], byTable[child])
			if child == parent || columns == nil {
				continue
			}
			link := kg.Link{Table: child.Name, Columns: columns, RefTable: parent.Name, RefColumns: parent.PrimaryKey}
			matched, err := measure(link)
			if err != nil {
				return nil, err
			}
			if matched >= minCompositeMatched {
				// Where the link holds both ways, the table with more rows is the parent.
				odds := 3.0
				if child.Rows < parent.Rows {
					odds = 4
				}
				found = append(found, &kg.Relationship{
					Link: link, Origin: kg.Inferred, Cardinality: Cardinality(link, child, parent),
					Confidence: confidence(odds), Matched: matched, Evidence: []string{"has every column of the parent's key"},
				})
			}
		}
	}
	return oneParentEach(withoutRepeats(found, nil)), nil
}

// isPanel recognises a table with a row for most combinations of its key, such as each shop in each year.
// Any other table's combinations are in it by chance.
func isPanel(table *kg.Table) bool {
	combinations := 1.0
	for _, name := range table.PrimaryKey {
		combinations *= float64(table.Column(name).Distinct)
	}
	return float64(table.Rows) > 0.5*combinations && table.Rows > 30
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

func counterparts(g *kg.Graph, key []string, parent, child []*end) []string {
	var columns []string
	for _, name := range key {
		part := slices.IndexFunc(parent, func(e *end) bool { return e.column.Name == name })
		if part < 0 {
			return nil
		}
		p := parent[part]
		match := slices.IndexFunc(child, func(c *end) bool { return c.name.whole == p.name.whole && len(p.name.glued) > 1 })
		if match < 0 && g.Reference(p.ref()) != nil {
			match = slices.IndexFunc(child, func(c *end) bool {
				return !slices.Contains(columns, c.column.Name) && g.Reference(c.ref()) != nil && g.SameDomain(c.ref(), p.ref())
			})
		}
		if match < 0 || child[match].sketch.Whole != p.sketch.Whole {
			return nil
		}
		columns = append(columns, child[match].column.Name)
	}
	return columns
}

func (e *end) ref() kg.ColumnRef { return kg.ColumnRef{Table: e.table.Name, Column: e.column.Name} }
