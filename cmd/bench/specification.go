package main

import (
	"slices"
	"strings"

	"joinery/kg"
)

// specification holds the keys that a TPC benchmark defines, and that its Parquet files do not declare.
type specification struct {
	name, generator string
	primaryKeys     map[string]string
	// parents gives the table that a column points at, by how its name ends.
	parents map[string]string
	// composites gives the table that several columns point at.
	composites map[string]string
}

var tpch = specification{
	name: "TPC-H", generator: "dbgen",
	primaryKeys: map[string]string{
		"region": "r_regionkey", "nation": "n_nationkey", "supplier": "s_suppkey", "customer": "c_custkey", "part": "p_partkey",
		"partsupp": "ps_partkey ps_suppkey", "orders": "o_orderkey", "lineitem": "l_orderkey l_linenumber",
	},
	parents: map[string]string{
		"_regionkey": "region", "_nationkey": "nation", "_suppkey": "supplier", "_custkey": "customer", "_partkey": "part", "_orderkey": "orders",
	},
	composites: map[string]string{"l_partkey l_suppkey": "partsupp"},
}

var tpcds = specification{
	name: "TPC-DS", generator: "dsdgen",
	primaryKeys: map[string]string{
		"call_center": "cc_call_center_sk", "catalog_page": "cp_catalog_page_sk", "customer": "c_customer_sk",
		"customer_address": "ca_address_sk", "customer_demographics": "cd_demo_sk", "date_dim": "d_date_sk",
		"household_demographics": "hd_demo_sk", "income_band": "ib_income_band_sk",
		"item": "i_item_sk", "promotion": "p_promo_sk", "reason": "r_reason_sk", "ship_mode": "sm_ship_mode_sk", "store": "s_store_sk",
		"time_dim": "t_time_sk", "warehouse": "w_warehouse_sk", "web_page": "wp_web_page_sk", "web_site": "web_site_sk",
		"inventory":     "inv_date_sk inv_item_sk inv_warehouse_sk",
		"catalog_sales": "cs_item_sk cs_order_number", "catalog_returns": "cr_item_sk cr_order_number",
		"store_sales": "ss_item_sk ss_ticket_number", "store_returns": "sr_item_sk sr_ticket_number",
		"web_sales": "ws_item_sk ws_order_number", "web_returns": "wr_item_sk wr_order_number",
	},
	parents: map[string]string{
		"_call_center_sk": "call_center", "_catalog_page_sk": "catalog_page", "_customer_sk": "customer", "_addr_sk": "customer_address",
		"_cdemo_sk": "customer_demographics", "_date_sk": "date_dim", "_hdemo_sk": "household_demographics", "_income_band_sk": "income_band",
		"_item_sk": "item", "_promo_sk": "promotion", "_reason_sk": "reason", "_ship_mode_sk": "ship_mode", "_store_sk": "store",
		"_time_sk": "time_dim", "_warehouse_sk": "warehouse", "_web_page_sk": "web_page", "_web_site_sk": "web_site",
	},
	composites: map[string]string{
		"cr_item_sk cr_order_number": "catalog_sales", "sr_item_sk sr_ticket_number": "store_sales", "wr_item_sk wr_order_number": "web_sales",
	},
}

func (s specification) foreignKeys(tables []*kg.Table) (links []kg.Link) {
	add := func(table *kg.Table, columns []string, parent string) {
		if table.Name != parent && slices.Contains(table.ColumnNames(), columns[0]) {
			links = append(links, kg.Link{Table: table.Name, Columns: columns, RefTable: parent, RefColumns: strings.Fields(s.primaryKeys[parent])})
		}
	}
	for _, table := range tables {
		for _, column := range table.Columns {
			for ending, parent := range s.parents {
				if strings.HasSuffix(column.Name, ending) {
					add(table, []string{column.Name}, parent)
				}
			}
		}
		for columns, parent := range s.composites {
			add(table, strings.Fields(columns), parent)
		}
	}
	return links
}
