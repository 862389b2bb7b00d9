// Package sample generates the small shop that the demo and the docs use.
package sample

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	_ "github.com/duckdb/duckdb-go/v2" // writes the files

	"joinery/engine/source"
)

// ShopSQL makes the shop's tables in DuckDB. They declare no keys.
//
//go:embed shop.sql
var ShopSQL string

// ShopTables are the shop's tables, parents first.
var ShopTables = []string{"categories", "products", "customers", "orders", "order_items", "returns", "carts"}

// WriteShop writes the shop as one Parquet file a table. It overwrites nothing.
func WriteShop(ctx context.Context, dir string) error { return Write(ctx, dir, ShopSQL, ShopTables) }

// Write runs a script, and writes the named tables as one Parquet file each. It overwrites nothing.
func Write(ctx context.Context, dir, script string, tables []string) error {
	for _, table := range tables {
		path := filepath.Join(dir, table+".parquet")
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s: %w", path, os.ErrExist)
		}
		script += fmt.Sprintf("COPY %s TO %s;", table, source.SingleQuote(path))
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	_, err = db.ExecContext(ctx, script)
	return err
}
