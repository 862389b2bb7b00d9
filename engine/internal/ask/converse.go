package ask

import (
	"fmt"
	"strings"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

const maxTablesListed = 40

// converse replies, from the graph alone, to what is not a question about the data.
func (a *asking) converse(route agent.Route) error {
	answer, g := a.answer, a.view.Graph
	answer.Status = Chat
	switch route.Kind {
	case agent.Greeting:
		answer.Text = "Hello. " + a.invitation()
	case agent.SmallTalk:
		answer.Text = "I turn questions about your data into SQL, check it, and run it read-only. " + a.invitation()
	case agent.Thanks:
		answer.Text = "Glad to help."
	case agent.Farewell:
		answer.Text, answer.Farewell = "Goodbye.", true
	case agent.Change:
		answer.Status, answer.Text = Declined, "I can only read the data, never change it. You can ask which rows a change would affect."
	case agent.ListTables:
		answer.Status, answer.Text = Answered, listTables(g.Tables)
	case agent.DescribeTable:
		answer.Status, answer.Text = Answered, describeTable(g, route.Tables[0])
	case agent.RelateTables:
		routes, err := a.view.Routes(route.Tables[0].Name, route.Tables[1].Name)
		if answer.Status, answer.Text = Answered, describeRoutes(routes); len(routes) > 0 {
			answer.Joins = routes[0].Joins
		}
		return err
	}
	return nil
}

func (a *asking) invitation() string {
	if starters := a.view.Prompts().Starters(); len(starters) > 0 {
		return "Ask about your data, for example: " + starters[0].Question
	}
	return "Ask about your data."
}

func listTables(tables []*kg.Table) string {
	lines := []string{fmt.Sprintf("Tables (%d):", len(tables))}
	for _, table := range tables[:min(len(tables), maxTablesListed)] {
		lines = append(lines, fmt.Sprintf("- %s (%d rows): %s", table.Name, table.Rows, table.Description))
	}
	if len(tables) > maxTablesListed {
		lines = append(lines, fmt.Sprintf("and %d more.", len(tables)-maxTablesListed))
	}
	return strings.Join(lines, "\n")
}

func describeTable(g *kg.Graph, table *kg.Table) string {
	lines := []string{fmt.Sprintf("%s has %d rows. %s", table.Name, table.Rows, table.Description)}
	for _, column := range table.Columns {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("- %s (%s): %s", column.Name, column.Type, table.Profile(column)), ": "))
	}
	for _, r := range g.Touching(table.Name) {
		lines = append(lines, fmt.Sprintf("Joins: %s (%s)", r, r.Summary()))
	}
	return strings.Join(lines, "\n")
}

func describeRoutes(routes []workspace.Route) string {
	if len(routes) == 0 {
		return "No relationships connect these tables."
	}
	var lines []string
	for i, route := range routes {
		var joins []string
		for _, join := range route.Joins {
			joins = append(joins, fmt.Sprintf("%s (%s)", join, join.Summary()))
		}
		lead := "They join by "
		if i > 0 {
			lead = "Or by "
		}
		lines = append(lines, lead+strings.Join(joins, ", then ")+".", route.SQL)
	}
	return strings.Join(lines, "\n")
}
