package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
	"joinery/kg/infer"
	"joinery/kg/words"
)

// group is something to split a metric by.
type group struct {
	// expression is as a short query spells it, and name as people do.
	expression, name string
	table, column    string
	// plain is its name for a heading, if that is not name.
	plain string
	// values are all of them, if the profile lists them.
	values []string
	// isDetail says that it only describes a parent, as a contact's title does a customer.
	isDetail bool
	// mayBeState says that it is of the dated rows themselves and has few values, as their status would.
	mayBeState bool
}

const (
	maxGroups = 30
	// maxValues is the most that a group may have, unless it is asked for.
	maxValues = 1000
)

// timeParts end the names of columns that only restate the date. A month with five Mondays is no cause.
var timeParts = words.Set("year yr quarter qtr month week weekday weekend day dow period")

// groups lists those that are asked for, or else the groupings that people defined and the columns that the graph reaches.
func (s *subject) groups(ctx context.Context, asked []string) ([]group, []finding.Finding, error) {
	if len(asked) > 0 {
		groups, err := s.askedGroups(ctx, asked)
		return groups, nil, err
	}
	var groups []group
	for _, term := range s.view.Graph.Knowledge.Terms {
		info, err := execute.Compiler(s.view).CheckTerm(ctx, term)
		isNew := !slices.ContainsFunc(s.Columns, func(c short.Reached) bool { return strings.EqualFold(c.String(), term.SQL) })
		if err == nil && info.Kind == short.Group && isNew && s.splitsBy(ctx, termName(term)) == nil {
			groups = append(groups, group{expression: termName(term), name: term.Name, table: info.Table, column: term.Name})
		}
	}
	for _, column := range s.Columns {
		if s.isGroup(column) {
			groups = append(groups, s.groupOf(column))
		}
	}
	if len(groups) <= maxGroups {
		return groups, nil, nil
	}
	return groups[:maxGroups], []finding.Finding{note("groups_left_out",
		"Only the nearest %d of %d groups were searched. Name others with --by.", maxGroups, len(groups))}, nil
}

func (s *subject) askedGroups(ctx context.Context, asked []string) (groups []group, err error) {
	if len(asked) > maxGroups {
		return nil, failure.Invalid("at most %d groups can be searched, and %d were given", maxGroups, len(asked))
	}
	for _, expression := range asked {
		if err := s.splitsBy(ctx, expression); err != nil {
			return nil, err
		}
		g := group{expression: expression, name: expression, column: expression}
		at := slices.IndexFunc(s.Columns, func(c short.Reached) bool {
			return strings.EqualFold(c.String(), expression) || strings.EqualFold(c.Column.Name, expression)
		})
		if at >= 0 {
			g.table, g.column = s.Columns[at].Table.Name, s.Columns[at].Column.Name
			g.plain = s.Columns[at].Plainly(s.view.Graph)
		} else {
			g.expression = "(" + expression + ")"
		}
		groups = append(groups, g)
	}
	return groups, nil
}

// splitsBy says why the metric's rows cannot be divided among the values of an expression, if they cannot.
func (s *subject) splitsBy(ctx context.Context, expression string) error {
	compiled, err := execute.Compiler(s.view).Compile(ctx, s.query(expression, s.metric).String())
	switch {
	case err != nil:
		return rejected(err)
	case compiled == nil || len(compiled.Columns) != 2 || compiled.Columns[0].Kind != short.Group:
		return failure.Invalid("%q is not a group, such as customers.country", expression)
	case slices.ContainsFunc(compiled.Findings, func(f finding.Finding) bool { return f.Code == "overlapping_groups" }):
		return failure.Invalid("%s cannot be divided by %s, since one row can have several of its values", s.title, expression)
	}
	return nil
}

func (s *subject) isGroup(c short.Reached) bool {
	name := words.OfName(c.Column.Name)
	isAboutTime := c.Table.Calendar || c.Column.Name == files.FileColumn || len(name) > 0 && timeParts[name[len(name)-1]]
	if isAboutTime || c.Column.Distinct > maxValues || c.Column.Distinct+min(c.Column.Nulls, 1) < 2 {
		return false
	}
	label := c.Table.Label
	switch {
	case slices.Contains(label, c.Column.Name):
		return s.isOfParent(c) && c.Column.Name == label[len(label)-1]
	case c.Column.Role == kg.Group:
		// One that has a value for each named row, such as a phone number, says no more than the name.
		return !c.Column.Unique || len(label) == 0
	case c.Column.Role == kg.Name:
		return true
	}
	return c.Column.Role == kg.Identifier && s.isOnlyName(c)
}

// isOnlyName reports whether a code, such as a shop's number, is all that its things are known by.
func (s *subject) isOnlyName(c short.Reached) bool {
	is := func(key []string) bool { return slices.Equal(key, []string{c.Column.Name}) }
	if is(c.Table.PrimaryKey) {
		return s.isOfParent(c) && len(c.Table.Label) == 0
	}
	isNamedThing := slices.ContainsFunc(c.Table.Things, func(thing kg.Thing) bool { return is(thing.Key) && len(thing.Label) > 0 })
	isUnit := slices.ContainsFunc(s.Unit, func(unit short.Reached) bool { return unit.Column == c.Column })
	repeats := c.Column.Distinct*10 <= c.Table.Rows
	return repeats && !isNamedThing && !isUnit && s.view.Graph.Reference(kg.ColumnRef{Table: c.Table.Name, Column: c.Column.Name}) == nil
}

func (s *subject) isOfParent(c short.Reached) bool {
	return !slices.Contains(s.Tables, c.Table) && c.Table.Name != s.Tables[0].Header
}

func (s *subject) groupOf(c short.Reached) group {
	isLabel := slices.Contains(c.Table.Label, c.Column.Name)
	g := group{table: c.Table.Name, column: c.Column.Name, values: c.Column.Values, isDetail: s.isOfParent(c) && !isLabel}
	g.mayBeState = !s.isOfParent(c) && c.Column.Role == kg.Group && c.Column.Distinct <= maxStates
	if isLabel && len(c.Table.Label) > 1 && c.Table.Column("name") == nil {
		c.Column, g.column, g.values = &kg.Column{Name: "name"}, "name", nil
	}
	g.expression, g.name = c.String(), strings.Join(c.Path, ".")+"."+c.Column.Name
	g.plain = c.Plainly(s.view.Graph)
	return g
}

// party is the key of those whom the rows are dealings with, such as customers, and what they are called.
func (s *subject) party() (key, plural string) {
	if s.Distinct && len(s.Unit) == 1 {
		unit := s.Unit[0]
		if parent := s.view.Graph.Reference(kg.ColumnRef{Table: unit.Table.Name, Column: unit.Column.Name}); parent != nil {
			return unit.String(), parent.RefTable
		}
		return unit.String(), unit.Column.Name
	}
	for _, c := range s.Columns {
		if noun := c.Table.Noun(); infer.IsParty(noun) && slices.Equal(c.Table.PrimaryKey, []string{c.Column.Name}) && c.Table != s.Date.Table {
			return c.String(), words.Plural(noun)
		}
	}
	for _, c := range s.Columns {
		name := words.OfName(c.Column.Name)
		namesOne := len(name) == 1 || c.Column.Role == kg.Identifier || c.Column.Role == kg.Name
		if len(name) > 0 && infer.IsParty(name[0]) && namesOne && !c.Column.Unique && len(c.Column.Values) != 2 {
			return c.String(), words.Plural(name[0])
		}
	}
	return "", ""
}

// moverOf names the segment that has a value of each of some groups.
func moverOf(groups []group, values []any) Mover {
	var mover Mover
	var labels, conditions []string
	for i, g := range groups {
		mover.Segment = append(mover.Segment, Attribute{Table: g.table, Column: g.column, Value: values[i]})
		label, condition := g.name+" = "+source.Text(values[i]), g.expression+" = "+source.Text(values[i])
		switch value := values[i].(type) {
		case nil:
			label, condition = "no "+g.name, g.expression+" IS NULL"
		case string:
			condition = g.expression + " = " + source.SingleQuote(value)
		}
		labels, conditions = append(labels, label), append(conditions, condition)
	}
	mover.Label, mover.Condition = strings.Join(labels, " and "), strings.Join(conditions, " AND ")
	return mover
}

func note(code, format string, args ...any) finding.Finding {
	return finding.Finding{Code: code, Severity: finding.Note, Message: fmt.Sprintf(format, args...)}
}

func warning(code, format string, args ...any) finding.Finding {
	return finding.Finding{Code: code, Severity: finding.Warning, Message: fmt.Sprintf(format, args...)}
}
