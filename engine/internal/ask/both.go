package ask

import (
	"fmt"
	"regexp"
	"slices"

	"joinery/engine/internal/short"
)

// This file is the part of coverage about two conditions on one column, as in "bought tea and coffee" or "tea but never coffee".
// They are about different rows, so they belong in HAVING.

var columnTest = regexp.MustCompile(`(?i)^(NOT\s+)?((\w+)\.\w+)\s*(=|<>|!=|[<>]=?)\s*('[^']*'|[\d.]+)$`)

// test is a comparison of a column with a value.
type test struct {
	written, table, column, operator, value string
	isNegated                               bool
}

// pairedTests finds two conditions of a query's WHERE that test the same column.
func pairedTests(query *short.Query) (first, second test, found bool) {
	var tests []test
	for _, condition := range query.Where {
		match := columnTest.FindStringSubmatch(condition)
		if match == nil {
			continue
		}
		second = test{condition, match[3], match[2], match[4], match[5], match[1] != ""}
		if second.operator == "<>" || second.operator == "!=" {
			second.operator, second.isNegated = "=", !second.isNegated
		}
		if at := slices.IndexFunc(tests, func(t test) bool { return t.column == second.column && t.value != second.value }); at >= 0 {
			return tests[at], second, true
		}
		tests = append(tests, second)
	}
	return test{}, test{}, false
}

// pointless finds x = 'a' AND x <> 'b', whose second half can remove no row.
func (c coverage) pointless() []string {
	query, err := short.Parse(c.Query)
	if err != nil {
		return nil
	}
	first, second, found := pairedTests(query)
	if !found || first.operator != "=" || second.operator != "=" || first.isNegated == second.isNegated {
		return nil
	}
	return []string{fmt.Sprintf("One row has only one %s, so %s AND %s leaves out nothing more.", first.column, first.written, second.written)}
}

// countEach makes each of two conditions on a column one on the number of rows that meet it.
func countEach(query *short.Query) {
	first, second, found := pairedTests(query)
	if !found {
		return
	}
	for _, t := range []test{first, second} {
		query.Where = slices.DeleteFunc(query.Where, func(condition string) bool { return condition == t.written })
		wanted := map[bool]string{false: "> 0", true: "= 0"}[t.isNegated]
		query.Having = append(query.Having, fmt.Sprintf("filtered(COUNT(%s), %s %s %s) %s", t.table, t.column, t.operator, t.value, wanted))
	}
}
