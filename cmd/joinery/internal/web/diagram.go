package web

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"joinery/cmd/joinery/internal/render/diagram"
	"joinery/engine"
	"joinery/kg"
)

type diagramRequest struct {
	Tables     []string       `json:"tables,omitempty" jsonschema:"draw only these tables"`
	Joins      []kg.Link      `json:"joins,omitempty" jsonschema:"draw only these relationships"`
	Detail     diagram.Detail `json:"detail,omitempty" jsonschema:"names, keys or columns (the default)"`
	Candidates bool           `json:"candidates,omitempty" jsonschema:"draw the candidates too, dashed"`
}

func (s *server) diagram(ctx context.Context, request diagramRequest, _ engine.Progress) (*file, error) {
	g, err := s.engine.Graph(ctx)
	if err != nil {
		return nil, err
	}
	d := diagram.Of(g)
	d.Detail = cmp.Or(request.Detail, d.Detail)
	if !slices.Contains([]diagram.Detail{diagram.Names, diagram.Keys, diagram.Columns}, d.Detail) {
		return nil, fail(engine.CodeInvalid, "detail is names, keys or columns, not %q", d.Detail)
	}
	if request.Candidates {
		d.Candidates = g.Candidates
	}
	if len(request.Joins) > 0 {
		d.Relationships = slices.DeleteFunc(slices.Clone(d.Relationships), func(r *kg.Relationship) bool {
			return !slices.ContainsFunc(request.Joins, func(join kg.Link) bool { return join.ID() == r.ID() })
		})
	}
	for i, name := range request.Tables {
		table := g.Table(name)
		if table == nil {
			return nil, fail(engine.CodeInvalid, "there is no table %q", name)
		}
		request.Tables[i] = table.Name
	}
	if len(request.Tables) > 0 {
		d = d.Only(request.Tables)
	}
	var svg bytes.Buffer
	if err := d.SVG(&svg); err != nil {
		return nil, err
	}
	return &file{contentType: "image/svg+xml", content: &svg}, nil
}
