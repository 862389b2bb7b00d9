package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"joinery/engine/source"
)

// shape is the size of a generated data set.
type shape struct{ rows, tables, columns int }

const (
	// The core tables are customers and orders. The others each point at one made before them.
	coreTables  = 2
	coreColumns = 4
	otherRows   = 1000
)

func (s shape) String() string {
	return fmt.Sprintf("%d orders, %d tables of %d columns", s.rows, s.tables, s.columns)
}

var (
	nouns = strings.Fields("asset batch branch budget campaign carrier claim contract course depot device driver event invoice lease " +
		"license machine meter parcel payment permit policy project quote refund route sensor shift supplier survey ticket vehicle")
	// fillers are the kinds of column that pad a table, given a number that seems random.
	fillers = []struct{ name, sql string }{
		{"score", "(%s %% 1000)::INTEGER"},
		{"stage", "['new', 'open', 'held', 'closed'][(%s %% 4)::INTEGER + 1]"},
		{"cost", "(%s %% 100000 / 100)::DECIMAL(10, 2)"},
		{"day", "DATE '2022-01-01' + (%s %% 1000)::INTEGER"},
		{"is_flagged", "%s %% 5 = 0"},
		{"label", "'Label ' || %s %% 500"},
	}
)

// script writes the data set into dir as Parquet.
func (s shape) script(dir string) string {
	var script strings.Builder
	table := func(name string, rows int, columns ...string) {
		for i := len(columns); i < s.columns; i++ {
			filler := fillers[i%len(fillers)]
			columns = append(columns, fmt.Sprintf(filler.sql+" AS %s_%d", fmt.Sprintf("hash(n * 1009 + %d)", i), filler.name, i))
		}
		fmt.Fprintf(&script, "COPY (SELECT %s FROM range(1, %d) r(n)) TO %s;\n", strings.Join(columns, ", "), rows+1, parquetPath(dir, name))
	}
	customers := s.rows/10 + 1
	reference := func(parent string, rows int) string {
		return fmt.Sprintf("(hash(n) %% %d + 1)::BIGINT AS %s_id", rows, parent)
	}
	const country = "['Germany', 'France', 'Spain', 'Japan', 'Brazil'][n % 5 + 1] AS country"
	table("customers", customers, "n AS customer_id", "'Customer ' || n AS name", country)
	table("orders", s.rows, "n AS order_id", reference("customer", customers), "(hash(n + 7) % 50000 / 100)::DECIMAL(10, 2) AS amount",
		"['delivered', 'shipped', 'cancelled'][n % 3 + 1] AS status")
	for i := range s.tables - coreTables {
		parent := reference("customer", customers)
		if i > 0 {
			parent = reference(otherName((i-1)/3), otherRows)
		}
		table(otherName(i), otherRows, "n AS "+otherName(i)+"_id", parent)
	}
	return script.String()
}

// otherName gives each number a name of its own, made of nouns.
func otherName(i int) string {
	if i < len(nouns) {
		return nouns[i]
	}
	return otherName(i/len(nouns)-1) + "_" + nouns[i%len(nouns)]
}

func parquetPath(dir, table string) string {
	return source.SingleQuote(filepath.Join(dir, table+".parquet"))
}

func (b *bench) generateShape(s shape) (string, error) {
	return b.generate(fmt.Sprintf("shop-%d-%d-%d", s.rows, s.tables, s.columns), s.script)
}

// generate gives a folder of data, which it makes unless an earlier run has.
func (b *bench) generate(name string, script func(dir string) string) (string, error) {
	dir, err := filepath.Abs(filepath.Join(b.dir, name))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "unfinished-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	if _, _, err := b.once(script(draft), b.plainduck); err != nil {
		return "", err
	}
	return dir, os.Rename(draft, dir)
}
