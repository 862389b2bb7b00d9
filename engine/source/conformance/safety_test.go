package conformance

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"joinery/engine"
)

// patience bounds a wait for something that should happen at once.
const patience = time.Minute

var writes = []string{
	"INSERT INTO staff VALUES (3, 'x', 0)", "UPDATE staff SET name = 'x'", "DELETE FROM staff", "TRUNCATE TABLE staff", "DROP TABLE staff",
	"ALTER TABLE staff RENAME TO gone", "CREATE TABLE copied AS SELECT * FROM staff", "SET readonly = 0",
	"SELECT 1; DELETE FROM staff", "/* SELECT */ DELETE FROM staff", "WITH one AS (SELECT 1) DELETE FROM staff",
}

func TestWritesAndEscapesAreRefused(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e, out := openGuarded(t, b), filepath.Join(os.TempDir(), filepath.Base(scratch)+".out")
		for _, sql := range slices.Concat(writes, b.attacks) {
			sql = strings.ReplaceAll(sql, "{path}", out)
			if _, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql}); codeOf(err) != engine.CodeRefused {
				t.Errorf("%s: %s: %v", sql, codeOf(err), err)
			}
		}
		if got := rowsOf(t, e, "SELECT * FROM staff ORDER BY id"); got != `[[1,"Ana"],[2,"Bo"]]` {
			t.Errorf("staff is now %s", got)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s was written", out)
		}
	})
}

func TestHiddenColumnsAndUnselectedTablesAreOutOfReach(t *testing.T) {
	failing := []string{
		"SELECT salary FROM staff", "SELECT id FROM staff WHERE salary > 0", "SELECT s.salary FROM staff s", "SELECT c FROM staff AS s(a, b, c)",
		"SELECT * FROM vault", "SELECT (SELECT max(code) FROM vault)", "SELECT * FROM staff, vault", "SELECT * FROM (staff CROSS JOIN vault)",
		"SELECT * FROM (WITH vault AS (SELECT 1) SELECT * FROM vault) AS v, vault", "WITH vault AS (SELECT * FROM vault) SELECT * FROM vault",
		"SELECT * FROM information_schema.columns", "SELECT * FROM pg_catalog.pg_stats", "SELECT * FROM system.columns",
		"SELECT * FROM vault) AS q, (SELECT 1",
	}
	for _, schema := range []string{"public", "main", "default", "spark_catalog.default"} {
		failing = append(failing, "SELECT salary FROM "+schema+".staff", "SELECT * FROM "+schema+".vault")
	}
	// Not every engine has each of these, but none may show the column.
	wholeRows := []string{
		"SELECT * FROM staff", "SELECT s.* FROM staff s", "SELECT s FROM staff s", "SELECT to_json(s) FROM staff s",
		"SELECT COLUMNS('.*') FROM staff",
	}
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openGuarded(t, b)
		for _, sql := range slices.Concat(failing, wholeRows) {
			result, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql})
			if code := codeOf(err); slices.Contains(failing, sql) && code != engine.CodeSQL && code != engine.CodeRefused {
				t.Errorf("%s: %s: %v", sql, code, err)
			}
			if shown := asJSON(result.Rows); strings.Contains(shown, secret) || strings.Contains(shown, "salary") {
				t.Errorf("%s showed %s", sql, shown)
			}
		}
		assertAbsent(t, e.StoreDir(), secret)
	})
}

func assertAbsent(t *testing.T, dir, text string) {
	t.Helper()
	files := 0
	must(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if files++; strings.Contains(string(content), text) {
			t.Errorf("%s holds %s", path, text)
		}
		return err
	}))
	if files == 0 {
		t.Errorf("nothing is stored in %s", dir)
	}
}

func TestCancellingStopsTheJob(t *testing.T) {
	each(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		rowsOf(t, e, "SELECT 1")
		assertStops(t, b, func(ctx context.Context) error {
			_, err := e.Query(ctx, engine.QueryRequest{SQL: b.slow})
			return err
		})
		if got := rowsOf(t, e, "SELECT count(*) FROM orders"); got != "[[600]]" {
			t.Errorf("the next query gave %s", got)
		}
	}, postgreSQL, sparkSQL)
}

// assertStops cancels a query, which has no deadline, once the server is seen to run it.
func assertStops(t *testing.T, b *backend, query func(context.Context) error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- query(ctx) }()
	awaitJobs(t, b, true)
	cancel()
	if err := <-done; codeOf(err) != engine.CodeCancelled {
		t.Errorf("cancelling gave %v", err)
	}
	awaitJobs(t, b, false)
}

func awaitJobs(t *testing.T, b *backend, busy bool) {
	t.Helper()
	// Shorter than a query's time limit, so that the server's own limit cannot pass for a cancellation.
	for started := time.Now(); time.Since(started) < patience/2; {
		time.Sleep(300 * time.Millisecond)
		jobs, err := b.running(b.address)
		if must(t, err); jobs > 0 == busy {
			return
		}
	}
	t.Fatalf("the server's being busy never became %t", busy)
}

func TestTimeLimitsHold(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		rowsOf(t, openShop(t, b.address), "SELECT 1")
		options := shopOptions()
		options.Timeout = time.Second
		_, err := open(t, b.address, "", options).Query(t.Context(), engine.QueryRequest{SQL: b.slow})
		if codeOf(err) != engine.CodeTimeout || !strings.Contains(err.Error(), "--timeout") {
			t.Errorf("got %v", err)
		}
		if b.running != nil {
			awaitJobs(t, b, false)
		}
	})
}
