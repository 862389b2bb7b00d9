package source

import (
	"context"
	"fmt"
)

// The largest result that is held in memory. An export is streamed, and has no such limit.
const (
	maxResultRows  = 2_000_000
	maxResultBytes = 1 << 30
	maxCellBytes   = 16 << 20
	// cellOverhead is about what a cell takes besides its text.
	cellOverhead = 32
)

// ErrExhausted marks a query that needs more memory or rows than a server allows. One that reads less may pass.
var ErrExhausted = fmt.Errorf("%w: past the server's limits", ErrUnavailable)

// Sink takes a result as it arrives: its columns once, and then each row, which it may keep.
type Sink interface {
	Begin(columns []Column) error
	Add(row []any) error
}

// Streamer is a reader that hands over a result row by row. It sends at most the request's MaxRows.
type Streamer interface {
	Stream(ctx context.Context, request Request, sink Sink) error
}

// Drain streams a result into a sink. A failure of the sink cancels the query,
// so the engine stops working on it and is not blamed.
func Drain(ctx context.Context, from Streamer, request Request, sink Sink) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	return from.Stream(ctx, request, cancellingSink{sink, cancel})
}

type cancellingSink struct {
	sink   Sink
	cancel context.CancelCauseFunc
}

func (s cancellingSink) Begin(columns []Column) error { return s.watch(s.sink.Begin(columns)) }
func (s cancellingSink) Add(row []any) error          { return s.watch(s.sink.Add(row)) }

func (s cancellingSink) watch(err error) error {
	if err != nil {
		s.cancel(err)
	}
	return err
}

// Collect holds a result in memory, and refuses one that is too large for that.
func Collect(ctx context.Context, from Streamer, request Request) (*Rows, error) {
	isCapped := request.OwnTables == nil && (request.MaxRows <= 0 || request.MaxRows > maxResultRows)
	if isCapped {
		request.MaxRows = maxResultRows
	}
	result := &Collector{MaxRows: request.MaxRows}
	if request.MaxRows > 0 {
		request.MaxRows++ // one more shows that the result is cut
	}
	if err := Drain(ctx, from, request, result); err != nil {
		return nil, err
	}
	if isCapped && result.Result.Truncated {
		return nil, tooLarge("the result has more than %d rows", maxResultRows)
	}
	return &result.Result, nil
}

// Collector is the sink that holds rows in memory.
type Collector struct {
	// MaxRows cuts the result; 0 means all rows.
	MaxRows int
	Result  Rows
	bytes   int
}

// Begin starts a result with no rows.
func (c *Collector) Begin(columns []Column) error {
	c.Result = Rows{Columns: columns, Rows: [][]any{}}
	return nil
}

// Add keeps a row, unless it is past the cut or the limits.
func (c *Collector) Add(row []any) error {
	if c.MaxRows > 0 && len(c.Result.Rows) == c.MaxRows {
		c.Result.Truncated = true
		return nil
	}
	for i, cell := range row {
		size := cellSize(cell)
		if size > maxCellBytes {
			return tooLarge("a value of %s takes more than %d MiB", c.Result.Columns[i].Name, maxCellBytes>>20)
		}
		c.bytes += size
	}
	if c.bytes > maxResultBytes {
		return tooLarge("the result takes more than %d MiB", maxResultBytes>>20)
	}
	c.Result.Rows = append(c.Result.Rows, row)
	return nil
}

func tooLarge(format string, args ...any) error {
	return &QueryError{Message: fmt.Sprintf(format, args...) + ": select less, or write it to a .csv or .parquet file with --output"}
}

func cellSize(cell any) int {
	size := cellOverhead
	switch cell := cell.(type) {
	case string:
		size += len(cell)
	case []any:
		for _, item := range cell {
			size += cellSize(item)
		}
	case Object:
		for _, member := range cell {
			size += len(member.Name) + cellSize(member.Value)
		}
	}
	return size
}

// Limit is the clause that has an engine cut the result as the request asks.
func (r Request) Limit() string {
	switch {
	case r.ColumnsOnly:
		return " LIMIT 0"
	case r.MaxRows > 0:
		return fmt.Sprintf(" LIMIT %d", r.MaxRows)
	}
	return ""
}
