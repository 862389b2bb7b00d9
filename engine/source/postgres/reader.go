package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

// begin also fixes the settings that decide how SQL is read and values are printed.
const begin = `BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on;
	SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = iso_8601; SET LOCAL extra_float_digits = 1`

// lowerTimeLimit sets a limit in milliseconds, unless the server, database or role has a shorter one.
// It reads no view, since the gate counts the transaction's locks.
const lowerTimeLimit = `SELECT pg_catalog.set_config('statement_timeout', '%[1]d', true)
	WHERE pg_catalog.current_setting('statement_timeout')::interval NOT BETWEEN '1 ms' AND '%[1]d ms'`

// reader is read-only in layers: the rewritten query, the gate, the extended
// protocol, which takes one statement, and a read-only transaction that is always rolled back.
type reader struct {
	name   string
	zone   *time.Location
	tables *server.Tables
	pool   *pgxpool.Pool
	failed error
}

func (s *Source) newReader(tables []*kg.Table) *reader {
	r := &reader{name: s.identity, zone: s.zone, tables: server.NewTables(syntax, tables)}
	r.pool, r.failed = pgxpool.NewWithConfig(context.Background(), s.config.Copy())
	return r
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	return source.Collect(ctx, r, request)
}

func (r *reader) Stream(ctx context.Context, request source.Request, sink source.Sink) error {
	statement, err := r.tables.Confine(request.SQL)
	if err != nil {
		return err
	}
	return r.readOnly(ctx, func(tx pgx.Tx) error {
		if request.OwnTables == nil {
			if err := vet(ctx, tx, statement); err != nil {
				return err
			}
		}
		return r.run(ctx, tx, statement.SQL(), request, sink)
	})
}

func (r *reader) readOnly(ctx context.Context, work func(pgx.Tx) error) error {
	if r.failed != nil {
		return r.failed
	}
	query := begin + "; SET LOCAL TimeZone = " + source.SingleQuote(r.zone.String())
	// The server's own limit ends the query even if this process is killed.
	if deadline, ok := ctx.Deadline(); ok {
		query += "; " + fmt.Sprintf(lowerTimeLimit, min(max(0, time.Until(deadline).Milliseconds())+1000, math.MaxInt32))
	}
	tx, err := r.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: query})
	if err != nil {
		return server.Unavailable(ctx, r.name, err)
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.StopTimeout)
		defer cancel()
		_ = tx.Rollback(ctx) // a connection that cannot is closed
	}()
	return r.classify(ctx, work(tx))
}

// run has the server spell each cell as JSON, which keeps every digit and the fields of any nested type.
func (r *reader) run(ctx context.Context, tx pgx.Tx, sql string, request source.Request, sink source.Sink) error {
	described, err := tx.Conn().PgConn().Prepare(ctx, "", "SELECT * FROM ("+sql+") AS q", nil)
	if err != nil {
		return err
	}
	if len(described.Fields) == 0 {
		return &source.QueryError{Message: "the query selects no column"}
	}
	columns, err := nameColumns(ctx, tx, described.Fields)
	if err != nil {
		return err
	}
	if err := sink.Begin(columns); err != nil || request.ColumnsOnly {
		return err
	}
	var names, cells []string
	for i := range described.Fields {
		names, cells = append(names, fmt.Sprint("c", i)), append(cells, fmt.Sprintf("pg_catalog.to_json(c%d)", i))
	}
	sql = fmt.Sprintf("SELECT %s FROM (%s) AS q(%s)%s", strings.Join(cells, ", "), sql, strings.Join(names, ", "), request.Limit())
	rows := tx.Conn().PgConn().ExecParams(ctx, sql, nil, nil, nil, nil)
	for err == nil && rows.NextRow() {
		row := make([]any, len(names))
		for i, value := range rows.Values() {
			row[i] = cell(value, described.Fields[i].DataTypeOID, r.zone)
		}
		err = sink.Add(row)
	}
	_, closing := rows.Close()
	return cmp.Or(err, closing)
}

func nameColumns(ctx context.Context, tx pgx.Tx, fields []pgconn.FieldDescription) ([]source.Column, error) {
	types, modifiers := make([]uint32, len(fields)), make([]int32, len(fields))
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i], types[i], modifiers[i] = field.Name, field.DataTypeOID, field.TypeModifier
	}
	const typeNames = "SELECT name, format_type(id, modifier) FROM unnest($1::text[], $2::oid[], $3::int[]) AS c(name, id, modifier)"
	return collect[source.Column](ctx, tx, typeNames, names, types, modifiers)
}

// collect reads the rows of a query of the catalog into structs.
func collect[Row any](ctx context.Context, tx pgx.Tx, sql string, arguments ...any) ([]Row, error) {
	rows, _ := tx.Query(ctx, sql, arguments...) // the rows carry its error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Row])
}

func cell(encoded []byte, typeID uint32, zone *time.Location) any {
	if encoded == nil {
		return nil
	}
	value := source.FromJSON(string(encoded))
	switch typeID {
	case pgtype.Float4OID, pgtype.Float8OID:
		return server.Float(source.Text(value))
	case pgtype.NumericOID:
		if whole, ok := value.(int64); ok {
			return json.Number(source.Text(whole))
		}
	case pgtype.TimestamptzOID:
		return server.InZone(source.Text(value), zone)
	}
	return value
}

// classify tells a mistake in the SQL from a failure that no other SQL would avoid.
func (r *reader) classify(ctx context.Context, err error) error {
	if _, mistake := errors.AsType[*source.QueryError](err); err == nil || mistake || errors.Is(err, source.ErrRefused) {
		return err
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || ctx.Err() != nil || failure.SeverityUnlocalized != "ERROR" {
		return server.Unavailable(ctx, r.name, err)
	}
	switch code, class := failure.Code, failure.Code[:min(2, len(failure.Code))]; {
	case code == "25006", code == "42501": // a write in a read-only transaction; no privilege
		return source.Refuse("%s", failure.Message)
	case code == "57014": // stopped by an administrator, or by the role's own limit
		return server.OutOfTime(failure.Message)
	case class == "53": // out of memory or disk
		return server.Exhausted(r.name, failure.Message)
	case class == "40", class == "57", class == "72", code == "55P03", code == "55006":
		// A deadlock or a standby's recovery; a shutdown; an old snapshot; a lock that was not granted.
		return server.Unavailable(ctx, r.name, fmt.Errorf("%s: the SQL is not at fault, so try again", failure.Message))
	}
	return &source.QueryError{Message: strings.TrimSuffix(failure.Message+". "+failure.Hint, ". ")}
}

func (r *reader) Close() error {
	if r.pool != nil {
		r.pool.Close()
	}
	return nil
}
