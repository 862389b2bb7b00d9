package learn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"joinery/engine/internal/learn/exchange"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
)

// Exported is a file for another tool, and what could not be put in it.
type Exported struct {
	Text string `json:"text"`
	// Skipped is all that was left out, each as "what: why".
	Skipped []string `json:"skipped"`
}

// ExportOssie gives the tables, relationships and terms as an Apache Ossie file.
func ExportOssie(ctx context.Context, v *workspace.View) (*Exported, error) {
	exported := &Exported{Skipped: []string{}}
	var terms []exchange.Portable
	for _, term := range v.Graph.Terms {
		portable, err := makePortable(ctx, v, term)
		if err != nil {
			exported.Skipped = append(exported.Skipped, fmt.Sprintf("%s: %v", term.Name, err))
			continue
		}
		terms = append(terms, portable)
	}
	text, skipped, err := exchange.WriteOssie(v.Graph, "joinery", terms)
	exported.Text, exported.Skipped = string(text), append(exported.Skipped, skipped...)
	return exported, errors.Join(err, context.Cause(ctx))
}

func makePortable(ctx context.Context, v *workspace.View, term kg.Term) (exchange.Portable, error) {
	if term.SQL == "" {
		return exchange.Portable{}, errors.New("it has a meaning but no SQL")
	}
	original, err := compileTerm(ctx, v, v.Graph, term)
	if err != nil {
		return exchange.Portable{}, err
	}
	portable, err := exchange.Standard(ctx, v.Graph, term, original.compiled.Tables, original.Kind == short.Metric)
	if err != nil || !portable.IsMetric {
		return portable, err
	}
	// A condition on a child table, for one, has no standard form that counts the same rows.
	rewritten, err := compileTerm(ctx, v, v.Graph, portable.Term)
	if err != nil {
		return portable, fmt.Errorf("it has no form in standard SQL: %w", err)
	}
	want, wantErr := original.run(ctx, v)
	got, gotErr := rewritten.run(ctx, v)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return portable, err
	}
	if original.Table != rewritten.Table || !isSameValue(source.Text(want), source.Text(got)) {
		return portable, errors.New("in standard SQL it would count other rows")
	}
	return portable, nil
}

// isSameValue allows for the rounding of sums that were added in another order.
func isSameValue(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*math.Abs(x)
}
