package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// whyGroups are ten groups of TPC-H's line items, each with the joins that it needs besides orders.
var whyGroups = []struct {
	name  string
	joins []string
}{
	{"lineitem.l_shipmode", nil},
	{"lineitem.l_shipinstruct", nil},
	{"lineitem.l_returnflag", nil},
	{"orders.o_orderpriority", nil},
	{"orders.o_orderstatus", nil},
	{"customer.c_mktsegment", []string{joinCustomer}},
	{"customer.c_nationkey", []string{joinCustomer}},
	{"part.p_brand", []string{joinPart}},
	{"part.p_container", []string{joinPart}},
	{"supplier.s_nationkey", []string{" JOIN supplier ON s_suppkey = l_suppkey"}},
}

const (
	joinCustomer = " JOIN customer ON c_custkey = o_custkey"
	joinPart     = " JOIN part ON p_partkey = l_partkey"
)

// plainGroupBys compare revenue in the two periods, for each group and each pair.
func plainGroupBys(from, middle, to string) (script string) {
	for i, first := range whyGroups {
		for _, second := range whyGroups[i:] {
			groups := strings.Join(slices.Compact([]string{first.name, second.name}), ", ")
			joins := strings.Join(slices.Compact(slices.Concat(first.joins, second.joins)), "")
			script += fmt.Sprintf("SELECT %s, o_orderdate >= '%s', sum(l_extendedprice * (1 - l_discount)) "+
				"FROM lineitem JOIN orders ON o_orderkey = l_orderkey%s WHERE o_orderdate >= '%s' AND o_orderdate < '%s' GROUP BY ALL\n",
				groups, middle, joins, from, to)
		}
	}
	return script
}

// why times whole processes: joinery why beside DuckDB alone, running a GROUP BY for each group and pair.
func (b *bench) why() error {
	data, err := b.generateStandard(tpch)
	if err != nil {
		return err
	}
	if _, _, err := b.once("", b.joinery, "-d", data, "discover"); err != nil {
		return err
	}
	var views string
	for table := range tpch.primaryKeys {
		views += "CREATE VIEW " + table + " AS FROM " + parquetPath(data, table) + "\n"
	}
	var by []string
	for _, group := range whyGroups {
		by = append(by, "--by", group.name)
	}
	printHeading(fmt.Sprintf("Why revenue changed, on TPC-H at scale %g", b.scale),
		"Period", "why, ten groups", "55 GROUP BYs", "Ratio", "why, all groups")
	periods := [][4]string{{"1994-06", "1994-05-01", "1994-06-01", "1994-07-01"}, {"1994", "1993-01-01", "1994-01-01", "1995-01-01"}}
	for _, dates := range periods {
		command := []string{b.joinery, "-d", data, "why", "revenue", dates[0]}
		ten, tenErr := b.cold("", append(command, by...)...)
		all, allErr := b.cold("", command...)
		plain, plainErr := b.cold(views+plainGroupBys(dates[1], dates[2], dates[3]), b.plainduck)
		if err := errors.Join(tenErr, allErr, plainErr); err != nil {
			return err
		}
		printRow(dates[0], ten.String(), plain.String(), fmt.Sprintf("%.2f", ten.median.Seconds()/plain.median.Seconds()), all.String())
	}
	return nil
}
