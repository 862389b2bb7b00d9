// Command bench times joinery on data that it generates, and prints Markdown tables.
//
// All work is done by child processes. That gives each figure its own peak
// memory, and keeps this process small, whose size a child's peak would include.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"joinery/llm/ollamatest"
)

// bench is one run, with its settings.
type bench struct {
	ctx                      context.Context
	joinery, plainduck, self string
	// dir holds the data, and scratch the stores and exports.
	dir, scratch string
	usual        shape
	wide         int
	scale        float64
	runs         int
	budget       time.Duration
}

var scenarios = map[string]func(*bench) error{
	"interfaces": (*bench).interfaces,
	"wide":       (*bench).wideSchema,
	"short":      (*bench).shortQueries,
	"why":        (*bench).why,
	"page":       (*bench).page,
	"wide-page":  (*bench).widePage,
	"tpch":       func(b *bench) error { return b.standard(tpch) },
	"tpcds":      func(b *bench) error { return b.standard(tpcds) },
}

func main() {
	var b bench
	bin := flag.String("bin", "bin", "the folder that holds joinery and plainduck")
	scenario := flag.String("scenario", "interfaces", "interfaces, wide, short, why, page, wide-page, tpch or tpcds")
	embed := flag.String("embed", "", "for the benchmark's own use: serve the Go API's calls on this data")
	flag.StringVar(&b.dir, "dir", "", "keep generated data here, and use it again (default: a temporary folder)")
	flag.IntVar(&b.usual.rows, "rows", 100_000, "the usual number of orders")
	flag.IntVar(&b.usual.tables, "tables", 20, "interfaces: the usual number of tables")
	flag.IntVar(&b.usual.columns, "columns", 10, "interfaces: the usual number of columns in a table")
	flag.IntVar(&b.wide, "wide-tables", 1000, "wide and wide-page: the number of tables")
	flag.Float64Var(&b.scale, "scale", 1, "short, why, tpch and tpcds: the scale factor; page: millions of orders")
	flag.IntVar(&b.runs, "runs", 9, "the most runs for one figure, which is their median")
	flag.DurationVar(&b.budget, "budget", time.Second, "start no further run of a figure after this long")
	flag.Parse()

	var err error
	if *embed != "" {
		err = serveEmbedded(*embed)
	} else {
		err = b.run(*bin, *scenario)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(bin, name string) (err error) {
	scenario := scenarios[name]
	if scenario == nil {
		return fmt.Errorf("there is no scenario %q", name)
	}
	if min(b.runs, b.usual.rows) < 1 || min(b.usual.tables, b.wide) < coreTables || b.usual.columns < coreColumns {
		return fmt.Errorf("it takes at least 1 run, 1 row, %d tables and %d columns", coreTables, coreColumns)
	}
	if bin, err = filepath.Abs(bin); err != nil {
		return err
	}
	b.joinery, b.plainduck = filepath.Join(bin, "joinery"), filepath.Join(bin, "plainduck")
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "joinery-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if b.dir == "" {
		b.dir = b.scratch
	}
	var stop func()
	b.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ollama := ollamatest.New(ollamatest.Reply(joinSQL))
	defer ollama.Close()
	environment := map[string]string{
		"OLLAMA_HOST": ollama.URL, "JOINERY_MODEL": ollamatest.Model, "JOINERY_STORE": filepath.Join(b.scratch, "store"), "JOINERY_TOKEN": "",
	}
	for name, value := range environment {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	fmt.Printf("%s/%s, %d cores. ", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Printf("Each figure is the median time of up to %d runs, then the process's peak memory.\n", b.runs)
	return scenario(b)
}

func printHeading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println("|" + strings.Repeat(" --- |", len(columns)))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
