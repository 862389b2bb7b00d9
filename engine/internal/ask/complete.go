package ask

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// This file completes a model's short query where its meaning is plain.

var (
	rankedWithin = regexp.MustCompile(`(?i)\brank_in\(([\w.]+),`)
	// rankedRows matches a rank by a table's own column, which is a rank of that table's rows.
	rankedRows    = regexp.MustCompile(`(?i)\brank_in\([^()]+, (\w+)\.\w+\)`)
	columnOrTotal = regexp.MustCompile(`(?i)^(?:\w+\.\w+|(?:count|sum|avg|min|max)\([\w.]+\))$`)
	// groupedBy matches a lone total that ends by grouping on one column, whose figures would else have no names.
	groupedBy = regexp.MustCompile(`(?i)^SELECT ((?:count|sum|avg)\([\w.*]+\))(?: FROM \w+)? GROUP BY ([a-z][\w.]*)$`)
)

// loneTable matches a SELECT from one table with no alias.
var loneTable = regexp.MustCompile(`(?is)^(SELECT\s.*?)\sFROM\s+(\w+)(\s+(?:WHERE|GROUP|HAVING|QUALIFY|ORDER|LIMIT)\b.*)?$`)

// withoutFrom drops a FROM that was written out of habit: it has one table, and the query has a column of another.
// Joining that one as well could multiply a total, which a short query cannot.
func (a *asking) withoutFrom(ctx context.Context, written string) string {
	parts := loneTable.FindStringSubmatch(written)
	if parts == nil {
		return written
	}
	query, tokens := parts[1]+parts[3], sqlast.Tokenize(parts[1]+parts[3])
	namesOther := false
	for i, token := range tokens[:len(tokens)-1] {
		if i > 0 && token.Is("SELECT") {
			return written
		}
		namesOther = namesOther || tokens[i+1].Is(".") && !token.Is(parts[2]) && a.view.Graph.Table(token.Text) != nil
	}
	if !namesOther {
		return written
	}
	compiled, err := execute.Compiler(a.view).Compile(ctx, query)
	if err != nil || compiled == nil || !slices.Contains(compiled.Tables, a.view.Graph.Table(parts[2])) {
		return written
	}
	return query
}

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

// withRoute settles a name with several readings, if the question has chosen one, or names the table that just one goes through.
// Otherwise it gives the choices: the model knows no better than the graph which is meant.
func (a *asking) withRoute(ctx context.Context, q *link.Question, written string) (string, []Choice) {
	_, err := execute.Compiler(a.view).Compile(ctx, written)
	unclear, ok := errors.AsType[*short.Error](err)
	if !ok || slices.ContainsFunc(unclear.Choices, func(choice short.Choice) bool { return choice.Query == "" }) {
		return written, nil
	}
	var named []string
	for _, choice := range unclear.Choices {
		if strings.Contains(q.Text, usingPrefix+choice.Label+")") {
			return choice.Query, nil
		}
		if through, _, _ := strings.Cut(choice.Label, "."); q.Names(through) {
			named = append(named, choice.Query)
		}
	}
	if len(named) == 1 {
		return named[0], nil
	}
	return written, choicesOf(unclear)
}

func choicesOf(unclear *short.Error) (choices []Choice) {
	for _, choice := range unclear.Choices {
		_, word, _ := strings.CutLast("."+choice.Label, ".")
		choices = append(choices, Choice{Word: words.Phrase(word), SQL: choice.Label})
	}
	return choices
}
