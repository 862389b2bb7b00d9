package infer

import (
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// phrase is a name as words in the singular.
type phrase []string

func readPhrase(name string) phrase { return singulars(words.Apart(name)) }

// says reports whether any of the words is in the set.
func (p phrase) says(set map[string]bool) bool {
	return slices.ContainsFunc(p, func(word string) bool { return set[word] })
}

// saysOnly reports whether every word is a number or in one of the sets.
func (p phrase) saysOnly(sets ...map[string]bool) bool {
	return !slices.ContainsFunc(p, func(word string) bool {
		return !words.HasDigit(word) && !slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[word] })
	})
}

func (p phrase) has(word string) bool { return slices.Contains(p, word) }
func (p phrase) glued() string        { return strings.Join(p, "") }
func (p phrase) String() string       { return strings.Join(p, " ") }

func (p phrase) last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

// entity is a table with its names read and its relationships to hand.
type entity struct {
	*kg.Table
	tableName
	fields  []*field
	parents []parent
	// referenced says that another table refers to this one, and not merely shares its dates.
	referenced bool
}

// parent is a table that each row of another has at most one row of.
type parent struct {
	*entity
	by *kg.Relationship
}

// field is a column with its name read.
type field struct {
	*kg.Column
	columnName
	of *entity
	// refers is the table that the column, alone or with others, points at.
	refers *entity
}

func readEntities(schema *kg.Schema) []*entity {
	entities, byName := make([]*entity, len(schema.Tables)), map[string]*entity{}
	for i, table := range schema.Tables {
		entities[i] = readEntity(table)
		byName[table.Name] = entities[i]
	}
	for _, r := range schema.Relationships {
		child, to := byName[r.Table], byName[r.RefTable]
		for _, name := range r.Columns {
			if f := child.field(name); f.refers == nil || len(r.Columns) == 1 {
				f.refers = to
			}
		}
		if child != to && r.Cardinality != kg.ManyToMany {
			child.parents = append(child.parents, parent{to, r})
			to.referenced = to.referenced || !to.Column(r.RefColumns[0]).Kind.IsTime()
		}
	}
	return entities
}

func readEntity(table *kg.Table) *entity {
	e := &entity{Table: table, tableName: readTableName(table)}
	for _, column := range table.Columns {
		e.fields = append(e.fields, &field{Column: column, columnName: readColumnName(column.Name, e.tableName), of: e})
	}
	return e
}

// field finds a column by its exact name, or returns nil.
func (e *entity) field(name string) *field {
	return e.first(func(f *field) bool { return f.Name == name })
}

func (e *entity) first(test func(*field) bool) *field { return firstOf(e.fields, test) }

// firstOf is the first column that passes a test, or nil.
func firstOf(fields []*field, test func(*field) bool) *field {
	if at := slices.IndexFunc(fields, test); at >= 0 {
		return fields[at]
	}
	return nil
}

func (e *entity) all(test func(*field) bool) []*field {
	return slices.DeleteFunc(slices.Clone(e.fields), func(f *field) bool { return !test(f) })
}

// best is the column with the highest score above zero, or nil. Of equals it is the first.
func best(fields []*field, score func(*field) float64) *field {
	var chosen *field
	highest := 0.0
	for _, f := range fields {
		if s := score(f); s > highest {
			chosen, highest = f, s
		}
	}
	return chosen
}

// header is the parent whose lines the table's rows are. Its entity is nil if there is none.
func (e *entity) header() parent {
	for _, p := range e.parents {
		if p.Name == e.Header {
			return p
		}
	}
	return parent{}
}

// soleParents are the parents that are reached in only one way, so that a formula can name their columns.
func (e *entity) soleParents() []parent {
	return slices.DeleteFunc(slices.Clone(e.parents), func(p parent) bool {
		return slices.ContainsFunc(e.parents, func(other parent) bool { return other.entity == p.entity && other.by != p.by })
	})
}

func (f *field) ref() kg.ColumnRef { return kg.ColumnRef{Table: f.of.Name, Column: f.Name} }

func (f *field) inKey() bool { return slices.Contains(f.of.PrimaryKey, f.Name) }

// variety is the number of distinct values for each row of the table.
func (f *field) variety() float64 { return float64(f.Distinct) / float64(max(f.of.Rows, 1)) }

func (f *field) bounds() (low, high float64) {
	low, _ = strconv.ParseFloat(f.Min, 64)
	high, _ = strconv.ParseFloat(f.Max, 64)
	return low, high
}

// holdsWord reports whether any of a categorical column's values has a word of the set.
func (f *field) holdsWord(set map[string]bool) bool {
	return slices.ContainsFunc(f.Values, func(value string) bool { return phrase(singulars(words.OfName(value))).says(set) })
}

func namesOf(fields []*field) []string {
	var names []string
	for _, f := range fields {
		names = append(names, f.Name)
	}
	return names
}
