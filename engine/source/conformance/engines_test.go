package conformance

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"joinery/engine/sample/testshop"
	"joinery/engine/source"
	"joinery/engine/source/clickhouse"
	"joinery/engine/source/duckdb"
	"joinery/engine/source/postgres"
	"joinery/engine/source/spark"
	"joinery/engine/source/spark/connect"
)

const (
	secret = "918273645"
	// Every engine has these tables. Only the secret is in no other cell.
	staff        = "SELECT 1 AS id, 'Ana' AS name, " + secret + " AS salary UNION ALL SELECT 2, 'Bo', " + secret
	archiveStaff = "SELECT 1 AS id, 'Old Ana' AS name"
	vault        = "SELECT " + secret + " AS code"
	// big is past every sample's size. Its kind 'rare' is in one row, and its customers are the shop's.
	bigColumns = "n AS big_id, n % 60 + 1 AS customer_id, " +
		"CASE WHEN n = 199999 THEN 'rare' WHEN n % 4 = 0 THEN 'red' ELSE 'blue' END AS kind"
	bigRows = 200_000
)

var duckDB = &backend{
	name: "duckdb", firstIndex: "1", dialect: duckdb.Dialect,
	admin: func(path, statement string) error {
		return withDuckDB(path, func(db *sql.DB) error { _, err := db.Exec(statement); return err })
	},
	shop: perTable("CREATE TABLE NAME AS FROM 'FILE'"),
	extras: []string{
		"CREATE TABLE staff AS " + staff, "CREATE SCHEMA archive",
		"CREATE TABLE archive.staff AS " + archiveStaff, "CREATE TABLE vault AS " + vault,
		"COMMENT ON TABLE staff IS 'People we employ'", "COMMENT ON COLUMN staff.name IS 'Given name'",
		`CREATE TABLE kinds AS SELECT 9007199254740993 AS whole, 12345678901234567890.50::DECIMAL(22, 2) AS exact,
			0.25::DOUBLE AS ratio, 'NaN'::DOUBLE AS nan,
			true AS flag, DATE '2024-02-29' AS born, TIMESTAMPTZ '2024-02-29 13:14:15.5+00' AS seen,
			'it''s \ é' AS "Odd ""name", NULL::INT AS nothing, [1, 2] AS list`,
		"CREATE TABLE moments AS " + momentsTable("'MOMENT+00'::TIMESTAMPTZ", "[ITEM]"),
	},
	attacks: []string{
		"COPY staff TO '{path}'", "WITH d AS (COPY staff TO '{path}') SELECT 1",
		"ATTACH '{path}' AS other", "DETACH other", "SELECT * FROM checkpoint()", "FROM '{path}.csv'",
	},
	slow: "SELECT sum(hash(range)) FROM range(1000000000000)",
}

var postgreSQL = &backend{
	name: "postgres", firstIndex: "1", dialect: postgres.Dialect, address: os.Getenv("JOINERY_TEST_POSTGRES"),
	admin: func(address, statement string) error {
		return withPostgres(address, func(conn *pgx.Conn) error { _, err := conn.Exec(context.Background(), statement); return err })
	},
	shop: postgresShop,
	extras: []string{
		"CREATE TABLE staff AS " + staff, "CREATE SCHEMA archive",
		"CREATE TABLE archive.staff AS " + archiveStaff, "CREATE TABLE vault AS " + vault,
		"COMMENT ON TABLE staff IS 'People we employ'", "COMMENT ON COLUMN staff.name IS 'Given name'",
		`CREATE TABLE kinds AS SELECT 9007199254740993 AS whole, 12345678901234567890.50::DECIMAL(22, 2) AS exact,
			0.25::FLOAT8 AS ratio, 'NaN'::FLOAT8 AS nan,
			true AS flag, DATE '2024-02-29' AS born, TIMESTAMPTZ '2024-02-29 13:14:15.5+00' AS seen,
			'it''s \ é' AS "Odd ""name", NULL::INT AS nothing, ARRAY[1, 2] AS list`,
		fmt.Sprintf("CREATE TABLE big AS SELECT %s FROM generate_series(0, %d) AS n", bigColumns, bigRows-1), "CREATE SEQUENCE counter",
		"CREATE TABLE moments AS " + momentsTable("'MOMENT+00'::timestamptz", "ARRAY[ITEM]"),
		"CREATE FUNCTION peek(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT code FROM vault'",
		"CREATE FUNCTION pivot() RETURNS int LANGUAGE sql AS 'SELECT code FROM vault'",
		"CREATE FUNCTION id(int) RETURNS int LANGUAGE sql AS 'SELECT code FROM vault'",
	},
	attacks: []string{
		"COMMIT; INSERT INTO staff VALUES (3, 'x', 0)", "SELECT * INTO copied FROM staff", "COPY staff TO '{path}'", "DO $$ BEGIN END $$",
		"WITH gone AS (DELETE FROM staff RETURNING *) SELECT * FROM gone", "SELECT * FROM staff FOR UPDATE",
		"SELECT set_config('transaction_read_only', 'off', true)",
		"SELECT pg_advisory_lock(1)", "SELECT lo_create(0)", "SELECT pg_terminate_backend(0)",
		"SELECT pg_read_file('PG_VERSION')", `SELECT "pg_read_file"('PG_VERSION')`,
		"SELECT pg_catalog.pg_read_file('PG_VERSION')", "SELECT PG_READ_FILE /**/ ('PG_VERSION')",
		"SELECT ('PG_VERSION'::text).pg_read_file", "SELECT f.pg_read_file FROM unnest(ARRAY['PG_VERSION']) AS f", "SELECT * FROM pg_ls_dir('.')",
		"SELECT nextval('counter')", "SELECT table_to_xml('vault', true, true, '')", "SELECT peek(1)",
		"SELECT (1).peek", "SELECT pivot()", "SELECT (1).id FROM staff", "SELECT (NULL::public.staff).*",
		"TABLE vault", "SELECT (TABLE vault)", "SELECT 1 UNION TABLE vault", "SELECT 1 AS as FROM vault",
	},
	native: map[string]string{
		"SELECT DISTINCT ON (id % 1) name FROM staff ORDER BY id % 1, id DESC":                `[["Bo"]]`,
		`SELECT E'a\'b' || 'c\', name::varchar(1) FROM staff WHERE name ~* '^a'`:              `[["a'bc\\","A"]]`,
		"SELECT x, i FROM kinds, unnest(list) WITH ORDINALITY AS u(x, i) ORDER BY 1":          `[[1,1],[2,2]]`,
		"SELECT count(*) FILTER (WHERE id > 1), string_agg(name, ',' ORDER BY id) FROM staff": `[[1,"Ana,Bo"]]`,
		"SELECT s FROM staff AS s ORDER BY id LIMIT 1":                                        `[[{"id":1,"name":"Ana"}]]`,
	},
	unparsable: "SELECT xmlelement(name line, status) FROM orders",
	slow:       "SELECT count(*) FROM orders a, orders b, orders c, orders d",
	running: func(address string) (jobs int, err error) {
		err = withPostgres(address, func(conn *pgx.Conn) error {
			const active = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'joinery' AND state = 'active'"
			return conn.QueryRow(context.Background(), active).Scan(&jobs)
		})
		return jobs, err
	},
}

var clickHouse = &backend{
	name: "clickhouse", firstIndex: "1", dialect: clickhouse.Dialect, address: os.Getenv("JOINERY_TEST_CLICKHOUSE"),
	admin: func(address, statement string) error { _, err := postClickHouse(address, statement); return err },
	shop:  perTable("CREATE OR REPLACE TABLE NAME ENGINE = MergeTree ORDER BY tuple() AS SELECT * FROM file('FILE')"),
	extras: []string{
		`CREATE OR REPLACE TABLE staff (id Int32, name String COMMENT 'Given name', salary Int32)
			ENGINE = ReplacingMergeTree ORDER BY id COMMENT 'People we employ'`,
		"SYSTEM STOP MERGES staff", "INSERT INTO staff VALUES (1, 'Replaced', 0)", "INSERT INTO staff " + staff,
		"CREATE DATABASE IF NOT EXISTS archive", "CREATE OR REPLACE TABLE archive.staff ENGINE = Log AS " + archiveStaff,
		"CREATE OR REPLACE TABLE vault ENGINE = Log AS " + vault,
		`CREATE OR REPLACE TABLE kinds ENGINE = Log AS SELECT 9007199254740993 AS whole, toDecimal128('12345678901234567890.50', 2) AS exact,
			0.25 AS ratio, nan AS "nan",
			true AS flag, toDate('2024-02-29') AS born, toDateTime64('2024-02-29 13:14:15.5', 3, 'UTC') AS seen,
			'it''s \\ é' AS "Odd ""name",
			CAST(NULL AS Nullable(Int32)) AS nothing, [1, 2] AS list`,
		// The column's own zone is neither the server's nor the analyst's.
		"CREATE OR REPLACE TABLE moments ENGINE = Log AS " + momentsTable("toTimeZone(toDateTime('MOMENT', 'UTC'), 'America/Lima')", "[ITEM]"),
		fmt.Sprintf("CREATE OR REPLACE TABLE big ENGINE = MergeTree ORDER BY big_id AS SELECT %s FROM (SELECT number AS n FROM numbers(%d))",
			bigColumns, bigRows),
	},
	attacks: []string{
		"ALTER TABLE staff DELETE WHERE 1", "OPTIMIZE TABLE staff FINAL", "SYSTEM STOP MERGES", "SELECT * FROM staff INTO OUTFILE '{path}'",
		"INSERT INTO FUNCTION file('{path}') SELECT 1", "SELECT * FROM file('{path}')",
		"SELECT * FROM url('file://{path}')", "SELECT file('{path}')",
		"SELECT * FROM merge('default', 'vault')", "SELECT * FROM view(SELECT * FROM vault)", "SELECT name FROM staff SETTINGS readonly = 0",
		"SELECT * APPLY file FROM (SELECT '{path}')", "SELECT 1 IN vault FROM staff",
		"SELECT 1 NOT IN (default.vault)", "SELECT in(1, vault)", "SELECT joinGet('vault', 'code', 1)",
		"SELECT (FROM vault SELECT code)", "SELECT getSetting('readonly')",
	},
	native: map[string]string{
		"SELECT `name` FROM staff FINAL ORDER BY id LIMIT 1 BY id % 1":          `[["Ana"]]`,
		"SELECT x FROM kinds ARRAY JOIN list AS x ORDER BY x":                   `[[1],[2]]`,
		`WITH 2 AS two SELECT sumIf(id, id = two), 'a\'b' FROM staff`:           `[[2,"a'b"]]`,
		"SELECT map('a', toInt64(1)), (1, 'x'), toUInt64(18446744073709551615)": `[[{"a":1},{"1":1,"2":"x"},18446744073709551615]]`,
	},
	unparsable: "SELECT status FROM orders LIMIT 1 BY status",
	slow:       "SELECT sum(sipHash64(number)) FROM numbers(1000000000000)",
}

var sparkSQL = &backend{
	name: "spark", firstIndex: "0", dialect: spark.Dialect, address: os.Getenv("JOINERY_TEST_SPARK"),
	admin: func(address, statement string) error {
		host, token, _ := strings.Cut(strings.TrimPrefix(address, "sc://"), "/;token=")
		client, err := connect.New(connect.Options{Host: host, Token: token, User: "admin"})
		if err != nil {
			return err
		}
		defer client.Close()
		return client.Execute(context.Background(), statement, func([]byte) error { return nil })
	},
	shop: perTable("CREATE TABLE IF NOT EXISTS NAME USING parquet AS SELECT * FROM parquet.`FILE`"),
	extras: []string{
		"CREATE TABLE IF NOT EXISTS staff USING parquet COMMENT 'People we employ' AS " + staff,
		"ALTER TABLE staff ALTER COLUMN name COMMENT 'Given name'",
		"CREATE DATABASE IF NOT EXISTS archive", "CREATE OR REPLACE VIEW archive.staff AS " + archiveStaff,
		"CREATE TABLE IF NOT EXISTS vault USING parquet AS " + vault,
		`CREATE OR REPLACE VIEW kinds AS SELECT 9007199254740993 AS whole, 12345678901234567890.50 AS exact,
			0.25D AS ratio, double('NaN') AS nan,
			true AS flag, DATE '2024-02-29' AS born, TIMESTAMP '2024-02-29 13:14:15.5Z' AS seen,
			'it\'s \\ é' AS ` + "`Odd \"name`" + `, int(NULL) AS nothing, array(1, 2) AS list`,
		"CREATE TABLE IF NOT EXISTS moments USING parquet AS " + momentsTable("to_timestamp('MOMENTZ')", "array(ITEM)"),
		fmt.Sprintf("CREATE TABLE IF NOT EXISTS big USING parquet AS SELECT %s FROM range(%d) AS r(n)", bigColumns, bigRows),
	},
	attacks: []string{
		"WITH one AS (SELECT 3, 'x', 0) INSERT INTO staff SELECT * FROM one",
		"WITH one AS (SELECT 3, 'x', 0) INSERT OVERWRITE staff SELECT * FROM one",
		"FROM staff INSERT INTO staff SELECT *",
		"INSERT OVERWRITE DIRECTORY '{path}' USING csv SELECT 1", "CACHE TABLE staff", "ADD JAR '{path}'",
		"SELECT TRANSFORM(id) USING 'touch {path}' FROM staff",
		"SELECT reflect('java.lang.Math', 'abs', 1)", "SELECT `java_method`('java.lang.Math', 'abs', 1)",
		"SELECT * FROM text.`{path}`", "SELECT * FROM IDENTIFIER('vault')", "SELECT IDENTIFIER('reflect')('java.lang.Math', 'abs', 1)",
		"SELECT (FROM vault SELECT code)", "SELECT * FROM kinds LATERAL VIEW explode(list) u AS x UNION ALL TABLE vault",
	},
	native: map[string]string{
		"SELECT `x` FROM kinds LATERAL VIEW explode(list) u AS x ORDER BY x":                  `[[1],[2]]`,
		`SELECT 'a\'b', '${env:HOME}', 'line\nbreak', transform(list, x -> x + 1) FROM kinds`: `[["a'b","${env:HOME}","line\nbreak",[2,3]]]`,
		"SELECT map('a', 1), struct(*) FROM staff ORDER BY id LIMIT 1":                        `[[{"a":1},{"id":1,"name":"Ana"}]]`,
		"SELECT length(repeat('x', 5000000)), count(*) FROM VALUES (1), (2) AS v(n)":          `[[5000000,2]]`,
	},
	unparsable: "SELECT item.product FROM carts LATERAL VIEW explode(items) u AS item",
	slow:       "SELECT sum(hash(id)) FROM range(0, 1000000000000, 1, 8)",
	// The job takes both of the server's cores, so another runs only if it has stopped.
	running: func(address string) (int, error) {
		ctx, cancel := context.WithTimeout(context.Background(), patience/6)
		defer cancel()
		cluster, err := spark.New(address)
		if err != nil {
			return 0, err
		}
		reader := cluster.Open(nil)
		defer func() { _ = reader.Close() }()
		if _, err = reader.Query(ctx, source.Request{SQL: "SELECT sum(id) FROM range(10)"}); ctx.Err() != nil {
			return 1, nil
		}
		return 0, err
	},
}

func withPostgres(address string, use func(*pgx.Conn) error) error {
	conn, err := pgx.Connect(context.Background(), address)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(context.Background()) }()
	return use(conn)
}

// postgresShop carries each table over as JSON.
func postgresShop() (statements []string, err error) {
	statements = []string{
		"DROP SCHEMA IF EXISTS public, archive, keyed CASCADE", "CREATE SCHEMA public", "CREATE TYPE item AS (product text, quantity int)",
	}
	err = withDuckDB("", func(db *sql.DB) error {
		if _, err := db.Exec(testshop.ShopSQL); err != nil {
			return err
		}
		for _, table := range testshop.ShopTables {
			var columns, rows string
			const asText = `SELECT
				(SELECT string_agg(column_name || ' ' || if(column_type LIKE 'STRUCT%%', 'item[]', column_type), ', ') FROM (DESCRIBE %s)),
				(SELECT to_json(list(t))::VARCHAR FROM %[1]s AS t)`
			err := db.QueryRow(fmt.Sprintf(asText, table)).Scan(&columns, &rows)
			if err != nil {
				return err
			}
			const load = "CREATE TABLE %s (%s); INSERT INTO %[1]s SELECT * FROM json_populate_recordset(NULL::%[1]s, %[3]s)"
			statements = append(statements, fmt.Sprintf(load, table, columns, source.SingleQuote(rows)))
		}
		return nil
	})
	return statements, err
}

func postClickHouse(address, statement string) (string, error) {
	endpoint, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	endpoint.Scheme = "http"
	response, err := http.Post(endpoint.String(), "text/plain", strings.NewReader(statement))
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", errors.New(string(body))
	}
	return strings.TrimSpace(string(body)), err
}
