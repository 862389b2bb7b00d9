// Package testshop is the smaller shop whose figures the tests know. It stays as it is when the sample grows.
package testshop

import (
	"context"
	_ "embed"

	"joinery/engine/sample"
)

// ShopSQL makes the shop's tables in DuckDB. They declare no keys.
//
//go:embed shop.sql
var ShopSQL string

// ShopTables are the shop's tables, parents first.
var ShopTables = []string{"categories", "products", "customers", "orders", "order_items", "carts"}

// WriteShop writes the shop as one Parquet file a table.
func WriteShop(ctx context.Context, dir string) error {
	return sample.Write(ctx, dir, ShopSQL, ShopTables)
}
