package ask

import (
	"fmt"
	"regexp"
	"slices"

	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
)

// This file is the part of coverage about two conditions on one column, as in "bought tea and coffee" or "tea but never coffee".
// Those are about different rows, so they belong in HAVING. With OR between them, they belong in brackets.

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
	if c.parsed == nil {
		return nil
	}
	first, second, found := pairedTests(c.parsed)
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

// bracketed reads "x = 1 OR x = 2 AND y = 3" as its author most likely meant it, with the choice in brackets.
// It is nil unless a lone OR is between two tests of the same thing, and has further conditions on just one side.
func bracketed(where []string) []string {
	if len(where) != 1 {
		return nil
	}
	isNoChoice := func(token sqlast.Token) bool { return token.Depth > 0 || !token.Is("OR") }
	ors := slices.DeleteFunc(sqlast.Tokenize(where[0]), isNoChoice)
	if len(ors) != 1 {
		return nil
	}
	left, leftErr := short.Parse("SELECT 1 WHERE " + where[0][:ors[0].Start])
	right, err := short.Parse("SELECT 1 WHERE " + where[0][ors[0].End:])
	if leftErr != nil || err != nil || min(len(left.Where), len(right.Where)) != 1 || len(left.Where) == len(right.Where) {
		return nil
	}
	last := len(left.Where) - 1
	if tested(left.Where[last]) != tested(right.Where[0]) {
		return nil
	}
	return slices.Concat(left.Where[:last], []string{left.Where[last] + " OR " + right.Where[0]}, right.Where[1:])
}

// tested is what stands before a condition's operator.
func tested(condition string) string {
	for _, token := range sqlast.Tokenize(condition) {
		if token.Depth == 0 && token.Start > 0 && token.Is(comparisons...) {
			return condition[:token.Start]
		}
	}
	return condition
}

func (c coverage) unbracketed() []string {
	if c.parsed == nil || bracketed(c.parsed.Where) == nil {
		return nil
	}
	return []string{"AND binds before OR, so the other conditions hold for only one of the two choices. Are brackets missing?"}
}
