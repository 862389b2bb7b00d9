package conformance

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"joinery/engine"
	"joinery/kg"
)

// inSchema runs statements in a new schema of PostgreSQL, which is dropped after the test.
func inSchema(t *testing.T, schema, sql string) {
	t.Helper()
	postgreSQL.require(t)
	must(t, postgreSQL.admin(postgreSQL.address, "CREATE SCHEMA "+schema+"; SET search_path = "+schema+"; "+sql))
	t.Cleanup(func() { must(t, postgreSQL.admin(postgreSQL.address, "DROP SCHEMA "+schema+" CASCADE")) })
}

// asRole opens a schema as a new role that may read it, with any settings of its own.
func asRole(t *testing.T, schema, role string, settings ...string) *engine.Engine {
	t.Helper()
	sql := "CREATE ROLE NAME LOGIN PASSWORD '" + passwordOf(postgreSQL) + "'; GRANT USAGE ON SCHEMA PLACE TO NAME; " +
		"GRANT SELECT ON ALL TABLES IN SCHEMA PLACE TO NAME"
	for _, setting := range settings {
		sql += "; ALTER ROLE NAME SET " + setting
	}
	must(t, postgreSQL.admin(postgreSQL.address, strings.NewReplacer("NAME", role, "PLACE", schema).Replace(sql)))
	t.Cleanup(func() { must(t, postgreSQL.admin(postgreSQL.address, "DROP OWNED BY "+role+"; DROP ROLE "+role)) })
	address := strings.Replace(postgreSQL.address, "//postgres:", "//"+role+":", 1) + "?search_path=" + schema
	return open(t, address, "", engine.Options{Include: []string{schema + ".*"}})
}

func TestPostgresDoesNotTrustAKeyAcrossInheritance(t *testing.T) {
	inSchema(t, "family", `CREATE TABLE site (site_id int PRIMARY KEY, area int); CREATE TABLE old_site () INHERITS (site);
		CREATE TABLE lone (lone_id int PRIMARY KEY);
		CREATE TABLE fee (site_id int REFERENCES site, lone_id int REFERENCES lone, amount int);
		INSERT INTO site VALUES (1, 5), (2, 5); INSERT INTO old_site VALUES (1, 5); INSERT INTO lone VALUES (7);
		INSERT INTO fee VALUES (1, 7, 10), (2, 7, 20), (2, 7, 20)`)
	g, err := asRole(t, "family", "heir").Graph(t.Context())
	must(t, err)
	if site := g.Table("site"); site.Rows != 3 || site.IsUnique([]string{"site_id"}) || g.Table("lone").KeyOrigin != kg.Declared {
		t.Errorf("the tables are %s", asJSON(g.Tables))
	}
	isDeclaredTo := func(parent string) bool {
		return slices.ContainsFunc(g.Relationships, func(r *kg.Relationship) bool { return r.RefTable == parent && r.Origin == kg.Declared })
	}
	if isDeclaredTo("site") || !isDeclaredTo("lone") {
		t.Errorf("the relationships are %v", g.Relationships)
	}
}

func TestPostgresKeepsARolesShorterTimeLimit(t *testing.T) {
	inSchema(t, "limited", `CREATE VIEW time_limit AS
		SELECT extract(epoch FROM current_setting('statement_timeout')::interval) AS seconds`)
	const sql = "SELECT seconds = 20, seconds BETWEEN 21 AND 61 FROM time_limit"
	for role, test := range map[string]struct{ limit, want string }{
		"hurried": {"20s", "[[true,false]]"}, "patient": {"2h", "[[false,true]]"}, "unlimited": {"0", "[[false,true]]"},
	} {
		if got := rowsOf(t, asRole(t, "limited", role, "statement_timeout = '"+test.limit+"'"), sql); got != test.want {
			t.Errorf("with a limit of %s, got %s", test.limit, got)
		}
	}
	e := asRole(t, "limited", "rushed", "statement_timeout = '2s'")
	_, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT count(*) FROM generate_series(1, 1e5) a, generate_series(1, 1e5) b"})
	assertServersTimeLimit(t, err)
}

func assertServersTimeLimit(t *testing.T, err error) {
	t.Helper()
	if codeOf(err) != engine.CodeTimeout || !strings.Contains(err.Error(), "its own limit") {
		t.Errorf("got %s: %v", codeOf(err), err)
	}
}

func TestPostgresLocksAndFullDisksAreNotTheSQLsFault(t *testing.T) {
	inSchema(t, "busy", "CREATE TABLE ledger AS SELECT 1 AS n")
	e := asRole(t, "busy", "waiter", "lock_timeout = '50ms'", "temp_file_limit = 0", "work_mem = '64kB'")
	rowsOf(t, e, "SELECT n FROM ledger")
	_, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT count(DISTINCT n) FROM generate_series(1, 200000) AS n"})
	assertUnavailable(t, err, "temp_file_limit", passwordOf(postgreSQL))
	must(t, withPostgres(postgreSQL.address, func(conn *pgx.Conn) error {
		if _, err := conn.Exec(context.Background(), "BEGIN; LOCK busy.ledger"); err != nil {
			return err
		}
		_, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT n FROM ledger"})
		assertUnavailable(t, err, "lock timeout", passwordOf(postgreSQL))
		return nil
	}))
}

// A standby raises this error when its recovery needs the rows that a query reads.
func TestPostgresRecoveryConflictsAreNotTheSQLsFault(t *testing.T) {
	inSchema(t, "standby", `CREATE FUNCTION conflict() RETURNS int LANGUAGE plpgsql
			AS $$ BEGIN RAISE 'canceling statement due to conflict with recovery' USING ERRCODE = '40001'; END $$;
		CREATE VIEW replica AS SELECT 1 AS n`)
	e := asRole(t, "standby", "follower")
	rowsOf(t, e, "SELECT n FROM replica")
	must(t, postgreSQL.admin(postgreSQL.address, "CREATE OR REPLACE VIEW standby.replica AS SELECT standby.conflict() AS n"))
	_, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT n FROM replica"})
	assertUnavailable(t, err, "conflict with recovery", passwordOf(postgreSQL))
}

func TestPostgresDeclaredKeysPartitionsAndSlowViews(t *testing.T) {
	postgreSQL.require(t)
	must(t, postgreSQL.admin(postgreSQL.address, `CREATE SCHEMA keyed; SET search_path = keyed; CREATE TYPE mood AS ENUM ('glad', 'sad');
		CREATE TABLE "Parent" (a int, b text, feeling mood, PRIMARY KEY (b, a)); INSERT INTO "Parent" VALUES (1, 'x', 'sad');
		CREATE TABLE child (p text, q int, FOREIGN KEY (p, q) REFERENCES "Parent" (b, a)) PARTITION BY LIST (q);
		CREATE TABLE child_rest PARTITION OF child DEFAULT; INSERT INTO child VALUES ('x', 1);
		CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(600)`))
	e := open(t, postgreSQL.address, "", engine.Options{Include: []string{"keyed.*"}, Timeout: 3 * time.Second})
	report, err := e.Refresh(t.Context(), engine.RefreshRequest{})
	must(t, err)
	if report.Tables != 2 || len(report.Unreadable) != 1 || !strings.Contains(report.Unreadable[0].Message, "--timeout") {
		t.Errorf("the report is %s", asJSON(report))
	}
	g, err := e.Graph(t.Context())
	must(t, err)
	parent := g.Table("keyed.Parent")
	hasKey := slices.Equal(parent.PrimaryKey, []string{"b", "a"}) && parent.KeyOrigin == kg.Declared
	if !hasKey || !slices.Equal(parent.Column("feeling").Values, []string{"sad"}) {
		t.Errorf("the parent is %s", asJSON(parent))
	}
	if len(g.Relationships) != 1 || g.Relationships[0].Origin != kg.Declared || len(g.Relationships[0].Columns) != 2 {
		t.Fatalf("the relationships are %v", g.Relationships)
	}
	routes, err := e.Routes(t.Context(), "keyed.child", "keyed.Parent")
	if must(t, err); rowsOf(t, e, "SELECT feeling "+routes[0].SQL) != `[["sad"]]` {
		t.Errorf("%s does not join them", routes[0].SQL)
	}
}
