package kg

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Knowledge is what people have said about their data.
type Knowledge struct {
	// Context is free text for the model.
	Context string
	Tables  map[string]TableNotes
	Terms   []Term
	// RemovedMetrics are proposed metrics that are not wanted.
	RemovedMetrics []string
	Confirmed      []Link
	Rejected       []Link
	Verified       []Verified
	Calendar       Calendar
}

// Notes are a description and other names for a table or column.
type Notes struct {
	Description string   `json:"description,omitempty"`
	Synonyms    []string `json:"synonyms,omitempty"`
}

// TableNotes are the notes on a table and its columns.
type TableNotes struct {
	Notes `yaml:",inline"`
	// Date is the column that says when a row happened, where discovery chose another.
	Date    string           `json:"date,omitempty"`
	Columns map[string]Notes `json:"columns,omitempty"`
}

// Verified is a question with SQL that a person vouches for.
type Verified struct {
	Question string `json:"question"`
	SQL      string `json:"sql"`
}

// Calendar says where weeks and fiscal years begin. Its zero value means Monday and January.
type Calendar struct {
	// WeekStart counts days after Monday.
	WeekStart       int
	FiscalYearStart time.Month
}

// Written is what a model wrote about a table.
type Written struct {
	TableNotes
	// Metrics are those that it proposed, and that passed their tests.
	Metrics []Term `json:"metrics,omitempty"`
	// Inputs is the table's DescriptionInputs at the time.
	Inputs string `json:"inputs"`
}

// DescriptionInputs changes when a model's description of the table may no longer hold.
// More rows of the same kind do not change it.
func (t *Table) DescriptionInputs() string {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, t.Name)
	for _, column := range t.Columns {
		_, _ = fmt.Fprintln(hash, column.Name, column.Type)
		if column.Kind == Text && !column.Unique {
			_, _ = fmt.Fprintln(hash, slices.Sorted(slices.Values(column.Values)))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}

func (m *Meaning) take(notes Notes, origin Origin) {
	if notes.Description != "" && (origin == User || m.DescribedBy != Declared) {
		m.Description, m.DescribedBy = notes.Description, origin
	}
	m.Synonyms = slices.Concat(notes.Synonyms, m.Synonyms)
}

// takeTables copies only the tables that get notes, and shares the others with the schema.
func (g *Graph) takeTables(tables []*Table, written map[string]Written) {
	noted := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(written)), slices.Collect(maps.Keys(g.Knowledge.Tables))) {
		noted[strings.ToLower(name)] = true
	}
	g.Tables = make([]*Table, len(tables))
	for i, table := range tables {
		name := strings.ToLower(table.Name)
		if noted[name] {
			table = table.Clone()
		}
		g.Tables[i], g.tables[name] = table, table
	}
}

// applyWritten lays on the descriptions that still hold, and gives the metrics that came with them.
func (g *Graph) applyWritten(written map[string]Written) (metrics []Term) {
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if table := g.Table(name); table != nil && written[name].Inputs == table.DescriptionInputs() {
			g.annotate(table, written[name].TableNotes, Model)
			metrics = append(metrics, written[name].Metrics...)
		}
	}
	return metrics
}

// CanDate reports whether the column may say when a row happened: it holds a time, or may be a key to a calendar table.
func (c *Column) CanDate() bool { return c.Kind.IsTime() || c.Role == Time || c.Role == Identifier }

func (g *Graph) applyDate(table *Table, name string) {
	column := table.Column(name)
	switch {
	case name == "":
	case column == nil || !column.CanDate():
		g.Stale = append(g.Stale, fmt.Sprintf("there is no date column %s.%s", table.Name, name))
	default:
		table.Date = column.Name
	}
}

func (g *Graph) applyNotes() {
	for _, name := range slices.Sorted(maps.Keys(g.Knowledge.Tables)) {
		if table := g.Table(name); table != nil {
			g.annotate(table, g.Knowledge.Tables[name], User)
			g.applyDate(table, g.Knowledge.Tables[name].Date)
		} else {
			g.Stale = append(g.Stale, fmt.Sprintf("there is no table %s", name))
		}
	}
}

func (g *Graph) annotate(table *Table, notes TableNotes, origin Origin) {
	table.take(notes.Notes, origin)
	for _, name := range slices.Sorted(maps.Keys(notes.Columns)) {
		if column := table.Column(name); column != nil {
			column.take(notes.Columns[name], origin)
		} else if origin == User {
			g.Stale = append(g.Stale, fmt.Sprintf("there is no column %s.%s", table.Name, name))
		}
	}
}

// applyDecisions lets people's verdicts on relationships overrule what was declared or inferred.
func (g *Graph) applyDecisions(schema Schema) {
	g.Relationships, g.Candidates = []*Relationship{}, []*Relationship{}
	found := map[string]*Relationship{}
	for _, r := range slices.Concat(schema.Relationships, schema.Candidates) {
		found[r.ID()] = r
	}
	decided := map[string]bool{}
	for _, link := range g.Knowledge.Rejected {
		decided[link.ID()] = true
	}
	confirmedEnds := map[string]bool{}
	for _, link := range g.Knowledge.Confirmed {
		resolved, ok := link.Resolve(g.Table)
		if !ok {
			g.Stale = append(g.Stale, fmt.Sprintf("the relationship %s names a missing table or column", link))
		}
		if !ok || decided[link.ID()] {
			continue
		}
		confirmed := *cmp.Or(found[link.ID()], &Relationship{Link: resolved, Cardinality: ManyToOne})
		confirmed.Origin, confirmed.Confidence = User, 1
		g.Relationships = append(g.Relationships, &confirmed)
		decided[link.ID()], confirmedEnds[end(confirmed.Table, confirmed.Columns)] = true, true
	}
	for _, r := range schema.Relationships {
		switch {
		case decided[r.ID()]:
		case r.Origin == Inferred && confirmedEnds[end(r.Table, r.Columns)]:
			g.Displaced = append(g.Displaced, r)
		default:
			g.Relationships = append(g.Relationships, r)
		}
	}
	for _, r := range schema.Candidates {
		// A link that a person added is among the candidates only to keep its measurements.
		if !decided[r.ID()] && r.Origin != User {
			g.Candidates = append(g.Candidates, r)
		}
	}
}

// Rivals reports whether two links start from the same columns, which can refer to only one table.
func (l Link) Rivals(other Link) bool {
	return l.ID() != other.ID() && end(l.Table, l.Columns) == end(other.Table, other.Columns)
}

// Resolve spells a link as the tables do. It fails if a table or column is missing.
func (l Link) Resolve(find func(name string) *Table) (Link, bool) {
	child, parent := find(l.Table), find(l.RefTable)
	if child == nil || parent == nil || len(l.Columns) == 0 || len(l.Columns) != len(l.RefColumns) {
		return l, false
	}
	resolved := Link{Table: child.Name, RefTable: parent.Name}
	for i := range l.Columns {
		from, to := child.Column(l.Columns[i]), parent.Column(l.RefColumns[i])
		if from == nil || to == nil {
			return l, false
		}
		resolved.Columns, resolved.RefColumns = append(resolved.Columns, from.Name), append(resolved.RefColumns, to.Name)
	}
	return resolved, true
}
