package ask

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/kg"
)

// withLabels adds the name of each thing that a short query shows only by its key. A key has one name, so the rows stay the same.
func (a *asking) withLabels(ctx context.Context, written string) string {
	query, err := short.Parse(written)
	if err != nil {
		return written
	}
	labelled := slices.Clone(query.Select)
	for _, item := range query.Select {
		table, column, _ := strings.CutLast(item.Expression, ".")
		if label := a.labelOf(kg.ColumnRef{Table: table, Column: column}); label != "" && !strings.Contains(written, label) {
			labelled = append(labelled, short.Item{Expression: label})
		}
	}
	if len(labelled) == len(query.Select) {
		return written
	}
	query.Select = labelled
	if compiled, err := execute.Compiler(a.view).Compile(ctx, query.String()); err != nil || compiled == nil {
		return written
	}
	return query.String()
}

// labelOf spells the label of the table that a foreign key refers to, or gives "".
func (a *asking) labelOf(key kg.ColumnRef) string {
	g := a.view.Graph
	reference := g.Reference(key)
	if reference == nil || reference.Table == reference.RefTable || len(g.Between(reference.Table, reference.RefTable)) > 1 {
		return ""
	}
	switch parent := g.Table(reference.RefTable); len(parent.Label) {
	case 0:
		return ""
	case 1:
		return short.Name(append(parent.Path(), parent.Label[0])...)
	default:
		return short.Name(append(parent.Path(), "name")...)
	}
}
