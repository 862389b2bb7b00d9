package source

import (
	"context"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// repeated streams one cell so many times, as an engine would.
type repeated struct {
	cell any
	rows int
	// cause is why its query was cancelled, if it was.
	cause error
}

func (r *repeated) Stream(ctx context.Context, request Request, sink Sink) error {
	rows := r.rows
	if request.MaxRows > 0 {
		rows = min(rows, request.MaxRows)
	}
	err, row := sink.Begin([]Column{{Name: "essay"}}), []any{r.cell}
	for i := 0; i < rows && err == nil; i++ {
		err = sink.Add(row)
	}
	r.cause = context.Cause(ctx)
	return err
}

func TestCollectCutsAndSaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, limit := rapid.IntRange(0, 6).Draw(t, "rows"), rapid.IntRange(0, 6).Draw(t, "limit")
		got, err := Collect(context.Background(), &repeated{rows: rows}, Request{MaxRows: limit})
		want := rows
		if limit > 0 {
			want = min(rows, limit)
		}
		if err != nil || got.Rows == nil || len(got.Rows) != want || got.Truncated != (want < rows) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestTooLargeAResultIsRefusedAndItsQueryCancelled(t *testing.T) {
	for want, from := range map[string]*repeated{
		"a value of essay":   {cell: strings.Repeat("x", maxCellBytes), rows: 1},
		"the result takes":   {cell: []any{strings.Repeat("x", 1<<20)}, rows: 2000},
		"more than 2000000 ": {rows: maxResultRows + 1},
	} {
		_, err := Collect(t.Context(), from, Request{})
		if _, isMistake := errors.AsType[*QueryError](err); !isMistake || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if stoppedEarly := from.rows <= maxResultRows; stoppedEarly && !errors.Is(from.cause, err) {
			t.Errorf("the query's cause is %v, not %v", from.cause, err)
		}
	}
}
