package postgres

import (
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"joinery/engine/source"
	"joinery/engine/source/server"
)

// harmless are the built-in functions that are allowed although they are not immutable:
// they depend on the clock, the time zone or a type's output format.
var harmless = strings.Fields(`now age date time timetz timestamp timestamptz timezone make_timestamptz overlaps extract
	date_part date_trunc date_bin date_add date_subtract clock_timestamp statement_timestamp transaction_timestamp
	to_char to_date to_number to_timestamp generate_series random numeric money name text varchar bpchar xml
	concat concat_ws format length quote_literal quote_nullable array_to_string convert_from convert_to
	to_json to_jsonb row_to_json array_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_build_array json_build_object
	jsonb_build_array jsonb_build_object to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_headline`)

// forbiddenQuery finds a name that could reach anything but a function which
// only computes from its arguments. What an immutable function of PostgreSQL or
// an extension does is known; what a user's function does is not. A field counts
// too, since x.f calls f(x). A cast to a table's type would list its hidden columns.
const forbiddenQuery = `SELECT 'function ' || p.proname FROM pg_catalog.pg_proc p
	WHERE (lower(p.proname) IN (SELECT lower(n) FROM unnest($1::name[]) n)
			OR lower(p.proname) IN (SELECT lower(n) FROM unnest($2::name[]) n) AND p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1)
		AND pg_catalog.pg_function_is_visible(p.oid)
		AND NOT (p.pronamespace = 'pg_catalog'::regnamespace AND p.oid < 16384 AND (p.provolatile = 'i' OR p.proname = ANY ($4::name[])))
		AND NOT (p.provolatile = 'i' AND EXISTS (
			SELECT FROM pg_catalog.pg_depend d WHERE d.classid = 'pg_catalog.pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e'))
	UNION ALL
	SELECT 'type ' || t.typname FROM pg_catalog.pg_type t JOIN pg_catalog.pg_type e ON e.oid IN (t.oid, t.typelem)
		LEFT JOIN pg_catalog.pg_class c ON c.oid = e.typrelid
	WHERE lower(t.typname) IN (SELECT lower(n) FROM unnest($3::name[]) n) AND (c.relkind <> 'c' OR e.typname LIKE 'reg%' AND e.oid < 16384)
	LIMIT 1`

// The function is called, and not its view, which would itself be locked.
const lockedQuery = `SELECT count(*) FROM pg_catalog.pg_lock_status() WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation'`

// vet refuses SQL that someone else wrote unless all that it can do is read the confined tables.
func vet(ctx context.Context, tx pgx.Tx, statement *server.Statement) error {
	// Parsing locks every table that a query names, so one with its tables taken out must lock none.
	// This comes first, while the transaction holds no other lock.
	if _, err := tx.Conn().PgConn().Prepare(ctx, "", "SELECT * FROM ("+statement.Hollow()+") AS q", nil); err != nil {
		return err
	}
	var locked int
	if err := tx.QueryRow(ctx, lockedQuery).Scan(&locked); err != nil {
		return err
	} else if locked > 0 {
		return server.ErrUnconfined
	}
	forbidden, err := collect[struct{ Name string }](ctx, tx, forbiddenQuery, statement.Calls, statement.Fields, statement.Types, harmless)
	if len(forbidden) > 0 {
		return source.Refuse("the %s is not allowed", forbidden[0].Name)
	}
	return err
}
