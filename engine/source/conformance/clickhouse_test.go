package conformance

import (
	"context"
	"os"
	"strconv"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/engine/source"
	"joinery/engine/source/clickhouse"
	"joinery/kg"
)

// oldClickHouse has the real HTTP interface, which chdb lacks, but too old a SQL for the rest of the suite.
var oldClickHouse = &backend{
	name: "old-clickhouse", address: os.Getenv("JOINERY_TEST_OLD_CLICKHOUSE"), admin: clickHouse.admin,
	shop: func() ([]string, error) {
		const categories = "SELECT number AS category_id, toString(number) AS name FROM numbers(4)"
		return []string{"CREATE TABLE IF NOT EXISTS categories ENGINE = Log AS " + categories}, nil
	},
	running: func(address string) (int, error) {
		jobs, err := postClickHouse(address, "SELECT count() FROM system.processes WHERE query_id LIKE 'joinery-%'")
		if err != nil {
			return 0, err
		}
		return strconv.Atoi(jobs)
	},
}

// ungated runs SQL as joinery's own, which the gate does not see.
func ungated(ctx context.Context, address, sql string) (*source.Rows, error) {
	from, err := clickhouse.New(address)
	if err != nil {
		return nil, err
	}
	system := func(table string) kg.Location { return kg.Location{Object: []string{"system", table}} }
	settings := &kg.Table{Name: "session", Columns: []*kg.Column{{Name: "name"}, {Name: "value"}}, Location: system("settings")}
	numbers := &kg.Table{Name: "endless", Columns: []*kg.Column{{Name: "number"}}, Location: system("numbers")}
	reader := from.Open([]*kg.Table{settings, numbers})
	defer func() { _ = reader.Close() }()
	return reader.Query(ctx, source.Request{SQL: sql, OwnTables: []*kg.Table{settings, numbers}})
}

func TestClickHouseKillsACancelledQuery(t *testing.T) {
	oldClickHouse.require(t)
	assertStops(t, oldClickHouse, func(ctx context.Context) error {
		_, err := ungated(ctx, oldClickHouse.address, "SELECT sum(sipHash64(number)) FROM endless")
		return err
	})
}

func TestClickHouseSessionsAreReadOnlyAndJoinWithNulls(t *testing.T) {
	const sql = "SELECT value FROM session WHERE name IN ('join_use_nulls', 'readonly') ORDER BY name"
	each(t, func(t *testing.T, b *backend) {
		rows, err := ungated(t.Context(), b.address, sql)
		if must(t, err); asJSON(rows.Rows) != `[["1"],["1"]]` {
			t.Errorf("the settings are %v", rows.Rows)
		}
	}, clickHouse, oldClickHouse)
	oldClickHouse.require(t)
	as := func(user string) string { return strings.Replace(oldClickHouse.address, "default", user, 1) }
	rows, err := ungated(t.Context(), as("reading"), sql)
	if must(t, err); asJSON(rows.Rows) != `[["1"],["2"]]` {
		t.Errorf("with readonly=2, the settings are %v", rows.Rows)
	}
	_, err = ungated(t.Context(), as("locked"), sql)
	assertUnavailable(t, err, "join_use_nulls=1", passwordOf(oldClickHouse))
}

func TestClickHouseThatCannotShowItsParseIsRefused(t *testing.T) {
	oldClickHouse.require(t)
	_, err := open(t, oldClickHouse.address, "", onlyCategories()).Query(t.Context(), engine.QueryRequest{SQL: "SELECT * FROM categories"})
	if codeOf(err) != engine.CodeRefused {
		t.Errorf("got %v", err)
	}
}

// asProfile opens the shop as a user with one of the profiles of scripts/chdb_server.py.
func asProfile(t *testing.T, profile string) *engine.Engine {
	clickHouse.require(t)
	return open(t, strings.Replace(clickHouse.address, "default", profile, 1), "", onlyCategories())
}

func TestClickHouseKeepsAProfilesTimeLimitAndConstraints(t *testing.T) {
	for _, profile := range []string{"hurried", "constrained"} {
		e := asProfile(t, profile)
		if got := rowsOf(t, e, "SELECT count(*) FROM categories"); got != "[[4]]" {
			t.Errorf("as %s, got %s", profile, got)
		}
		_, err := e.Query(t.Context(), engine.QueryRequest{SQL: clickHouse.slow})
		assertServersTimeLimit(t, err)
	}
	_, err := asProfile(t, "careless").Graph(t.Context())
	assertUnavailable(t, err, "join_use_nulls=1", passwordOf(clickHouse))
}

func TestClickHouseGivesNoPartOfAResultAsTheWhole(t *testing.T) {
	const sql = "SELECT count(*) FROM (SELECT number FROM numbers(1000000) GROUP BY number) AS groups"
	_, err := asProfile(t, "cutting").Query(t.Context(), engine.QueryRequest{SQL: sql})
	assertUnavailable(t, err, "past the server's limits", passwordOf(clickHouse))
}

func TestClickHouseThatCannotChangeZoneSaysSo(t *testing.T) {
	oldClickHouse.require(t)
	_, err := open(t, oldClickHouse.address, "calendar: {time_zone: Europe/Berlin}", onlyCategories()).Graph(t.Context())
	assertUnavailable(t, err, "set calendar.time_zone to ", passwordOf(oldClickHouse))
}
