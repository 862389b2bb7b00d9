package suggest

import (
	"context"
	"strconv"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

// values reads a field's stored values that contain a text, in order.
func values(ctx context.Context, v *workspace.View, field, typed string) (*Offers, error) {
	if field == "" {
		return nil, failure.Invalid("field is missing: say whose values are wanted")
	}
	filter := short.Filter{Field: field, Operator: "is present"}
	if typed != "" {
		filter = short.Filter{Field: "CAST(" + field + " AS VARCHAR)", Operator: "contains", Values: []string{typed}}
	}
	controls := short.Controls{
		Distinct: true, Parts: []short.Part{{Item: short.Item{Expression: field}}}, Filters: []short.Filter{filter},
		Sorts: []short.Sort{{Order: short.Order{Expression: "1"}}}, Limit: strconv.Itoa(maxOffers + 1),
	}
	query, err := controls.Query()
	if err != nil {
		return nil, execute.Rejected(err)
	}
	result, err := execute.Query(ctx, v, execute.Request{SQL: query.String(), Limit: maxOffers, Unchecked: true})
	if err != nil {
		return nil, err
	}
	found := &Offers{Offers: []Offer{}, More: result.Truncated}
	for _, row := range result.Rows.Rows {
		found.Offers = append(found.Offers, Offer{Label: source.Text(row[0])})
	}
	return found, nil
}
