package kg

import (
	"fmt"
	"slices"
	"strings"
)

// Change is one difference between two discoveries.
type Change struct {
	// Kind is table_added, table_removed, rows_changed, contents_changed, column_added, column_removed, type_changed,
	// values_added, key_broken, relationship_added or relationship_broken.
	Kind    string `json:"kind"`
	Table   string `json:"table"`
	Column  string `json:"column,omitempty"`
	Message string `json:"message"`
}

// Diff lists what changed from one discovery to the next.
func Diff(before, after *Snapshot) []Change {
	var changes []Change
	remaining := map[string]*Table{}
	for _, table := range before.Tables {
		remaining[table.Name] = table
	}
	for _, table := range after.Tables {
		old := remaining[table.Name]
		if old == nil {
			changes = append(changes, Change{Kind: "table_added", Table: table.Name, Message: "new table " + table.Name})
		} else {
			changes = append(changes, diffTable(old, table)...)
		}
		if old != nil && old.Rows == table.Rows && contentsDiffer(before, after, old, table) {
			message := fmt.Sprintf("the contents of %s changed, and it still has %d rows", table.Name, table.Rows)
			changes = append(changes, Change{Kind: "contents_changed", Table: table.Name, Message: message})
		}
		delete(remaining, table.Name)
	}
	for _, table := range before.Tables {
		if remaining[table.Name] != nil {
			changes = append(changes, Change{Kind: "table_removed", Table: table.Name, Message: "table " + table.Name + " is gone"})
		}
	}
	return append(changes, diffRelationships(before.Schema, after.Schema)...)
}

// MergeChanges adds later changes to earlier ones, and says each thing once.
func MergeChanges(earlier, later []Change) []Change {
	return slices.Concat(slices.DeleteFunc(slices.Clone(earlier), func(change Change) bool { return slices.Contains(later, change) }), later)
}

// contentsDiffer goes by the source's digests. Without them it goes by the profiles, which show most changes but not all.
func contentsDiffer(before, after *Snapshot, old, table *Table) bool {
	if was, is := before.Digests[table.Name], after.Digests[table.Name]; was != "" && is != "" {
		return was != is
	}
	isComparable := before.Version == after.Version && before.TimeZone == after.TimeZone && !old.Sampled && !table.Sampled
	return isComparable && slices.ContainsFunc(table.Columns, func(column *Column) bool {
		was := old.Column(column.Name)
		return was != nil && was.Type == column.Type && was.profileText() != column.profileText()
	})
}

func (c *Column) profileText() string {
	return fmt.Sprint(c.Nulls, c.Unique, []string{c.Min, c.Max}, c.Values, c.Counts)
}

func diffTable(before, after *Table) []Change {
	var changes []Change
	add := func(kind, column, format string, args ...any) {
		changes = append(changes, Change{Kind: kind, Table: after.Name, Column: column, Message: fmt.Sprintf(format, args...)})
	}
	if before.Rows != after.Rows {
		add("rows_changed", "", "%s went from %d to %d rows", after.Name, before.Rows, after.Rows)
	}
	for _, column := range after.Columns {
		old, name := before.Column(column.Name), ColumnRef{after.Name, column.Name}
		switch {
		case old == nil:
			add("column_added", column.Name, "new column %s (%s)", name, column.Type)
		case old.Type != column.Type:
			add("type_changed", column.Name, "%s changed from %s to %s", name, old.Type, column.Type)
		case len(old.Values) > 0:
			added := slices.DeleteFunc(slices.Clone(column.Values), func(v string) bool { return slices.Contains(old.Values, v) })
			if len(added) > 0 {
				add("values_added", column.Name, "%s has new values: %s", name, strings.Join(added, ", "))
			}
		}
	}
	for _, column := range before.Columns {
		if after.Column(column.Name) == nil {
			add("column_removed", column.Name, "column %s.%s is gone", after.Name, column.Name)
		}
	}
	if len(before.PrimaryKey) > 0 && !after.IsUnique(before.PrimaryKey) {
		add("key_broken", "", "the key %s no longer holds", end(after.Name, before.PrimaryKey))
	}
	return changes
}

func diffRelationships(before, after Schema) []Change {
	var changes []Change
	add := func(kind string, r *Relationship, format string, args ...any) {
		changes = append(changes, Change{Kind: kind, Table: r.Table, Message: fmt.Sprintf(format, args...)})
	}
	was, is := map[string]*Relationship{}, map[string]*Relationship{}
	for _, r := range before.Relationships {
		was[r.ID()] = r
	}
	for _, r := range after.Relationships {
		is[r.ID()] = r
		if was[r.ID()] == nil {
			add("relationship_added", r, "new relationship %s (%s)", r, r.Summary())
		}
	}
	for _, r := range before.Relationships {
		if now := is[r.ID()]; now == nil {
			add("relationship_broken", r, "the relationship %s no longer holds", r)
		} else if r.Matched == 1 && now.Matched < 1 {
			add("relationship_broken", r, "the relationship %s now has orphans (%s)", r, now.Summary())
		}
	}
	return changes
}
