//go:build unix

package engine_test

import (
	"bufio"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"joinery/engine"
)

var csvMegabytes = flag.Int("csv-mb", 1000, "the size of the file in BenchmarkLargeCSV")

// BenchmarkLargeCSV compares discovery with DuckDB's own import of the same file. Run it alone, with -benchtime 1x, for a true peak.
func BenchmarkLargeCSV(b *testing.B) {
	dir := b.TempDir()
	path := filepath.Join(dir, "orders.csv")
	writeLargeCSV(b, path, *csvMegabytes*1e6)
	e, err := engine.Open(engine.Options{Sources: []string{path}, Store: filepath.Join(dir, "store")})
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = e.Close() }()
	for b.Loop() {
		discovery := measure(b, "discover", func() error {
			_, err := e.Refresh(b.Context(), engine.RefreshRequest{Full: true})
			return err
		})
		b.ReportMetric(peakMegabytes(), "peak-MB")
		measure(b, "query", func() error {
			_, err := e.Query(b.Context(), engine.QueryRequest{SQL: "SELECT status, sum(amount) FROM orders GROUP BY 1"})
			return err
		})
		own := measure(b, "duckdb", func() error {
			db, err := sql.Open("duckdb", filepath.Join(b.TempDir(), "own.duckdb"))
			if err != nil {
				return err
			}
			defer func() { _ = db.Close() }()
			_, err = db.Exec("CREATE TABLE orders AS FROM read_csv(?)", path)
			return err
		})
		b.ReportMetric(discovery/own, "ratio")
	}
}

func measure(b *testing.B, name string, work func() error) (seconds float64) {
	started, before := time.Now(), usage()
	if err := work(); err != nil {
		b.Fatal(err)
	}
	seconds = time.Since(started).Seconds()
	after := usage()
	b.ReportMetric(seconds, name+"-s")
	b.ReportMetric(float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano())/1e9, name+"-cpu-s")
	return seconds
}

func usage() (used syscall.Rusage) {
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	return used
}

func peakMegabytes() float64 {
	if runtime.GOOS == "darwin" {
		return float64(usage().Maxrss) / 1e6
	}
	return float64(usage().Maxrss) / 1e3
}

func writeLargeCSV(b *testing.B, path string, size int) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	out, random := bufio.NewWriterSize(file, 1<<20), rand.New(rand.NewPCG(1, 2))
	statuses, countries := []string{"placed", "paid", "shipped", "returned"}, []string{"Germany", "France", "Japan", "Brazil", "Kenya"}
	written, _ := out.WriteString("order_id,customer_id,ordered_on,shipped_at,status,country,sku,quantity,amount,comment\n")
	for id := 1; written < size; id++ {
		moment := time.Unix(1.6e9+random.Int64N(1e8), 0).UTC()
		n, _ := fmt.Fprintf(out, "%d,%d,%s,%s,%s,%s,SKU-%05d,%d,%d.%02d,\"leave at door %d, ring twice\"\n", id, 1+random.IntN(1e6),
			moment.Format(time.DateOnly), moment.Format(time.DateTime), statuses[random.IntN(4)], countries[random.IntN(5)],
			random.IntN(50000), 1+random.IntN(9), random.IntN(2000), random.IntN(100), random.IntN(1e6))
		written += n
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
}
