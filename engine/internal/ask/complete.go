package ask

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/kg"
	"joinery/kg/link"
)

// This file completes a model's short query where its meaning is plain.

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

// withRoute settles a name with several readings, if the question names the table that just one of them goes through.
func (a *asking) withRoute(ctx context.Context, q *link.Question, written string) string {
	_, err := execute.Compiler(a.view).Compile(ctx, written)
	unclear, ok := errors.AsType[*short.Error](err)
	if !ok {
		return written
	}
	named := slices.DeleteFunc(unclear.Choices, func(choice short.Choice) bool {
		through, _, _ := strings.Cut(choice.Label, ".")
		return !q.Names(through)
	})
	if len(named) != 1 {
		return written
	}
	return cmp.Or(named[0].Query, written)
}
