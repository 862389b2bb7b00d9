package duckdb

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

const (
	attachedPrefix = "joinery_file_"
	// Even a read-only attachment blocks the user's own writer, so it is dropped soon after its last query.
	releaseAfter = 100 * time.Millisecond
)

func attachedName(path string) string {
	return fmt.Sprintf("%s%.6x", attachedPrefix, sha256.Sum256([]byte(path)))
}

func attachedTable(location kg.Location) string {
	return attachedName(location.Files[0]) + "." + source.QuotePath(location.Object...)
}

// databaseFiles are those that DuckDB opens to read the database at path. Its log lies beside the file itself, not beside a link.
func databaseFiles(path string) []string {
	path = files.RealPath(path)
	return []string{path, path + ".wal", path + ".wal.checkpoint", path + ".wal.recovery"}
}

// attachments keeps DuckDB files attached only while queries use them.
type attachments struct {
	db       *sql.DB
	mu       sync.Mutex
	attached map[string]bool
	users    int
	idle     *time.Timer
}

// hold attaches the files until release is called.
func (a *attachments) hold(ctx context.Context, paths []string) (release func(), err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer a.detachLater()
	for _, path := range paths {
		if a.attached[path] {
			continue
		}
		attach := fmt.Sprintf("ATTACH %s AS %s (TYPE duckdb, READ_ONLY)", source.SingleQuote(files.RealPath(path)), attachedName(path))
		if _, err := a.db.ExecContext(ctx, attach); err != nil {
			return nil, cannotAttach(ctx, path, err)
		}
		if a.attached == nil {
			a.attached = map[string]bool{}
		}
		a.attached[path] = true
	}
	a.users++
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.users--
		a.detachLater()
	}, nil
}

var (
	errLocked = fmt.Errorf("%w: locked", source.ErrUnavailable)
	// lockHolder finds the program in DuckDB's message, as Unix and Windows word it.
	lockHolder = regexp.MustCompile(`(?s)(?:Conflicting lock is held in|File is already open in)\s+(.*?PID -?\d+\)?)`)
)

func cannotAttach(ctx context.Context, path string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if holder := lockHolder.FindStringSubmatch(err.Error()); holder != nil {
		return fmt.Errorf("%w: %s is open for writing in %s; close it there, or open it read-only", errLocked, path, holder[1])
	}
	return fmt.Errorf("%w: cannot open %s: %w", source.ErrUnavailable, path, err)
}

// withDatabase calls use with an instance that has attached one file and can reach no other.
func withDatabase(ctx context.Context, options Options, path string, use func(*sql.DB) error) error {
	db, err := startConfined(ctx, options, databaseFiles(path))
	if err != nil {
		return err
	}
	attached := &attachments{db: db}
	defer func() { _ = attached.close() }()
	if _, err := attached.hold(ctx, []string{path}); err != nil {
		return err
	}
	return use(db)
}

func isLocked(ctx context.Context, options Options, path string) bool {
	return errors.Is(withDatabase(ctx, options, path, func(*sql.DB) error { return nil }), errLocked)
}

func (a *attachments) detachLater() {
	if a.idle != nil {
		a.idle.Stop()
	}
	if a.users > 0 || len(a.attached) == 0 {
		return
	}
	a.idle = time.AfterFunc(releaseAfter, func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		for path := range a.attached {
			if a.users > 0 {
				return
			}
			if _, err := a.db.Exec("DETACH " + attachedName(path)); err == nil {
				delete(a.attached, path)
			}
		}
	})
}

// close ends the instance, which releases every file.
func (a *attachments) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.attached)
	a.detachLater()
	return a.db.Close()
}
