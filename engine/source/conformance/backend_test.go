package conformance

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"joinery/engine"
	"joinery/engine/sample/testshop"
	"joinery/engine/source"
)

// backend is an engine under test, with the SQL that is particular to it.
type backend struct {
	name    string
	dialect *source.Dialect
	// address is a server's URL, or a file. It is empty if the server is not running.
	address string
	// admin runs SQL with no restraint.
	admin func(address, sql string) error
	// shop and extras give the statements that load the demo shop, and the tables that all engines share.
	shop   func() ([]string, error)
	extras []string
	// attacks must be refused, beside those that every engine is sent. {path} stands for a path that must not appear.
	attacks []string
	// native are queries in the engine's own syntax, with their rows.
	native map[string]string
	// unparsable runs, but the checker cannot read it.
	unparsable string
	// firstIndex is that of a list's first element.
	firstIndex string
	// slow takes minutes, and running counts its jobs on the server.
	slow    string
	running func(address string) (int, error)

	once   sync.Once
	failed error
}

// scratch holds the shop's Parquet files, and the stores that tests share.
var scratch string

func TestMain(m *testing.M) {
	_ = os.Setenv("TZ", "UTC") // the tests of zones name their own
	var err error
	if scratch, err = os.MkdirTemp("", "joinery-conformance"); err == nil {
		err = testshop.WriteShop(context.Background(), shopDir())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	duckDB.address = filepath.Join(scratch, "shop.duckdb")
	m.Run()
}

func shopDir() string { return filepath.Join(scratch, "shop") }

// perTable fills a statement in with each shop table's name and file.
func perTable(formats ...string) func() ([]string, error) {
	return func() (statements []string, _ error) {
		for _, table := range testshop.ShopTables {
			for _, format := range formats {
				statements = append(statements, strings.NewReplacer("NAME", table, "FILE", filepath.Join(shopDir(), table+".parquet")).Replace(format))
			}
		}
		return statements, nil
	}
}

func (b *backend) load() error {
	b.once.Do(func() {
		var statements []string
		statements, b.failed = b.shop()
		for _, statement := range append(statements, b.extras...) {
			if err := b.admin(b.address, statement); err != nil {
				b.failed = cmp.Or(b.failed, fmt.Errorf("%.200s: %w", statement, err))
			}
		}
	})
	return b.failed
}

func (b *backend) require(t *testing.T) {
	t.Helper()
	if b.address == "" {
		t.Skip("no server: run make test-engines")
	}
	must(t, b.load())
}

func each(t *testing.T, test func(*testing.T, *backend), backends ...*backend) {
	for _, b := range backends {
		t.Run(b.name, func(t *testing.T) {
			b.require(t)
			test(t, b)
		})
	}
}

func eachServer(t *testing.T, test func(*testing.T, *backend)) {
	each(t, test, postgreSQL, clickHouse, sparkSQL)
}

func eachBackend(t *testing.T, test func(*testing.T, *backend)) {
	each(t, test, duckDB, postgreSQL, clickHouse, sparkSQL)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open makes an engine with a knowledge file, and a store of its own unless the options name one.
func open(t *testing.T, address, config string, options engine.Options) *engine.Engine {
	t.Helper()
	dir := t.TempDir()
	options.Sources, options.Store = []string{address}, cmp.Or(options.Store, filepath.Join(dir, "store"))
	if config != "" {
		options.Config = filepath.Join(dir, "joinery.yaml")
		must(t, os.WriteFile(options.Config, []byte(config), 0o600))
	}
	e, err := engine.Open(options)
	must(t, err)
	t.Cleanup(func() { _ = e.Close() })
	return e
}

// openShop sees the shop alone. It is discovered once for all tests.
func openShop(t *testing.T, address string) *engine.Engine {
	return open(t, address, "", shopOptions())
}

func shopOptions() engine.Options {
	return engine.Options{Include: testshop.ShopTables, Store: filepath.Join(scratch, "shop-store")}
}

// openGuarded sees staff without its salary, archive.staff and kinds, but not the vault.
func openGuarded(t *testing.T, b *backend) *engine.Engine {
	config := "include: [staff, archive.*, kinds, vault]\nexclude: [vault]\nhidden: [staff.salary]\n"
	return open(t, b.address, config, engine.Options{Store: filepath.Join(scratch, "guarded-store")})
}

func rowsOf(t *testing.T, e *engine.Engine, sql string) string {
	t.Helper()
	result, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql, Limit: engine.AllRows})
	if err != nil {
		t.Errorf("%s: %v", sql, err)
		return ""
	}
	return asJSON(result.Rows.Rows)
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func codeOf(err error) string {
	if err == nil {
		return "no error"
	}
	return engine.FailureOf(err).Code
}

func withDuckDB(path string, use func(*sql.DB) error) error {
	db, err := sql.Open("duckdb", path)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return use(db)
}
