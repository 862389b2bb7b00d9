package sqlast

import (
	"slices"
	"strings"
)

// Uses is everything that a statement reads or calls. It is gathered from
// every node of the parse, including those the typed tree does not model, so
// that a source can hold it against allow-lists.
type Uses struct {
	// Nodes are the types of the query nodes and FROM items.
	Nodes []string
	// Tables are the paths of the tables named, less references to CTEs.
	Tables         [][]string
	TableFunctions [][]string
	Functions      [][]string
}

// collect walks any part of the tree. ctes are the names in scope, in lower case.
func (u *Uses) collect(value any, ctes []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			u.collect(item, ctes)
		}
	case map[string]any:
		u.collect(node(value), ctes)
	case node:
		// A CTE is in scope only after its own definition, unless it is recursive.
		for _, cte := range value.child("cte_map").list("map") {
			u.collect(cte["value"], ctes)
			ctes = append(slices.Clip(ctes), foldName(cte.text("key")))
		}
		u.record(value, ctes)
		for key, child := range value {
			if key == "right" && value.text("type") == "RECURSIVE_CTE_NODE" {
				u.collect(child, append(slices.Clip(ctes), foldName(value.text("cte_name"))))
			} else if key != "cte_map" {
				u.collect(child, ctes)
			}
		}
	}
}

func (u *Uses) record(n node, ctes []string) {
	kind, path := n.text("type"), n.child("qualified_name").texts("path")
	_, isQuery := n["cte_map"]
	_, isLocated := n["query_location"]
	switch {
	case n.text("function_name") != "":
		u.Functions = append(u.Functions, functionPath(n))
	case n.text("class") != "":
	case kind == "BASE_TABLE":
		if len(path) != 1 || !slices.Contains(ctes, foldName(path[0])) {
			u.Tables = append(u.Tables, path)
		}
	case kind == "TABLE_FUNCTION":
		u.TableFunctions = append(u.TableFunctions, functionPath(n.child("function")))
	case kind == "SHOW_REF" && n.child("query") == nil:
		u.Nodes = append(u.Nodes, "SHOW")
	case isQuery || isLocated || strings.HasSuffix(kind, "_NODE"):
		u.Nodes = append(u.Nodes, kind)
	}
}

func functionPath(n node) []string {
	if path := n.child("qualified_name").texts("path"); len(path) > 0 {
		return path
	}
	return []string{n.text("function_name")}
}

// foldName lowers only ASCII letters, as DuckDB does when it compares names.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}
