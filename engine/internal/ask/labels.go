package ask

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/kg"
)

// This file adds the columns without which a model's rows could not be read. It never changes which rows there are.

var (
	rankedWithin = regexp.MustCompile(`(?i)\brank_in\(([\w.]+),`)
	// rankedRows matches a rank by a table's own column, which is a rank of that table's rows.
	rankedRows    = regexp.MustCompile(`(?i)\brank_in\([^()]+, (\w+)\.\w+\)`)
	columnOrTotal = regexp.MustCompile(`(?i)^(?:\w+\.\w+|(?:count|sum|avg|min|max)\([\w.]+\))$`)
	// groupedBy matches a lone total that ends by grouping on one column, whose figures would else have no names.
	groupedBy = regexp.MustCompile(`(?i)^SELECT ((?:count|sum|avg)\([\w.*]+\))(?: FROM \w+)? GROUP BY ([a-z][\w.]*)$`)
)

// withLabels adds the name of each thing that a short query shows only by its key, and any group or ranked figure that it uses unseen.
func (a *asking) withLabels(ctx context.Context, written string) string {
	if parts := groupedBy.FindStringSubmatch(written); parts != nil && !strings.EqualFold(parts[2], "ALL") {
		written = "SELECT " + parts[2] + ", " + written[len("SELECT "):]
	}
	query, err := short.Parse(written)
	if err != nil {
		return written
	}
	labelled := slices.Clone(query.Select)
	if group := rankedWithin.FindStringSubmatch(written); group != nil && strings.Count(written, group[1]) == 1 {
		labelled = slices.Insert(labelled, 0, short.Item{Expression: group[1]})
	}
	if rows := rankedRows.FindStringSubmatch(written); rows != nil && a.view.Graph.Table(rows[1]) != nil {
		if label := short.LabelName(a.view.Graph.Table(rows[1])); !strings.Contains(written, label) {
			labelled = append(labelled, short.Item{Expression: label})
		}
	}
	if table := a.measuredRows(query); table != nil && len(table.Label) > 0 {
		labelled = slices.Insert(labelled, 0, short.Item{Expression: short.LabelName(table)})
	}
	for _, item := range query.Select {
		if label := a.labelOf(item.Expression); label != "" && !strings.Contains(written, label) {
			labelled = append(labelled, short.Item{Expression: label})
		}
	}
	// Where the query is refused for its order, showing that column would split its groups.
	if figure := unseenFigure(query); figure != "" && a.compiles(ctx, written) {
		labelled = append(labelled, short.Item{Expression: figure})
	}
	if len(labelled) == len(query.Select) {
		return written
	}
	query.Select = labelled
	if !a.compiles(ctx, query.String()) {
		return written
	}
	return query.String()
}

func (a *asking) compiles(ctx context.Context, query string) bool {
	compiled, err := execute.Compiler(a.view).Compile(ctx, query)
	return err == nil && compiled != nil
}

// measuredRows is the table whose rows a query lists by nothing but their measures, or nil.
func (a *asking) measuredRows(query *short.Query) *kg.Table {
	name, _, _ := strings.CutLast(query.Select[0].Expression, ".")
	table := a.view.Graph.Table(name)
	isOther := func(item short.Item) bool {
		column := table.Column(strings.TrimPrefix(item.Expression, name+"."))
		return column == nil || column.Role != kg.Measure
	}
	if table == nil || query.Distinct || query.Having != nil || slices.ContainsFunc(query.Select, isOther) {
		return nil
	}
	return table
}

// unseenFigure is what a query is sorted by, if that is a column or a total that it does not show.
func unseenFigure(query *short.Query) string {
	if len(query.OrderBy) == 0 || query.Distinct || !columnOrTotal.MatchString(query.OrderBy[0].Expression) {
		return ""
	}
	figure := query.OrderBy[0].Expression
	isShown := func(item short.Item) bool {
		return strings.Contains(strings.ToLower(item.Expression), strings.ToLower(figure))
	}
	if slices.ContainsFunc(query.Select, isShown) {
		return ""
	}
	return figure
}

// labelOf spells the label of the table that a foreign key refers to, or gives "".
func (a *asking) labelOf(name string) string {
	g := a.view.Graph
	table, column, isQualified := strings.CutLast(name, ".")
	reference := g.Reference(kg.ColumnRef{Table: table, Column: column})
	isOverName := func(r *kg.Relationship) bool { return slices.Equal(r.Columns, []string{name}) }
	if at := slices.IndexFunc(g.Relationships, isOverName); !isQualified && at >= 0 {
		reference = g.Relationships[at]
	}
	if reference == nil || reference.Table == reference.RefTable || len(g.Between(reference.Table, reference.RefTable)) > 1 {
		return ""
	}
	return short.LabelName(g.Table(reference.RefTable))
}
